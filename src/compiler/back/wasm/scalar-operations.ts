/** The instructions for each operation on one value. A narrow integer or a bool is an i32 within its type's range. */
import type { ConstantValue, Operation, ScalarType } from '../../ir/ir';
import { isFloat, isLong, isSigned, sizeOf, writeScalar } from '../../ir/scalar';
import { notLowered } from '../not-lowered';
import { type Code, choose, i32, i64, type Output, op, type ValueType } from './code';
import { callHost } from './tables';

export function valueTypeOf(type: ScalarType): ValueType {
  if (type === 'ptr') throw notLowered('WebAssembly', 'a value of type ptr');
  return type === 'f32' || type === 'f64' ? type : isLong(type) ? 'i64' : 'i32';
}

/** The suffix of an instruction that minds the sign. */
export const signOf = (type: ScalarType): string => (isFloat(type) ? '' : isSigned(type) ? '_s' : '_u');

export function scalarConstant(type: ScalarType, value: ConstantValue): Code {
  if (!isFloat(type)) return isLong(type) ? i64(BigInt(value)) : i32(Number(value));
  const bytes = new Uint8Array(sizeOf(type));
  writeScalar(bytes, 0, type, value);
  return [type === 'f32' ? 0x43 : 0x44, ...bytes];
}

/** The instruction that loads a value of the type, or stores one. */
export function scalarAccess(verb: 'load' | 'store', type: ScalarType): string {
  if (sizeOf(type) >= 4) return `${valueTypeOf(type)}.${verb}`;
  return `i32.${verb}${8 * sizeOf(type)}${verb === 'load' ? signOf(type) : ''}`;
}

/** Operations that are one instruction of the same meaning, for lanes too. */
export const FLOAT_INSTRUCTIONS: Partial<Record<Operation, string>> = {
  add: 'add',
  sub: 'sub',
  mul: 'mul',
  div: 'div',
  nativeDiv: 'div',
  neg: 'neg',
  abs: 'abs',
  floor: 'floor',
  ceil: 'ceil',
  trunc: 'trunc',
  rint: 'nearest',
  sqrt: 'sqrt',
};

/** @param from The type of the first operand. */
export function scalarOperation(
  name: Operation,
  type: ScalarType,
  from: ScalarType,
  operands: readonly Code[],
  out: Output,
): Code {
  const [a, b, c] = operands as [Code, Code, Code];
  const held = valueTypeOf(from);
  switch (name) {
    case 'select':
      return choose(a, b, c);
    case 'convert':
      return convert(type, from, a);
    case 'bitcast':
      return op(`${valueTypeOf(type)}.reinterpret_${held}`, a);
    case 'eq':
    case 'ne':
      return op(`${held}.${name}`, a, b);
    case 'lt':
    case 'le':
      return op(`${held}.${name}${signOf(from)}`, a, b);
    case 'min':
    case 'max': {
      const [x, y] = [out.pin(held, a), out.pin(held, b)];
      return choose(op(`${held}.${name === 'min' ? 'lt' : 'gt'}${signOf(from)}`, y, x), y, x);
    }
    case 'index': {
      const [value, limit] = [out.pin('i64', a), op('i64.extend_i32_u', b)];
      const isNear = op('i64.le_u', op('i64.add', value, limit), op('i64.add', limit, limit));
      return choose(isNear, op('i32.wrap_i64', value), b);
    }
    default:
      return isFloat(type) ? float(name, type, operands) : integer(name, type, a, b, out);
  }
}

function float(name: Operation, type: ScalarType, operands: readonly Code[]): Code {
  const [a, b, c] = operands as [Code, Code, Code];
  if (name === 'mad') return op(`${type}.add`, op(`${type}.mul`, a, b), c);
  if (name === 'fma' && type === 'f64') return callHost('fma', operands);
  if (name === 'rsqrt') return op(`${type}.div`, scalarConstant(type, 1), op(`${type}.sqrt`, a));
  if (!FLOAT_INSTRUCTIONS[name]) throw notLowered('WebAssembly', `the operation ${name}`);
  return op(`${type}.${FLOAT_INSTRUCTIONS[name]}`, ...operands);
}

function wrap(type: ScalarType, code: Code): Code {
  const bits = 8 * sizeOf(type);
  if (bits >= 32) return code;
  return isSigned(type) ? op(`i32.extend${bits}_s`, code) : op('i32.and', code, i32(2 ** bits - 1));
}

function integer(name: Operation, type: ScalarType, a: Code, b: Code, out: Output): Code {
  const held = valueTypeOf(type);
  switch (name) {
    case 'and':
    case 'or':
    case 'xor':
      return op(`${held}.${name}`, a, b);
    case 'not':
      return type === 'bool' ? op('i32.eqz', a) : op(`${held}.xor`, a, allOnes(type));
    case 'add':
    case 'sub':
    case 'mul':
      return wrap(type, op(`${held}.${name}`, a, b));
    case 'neg':
      return wrap(type, op(`${held}.sub`, scalarConstant(type, 0), a));
    case 'shl':
      return wrap(type, op(`${held}.shl`, a, shiftCount(type, b)));
    case 'shr':
      return op(`${held}.shr${signOf(type)}`, a, shiftCount(type, b));
    case 'div':
    case 'rem':
      return wrap(type, divide(name, type, out.pin(held, a), out.pin(held, b)));
    case 'mulHi': {
      const product = op('i64.mul', op('i64.extend_i32_u', a), op('i64.extend_i32_u', b));
      return op('i32.wrap_i64', op('i64.shr_u', product, i64(32n)));
    }
    case 'clz':
    case 'ctz':
      return op(`i32.${name}`, a);
    case 'popcount':
      return op('i32.popcnt', a);
    default:
      throw notLowered('WebAssembly', `the operation ${name}`);
  }
}

const allOnes = (type: ScalarType): Code =>
  scalarConstant(type, isSigned(type) || isLong(type) ? -1 : 2 ** (8 * sizeOf(type)) - 1);

function shiftCount(type: ScalarType, count: Code): Code {
  if (isLong(type)) return op('i64.extend_i32_u', count);
  return sizeOf(type) === 4 ? count : op('i32.and', count, i32(8 * sizeOf(type) - 1));
}

/** Where the instruction would trap, the divisor is 1, as in WGSL. */
function divide(name: 'div' | 'rem', type: ScalarType, a: Code, b: Code): Code {
  const held = valueTypeOf(type);
  let traps = op(`${held}.eqz`, b);
  if (isSigned(type)) {
    const least = held === 'i64' ? i64(1n << 63n) : i32(2 ** 31);
    const overflows = op('i32.and', op(`${held}.eq`, b, allOnes(type)), op(`${held}.eq`, a, least));
    traps = op('i32.or', traps, overflows);
  }
  return op(`${held}.${name}${signOf(type)}`, a, choose(traps, scalarConstant(type, 1), b));
}

/** Out of a word's range a float saturates, as in constant folding and on GPUs. */
function convert(to: ScalarType, from: ScalarType, value: Code): Code {
  const [target, source] = [valueTypeOf(to), valueTypeOf(from)];
  if (isFloat(from) && isFloat(to)) return op(to === 'f32' ? 'f32.demote_f64' : 'f64.promote_f32', value);
  if (isFloat(to)) return op(`${to}.convert_${source}${sizeOf(from) < 4 ? '_s' : signOf(from)}`, value);
  if (isFloat(from)) return wrap(to, op(`${target}.trunc_sat_${from}${signOf(to)}`, value));
  if (target === source) return keepsEveryValue(to, from) ? value : wrap(to, value);
  return target === 'i64' ? op(`i64.extend_i32${signOf(from)}`, value) : wrap(to, op('i32.wrap_i64', value));
}

export const keepsEveryValue = (to: ScalarType, from: ScalarType): boolean =>
  from === 'bool' || (sizeOf(to) > sizeOf(from) && (isSigned(to) || !isSigned(from)));
