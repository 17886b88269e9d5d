/** Enums: their members, and the integer type that holds them. */
import { constant } from '../../ir/build';
import type { Token } from '../../token';
import type { EnumSpecifier } from '../parse/syntax';
import { hasAttribute } from './attributes';
import type { Checker } from './checker';
import { checkIntegerConstant } from './expressions';
import { requirePlainSpecifiers, resolveSpecifiers } from './specifiers';
import { quote } from './spelling';
import {
  type Element,
  elements,
  isIntegerScalar,
  type NumberType,
  numberType,
  sameType,
  scalarOf,
  type Type,
} from './types';

/** The enums that have a tag but no members yet, with the token that first named each. */
const undefinedEnums = new WeakMap<Type, { readonly tag: Token; readonly isFixed: boolean }>();

export function resolveEnum(checker: Checker, specifier: EnumSpecifier): Type {
  const { tag, members, location } = specifier;
  const fixed = resolveFixedType(checker, specifier);
  const earlier = tag && (members || fixed ? checker.scope.tags.get(tag.text) : checker.lookUpTag(tag.text));
  if (earlier && earlier.kind !== 'number')
    checker.reject(location, `use of '${tag.text}' with tag type that does not match previous declaration`);
  if (earlier && !members && !fixed) return earlier;
  const declared = earlier ? undefinedEnums.get(earlier) : undefined;
  if (earlier && members && !declared) checker.reject(tag.location, `redefinition of '${tag.text}'`);
  if (earlier && ((fixed && !sameType(fixed, earlier)) || (declared && declared.isFixed !== Boolean(fixed))))
    checker.reject(location, `'enum ${tag.text}' was declared before with another underlying type`);

  const alias = `enum ${tag?.text ?? '(unnamed)'}`;
  if (!members) {
    if (earlier) return earlier;
    const type = { ...(fixed ?? numberType(checker.earlyEnums.get(tag!) ?? 'uint')), alias };
    undefinedEnums.set(type, { tag: tag!, isFixed: Boolean(fixed) });
    checker.scope.tags.set(tag!.text, type);
    return type;
  }
  const holder = declareMembers(checker, specifier, fixed && { ...fixed, alias });
  if (declared && !sameType(holder, earlier!)) checker.earlyEnums.set(declared.tag, holder.element);
  // An early use and a later one must agree, until the unit is checked again with the right type for both.
  const type = { ...(earlier || holder), alias };
  if (tag) checker.scope.tags.set(tag.text, type);
  return type;
}

function resolveFixedType(checker: Checker, { fixedType }: EnumSpecifier): NumberType | null {
  if (!fixedType) return null;
  requirePlainSpecifiers(checker, fixedType, "an enum's type");
  const type = resolveSpecifiers(checker, fixedType);
  if (!isIntegerScalar(type))
    checker.reject(fixedType.location, `an enum's underlying type must be an integer, not ${quote(type)}`);
  return numberType((type as NumberType).element);
}

/**
 * Gives the type that holds them. As in clang, without a fixed type an enum is unsigned unless a member is negative, and
 * its members are `int` where they fit.
 */
function declareMembers(
  checker: Checker,
  { members, attributes }: EnumSpecifier,
  fixed: NumberType | null,
): NumberType {
  let [value, lowest, highest] = [-1n, 0n, 0n];
  for (const { name, value: node } of members!) {
    value = (node && checker.attempt(() => checkIntegerConstant(checker, node))) ?? value + 1n;
    // As in clang, a negative value wraps into an unsigned type: `enum : uint { ALL = -1 }`.
    if (fixed?.element.startsWith('u') && holds(fixed.element.slice(1) as Element, value))
      value = BigInt(constant(scalarOf(fixed), value).value);
    if (fixed && !holds(fixed.element, value))
      checker.diagnostics.error(name.location, `enumerator value ${value} does not fit '${fixed.element}'`);
    const type = fixed ?? firstThatHolds(['int', 'uint', 'long'], value, value);
    const member = { type, value: constant(scalarOf(type), value), location: name.location };
    checker.attempt(() => checker.declare(name.text, { kind: 'enumerator', ...member }));
    if (value < lowest) lowest = value;
    if (value > highest) highest = value;
  }
  const small: Element[] = hasAttribute(attributes, 'packed') ? ['uchar', 'char', 'ushort', 'short'] : [];
  return fixed ?? firstThatHolds([...small, 'uint', 'int', 'ulong', 'long'], lowest, highest);
}

const holds = (element: Element, value: bigint): boolean =>
  BigInt(constant(elements[element].scalar, value).value) === value;

function firstThatHolds(candidates: readonly Element[], lowest: bigint, highest: bigint): NumberType {
  return numberType(
    candidates.find((element) => holds(element, lowest) && holds(element, highest)) ?? 'ulong',
  );
}
