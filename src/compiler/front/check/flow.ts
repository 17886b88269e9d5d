/** Follows whether the code being checked can run, so that dead code draws no warnings and a missing `return` does. */
import { integerValue } from './fold';
import type { Expression } from './tree';

/** Null unless a condition always has the same outcome, as `x && 0` does. */
export function outcomeOf(condition: Expression): boolean | null {
  let node = condition;
  while (node.kind === 'convert' && node.type.kind === 'number' && node.type.element === 'bool')
    node = node.left;
  if (node.kind === 'constant') return node.lanes.length === 1 ? Boolean(node.lanes[0]!.value) : null;
  // A chain leans left to any depth, so it is walked with a loop.
  const operator = node.kind === 'binary' ? node.operator : '';
  if (operator !== '&&' && operator !== '||') return null;
  const deciding = operator === '||';
  while (node.kind === 'binary' && node.operator === operator) {
    if (outcomeOf(node.right) === deciding) return deciding;
    node = node.left.kind === 'convert' ? node.left.left : node.left;
  }
  return null;
}

/** Which jumps can be reached in the body of a loop or `switch`. */
export interface Exits {
  breaks: boolean;
  continues: boolean;
}

export class Flow {
  /** Every label for `goto` counts as reachable. */
  isReachable = true;

  /** Checks an operand that only runs if `runs`, and after which the code goes on as before. */
  operand<Result>(runs: boolean, check: () => Result): Result {
    const { isReachable } = this;
    this.isReachable &&= runs;
    try {
      return check();
    } finally {
      this.isReachable = isReachable;
    }
  }
}

/** Whether a `case` can be chosen. A null range is that of `default`. */
export function maySelect(selector: Expression, range: readonly [bigint, bigint] | null): boolean {
  const value = integerValue(selector);
  return value === null || range === null || (range[0] <= value && value <= range[1]);
}
