/** The functions that generated code calls. Integers are held as int32, and 64-bit ones as two, low first. */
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

/** The quotient and the remainder that `divideLong` last gave. */
const division = new Int32Array(4);
const longDivision = new BigInt64Array(division.buffer);

/** The high words carry the sign: they are negative only for a negative `long`. */
function divideLong(aLow: number, aHigh: number, bLow: number, bHigh: number): void {
  const a = aHigh * WORD + (aLow >>> 0);
  const b = bHigh * WORD + (bLow >>> 0);
  if (b === 0 || (Number.isSafeInteger(a) && Number.isSafeInteger(b))) {
    const remainder = a % b;
    const quotient = (a - remainder) / b;
    division[0] = quotient;
    division[1] = Math.floor(quotient / WORD);
    division[2] = remainder;
    division[3] = Math.floor(remainder / WORD);
  } else {
    const dividend = (BigInt(aHigh) << 32n) + BigInt(aLow >>> 0);
    const divisor = (BigInt(bHigh) << 32n) + BigInt(bLow >>> 0);
    longDivision[0] = dividend / divisor;
    longDivision[1] = dividend % divisor;
  }
}

/** Going through a double would round twice, so the bits that a double drops are folded into one that it keeps. */
function longToFloat(low: number, high: number): number {
  const kept = Math.abs(high) >= 2 ** 20 && low & 0xfff ? (low & ~0xfff) | 0x1000 : low;
  return Math.fround(high * WORD + (kept >>> 0));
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
  division,
  divideLong,
  longToFloat,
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
