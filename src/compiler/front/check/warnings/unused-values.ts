/** Expressions that are evaluated for their effect, and have none. */
import type * as syntax from '../../parse/syntax';
import type { Expression } from '../tree';
import type { Reporter } from './reporter';
import { isComparison, isFromMacro, isLogical } from './written';

function isPointless(node: syntax.Expression): boolean {
  if (node.kind === 'comma' || isFromMacro(node)) return false;
  switch (node.kind) {
    case 'group':
      return isPointless(node.inner);
    case 'assign':
    case 'postfix':
    case 'call':
      return false;
    case 'prefix':
      return node.operator !== '++' && node.operator !== '--';
    case 'binary':
      // `x && f()` and `c ? f() : 0` are ways to write an `if`.
      return !isLogical(node.operator) || isPointless(node.right);
    case 'conditional':
      return node.accept !== null && isPointless(node.accept) && isPointless(node.reject);
    default:
      return true;
  }
}

/** A built-in that takes only numbers can do nothing but return one. */
const isPureCall = (value: Expression): boolean =>
  value.kind === 'call' &&
  value.callee.kind === 'library' &&
  value.callee.parameterTypes.every(({ kind }) => kind === 'number');

export function warnIfUnused(
  reporter: Reporter,
  node: syntax.Expression,
  value: Expression,
  message = 'expression result unused',
): void {
  if (reporter.inLibrary || value.type.kind === 'void') return;
  if (value.kind === 'load' && value.object.type.isVolatile) return;
  if (node.kind === 'comma' && value.kind === 'comma') {
    // `(x = y, 0)` is how macros hide the value of an assignment.
    if (node.items.at(-1)!.kind !== 'number')
      warnIfUnused(reporter, node.items.at(-1)!, value.items.at(-1)!, message);
  } else if (node.kind === 'call') {
    if (isPureCall(value) && !isFromMacro(node))
      reporter.warnIfReachable(
        node.location,
        'the result of a built-in function that has no other effect is unused',
      );
  } else if (isPointless(node)) {
    reporter.warnIfReachable(node.location, isComparison(node) ? 'comparison result unused' : message);
  }
}
