/** Decoders of plain values. Each takes the argument's name for its message, and the status that a bad one gets. */

import { types } from 'node:util';
import { CLError } from '../../common/error';
import type { Size3 } from '../../common/size3';
import { svmViewAt } from '../../objects/foreign-svm';
import { ForeignPointer } from '../../objects/queue/foreign-memory';
import { describeConstant } from '../../spec/constant-names';
import type { ErrorName } from '../../spec/errors';
import { ArgumentTypeError, describe } from './argument-error';
import { bytesOf } from './bytes';

/** C's NULL. */
export type Nullable<T> = T | null | undefined;
export type Size = number | bigint;
export type Flags = Nullable<number | bigint>;
/** A `cl_bool`: any truthy value counts as true. */
export type Bool = boolean | number;
/** A flat `[key, value, ...]` list, with or without the closing 0. */
export type Properties = Nullable<readonly Size[]>;
export type HostData = ArrayBufferLike | ArrayBufferView;
/** Arguments as the user gave them. */
export type Given<Names extends string> = Readonly<Record<Names, unknown>>;

export function isNull(value: unknown): value is null | undefined {
  return value === null || value === undefined;
}

/** A whole number from 0 up. `null` counts as 0, as it does in the other bindings. */
export function decodeSize(value: unknown, name: string, status: ErrorName = 'CL_INVALID_VALUE'): number {
  if (Number.isSafeInteger(value) && (value as number) >= 0) return (value as number) + 0;
  if (value === null) return 0;
  if (typeof value !== 'number' && typeof value !== 'bigint') {
    throw new ArgumentTypeError(status, name, 'number', value, 'a number');
  }
  const number = Number(value);
  if (Number.isSafeInteger(number) && number >= 0) return number;
  throw new CLError(status, `${name} must be a whole number from 0 to 2^53 - 1, but is ${describe(value)}`);
}

/** A `cl_uint`: an index, a count or an enumerant. */
export function decodeUint(value: unknown, name: string, status: ErrorName = 'CL_INVALID_VALUE'): number {
  if (typeof value === 'number' && value >>> 0 === value) return value >>> 0;
  if (typeof value === 'bigint' && BigInt.asUintN(32, value) === value) return Number(value);
  throw new ArgumentTypeError(status, name, 'uint32', value, 'a whole number from 0 to 2^32 - 1');
}

/** A whole number of either sign. */
export function decodeInteger(value: unknown, name: string): number {
  const number = typeof value === 'bigint' ? Number(value) : value;
  if (Number.isSafeInteger(number)) return number as number;
  throw new ArgumentTypeError('CL_INVALID_VALUE', name, 'number', value, 'a whole number');
}

/** A `cl_bool` where C allows only CL_TRUE and CL_FALSE. */
export function decodeBool(value: unknown, name: string, status: ErrorName = 'CL_INVALID_VALUE'): boolean {
  if (typeof value === 'boolean' || value === 0 || value === 1 || value === 0n || value === 1n)
    return Boolean(value);
  throw new CLError(status, `${name} must be true, false, 1 or 0, but is ${describe(value)}`);
}

/** Any truthy value blocks. `undefined` is a mistyped constant, and would leave the array unread in silence. */
export function decodeBlocking(value: unknown): boolean {
  if (value !== undefined) return Boolean(value);
  throw new CLError('CL_INVALID_VALUE', 'blocking must be true or false, but is undefined');
}

/** A bit field, of which only the `known` bits may be set. NULL counts as 0. */
export function decodeFlags(
  value: unknown,
  name: string,
  known: number,
  status: ErrorName = 'CL_INVALID_VALUE',
): number {
  const flags = decodeSize(value ?? 0, name, status);
  if (flags <= 0x7fffffff && (flags & ~known) === 0) return flags;
  const unknown = BigInt(flags) & ~BigInt(known);
  throw new CLError(status, `${name} has the bits 0x${unknown.toString(16)}, which are not allowed here`);
}

export function decodeString(value: unknown, name: string, status: ErrorName = 'CL_INVALID_VALUE'): string {
  if (typeof value === 'string') return value;
  throw new ArgumentTypeError(status, name, 'string', value, 'a string');
}

export function decodeArray(
  value: unknown,
  name: string,
  status: ErrorName = 'CL_INVALID_VALUE',
): readonly unknown[] {
  if (Array.isArray(value)) return value;
  throw new ArgumentTypeError(status, name, 'array', value, 'an array');
}

export function decodeRecord(
  value: unknown,
  name: string,
  status: ErrorName = 'CL_INVALID_VALUE',
): Record<string, unknown> {
  if (typeof value === 'object' && value !== null) return value as Record<string, unknown>;
  throw new ArgumentTypeError(status, name, 'object', value, 'an object');
}

/** Where fields are optional, a mistyped one would be ignored in silence. */
export function requireKnownFields(record: object, name: string, known: readonly string[]): void {
  for (const field in record) {
    if (known.includes(field)) continue;
    throw new CLError(
      'CL_INVALID_VALUE',
      `${name} has the field "${field}", but its fields are ${known.join(', ')}`,
    );
  }
}

/** An array, item by item. NULL counts as empty. */
export function decodeList<T>(
  value: unknown,
  name: string,
  decodeItem: (item: unknown, name: string) => T,
  status: ErrorName = 'CL_INVALID_VALUE',
): T[] {
  if (isNull(value)) return [];
  const list = decodeArray(value, name, status);
  const items: T[] = [];
  for (let at = 0, { length } = list; at < length; at++) items.push(decodeItem(list[at], `${name}[${at}]`));
  return items;
}

/** Up to three sizes. `missing` fills the rest: 0 for an origin, 1 for a region. */
export function decodeSize3(value: unknown, name: string, missing: 0 | 1): Size3 {
  const sizes = decodeList(decodeArray(value, name), name, decodeSize);
  if (sizes.length < 1 || sizes.length > 3) {
    throw new CLError(
      'CL_INVALID_VALUE',
      `${name} must hold one to three numbers, but holds ${sizes.length}`,
    );
  }
  return [sizes[0]!, sizes[1] ?? missing, sizes[2] ?? missing];
}

export function isHostData(value: unknown): value is HostData {
  return ArrayBuffer.isView(value) || types.isAnyArrayBuffer(value);
}

/** A view of fixed length over the user's bytes. Its length becomes 0 if they are detached or shrunk. */
export function decodeHostData(
  value: unknown,
  name: string,
  status: ErrorName = 'CL_INVALID_VALUE',
): Uint8Array {
  if (!isHostData(value)) {
    if (ForeignPointer.is(value)) return decodeForeignSvm(value, name, status);
    throw new ArgumentTypeError(
      status,
      name,
      'host data',
      value,
      'a typed array, a Buffer or an ArrayBuffer',
    );
  }
  return bytesOf(value, name, status);
}

/** Host memory of another process takes other ways, so a pointer that comes here must be one of shared virtual memory. */
function decodeForeignSvm(pointer: ForeignPointer, name: string, status: ErrorName): Uint8Array {
  const view = svmViewAt(pointer);
  if (view) return view;
  throw new CLError(status, `${name} is ${pointer}, which is not inside memory from clSVMAlloc`);
}

/** A callback that may be NULL, in which case its `userData` must be too. */
export function decodeOptionalCallback<F>(callback: Nullable<F>, userData: unknown): F | null {
  if (!isNull(callback)) return decodeCallback(callback);
  if (isNull(userData)) return null;
  throw new CLError('CL_INVALID_VALUE', 'userData is given, but there is no callback to pass it to');
}

export function decodeCallback<F>(callback: F): F {
  if (typeof callback === 'function') return callback;
  throw new ArgumentTypeError('CL_INVALID_VALUE', 'callback', 'function', callback, 'a function');
}

/**
 * A flat `[key, value, ...]` list, with or without the closing 0. Null for NULL.
 * @param status What an unknown or repeated key, or a key without a value, gets.
 */
export function decodeProperties(
  value: unknown,
  knownKeys: readonly number[],
  status: ErrorName,
): Map<number, unknown> | null {
  if (isNull(value)) return null;
  const list = decodeArray(value, 'properties', status);
  const properties = new Map<number, unknown>();
  for (let at = 0; at < list.length; at += 2) {
    const key = decodeSize(list[at], `properties[${at}]`, status);
    if (key === 0) break;
    const refusal = (fault: string) =>
      new CLError(status, `the property ${describeConstant(key)} at properties[${at}] ${fault}`);
    if (!knownKeys.includes(key)) {
      const keys = knownKeys.map(describeConstant).join(', ') || 'none';
      throw refusal(
        `is not supported here. The list holds keys and values in turn, and its keys are: ${keys}`,
      );
    }
    if (properties.has(key)) throw refusal('is given twice');
    if (at + 1 === list.length) throw refusal('has no value');
    properties.set(key, list[at + 1]);
  }
  return properties;
}

/** As queries give a list back: with the closing 0, or empty for NULL. Its values must have been validated. */
export function propertyListOf(properties: ReadonlyMap<number, unknown> | null): number[] {
  return properties ? [...[...properties].flat().map((item) => Number(item ?? 0)), 0] : [];
}
