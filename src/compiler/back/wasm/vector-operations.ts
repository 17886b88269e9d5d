/** The instructions for each operation on four lanes. What WebAssembly cannot do at once is done lane by lane. */
import type { Expr, Op, ScalarType } from '../../ir/ir';
import { isFloat, isLong, isSigned, sizeOf } from '../../ir/scalar';
import { type Code, i32, op } from './code';
import {
  blend,
  EACH_LANE,
  fromLanes,
  highWords,
  isWide,
  laneOf,
  laneTypeOf,
  lowWords,
  pinned,
  repeated,
  shuffle,
  type Vector,
  type VectorOutput,
} from './lanes';
import { FLOAT_INSTRUCTIONS, keepsEveryValue, scalarOperation, signOf } from './scalar-operations';

export interface Operands extends VectorOutput {
  vector(expr: Expr): Vector;
  /** Only for a value that is the same in every lane. */
  scalar(expr: Expr): Code;
  isUniform(expr: Expr): boolean;
}

export function vectorOperation(expr: Op, out: Operands): Vector {
  return special(expr, out) ?? ofVectors(expr, expr.operands.map(out.vector, out), out);
}

/** The operations that are cheaper because an operand is the same in every lane. */
function special({ op: name, type, operands }: Op, out: Operands): Vector | undefined {
  const [a, b] = operands as [Expr, Expr];
  if (name === 'index' && a.kind === 'op' && a.op === 'convert' && a.operands[0]!.type === 'u32')
    return [op('i32x4.min_u', out.vector(a.operands[0]!), out.vector(b))];
  if (isFloat(type) || !b) return undefined;
  if ((name === 'shl' || name === 'shr') && out.isUniform(b)) {
    const count = out.pin('i32', op('i32.and', out.scalar(b), i32(8 * sizeOf(type) - 1)));
    return shift(name, type, out.vector(a), count, out);
  }
  const exponent = b.kind === 'constant' && b.value > 0 ? Math.log2(Number(b.value)) : Number.NaN;
  if (!Number.isInteger(exponent) || exponent > 30) return undefined;
  if (name === 'mul') return shift('shl', type, out.vector(a), i32(exponent), out);
  if ((name !== 'div' && name !== 'rem') || isLong(type)) return undefined;
  const value = out.pin('v128', out.vector(a)[0]!);
  const low = repeated(out, 'i32', 2 ** exponent - 1);
  if (!isSigned(type))
    return [name === 'div' ? op('i32x4.shr_u', value, i32(exponent)) : op('v128.and', value, low)];
  // A negative number rounds toward zero.
  const raised = op('i32x4.add', value, op('v128.and', op('i32x4.shr_s', value, i32(31)), low));
  if (name === 'div') return [op('i32x4.shr_s', raised, i32(exponent))];
  return [op('i32x4.sub', value, op('v128.andnot', raised, low))];
}

function shift(name: 'shl' | 'shr', type: ScalarType, value: Vector, count: Code, out: VectorOutput): Vector {
  const lanes = laneTypeOf(type);
  if (name === 'shr') return value.map((part) => op(`${lanes}.shr${signOf(type)}`, part, count));
  return value.map((part) => wrap(type, op(`${lanes}.shl`, part, count), out));
}

/** Brings words into the range of a narrower type. */
export function wrap(type: ScalarType, part: Code, out: VectorOutput): Code {
  const spare = 32 - 8 * sizeOf(type);
  if (spare <= 0) return part;
  if (!isSigned(type)) return op('v128.and', part, repeated(out, 'i32', -1 >>> spare));
  return op('i32x4.shr_s', op('i32x4.shl', part, i32(spare)), i32(spare));
}

const partwise = (name: string, ...operands: Vector[]): Vector =>
  operands[0]!.map((_, part) => op(name, ...operands.map((operand) => operand[part]!)));

function ofVectors(expr: Op, operands: readonly Vector[], out: VectorOutput): Vector {
  const { op: name, type } = expr;
  const from = expr.operands[0]!.type;
  const [a, b, c] = operands as [Vector, Vector, Vector];
  switch (name) {
    case 'select':
      return blend(out, a[0]!, b, c);
    case 'bitcast':
      return a;
    case 'eq':
    case 'ne':
    case 'lt':
    case 'le':
      return [compare(name, from, a, b, out)];
  }
  const atOnce =
    name === 'convert'
      ? convert(type, from, a, out)
      : isFloat(type)
        ? float(expr, operands, out)
        : integer(expr, a, b, out);
  if (atOnce) return atOnce;
  const held = operands.map((operand) => pinned(out, operand));
  const ofLane = (lane: number): Code => {
    const scalars = held.map((operand, at) => laneOf(expr.operands[at]!.type, operand, lane));
    return scalarOperation(name, type, from, scalars, out);
  };
  return fromLanes(type, EACH_LANE.map(ofLane));
}

function compare(name: Op['op'], type: ScalarType, a: Vector, b: Vector, out: VectorOutput): Code {
  const isOrder = name === 'lt' || name === 'le';
  if (isOrder && type === 'u64') {
    const sign = repeated(out, type, 1n << 63n);
    const flipped = (value: Vector): Vector => value.map((part) => op('v128.xor', part, sign));
    return compare(name, 'i64', flipped(a), flipped(b), out);
  }
  // Narrow integers have the same order as signed words, which x86 compares in one step. A true bool is -1.
  const sign = !isOrder ? '' : sizeOf(type) < 4 && type !== 'bool' ? '_s' : signOf(type);
  const parts = partwise(`${laneTypeOf(type)}.${name}${sign}`, a, b);
  return isWide(type) ? lowWords(parts) : parts[0]!;
}

function float({ op: name, type }: Op, operands: readonly Vector[], out: VectorOutput): Vector | undefined {
  const lanes = laneTypeOf(type);
  const [a, b, c] = operands as [Vector, Vector, Vector];
  if (name === 'mad') return partwise(`${lanes}.add`, partwise(`${lanes}.mul`, a, b), c);
  if (name === 'min' || name === 'max') return partwise(`${lanes}.p${name}`, a, b);
  if (name === 'rsqrt')
    return a.map((part) => op(`${lanes}.div`, repeated(out, type, 1), op(`${lanes}.sqrt`, part)));
  return FLOAT_INSTRUCTIONS[name] ? partwise(`${lanes}.${FLOAT_INSTRUCTIONS[name]}`, ...operands) : undefined;
}

function integer({ op: name, type }: Op, a: Vector, b: Vector, out: VectorOutput): Vector | undefined {
  const lanes = laneTypeOf(type);
  const wrapped = (parts: Vector): Vector => parts.map((part) => wrap(type, part, out));
  switch (name) {
    case 'and':
    case 'or':
    case 'xor':
      return partwise(`v128.${name}`, a, b);
    case 'not':
      return type === 'bool' || isSigned(type) ? partwise('v128.not', a) : wrapped(partwise('v128.not', a));
    case 'neg':
      return wrapped(partwise(`${lanes}.neg`, a));
    case 'add':
    case 'sub':
    case 'mul':
      return wrapped(partwise(`${lanes}.${name}`, a, b));
    case 'min':
    case 'max':
      return isLong(type) ? undefined : partwise(`i32x4.${name}${signOf(type)}`, a, b);
    case 'mulHi': {
      const [x, y] = [out.pin('v128', a), out.pin('v128', b)];
      return [highWords(['low', 'high'].map((half) => op(`i64x2.extmul_${half}_i32x4_u`, x, y)))];
    }
    case 'div':
    case 'rem':
      return isLong(type) ? undefined : wrapped([divide(name, type, pinned(out, a), pinned(out, b), out)]);
    default:
      return undefined;
  }
}

/** Through doubles, whose quotient of two words truncates to the right one. The divisors are as for one value. */
function divide(name: 'div' | 'rem', type: ScalarType, a: Vector, b: Vector, out: VectorOutput): Code {
  const equals = (value: Vector, word: number): Code => op('i32x4.eq', value, repeated(out, 'i32', word));
  const overflows = op('v128.and', equals(a, -(2 ** 31)), equals(b, -1));
  const traps = type === 'i32' ? op('v128.or', equals(b, 0), overflows) : equals(b, 0);
  const divisor = pinned(out, blend(out, traps, [repeated(out, 'i32', 1)], b));
  const word = type === 'u32' ? type : 'i32';
  const exact = partwise('f64x2.div', convert('f64', word, a, out)!, convert('f64', word, divisor, out)!);
  const quotient = convert(word, 'f64', exact, out)!;
  return name === 'div' ? quotient : op('i32x4.sub', a, op('i32x4.mul', quotient, divisor));
}

function convert(to: ScalarType, from: ScalarType, value: Vector, out: VectorOutput): Vector | undefined {
  if (from === 'bool') return convert(to, 'u8', [op('i32x4.neg', value)], out);
  if ((isLong(from) && isFloat(to)) || (isFloat(from) && isLong(to))) return undefined;
  const sign = sizeOf(from) < 4 ? '_s' : signOf(from);
  if (isWide(to)) {
    if (isWide(from)) return value;
    const part = out.pin('v128', value[0]!);
    if (isLong(to)) return ['low', 'high'].map((half) => op(`i64x2.extend_${half}_i32x4${sign}`, part));
    const widen = from === 'f32' ? 'f64x2.promote_low_f32x4' : `f64x2.convert_low_i32x4${sign}`;
    return [op(widen, part), op(widen, shuffle(part, part, [2, 3, 2, 3]))];
  }
  if (from === 'f64') {
    const narrow = to === 'f32' ? 'f32x4.demote_f64x2_zero' : `i32x4.trunc_sat_f64x2${signOf(to)}_zero`;
    return [wrap(to, shuffle(op(narrow, value[0]!), op(narrow, value[1]!), [0, 1, 4, 5]), out)];
  }
  if (to === 'f32') return [op(`f32x4.convert_i32x4${sign}`, value)];
  if (from === 'f32') return [wrap(to, op(`i32x4.trunc_sat_f32x4${signOf(to)}`, value), out)];
  if (isLong(from)) return [wrap(to, lowWords(value), out)];
  return keepsEveryValue(to, from) ? value : [wrap(to, value[0]!, out)];
}
