/** `__auto_type`: the type that an initialiser gives a variable. */
import type * as syntax from '../parse/syntax';
import type { Checker } from './checker';
import { checkValue } from './expressions';
import { applyQualifiers } from './specifiers';
import { quote } from './spelling';
import type { Expression } from './tree';
import { type Type, unqualified } from './types';

/** The initialiser's value, and what the specifiers stand for. The variable is not yet in scope. */
export function deduce(
  checker: Checker,
  { storage, qualifiers }: syntax.Specifiers,
  { declarator: { derivations, location }, initialiser }: syntax.Declaration['items'][number],
): { base: Type; value: Expression } {
  if (storage === 'typedef' || !initialiser || initialiser.kind === 'list')
    return checker.reject(location, "'__auto_type' needs a variable that is initialized with an expression");
  const value = checkValue(checker, initialiser);
  const base = derivations.reduce<Type>(
    (type, { kind }) =>
      kind === 'pointer' && type.kind === 'pointer'
        ? type.target
        : checker.reject(location, `the declarator does not fit an initializer of type ${quote(value.type)}`),
    unqualified(value.type),
  );
  return { base: applyQualifiers(checker, base, qualifiers, location), value };
}
