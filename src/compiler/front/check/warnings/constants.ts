/** Constants that do not fit where they are used. */
import { halfToFloat } from '../../../../common/half';
import type { Location } from '../../../diagnostics';
import type * as syntax from '../../parse/syntax';
import { integerValue } from '../fold';
import { quote } from '../spelling';
import type { Binary, Expression } from '../tree';
import { elements, isHalf, isIntegerScalar, type NumberType, type Type, unqualified } from '../types';
import type { Reporter } from './reporter';
import { isComparison, isFromMacro, withoutParentheses } from './written';

/** Kernels are written for either width of `size_t`, so no range of it is relied on. */
function rangeOf(type: Type): readonly [least: bigint, greatest: bigint] | null {
  if (!isIntegerScalar(type)) return null;
  const { element, isAddressSized } = type as NumberType;
  if (isAddressSized || element === 'bool') return null;
  const half = 1n << BigInt(8 * elements[element].size - 1);
  return element.startsWith('u') ? [0n, 2n * half - 1n] : [-half, half - 1n];
}

/** For an implicit conversion. A value that fits either the signed or the unsigned type is taken as bits. */
export function warnIfChanged(reporter: Reporter, value: Expression, converted: Expression): void {
  const range = value.kind === 'constant' && rangeOf(converted.type);
  const result = integerValue(converted);
  if (!range || result === null || reporter.inLibrary) return;
  const count = range[1] - range[0] + 1n;
  const given = integerValue(value);
  const held = Number(value.lanes[0]!.value);
  const real = isHalf(value.type) ? halfToFloat(held) : held;
  const isChanged =
    given === null ? value.isLiteral && real !== Number(result) : given < -count / 2n || given >= count;
  if (!isChanged) return;
  const types = `from ${quote(value.type)} to ${quote(unqualified(converted.type))}`;
  const shown = given ?? Number(real.toPrecision(7));
  reporter.warnIfReachable(
    value.location,
    `implicit conversion ${types} changes value from ${shown} to ${result}`,
  );
}

const exactly: Readonly<Record<string, (a: bigint, b: bigint) => bigint>> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
};

/** @param sides Before they were converted to the types that `binary` has them in. */
export function warnOfOperands(
  reporter: Reporter,
  node: syntax.Expression & { readonly kind: 'binary' },
  sides: readonly [Expression, Expression],
  { operator, left, right, type, location }: Binary,
): void {
  const [a, b] = [integerValue(left), integerValue(right)];
  if (a !== null && b !== null) {
    const [range, exact] = [rangeOf(type), exactly[operator]?.(a, b)];
    if (range && range[0] < 0n && exact !== undefined && (exact < range[0] || exact > range[1]))
      reporter.warnIfReachable(location, `overflow in expression: ${exact} does not fit type ${quote(type)}`);
    return;
  }
  const value = a ?? b;
  if (value === null || !isComparison(node) || isFromMacro(a === null ? node.right : node.left)) return;
  const other = sides[a === null ? 0 : 1];
  const [own, common] = [rangeOf(other.type), rangeOf(left.type)];
  if (!own || !common || own[0] < common[0] || (own[0] <= value && value <= own[1])) return;
  reporter.warnIfReachable(
    location,
    `comparison of constant ${value} with expression of type ${quote(other.type)} always has the same result`,
  );
}

/** The subscripts under a `&`, which may name the element just past the end. */
const addressed = new WeakSet<syntax.Expression>();

export function noteAddressOf(operand: syntax.Expression): void {
  for (let node = withoutParentheses(operand); 'base' in node; node = withoutParentheses(node.base))
    addressed.add(node);
}

export function warnIfOutOfBounds(
  reporter: Reporter,
  node: syntax.Expression,
  element: Expression,
  location: Location,
): void {
  if (element.kind !== 'element' || element.base.type.kind !== 'array') return;
  const [index, { length }] = [integerValue(element.index), element.base.type];
  // A member of one element is an old way to write a flexible array.
  if (index === null || length === null || (element.base.kind === 'member' && length <= 1)) return;
  if (index >= 0 && index < length + Number(addressed.has(node))) return;
  const place = index < 0 ? 'before the beginning' : 'past the end';
  reporter.warnIfReachable(
    location,
    `array index ${index} is ${place} of the array, whose length is ${length}`,
  );
}
