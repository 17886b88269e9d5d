/**
 * C's operators on lanes of any type. The IR has no halves, so a half is held as its 16 bits, and an operation on it is
 * done on floats and rounded. That is exact: a float has over twice the digits, so rounding twice changes no sum,
 * product or quotient.
 */
import { floatToHalf, halfToFloat } from '../../../common/half';
import { apply, constant } from '../../ir/build';
import type { Constant, Expr } from '../../ir/ir';
import { binaryLane, convertLane, unaryLane } from './lanes';
import type { Binary, Expression } from './tree';
import { isHalf, scalarOf, type Type } from './types';

export interface HalfCodec {
  /** A u16 gives an f32. */
  widen(bits: Expr): Expr;
  /** An f32 or f64 gives a u16, rounded to the nearest even. */
  narrow(value: Expr): Expr;
}

export const onConstants: HalfCodec = {
  widen: (bits) => constant('f32', halfToFloat(Number((bits as Constant).value))),
  narrow: (value) => constant('u16', floatToHalf(Number((value as Constant).value))),
};

const SIGN_BIT = constant('u16', 0x8000);

const operandOf = (codec: HalfCodec, lane: Expr, type: Type): Expr =>
  isHalf(type) ? codec.widen(lane) : lane;

export function convertValue(codec: HalfCodec, lane: Expr, from: Type, to: Type): Expr {
  if (isHalf(from) && isHalf(to)) return lane;
  const value = operandOf(codec, lane, from);
  if (!isHalf(to)) return convertLane(value, scalarOf(to));
  // An integer that a float cannot hold is infinite as a half anyway.
  return codec.narrow(value.type === 'f64' ? value : convertLane(value, 'f32'));
}

export function unaryValue(codec: HalfCodec, node: Expression & { kind: 'unary' }, lane: Expr): Expr {
  if (isHalf(node.type)) return apply('xor', lane, SIGN_BIT);
  return unaryLane(node.operator, node.type, operandOf(codec, lane, node.operand.type));
}

export function binaryValue(codec: HalfCodec, node: Binary, a: Expr, b: Expr): Expr {
  const result = binaryLane(node, operandOf(codec, a, node.left.type), operandOf(codec, b, node.right.type));
  return isHalf(node.type) ? codec.narrow(result) : result;
}
