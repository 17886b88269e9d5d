/** What the warnings ask of an expression as it was written. */
import type { Location } from '../../../diagnostics';
import type * as syntax from '../../parse/syntax';

export function withoutParentheses(node: syntax.Expression): syntax.Expression {
  return node.kind === 'group' ? withoutParentheses(node.inner) : node;
}

/** A token from a macro's body has the place of the macro's name, so the source spells something else there. */
const isWrittenAt = ({ file, offset }: Location, text: string): boolean =>
  file.text.startsWith(text, offset) &&
  !(/\w$/.test(text) && /\w/.test(file.text[offset + text.length] ?? ''));

/** Macros are written for all their uses, so what is pointless in one of them is no mistake. */
export function isFromMacro(node: syntax.Expression): boolean {
  if ('operator' in node) return !isWrittenAt(node.location, node.operator);
  if ('text' in node) return !isWrittenAt(node.location, node.text);
  switch (node.kind) {
    case 'member':
      return !isWrittenAt(node.location, node.name);
    case 'subscript':
      return isFromMacro(node.base);
    case 'call':
      return isFromMacro(node.callee);
    case 'comma':
      return node.items.some(isFromMacro);
    case 'conditional':
      return !isWrittenAt(node.location, '?');
    case 'group':
      return !isWrittenAt(node.location, '(');
    case 'cast':
      return isFromMacro(node.operand);
    default:
      return true;
  }
}

const comparisons = new Set(['==', '!=', '<', '<=', '>', '>=']);

export const isComparison = (node: syntax.Expression): boolean =>
  node.kind === 'binary' && comparisons.has(node.operator);

export const isLogical = (operator: string): boolean => operator === '&&' || operator === '||';

export function looksBoolean(written: syntax.Expression): boolean {
  const node = withoutParentheses(written);
  if (node.kind === 'binary') return isComparison(node) || isLogical(node.operator);
  return node.kind === 'prefix' && node.operator === '!';
}
