/** Expressions that name memory or a variable: reading them, and taking their address. */
import type { Location } from '../../diagnostics';
import type { Checker } from './checker';
import { fold } from './fold';
import { quote } from './spelling';
import type { Expression, Variable } from './tree';
import { alignOfType, isComplete, qualify, sizeOfType, type Type, unqualified } from './types';

/** The whole object of which `expression` is a field, an element or some lanes. */
export function rootOf(expression: Expression): Expression {
  let root = expression;
  while (root.kind === 'member' || root.kind === 'element' || root.kind === 'swizzle') root = root.base;
  return root;
}

export function variableOf(expression: Expression): Variable | null {
  const root = rootOf(expression);
  return root.kind === 'variable' || root.kind === 'literal' ? root.variable : null;
}

export const isLvalue = (expression: Expression): boolean =>
  variableOf(expression) !== null || rootOf(expression).kind === 'dereference';

/** Parts of a struct that a call returned are no lvalues, but they too must be read from memory. */
function needsLoad(expression: Expression): boolean {
  if (expression.kind === 'swizzle') return needsLoad(expression.base);
  return ['variable', 'literal', 'dereference', 'member', 'element'].includes(expression.kind);
}

export function newVariable(name: string, type: Type, location: Location): Variable {
  const placed = type.space ? type : qualify(type, { space: 'private' });
  return { kind: 'variable', name, location, type: placed, align: alignOfType(type) };
}

/** What an expression gives as an operand: an array decays to a pointer, and any other object is read. */
export function toValue(checker: Checker, object: Expression): Expression {
  const { type, location } = object;
  if (type.kind === 'array') return addressOf(checker, object, type.element);
  if (!needsLoad(object)) return object;
  requireAccessible(checker, object, 'loading directly from');
  if (object.kind === 'swizzle' && variableOf(object)?.lanes) {
    return fold({ ...object, type: unqualified(type), base: toValue(checker, object.base) });
  }
  const lanes = object.kind === 'variable' && object.variable.lanes;
  if (lanes) return { kind: 'constant', type: unqualified(type), location, lanes };
  return { kind: 'load', type: unqualified(type), location, object };
}

export function requireAccessible(checker: Checker, { type, location }: Expression, action: string): void {
  if (!isComplete(type))
    checker.reject(location, `incomplete type ${quote(type)} where a complete type is required`);
  if (type.kind === 'atomic')
    checker.reject(location, `${quote(type)} can only be used through atomic functions`);
  if (checker.dialect.isStorageOnly(type)) {
    const advice = 'requires cl_khr_fp16: use vload_half and vstore_half';
    checker.reject(location, `${action} pointer to type ${quote(type)} ${advice}`);
  }
}

/** Keeps the object in memory. */
export function takeAddress(object: Expression): void {
  const variable = variableOf(object);
  if (variable) variable.isAddressTaken = true;
}

/** Whether packing puts the object off its alignment, in its struct or in an array of those. */
function isMisplaced(object: Expression, align: number): boolean {
  if (object.kind !== 'member' && object.kind !== 'element') return false;
  const { base } = object;
  const isOff =
    object.kind === 'member' &&
    (object.offset % align !== 0 || (alignOfType(base.type) < align && sizeOfType(base.type) % align !== 0));
  return isOff || isMisplaced(base, align);
}

function addressOf(checker: Checker, object: Expression, pointee: Type): Expression {
  takeAddress(object);
  if (isMisplaced(object, alignOfType(pointee))) {
    const pointer = `a pointer to a packed member may not be aligned for ${quote(unqualified(pointee))}`;
    checker.diagnostics.warning(object.location, `${pointer}: access the member itself, or its bytes`);
  }
  return { kind: 'address', type: checker.dialect.pointerTo(pointee), location: object.location, object };
}

export function checkAddressOf(checker: Checker, object: Expression, location: Location): Expression {
  const { type } = object;
  if (!isLvalue(object))
    checker.reject(location, `cannot take the address of an rvalue of type ${quote(type)}`);
  if (object.kind === 'swizzle') checker.reject(location, 'address of vector element requested');
  if (type.kind === 'image' || type.kind === 'sampler') {
    checker.reject(location, `invalid argument type ${quote(type)} to unary expression`);
  }
  return addressOf(checker, object, type);
}
