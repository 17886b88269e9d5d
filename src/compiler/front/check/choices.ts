/** Two ways to choose a value that are no part of C99: `a ?: b` and `_Generic`. */
import type { Location } from '../../diagnostics';
import type * as syntax from '../parse/syntax';
import type { Checker } from './checker';
import { checkUnevaluated, resolveTypeName } from './declarators';
import { checkExpression } from './expressions';
import { newVariable, toValue } from './objects';
import { checkConditional } from './operators';
import { quote } from './spelling';
import type { Expression } from './tree';
import { isComplete, sameType, sizeOfType, type Type, unqualified } from './types';

/** `first ?: second`, as `({ T kept = first; kept ? kept : second; })`. */
export function checkFallback(
  checker: Checker,
  first: Expression,
  second: Expression,
  location: Location,
): Expression {
  const { type } = first;
  if (first.kind === 'constant' || !isComplete(type))
    return checkConditional(checker, [first, first, second], location);
  const variable = newVariable('kept', type, location);
  variable.pieces = [{ offset: 0, size: sizeOfType(type), value: first }];
  const kept = toValue(checker, { kind: 'variable', type: variable.type, location, variable });
  const result = checkConditional(checker, [kept, kept, second], location);
  return {
    kind: 'statements',
    type: result.type,
    location,
    statements: [{ kind: 'declare', variable }],
    result,
  };
}

export function checkGeneric(checker: Checker, node: syntax.Expression & { kind: 'generic' }): Expression {
  const { type: declared } = checkUnevaluated(checker, node.selector);
  const given =
    declared.kind === 'array' ? checker.dialect.pointerTo(declared.element) : unqualified(declared);
  // A value has no qualifiers, so a qualified type is never chosen.
  const fits = (type: Type): boolean => !type.isConst && !type.isVolatile && sameType(type, given);
  const fitting = node.choices.filter(({ type }) => type && fits(resolveTypeName(checker, type)));
  const defaults = node.choices.filter(({ type }) => !type);
  if (fitting.length > 1 || defaults.length > 1) {
    const repeated = fitting.length > 1 ? `type ${quote(given)}` : "'default'";
    checker.reject(node.location, `'_Generic' has more than one choice for ${repeated}`);
  }
  const chosen = fitting[0] ?? defaults[0];
  if (!chosen) checker.reject(node.location, `'_Generic' has no choice for type ${quote(given)}`);
  for (const choice of node.choices) if (choice !== chosen) checkUnevaluated(checker, choice.value);
  return checkExpression(checker, chosen.value);
}
