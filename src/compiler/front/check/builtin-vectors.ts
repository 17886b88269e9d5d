/** Shuffles, conversions, reductions and lane-by-lane functions of vectors. */
import type { Location } from '../../diagnostics';
import { apply } from '../../ir/build';
import type { Operation } from '../../ir/ir';
import type { BuiltinCall } from './builtin-call';
import type { Checker } from './checker';
import { coerce, promote } from './conversions';
import { vectorSizes } from './dialect';
import { integerValue } from './fold';
import { quote } from './spelling';
import type { Expression } from './tree';
import {
  type Element,
  elements,
  isFloating,
  isVector,
  lanesOf,
  type NumberType,
  numberType,
  sameType,
  storedLanesOf,
  type Type,
  unqualified,
} from './types';

export function convertVector(
  checker: Checker,
  value: Expression,
  type: Type,
  location: Location,
): Expression {
  if (!isVector(type) || lanesOf(value.type) !== lanesOf(type) || checker.dialect.isStorageOnly(type)) {
    const types = `${quote(value.type)} to ${quote(type)}`;
    checker.reject(
      location,
      `cannot convert ${types}: '__builtin_convertvector' needs vectors of one length`,
    );
  }
  return coerce(value, unqualified(type));
}

export function checkVector(call: BuiltinCall, operation: string): Expression {
  if (operation === 'shufflevector') return checkShuffle(call);
  const name = operation.slice(operation.indexOf('_') + 1);
  return operation.startsWith('reduce') ? checkReduction(call, name) : checkElementwise(call, name);
}

function vectorAt(call: BuiltinCall, at: number): NumberType {
  const { type } = call.operands[at]!;
  return isVector(type) ? (type as NumberType) : call.refuse(at, 'a vector');
}

function checkShuffle(call: BuiltinCall): Expression {
  const { checker, operands } = call;
  call.requireCount(2, Infinity);
  const type = vectorAt(call, 0);
  if (operands.length === 2) return checkShuffleByMask(call, type);
  if (!sameType(operands[1]!.type, type)) call.refuse(1, quote(type));
  const last = 2 * type.lanes - 1;
  const picks = operands.slice(2).map((operand) => {
    const index = integerValue(operand);
    if (index === null || index < -1 || index > last)
      return checker.reject(
        operand.location,
        `an index of '${call.name}' must be a constant from -1 to ${last}`,
      );
    // -1 asks for any value.
    return Math.max(Number(index), 0);
  });
  if (picks.length > 1 && !vectorSizes.includes(picks.length))
    checker.reject(call.location, `there is no vector of ${picks.length} elements`);
  const result = numberType(type.element, picks.length);
  return call.computed(result, operands.slice(0, 2), (lanes) => picks.map((pick) => lanes[pick]!));
}

const unsignedOfSize: Readonly<Record<number, Element>> = { 1: 'uchar', 2: 'ushort', 4: 'uint', 8: 'ulong' };

/** The library's `shuffle` takes no vectors of three, so those are padded. */
function checkShuffleByMask(call: BuiltinCall, type: NumberType): Expression {
  const mask = vectorAt(call, 1);
  if (isFloating(mask) || mask.lanes !== type.lanes) call.refuse(1, `a vector of ${type.lanes} integers`);
  const { location } = call;
  const stored = storedLanesOf(type);
  const firstLanes = (base: Expression, length: number): Expression => ({
    kind: 'swizzle',
    type: numberType((base.type as NumberType).element, length),
    location,
    base,
    lanes: Array.from({ length }, (_, lane) => lane),
  });
  const padded = call.operands.map((operand) => firstLanes(operand, stored));
  const types = [
    numberType(type.element, stored),
    numberType(unsignedOfSize[elements[type.element].size]!, stored),
  ];
  return firstLanes(call.library('shuffle', types, padded), type.lanes);
}

function checkReduction(call: BuiltinCall, name: string): Expression {
  call.requireCount(1);
  const type = vectorAt(call, 0);
  if (!isFloating(type)) {
    return call.computed(numberType(type.element), call.operands, (lanes) => [
      lanes.reduce((a, b) => apply(name as Operation, a, b)),
    ]);
  }
  if (name !== 'min' && name !== 'max') call.refuse(0, 'a vector of integers');
  return call.library(`__reduce_f${name}`, [type], call.operands);
}

function checkElementwise(call: BuiltinCall, name: string): Expression {
  call.requireCount(name === 'fma' ? 3 : /^(min|max|\w+_sat|atan2|copysign|fmod|pow)$/.test(name) ? 2 : 1);
  // Clang 15 promotes small integers, and later releases do not. Only those have `popcount`.
  const operands = name === 'popcount' ? call.operands : call.operands.map(promote);
  const { type } = operands[0]!;
  if (type.kind !== 'number') return call.refuse(0, 'a number or a vector');
  const stray = operands.findIndex((operand) => !sameType(operand.type, type));
  if (stray >= 0) call.refuse(stray, quote(type));
  const prefix = isFloating(type) && /^(abs|min|max)$/.test(name) ? 'f' : '';
  const types = operands.map(() => type);
  return coerce(
    call.library(/^(roundeven|nearbyint)$/.test(name) ? 'rint' : prefix + name, types, operands),
    type,
  );
}
