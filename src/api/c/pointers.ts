/** What stands for C's pointers: arrays that come with a count, and arrays that receive a result. */
import { types } from 'node:util';
import { CLError } from '../../common/error';
import { ArgumentTypeError } from '../../frontend/decode/argument-error';
import {
  decodeHostData,
  decodeSize,
  decodeUint,
  isNull,
  type Nullable,
  type Size,
} from '../../frontend/decode/values';
import type { ErrorName } from '../../spec/errors';

type NumberArray = Int32Array | Uint32Array | Float64Array | BigInt64Array | BigUint64Array;

/** A `const size_t *`, or a list of properties. */
export type Numbers = readonly Size[] | NumberArray;
/** Receives a number in its first element. */
export type NumberOut = Nullable<NumberArray | number[]>;
/** Receives handles. A plain array grows as needed. */
export type ListOut<Item> = Nullable<(Item | null | undefined)[]>;

const NUMBER_ARRAYS = 'an array, or a typed array of 32- or 64-bit integers or of doubles';

function isNumberArray(value: unknown): value is NumberArray {
  return types.isTypedArray(value) && value.BYTES_PER_ELEMENT >= 4 && !types.isFloat32Array(value);
}

/** A typed array of numbers as a plain one. Anything else is left for the entry point to judge. */
export function plainList<List>(list: List | NumberArray): List {
  if (!isNumberArray(list)) return list;
  return Array.from({ length: list.length }, (_, at) => list[at]) as List;
}

/** The first `count` items of a list, where C wants the list to be NULL exactly if the count is 0. */
export function counted<Item>(
  count: Size,
  list: Nullable<ArrayLike<Item>>,
  name: string,
  status: ErrorName = 'CL_INVALID_VALUE',
): Item[] {
  const length = decodeUint(count, `the count of ${name}`, status);
  if (isNull(list) && length === 0) return [];
  if (isNull(list)) throw new CLError(status, `${name} is NULL, but its count is ${length}`);
  if (length === 0) throw new CLError(status, `the count of ${name} is 0, so it must be NULL`);
  return firstItems(length, list, name, status);
}

export function firstItems<Item>(
  length: number,
  list: ArrayLike<Item>,
  name: string,
  status: ErrorName = 'CL_INVALID_VALUE',
): Item[] {
  if (!Array.isArray(list) && !isNumberArray(list))
    throw new ArgumentTypeError(status, name, 'array', list, 'an array');
  if (list.length < length)
    throw new CLError(status, `${name} must hold ${length} items, but holds ${list.length}`);
  return Array.from({ length }, (_, at) => list[at] as Item);
}

/** The first `size` bytes of host data. */
export function sized(
  size: Size,
  data: unknown,
  name: string,
  status: ErrorName = 'CL_INVALID_VALUE',
): Uint8Array {
  const length = decodeSize(size, `the size of ${name}`, status);
  const bytes = decodeHostData(data, name, status);
  if (bytes.length >= length) return bytes.subarray(0, length);
  throw new CLError(status, `the size of ${name} is given as ${length} bytes, but it holds ${bytes.length}`);
}

export function isNumberOut(out: unknown): out is NonNullable<NumberOut> {
  return Array.isArray(out) ? Object.isExtensible(out) : isNumberArray(out);
}

/** Out-parameters are checked before the call, so that a result is never made and then lost. */
export function requireNumberOut(out: unknown, name: string, length = 1): void {
  if (isNull(out)) return;
  if (Array.isArray(out)) requireListOut(out, name);
  else if (!isNumberArray(out))
    throw new ArgumentTypeError('CL_INVALID_VALUE', name, 'array', out, NUMBER_ARRAYS);
  else if (out.length < length)
    throw new CLError('CL_INVALID_VALUE', `${name} needs room for ${length}, but has room for ${out.length}`);
}

export function requireListOut(out: unknown, name: string): void {
  if (isNull(out) || (Array.isArray(out) && Object.isExtensible(out))) return;
  throw new ArgumentTypeError('CL_INVALID_VALUE', name, 'array', out, 'a plain array that can be written to');
}

export function storeNumber(out: NumberOut, value: number | bigint, at = 0): void {
  if (isNull(out)) return;
  if (types.isBigInt64Array(out) || types.isBigUint64Array(out)) out[at] = BigInt(value);
  else out[at] = Number(value);
}

export function storeItems<Item>(out: ListOut<Item>, items: readonly Item[]): void {
  if (isNull(out)) return;
  for (const [at, item] of items.entries()) out[at] = item;
}
