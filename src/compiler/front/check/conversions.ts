/** C's implicit conversions and casts, with OpenCL's rules for vectors and address spaces. */

import type { Location } from '../../diagnostics';
import { needOfFeature } from './absences';
import { GENERIC_POINTERS } from './address-spaces';
import type { Checker } from './checker';
import { fold, integerValue } from './fold';
import { quote } from './spelling';
import type { Expression } from './tree';
import {
  boolType,
  elements,
  intType,
  isFloating,
  isIntegerScalar,
  isVector,
  type NumberType,
  numberType,
  type PointerType,
  sameType,
  type Type,
  unqualified,
} from './types';
import { warnIfChanged } from './warnings/constants';

/** Converts without asking whether C allows it. */
export function coerce(value: Expression, to: Type): Expression {
  if (sameType(value.type, to)) return value;
  const [type, { location }] = [unqualified(to), value];
  if (type.kind !== 'number' || type.lanes === 1 || isVector(value.type)) {
    return fold({ kind: 'convert', type, location, left: value });
  }
  const base = coerce(value, numberType(type.element));
  return fold({ kind: 'swizzle', type, location, base, lanes: new Array(type.lanes).fill(0) });
}

export function promotedType(type: NumberType): NumberType {
  return type.lanes === 1 && elements[type.element].rank < elements.int.rank ? intType : type;
}

export function promote(value: Expression): Expression {
  return value.type.kind === 'number' ? coerce(value, promotedType(value.type)) : value;
}

/** Of a `uint` and a `size_t`, it is the `size_t`. */
export function higherRanked(a: NumberType, b: NumberType): NumberType {
  const lead = elements[a.element].rank - elements[b.element].rank;
  return lead < 0 || (lead === 0 && a.lanes === 1 && b.isAddressSized) ? b : a;
}

export function isNullPointer(value: Expression): boolean {
  if (value.kind !== 'convert' || value.type.kind !== 'pointer') return integerValue(value) === 0n;
  return value.type.target.kind === 'void' && integerValue(value.left) === 0n;
}

export function toCondition(checker: Checker, value: Expression): Expression {
  const { type, location } = value;
  if (type.kind === 'pointer' || (type.kind === 'number' && type.lanes === 1)) return coerce(value, boolType);
  const advice = isVector(type) ? ': test a vector with any() or all()' : '';
  return checker.reject(location, `a condition needs a scalar type (${quote(type)} invalid)${advice}`);
}

/** Generic pointers reach `constant` memory only inside the library, and as the parameters that its functions read. */
export function reachesSpace(from: PointerType, to: PointerType, inLibrary: boolean): boolean {
  const [source, destination] = [from.target.space, to.target.space];
  return (
    source === destination ||
    (destination === 'generic' && (inLibrary || source !== 'constant' || Boolean(to.takesConstant)))
  );
}

export function dropsQualifiers({ target: from }: PointerType, { target: to }: PointerType): boolean {
  return Boolean(
    (from.isConst && !to.isConst && to.space !== 'constant') || (from.isVolatile && !to.isVolatile),
  );
}

/** Whether a value that is no pointer, or is null, converts without a cast. */
export function convertsImplicitly(checker: Checker, value: Expression, to: Type): boolean {
  const from = value.type;
  if (sameType(from, to)) return true;
  switch (to.kind) {
    case 'number':
      if (from.kind === 'pointer') return to.element === 'bool';
      return from.kind === 'number' && from.lanes === 1;
    case 'pointer':
      return isNullPointer(value);
    case 'sampler':
      return isIntegerScalar(from) && (checker.inLibrary || value.kind === 'constant');
    case 'event':
      return checker.inLibrary ? isIntegerScalar(from) : isNullPointer(value);
    default:
      return false;
  }
}

function rejectSpaceChange(
  checker: Checker,
  action: string,
  from: PointerType,
  to: PointerType,
  location: Location,
): never {
  return checker.reject(
    location,
    `${action} changes address space of pointer${adviseOnSpaces(checker, from, to)}`,
  );
}

/** A generic pointer is spelled without a space, so the two types alone do not show the cause. */
function adviseOnSpaces(
  { dialect }: Checker,
  { target: from }: PointerType,
  { target: to }: PointerType,
): string {
  if (to.space === 'generic')
    return ": a generic pointer cannot point to constant memory, so declare it '__constant'";
  if (from.space === 'generic' && to.space !== 'constant')
    return ': a generic pointer only becomes another by a cast';
  if (to.space !== 'private' || dialect.has(GENERIC_POINTERS)) return '';
  const advice = ': without the generic address space, a pointer that names no space is private';
  return from.space === 'constant'
    ? advice
    : `${advice}; a generic one ${needOfFeature(dialect, GENERIC_POINTERS)}`;
}

const occasions = {
  assign: (from: string, to: string) => `assigning to ${to} from ${from}`,
  initialise: (from: string, to: string) => `initializing ${to} with an expression of type ${from}`,
  pass: (from: string, to: string) => `passing ${from} to parameter of type ${to}`,
  return: (from: string, to: string) => `returning ${from} from a function with result type ${to}`,
};

export function convertAsIfAssigned(
  checker: Checker,
  value: Expression,
  to: Type,
  occasion: keyof typeof occasions,
): Expression {
  if (convertsImplicitly(checker, value, to)) {
    const converted = coerce(value, to);
    if (converted !== value) warnIfChanged(checker, value, converted);
    return converted;
  }
  const { type: from, location } = value;
  const action = (): string => occasions[occasion](quote(from), quote(unqualified(to)));
  if (from.kind !== 'pointer' || to.kind !== 'pointer') {
    const needsFunction = isVector(from) && to.kind === 'number' && to.lanes === (from as NumberType).lanes;
    const advice = needsFunction ? `: use convert_${to.element}${to.lanes}()` : '';
    return checker.reject(location, `incompatible types ${action()}${advice}`);
  }
  if (!reachesSpace(from, to, checker.inLibrary)) rejectSpaceChange(checker, action(), from, to, location);
  if (from.target.kind !== 'void' && to.target.kind !== 'void' && !sameType(from.target, to.target)) {
    checker.diagnostics.warning(location, `incompatible pointer types ${action()}`);
  } else if (dropsQualifiers(from, to))
    checker.diagnostics.warning(location, `${action()} discards qualifiers`);
  return coerce(value, to);
}

export function cast(checker: Checker, value: Expression, to: Type, location: Location): Expression {
  const from = value.type;
  if (checker.dialect.isStorageOnly(to)) {
    checker.reject(location, `casting to type ${quote(to)} requires cl_khr_fp16`);
  }
  if (from.kind === 'pointer' && to.kind === 'pointer' && !isNullPointer(value)) {
    if (!checker.inLibrary && !reachesSpace(from, to, false) && !reachesSpace(to, from, false)) {
      rejectSpaceChange(checker, `casting ${quote(from)} to type ${quote(to)}`, from, to, location);
    }
  } else if (!castsExplicitly(from, to) && !convertsImplicitly(checker, value, to)) {
    const advice = isVector(from) && isVector(to) ? ': use convert_TYPE() or as_TYPE()' : '';
    checker.reject(location, `invalid conversion from ${quote(from)} to ${quote(to)}${advice}`);
  }
  // True fills an integer vector with ones.
  if (sameType(from, boolType) && to.kind === 'number' && to.lanes > 1 && !isFloating(to)) {
    return coerce(
      fold({ kind: 'unary', type: intType, location, operator: '-', operand: promote(value) }),
      to,
    );
  }
  return coerce(value, to);
}

function castsExplicitly(from: Type, to: Type): boolean {
  if (to.kind === 'void') return true;
  return to.kind === 'pointer' ? isIntegerScalar(from) : from.kind === 'pointer' && isIntegerScalar(to);
}
