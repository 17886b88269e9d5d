/** Typed arrays, and the OpenCL C types of their elements. */
import { types } from 'node:util';
import { withArticle } from '../../frontend/decode/argument-error';
import { mismatch } from './checks';
import { refusal } from './errors';
import { isStruct } from './structs';

export type TypedArray =
  | Int8Array
  | Uint8Array
  | Uint8ClampedArray
  | Int16Array
  | Uint16Array
  | Int32Array
  | Uint32Array
  | BigInt64Array
  | BigUint64Array
  | Float32Array
  | Float64Array;

/** What a buffer is read as: a typed array, or objects for structs. */
export type HostArray = TypedArray | object[];

export type ElementOf<T extends HostArray> = T[number];

/** The kind of array that a buffer made from `T` gives back: no subclass such as `Buffer`, and over no shared memory. */
export type PlainArray<T extends TypedArray> = {
  [Kind in TypedArray as Kind[typeof Symbol.toStringTag]]: ReturnType<Kind['slice']>;
}[T[typeof Symbol.toStringTag]];

/** A typed array's constructor, such as `Float32Array`, or a struct's type. */
export interface ArrayType<T extends HostArray = TypedArray> {
  new (length: number): TypedArray;
  readonly prototype: T;
  readonly name: string;
  readonly BYTES_PER_ELEMENT: number;
}

const scalars = new Map<ArrayType, string>([
  [Int8Array, 'char'],
  [Uint8Array, 'uchar'],
  [Uint8ClampedArray, 'uchar'],
  [Int16Array, 'short'],
  [Uint16Array, 'ushort'],
  [Int32Array, 'int'],
  [Uint32Array, 'uint'],
  [BigInt64Array, 'long'],
  [BigUint64Array, 'ulong'],
  [Float32Array, 'float'],
  [Float64Array, 'double'],
]);

// By name, since arrays from a `vm` context, as under jest, have constructors of their own.
const typesByName = new Map([...scalars.keys()].map((type) => [type.name, type]));

/** @internal */
export function scalarOf(type: ArrayType): string {
  return scalars.get(type)!;
}

/** @internal */
export function isFloating(type: ArrayType): boolean {
  return type === Float32Array || type === Float64Array;
}

/** @internal */
export function requireArrayType<T extends TypedArray>(type: ArrayType<T>, name: string): ArrayType<T> {
  const known = typeof type === 'function' && typesByName.get(type.name);
  if (known) return known as ArrayType<T>;
  throw mismatch(name, "a typed array's constructor, such as Float32Array", type);
}

/** @internal */
export function requireElementType<T extends HostArray>(type: ArrayType<T>, name: string): ArrayType<T> {
  return isStruct(type) ? type : (requireArrayType(type as ArrayType, name) as ArrayType<T>);
}

/** @internal */
export function typeOfArray<T extends TypedArray>(array: T, name: string): ArrayType<T> {
  const known = types.isTypedArray(array) && typesByName.get(array[Symbol.toStringTag]);
  if (known) return known as ArrayType<T>;
  throw mismatch(name, 'a typed array', array);
}

/** @internal */
export function newArray<T extends TypedArray>(type: ArrayType<T>, length: number): T {
  try {
    return new type(length) as T;
  } catch {
    throw refusal(
      `the host has no room for ${withArticle(type.name)} of ${length} elements`,
      'CL_OUT_OF_HOST_MEMORY',
    );
  }
}

/** @internal Host data for exactly `length` elements of `type`. */
export function requireArray<T extends TypedArray>(
  array: T,
  type: ArrayType,
  length: number,
  name: string,
): T {
  if (scalarOf(typeOfArray(array, name)) !== scalarOf(type))
    throw mismatch(name, withArticle(type.name), array);
  if (array.length === length) return array;
  throw refusal(`${name} has ${array.length} elements, but must have ${length}`);
}
