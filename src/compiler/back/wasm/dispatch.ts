import type { Switch } from '../../ir/ir';
import { block, branch, branchIf, branchTable, type Code, i32, Label, op } from './code';

/** A table may have this many entries for each value. */
const MAX_SPARSENESS = 8;
/** Each case nests the code one deeper, so long switches are cut in two. */
const MAX_CASES = 64;

/**
 * Runs the body that a selector chooses.
 * @param bodies One for each case, and then the default's.
 */
export function dispatch(selector: Code, cases: Switch['cases'], bodies: readonly Code[]): Code {
  const end = new Label();
  const runs: Code[] = [];
  for (let first = 0; first < cases.length; first += MAX_CASES) {
    const some = cases.slice(first, first + MAX_CASES);
    const [labels, none] = [some.map(() => new Label()), new Label()];
    const nested = labels.reduce(
      (inner: Code, label, at) => [block(label, inner), bodies[first + at]!, branch(end)],
      jumpTo(selector, some, labels, none),
    );
    runs.push(block(none, nested));
  }
  return block(end, [runs, bodies.at(-1)!]);
}

function jumpTo(selector: Code, cases: Switch['cases'], labels: readonly Label[], none: Label): Code {
  const targets = new Map(cases.flatMap(({ values }, at) => values.map((value) => [value | 0, labels[at]!])));
  const sorted = [...targets.keys()].sort((a, b) => a - b);
  const [least = 0, most = 0] = [sorted[0], sorted.at(-1)];
  const length = most - least + 1;
  if (length > Math.min(MAX_SPARSENESS * targets.size, 2 ** 15)) {
    const tests = [...targets].map(([value, label]) => branchIf(label, op('i32.eq', selector, i32(value))));
    return [tests, branch(none)];
  }
  const table = Array.from({ length }, (_, at) => targets.get(least + at) ?? none);
  return branchTable(op('i32.sub', selector, i32(least)), [...table, none]);
}
