/** The pointers and arrays that a declarator builds around a base type. */
import type { Location } from '../../diagnostics';
import { MAX_NESTING, MAX_OBJECT_SIZE } from '../parse/limits';
import type * as syntax from '../parse/syntax';
import type { Checker } from './checker';
import { checkExpression, checkValue } from './expressions';
import { integerValue } from './fold';
import { applyQualifiers, requirePlainSpecifiers, resolveSpecifiers } from './specifiers';
import { quote } from './spelling';
import type { Expression } from './tree';
import {
  type ArrayType,
  alignOfType,
  depthOf,
  isComplete,
  isIntegerScalar,
  sizeOfType,
  type Type,
} from './types';

export function resolveTypeName(checker: Checker, { specifiers, declarator }: syntax.TypeName): Type {
  requirePlainSpecifiers(checker, specifiers, 'a parameter or a type name');
  return derive(checker, resolveSpecifiers(checker, specifiers), declarator.derivations);
}

/** It never runs, so what it calls need not exist. */
export function checkUnevaluated(checker: Checker, node: syntax.Expression): Expression {
  const calls = checker.function?.calls ?? [];
  const count = calls.length;
  const object = checker.flow.operand(false, () => checkExpression(checker, node));
  calls.length = count;
  return object;
}

/** For `sizeof`, `typeof` and their kin. */
export function describeOperand(
  checker: Checker,
  operand: syntax.Expression | syntax.TypeName,
): { type: Type; align: number } {
  if (operand.kind === 'type') {
    const type = resolveTypeName(checker, operand);
    return { type, align: alignOfType(type) };
  }
  const object = checkUnevaluated(checker, operand);
  const { type } = object;
  return {
    type: type.space === 'private' && type.kind !== 'array' ? { ...type, space: undefined } : type,
    align: declaredAlignment(object),
  };
}

function declaredAlignment(object: Expression): number {
  if (object.kind === 'variable') return object.variable.align;
  return object.kind === 'member' ? object.align : alignOfType(object.type);
}

export function derive(checker: Checker, base: Type, derivations: readonly syntax.Derivation[]): Type {
  return derivations.reduce((type, derivation) => {
    const { location } = derivation;
    if (derivation.kind === 'function') {
      return checker.reject(location, 'pointers to functions and function types are not allowed in OpenCL');
    }
    if (depthOf(type) >= MAX_NESTING) checker.tooDeep(location);
    if (derivation.kind === 'pointer') {
      return applyQualifiers(
        checker,
        declaredPointer(checker, type, location),
        derivation.qualifiers,
        location,
      );
    }
    return arrayOf(checker, type, derivation.length && checkLength(checker, derivation.length), location);
  }, base);
}

export function declaredPointer(checker: Checker, target: Type, location: Location): Type {
  if (target.kind === 'image' || target.kind === 'sampler') {
    checker.reject(location, `pointer to type ${quote(target)} is invalid in OpenCL`);
  }
  const isGeneric = checker.inLibrary || checker.dialect.has('__opencl_c_generic_address_space');
  return checker.dialect.pointerTo(target, isGeneric ? 'generic' : 'private');
}

function checkLength(checker: Checker, node: syntax.Expression): number {
  const value = checkValue(checker, node);
  const { location } = node;
  if (!isIntegerScalar(value.type))
    checker.reject(location, `size of array has non-integer type ${quote(value.type)}`);
  const length =
    integerValue(value) ?? checker.reject(location, 'variable length arrays are not supported in OpenCL');
  if (length < 0) checker.reject(location, 'array size is negative');
  return Number(length);
}

export function arrayOf(
  checker: Checker,
  element: Type,
  length: number | null,
  location: Location,
): ArrayType {
  if (!isComplete(element)) checker.reject(location, `array has incomplete element type ${quote(element)}`);
  if (element.kind === 'image' || element.kind === 'sampler') {
    checker.reject(location, `array of ${quote(element)} type is invalid in OpenCL`);
  }
  if ((length ?? 0) * Math.max(sizeOfType(element), 1) > MAX_OBJECT_SIZE) {
    checker.reject(
      location,
      `array is too large: ${length} elements exceed the limit of ${MAX_OBJECT_SIZE} bytes`,
    );
  }
  const { isConst, isVolatile, space } = element;
  return { kind: 'array', element, length, isConst, isVolatile, space };
}
