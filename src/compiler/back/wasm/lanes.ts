/** Values with a lane for each of four work-items. */
import type { ConstantValue, ScalarType } from '../../ir/ir';
import { isFloat, sizeOf, writeScalar } from '../../ir/scalar';
import { type Code, i32, type Output, op } from './code';

export const LANES = 4;
export const EACH_LANE = [0, 1, 2, 3] as const;

/** One v128, or two for a type of 8 bytes. A narrow integer takes a word, and a bool is a word of ones or of zeros. */
export type Vector = readonly Code[];

export interface VectorOutput extends Output {
  /** The v128 with these bytes. */
  constant(bytes: Uint8Array): Code;
}

export const isWide = (type: ScalarType): boolean => sizeOf(type) === 8;

export function laneTypeOf(type: ScalarType): string {
  return `${isFloat(type) ? 'f' : 'i'}${isWide(type) ? '64x2' : '32x4'}`;
}

export const words = (out: VectorOutput, values: readonly number[]): Code =>
  out.constant(new Uint8Array(Int32Array.from(values).buffer));

/** One v128 of a constant in every lane. */
export function repeated(out: VectorOutput, type: ScalarType, value: ConstantValue): Code {
  if (sizeOf(type) < 4) return repeated(out, 'i32', type === 'bool' ? -value : value);
  const bytes = new Uint8Array(16);
  for (let at = 0; at < bytes.length; at += sizeOf(type)) writeScalar(bytes, at, type, value);
  return out.constant(bytes);
}

/** The vector whose parts are all this v128. */
export function inEachPart(out: Output, type: ScalarType, part: Code): Vector {
  const shared = isWide(type) && out.pin('v128', part);
  return shared ? [shared, shared] : [part];
}

const asLane = (type: ScalarType, scalar: Code): Code =>
  type === 'bool' ? op('i32.sub', i32(0), scalar) : scalar;

export const splat = (out: Output, type: ScalarType, scalar: Code): Vector =>
  inEachPart(out, type, op(`${laneTypeOf(type)}.splat`, asLane(type, scalar)));

export const pinned = (out: Output, vector: Vector): Vector => vector.map((part) => out.pin('v128', part));

/** @param vector Pinned, if more than one lane is taken. */
export function laneOf(type: ScalarType, vector: Vector, lane: number): Code {
  const [part, place] = isWide(type) ? [lane >> 1, lane & 1] : [0, lane];
  const scalar = [op(`${laneTypeOf(type)}.extract_lane`, vector[part]!), place];
  return type === 'bool' ? op('i32.and', scalar, i32(1)) : scalar;
}

export function fromLanes(type: ScalarType, scalars: readonly Code[]): Vector {
  const lanes = laneTypeOf(type);
  const join = ([first, ...rest]: readonly Code[]): Code =>
    rest.reduce(
      (part, scalar, at) => [op(`${lanes}.replace_lane`, part, asLane(type, scalar)), at + 1],
      op(`${lanes}.splat`, asLane(type, first!)),
    );
  return isWide(type) ? [join(scalars.slice(0, 2)), join(scalars.slice(2))] : [join(scalars)];
}

/** @param chosen Pieces of `size` bytes, numbered through `a` and then `b`. */
export function shuffle(a: Code, b: Code, chosen: readonly number[], size = 4): Code {
  const bytes = Array.from({ length: 16 }, (_, at) => {
    return (chosen[Math.floor(at / size)] ?? 0) * size + (at % size);
  });
  return [op('i8x16.shuffle', a, b), bytes];
}

export const lowWords = ([first, second]: Vector): Code => shuffle(first!, second!, [0, 2, 4, 6]);
export const highWords = ([first, second]: Vector): Code => shuffle(first!, second!, [1, 3, 5, 7]);

/** The vector of 8-byte values with these low and high words. */
export function fromWords(out: Output, lows: Code, highs: Code): Vector {
  const low = out.pin('v128', lows);
  const high = highs === lows ? low : out.pin('v128', highs);
  return [shuffle(low, high, [0, 4, 1, 5]), shuffle(low, high, [2, 6, 3, 7])];
}

/** Takes `accept` in the lanes of the mask, and `reject` in the others. */
export function blend(out: Output, mask: Code, accept: Vector, reject: Vector): Vector {
  const masks = accept.length === 1 ? [mask] : fromWords(out, mask, mask);
  return masks.map((each, part) => op('v128.bitselect', accept[part]!, reject[part]!, each));
}

/** A bit for each lane of a mask. */
export const bitsOf = (mask: Code): Code => op('i32x4.bitmask', mask);
export const ALL_BITS = 2 ** LANES - 1;
