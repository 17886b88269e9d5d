/** Operators that are easily mistaken for others, or that bind otherwise than they seem to. */
import type * as syntax from '../../parse/syntax';
import { integerValue } from '../fold';
import type { Expression } from '../tree';
import { boolType, isIntegerScalar, sameType } from '../types';
import type { Reporter } from './reporter';
import { isComparison, isFromMacro, isLogical, looksBoolean } from './written';

type Binary = syntax.Expression & { readonly kind: 'binary' };

const operatorOf = (node: syntax.Expression): string => (node.kind === 'binary' ? node.operator : '');
const isBitwise = (node: syntax.Expression): boolean => /^[&|^]$/.test(operatorOf(node));
const bindsLater = (outer: string, inner: string): string =>
  `operator '${outer}' has lower precedence than '${inner}'; '${inner}' will be evaluated first`;

/** The condition of an `if` or a loop. */
export function warnOfCondition({ diagnostics }: Reporter, node: syntax.Expression): void {
  if (node.kind !== 'assign' || (node.operator !== '=' && node.operator !== '|=')) return;
  const comparison = node.operator === '=' ? '==' : '!=';
  diagnostics.warning(
    node.location,
    `using the result of an assignment as a condition without parentheses; did you mean '${comparison}'?`,
  );
}

export function warnOfChoice(
  { diagnostics }: Reporter,
  { condition, location }: syntax.Expression & { kind: 'conditional' },
): void {
  if (
    condition.kind === 'binary' &&
    /^([-+*/%]|<<|>>)$/.test(condition.operator) &&
    looksBoolean(condition.right)
  )
    diagnostics.warning(location, bindsLater('?:', condition.operator));
}

export function warnOfOperator(reporter: Reporter, node: Binary, left: Expression, right: Expression): void {
  const mistake = mistakeIn(node, left, right);
  if (mistake && !isFromMacro(node)) reporter.diagnostics.warning(node.location, mistake);
}

function mistakeIn(node: Binary, left: Expression, right: Expression): string | null {
  const { operator } = node;
  if (operator === '<<' || operator === '>>') {
    const sum = [node.left, node.right].map(operatorOf).find((inner) => inner === '+' || inner === '-');
    return sum ? bindsLater(operator, sum) : null;
  }
  if (isLogical(operator)) {
    const isMask =
      (integerValue(right) ?? 0n) > 1n && !isFromMacro(node.right) && node.right.kind === 'number';
    return isMask && isIntegerScalar(left.type) && left.kind !== 'constant' && !sameType(left.type, boolType)
      ? `use of logical '${operator}' with constant operand; did you mean '${operator[0]}'?`
      : null;
  }
  if (!isComparison(node) && !isBitwise(node)) return null;
  if ((operator === '&' || isComparison(node)) && negatesOnlyLeft(node, left, right))
    return `logical not is only applied to the left hand side of this '${operator}'`;
  if (!isBitwise(node)) return null;
  // `a == b & c == d` is a way to write `&&` without a branch.
  if (isComparison(node.left) !== isComparison(node.right) && !isBitwise(node.left) && !isBitwise(node.right))
    return bindsLater(operator, operatorOf(isComparison(node.left) ? node.left : node.right));
  const isDecimal = (side: syntax.Expression, pattern: RegExp) =>
    side.kind === 'number' && pattern.test(side.text) && !isFromMacro(side);
  return operator === '^' && isDecimal(node.left, /^(2|10)$/) && isDecimal(node.right, /^[1-9]\d*$/)
    ? "'^' is exclusive or, and does not raise to a power"
    : null;
}

function negatesOnlyLeft(node: Binary, left: Expression, right: Expression): boolean {
  const negation = node.left;
  if (negation.kind !== 'prefix' || negation.operator !== '!' || left.kind !== 'unary') return false;
  const isTruth = (written: syntax.Expression, { type }: Expression) =>
    looksBoolean(written) || sameType(type, boolType) || !isIntegerScalar(type);
  return !isTruth(negation.operand, left.operand) && !isTruth(node.right, right);
}
