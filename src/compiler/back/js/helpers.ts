/** The functions that generated code calls. Integers are held as int32. */
import { roundHalfToEven } from '../../ir/evaluate';
import { fmaDouble, fmaFloat } from '../../ir/fma';

const WORD = 2 ** 32;

/** The product's rounding error is far below 2^32, so adding a half makes the quotient exact. */
function mulHi(a: number, b: number): number {
  return (((a >>> 0) * (b >>> 0) - (Math.imul(a, b) >>> 0)) / WORD + 0.5) | 0;
}

function popcount(value: number): number {
  const pairs = value - ((value >>> 1) & 0x5555_5555);
  const nibbles = (pairs & 0x3333_3333) + ((pairs >>> 2) & 0x3333_3333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f_0f0f, 0x0101_0101) >>> 24;
}

function copyBytes(to: DataView, toOffset: number, from: DataView, fromOffset: number, size: number): void {
  let at = 0;
  for (; at + 4 <= size; at += 4) to.setInt32(toOffset + at, from.getInt32(fromOffset + at, true), true);
  for (; at < size; at++) to.setUint8(toOffset + at, from.getUint8(fromOffset + at));
}

function clearBytes(view: DataView, offset: number, size: number): void {
  let at = 0;
  for (; at + 4 <= size; at += 4) view.setInt32(offset + at, 0, true);
  for (; at < size; at++) view.setUint8(offset + at, 0);
}

const scratch = new ArrayBuffer(8);

export const helpers = {
  mulHi,
  popcount,
  copyBytes,
  clearBytes,
  fmaFloat,
  fmaDouble,
  rint: roundHalfToEven,
  // Three views of the same bytes, for bit casts.
  asInts: new Int32Array(scratch),
  asFloat: new Float32Array(scratch),
  asDouble: new Float64Array(scratch),
};
