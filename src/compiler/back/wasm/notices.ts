/** The code of `notice` statements. */
import { constant, convert, placeOf } from '../../ir/build';
import type { Expr, Notice } from '../../ir/ir';
import { i32, op } from './code';
import { bitsOf } from './lanes';
import { callHost } from './tables';
import type { Values } from './values';

const VALUE_COUNT = 5;

export function emitNotice(values: Values, { subject, operands, targets, location }: Notice): void {
  const { tables, mask } = values;
  const slots = operands
    .filter(({ type }) => type === 'ptr')
    .map((pointer) => {
      const { region } = placeOf(pointer);
      if (region.kind === 'allocation' && region.space !== 'constant') tables.offsetOf(region);
      return tables.regions.numberOf(region);
    });
  // The one subject that lanes meet together needs no values.
  const given = subject.kind === 'imageFormat' ? [] : operands.map(asDouble);
  const first = values.contextValue('item');
  const code = callHost(
    'notice',
    i32(tables.notices.push({ subject, slots }) - 1),
    values.at(location),
    mask ? op('i32.add', first, op('i32.ctz', bitsOf(mask))) : first,
    Array.from({ length: VALUE_COUNT }, (_, at) => values.scalar(given[at] ?? constant('f64', 0))),
  );
  if (targets[0]) values.assignUniform(targets[0], code, false);
  else values.copy('i32', code);
}

const asDouble = (operand: Expr): Expr =>
  convert('f64', operand.type === 'ptr' ? convert('i32', placeOf(operand).bytes) : operand);
