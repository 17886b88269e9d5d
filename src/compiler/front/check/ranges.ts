/** Writes out ranges in designators: `[1 ... 2] = x` is `[1] = x, [2] = x`. */
import type { Designator, Initialiser, InitialiserItem } from '../parse/syntax';
import type { Checker } from './checker';
import { checkUnevaluated } from './declarators';
import { checkIntegerConstant } from './expressions';
import { toValue } from './objects';

/** In one unit. Each costs as much as if it had been written. */
const MAX_REPEATED_VALUES = 1 << 18;

const isRange = (designator: Designator): boolean => designator.kind === 'index' && designator.last !== null;

export function* withoutRanges(
  checker: Checker,
  items: readonly InitialiserItem[],
): Generator<InitialiserItem> {
  for (const item of items) {
    if (item.designators.some(isRange)) yield* repeat(checker, item, countValues(checker, item.value));
    else yield item;
  }
}

function* repeat(checker: Checker, item: InitialiserItem, values: number): Generator<InitialiserItem> {
  const at = item.designators.findIndex(isRange);
  const range = item.designators[at];
  if (range?.kind !== 'index') {
    yield item;
    return;
  }
  const { location } = range;
  const [first, last] = [
    checkIntegerConstant(checker, range.index),
    checkIntegerConstant(checker, range.last!),
  ];
  if (first < 0n || last < first)
    checker.reject(location, `array designator range ${first} ... ${last} is invalid`);
  checker.repeatedValues += Number(last - first + 1n) * (values + item.designators.length - 1);
  if (checker.repeatedValues > MAX_REPEATED_VALUES)
    checker.diagnostics.fatal(
      location,
      `ranges in designators exceed the limit of ${MAX_REPEATED_VALUES} values`,
    );
  for (let index = first; index <= last; index++) {
    const single = { ...range, index: { kind: 'number', location, text: `${index}` }, last: null } as const;
    yield* repeat(checker, { ...item, designators: item.designators.with(at, single) }, values);
  }
}

/** Refuses any value that might have an effect, since that would be repeated too. */
function countValues(checker: Checker, node: Initialiser): number {
  if (node.kind === 'list')
    return Math.max(
      1,
      node.items.reduce((sum, { value }) => sum + countValues(checker, value), 0),
    );
  const isPlain = node.kind === 'name' || node.kind === 'string';
  if (!isPlain && toValue(checker, checkUnevaluated(checker, node)).kind !== 'constant')
    checker.reject(node.location, 'a range in a designator takes only constants and names of variables');
  return 1;
}
