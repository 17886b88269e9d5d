/** Evaluates operations on constants. */
import { floatToHalf, halfToFloat } from '../../common/half';
import { fmaDouble, fmaFloat } from './fma';
import type { Constant, ConstantValue, Operation, ScalarType } from './ir';
import {
  FLOAT_NAN_BITS,
  floatBits,
  isFloat,
  isLong,
  isSigned,
  normalise,
  readScalar,
  sizeOf,
  writeScalar,
} from './scalar';

/** Undefined where the result is the device's to choose, or a constant could not hold it. */
export function evaluate(
  op: Operation,
  type: ScalarType,
  operands: readonly Constant[],
): ConstantValue | undefined {
  const value = evaluateExactly(op, type, operands);
  return value === undefined ? undefined : normalise(type, value);
}

/** Whether a sum or product of two words that are read as signed leaves that range. */
export function overflows(op: Operation, a: Constant, b: Constant): boolean {
  const [x, y] = [Number(a.value) | 0, Number(b.value) | 0];
  const exact = op === 'mul' ? x * y : x + y;
  return exact !== (exact | 0);
}

function evaluateExactly(
  op: Operation,
  type: ScalarType,
  operands: readonly Constant[],
): ConstantValue | undefined {
  const [a, b, c] = operands.map((operand) => operand.value) as [ConstantValue, ConstantValue, ConstantValue];
  switch (op) {
    case 'eq':
      return Number(a === b);
    case 'ne':
      return Number(a !== b);
    case 'lt':
      return Number(a < b);
    case 'le':
      return Number(a <= b);
    case 'min':
      return b < a ? b : a;
    case 'max':
      return b > a ? b : a;
    case 'select':
      return a ? b : c;
    case 'convert':
      if (type === 'ptr') return undefined;
      return isFloat(operands[0]!.type) && !isFloat(type) ? truncate(a as number, type) : a;
    case 'bitcast':
      return reinterpret(operands[0]!, type);
    case 'index':
      return a <= b && -a <= b ? a : b;
    case 'widenHalf':
      return floatBits(halfToFloat((a as number) & 0xffff));
    case 'narrowHalf':
      return floatToHalf(Number(reinterpret(operands[0]!, 'f32') ?? Number.NaN));
  }
  if (isFloat(type)) return evaluateFloat(op, type, a as number, b as number, c as number);
  if (type === 'bool' && op === 'not') return Number(!a);
  return evaluateInteger(op, type, BigInt(a), BigInt(b ?? 0));
}

/** Out of range, this saturates as GPUs do. */
function truncate(value: number, type: ScalarType): bigint {
  if (Number.isNaN(value)) return 0n;
  const bits = (isLong(type) ? 64n : 32n) - (isSigned(type) ? 1n : 0n);
  const [lowest, highest] = [isSigned(type) ? -(1n << bits) : 0n, (1n << bits) - 1n];
  if (value <= lowest) return lowest;
  return value >= highest ? highest : BigInt(Math.trunc(value));
}

function reinterpret(operand: Constant, type: ScalarType): ConstantValue | undefined {
  if (type === operand.type) return operand.value;
  const bytes = new Uint8Array(8);
  writeScalar(bytes, 0, operand.type, operand.value);
  const value = readScalar(bytes, 0, type);
  // A JavaScript number keeps neither the sign nor the payload of a NaN.
  if (Number.isNaN(operand.value)) return sizeOf(type) === 4 ? FLOAT_NAN_BITS : 0x7ff8n << 48n;
  return Number.isNaN(value) ? undefined : value;
}

export function roundHalfToEven(value: number): number {
  const rounded = Math.round(value);
  return rounded - value === 0.5 && rounded % 2 !== 0 ? rounded - 1 : rounded;
}

function evaluateFloat(op: Operation, type: ScalarType, a: number, b: number, c: number): number | undefined {
  switch (op) {
    case 'add':
      return a + b;
    case 'sub':
      return a - b;
    case 'mul':
      return a * b;
    case 'div':
    case 'nativeDiv':
      return a / b;
    case 'mad':
      return (normalise(type, a * b) as number) + c;
    case 'fma':
      return type === 'f32' ? fmaFloat(a, b, c) : fmaDouble(a, b, c);
    case 'neg':
      return -a;
    case 'rint':
      return roundHalfToEven(a);
    case 'abs':
    case 'floor':
    case 'ceil':
    case 'trunc':
    case 'sqrt':
      return Math[op](a);
    default:
      return undefined;
  }
}

function evaluateInteger(op: Operation, type: ScalarType, a: bigint, b: bigint): ConstantValue | undefined {
  switch (op) {
    case 'add':
      return a + b;
    case 'sub':
      return a - b;
    case 'mul':
      return a * b;
    case 'div':
      return b ? a / b : undefined;
    case 'rem':
      return b ? a % b : undefined;
    case 'neg':
      return -a;
    case 'and':
      return a & b;
    case 'or':
      return a | b;
    case 'xor':
      return a ^ b;
    case 'not':
      return ~a;
    case 'shl':
      return a << (b % BigInt(8 * sizeOf(type)));
    case 'shr':
      return a >> (b % BigInt(8 * sizeOf(type)));
    case 'mulHi':
      return (a * b) >> 32n;
    case 'clz':
      return Math.clz32(Number(a));
    case 'ctz':
      return a ? 31 - Math.clz32(Number(a & -a)) : 32;
    case 'popcount':
      return a.toString(2).replaceAll('0', '').length;
    default:
      return undefined;
  }
}
