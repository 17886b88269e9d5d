import type { ConstantValue, ScalarType } from './ir';

const sizes = {
  bool: 1,
  i8: 1,
  u8: 1,
  i16: 2,
  u16: 2,
  i32: 4,
  u32: 4,
  i64: 8,
  u64: 8,
  f32: 4,
  f64: 8,
  ptr: 4,
};

export const sizeOf = (type: ScalarType): number => sizes[type];
export const isFloat = (type: ScalarType): boolean => type[0] === 'f';
export const isSigned = (type: ScalarType): boolean => type[0] === 'i';
export const isInteger = (type: ScalarType): boolean => type[0] === 'i' || type[0] === 'u';
export const isWord = (type: ScalarType): boolean => type === 'i32' || type === 'u32';
export const isLong = (type: ScalarType): boolean => type === 'i64' || type === 'u64';

/** Wraps an integer, or rounds a float, into the form that a constant of `type` holds. */
export function normalise(type: ScalarType, value: ConstantValue): ConstantValue {
  if (type === 'bool') return value ? 1 : 0;
  if (type === 'f64') return Number(value);
  if (type === 'f32') return typeof value === 'bigint' ? longToFloat(value) : Math.fround(value);
  if (isLong(type))
    return isSigned(type) ? BigInt.asIntN(64, BigInt(value)) : BigInt.asUintN(64, BigInt(value));
  const word = typeof value === 'bigint' ? Number(BigInt.asIntN(32, value)) : value;
  const spare = 32 - 8 * sizeOf(type);
  return isSigned(type) ? (word << spare) >> spare : (word << spare) >>> spare;
}

/** Going through a double would round twice, so the bits that a double drops are folded into one that it keeps. */
function longToFloat(value: bigint): number {
  if (value < 0n) return -longToFloat(-value);
  const sticky = value >> 53n && value & 0xfffn ? (value & ~0xfffn) | 0x1000n : value;
  return Math.fround(Number(sticky));
}

export const FLOAT_NAN_BITS = 0x7fc0_0000;

/** As a u32. A JavaScript number keeps neither the sign nor the payload of a NaN, so all NaNs give the same. */
export function floatBits(value: number): number {
  return Number.isNaN(value) ? FLOAT_NAN_BITS : new Uint32Array(Float32Array.of(value).buffer)[0]!;
}

const accessors = {
  bool: 'Uint8',
  i8: 'Int8',
  u8: 'Uint8',
  i16: 'Int16',
  u16: 'Uint16',
  i32: 'Int32',
  u32: 'Uint32',
  i64: 'BigInt64',
  u64: 'BigUint64',
  f32: 'Float32',
  f64: 'Float64',
  ptr: 'Uint32',
} as const;

export function readScalar(bytes: Uint8Array, offset: number, type: ScalarType): ConstantValue {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length)[`get${accessors[type]}`](offset, true);
}

export function writeScalar(bytes: Uint8Array, offset: number, type: ScalarType, value: ConstantValue): void {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  view[`set${accessors[type]}`](offset, value as never, true);
}
