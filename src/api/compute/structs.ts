/** Structs as the elements of buffers: objects on the host, C's layout on the device. */
import { CLError } from '../../common/error';
import type { ValueLayout } from '../../compiler/signature';
import { builtinLayouts, packValue } from '../../frontend/kernel-arguments/pack';
import { unpackValue } from '../../frontend/kernel-arguments/unpack';
import { mismatch, requireCount } from './checks';
import type { ArrayType, HostArray, TypedArray } from './elements';
import { refusal } from './errors';

declare const structName: unique symbol;

/** Keeps apart structs whose fields look alike to TypeScript. No object has the property. */
export interface Struct<Name extends string = string> {
  readonly [structName]?: Name;
}

/** Serves where `Float32Array` does for floats. With `new`, it gives the bytes of so many structs. */
export interface StructType<S extends object = object> extends ArrayType<S[]> {
  /** @internal */
  readonly layout: ValueLayout;
}

/** The type is a scalar's or vector's name, a struct, or a count of plain bytes. An array has its lengths after it. */
export type StructField = readonly [
  name: string,
  offset: number,
  type: string | StructType | number,
  ...lengths: number[],
];

/** For the modules that `strictcl types` writes. Sizes and offsets count bytes. */
export function defineStruct<S extends object>(
  name: string,
  size: number,
  fields: readonly StructField[],
): StructType<S> {
  const layout = { kind: 'record', size: requireCount(size, 'size'), fields: fields.map(fieldOf) } as const;
  const outside = layout.fields.find((field) => field.offset + field.layout.size > size);
  if (outside) throw refusal(`the field ${outside.name} ends past the ${size} bytes of ${name}`);
  function newBytes(length: number): Uint8Array {
    return new Uint8Array(length * size);
  }
  return Object.defineProperties(newBytes, {
    name: { value: name },
    BYTES_PER_ELEMENT: { value: size },
    layout: { value: layout },
  }) as unknown as StructType<S>;
}

function fieldOf([name, offset, type, ...lengths]: StructField) {
  const layout = lengths.reduceRight(arrayOf, elementLayoutOf(type, name));
  return { name, offset: requireCount(offset, `the offset of ${name}`), layout };
}

function elementLayoutOf(type: StructField[2], name: string): ValueLayout {
  if (typeof type === 'number') return { kind: 'scalar', name: BYTES, lanes: 1, size: type };
  const layout = isStruct(type) ? type.layout : builtinLayouts.get(type);
  if (layout) return layout;
  throw mismatch(`the type of ${name}`, "a scalar's or vector's name, a struct or a count of bytes", type);
}

const BYTES = 'union';

function arrayOf(element: ValueLayout, length: number): ValueLayout {
  return { kind: 'array', element, length, size: length * element.size };
}

/** @internal */
export function isStruct(type: unknown): type is StructType {
  return typeof type === 'function' && 'layout' in type;
}

/** @internal The bytes of an array of exactly `length` objects. */
export function packStructs(type: StructType, objects: unknown, length: number, name: string): Uint8Array {
  if (!Array.isArray(objects)) throw mismatch(name, `an array of ${type.name} objects`, objects);
  if (objects.length !== length)
    throw refusal(`${name} has ${objects.length} elements, but must have ${length}`);
  return packNamed(arrayOf(type.layout, length), objects, `${name}, an array of ${type.name},`);
}

/** @internal `packValue`, whose refusal starts with `name`. */
export function packNamed(layout: ValueLayout, value: unknown, name: string): Uint8Array {
  try {
    return packValue(layout, value);
  } catch (error) {
    throw error instanceof CLError ? refusal(`${name} ${error.reason}`) : error;
  }
}

/** @internal What the user sees of an array that was read: itself, or objects for the bytes of structs. */
export function hostArrayOf(type: ArrayType<HostArray>, array: TypedArray): HostArray {
  if (!isStruct(type)) return array;
  const layout = arrayOf(type.layout, array.length / type.BYTES_PER_ELEMENT);
  return unpackValue(layout, array as Uint8Array) as object[];
}

/** For each layout of a buffer, those that were found equal to it. Every launch asks again. */
const knownEqual = new WeakMap<ValueLayout, WeakSet<ValueLayout>>();

/** @internal Where `given` first differs from `wanted`, such as `Particle.mass`, or null if it does not. */
export function layoutDifference(given: ValueLayout, wanted: ValueLayout, path: string): string | null {
  if (knownEqual.get(given)?.has(wanted)) return null;
  const difference = partDifference(given, wanted, path) ?? (given.size === wanted.size ? null : path);
  if (difference === null) knownEqual.set(given, (knownEqual.get(given) ?? new WeakSet()).add(wanted));
  return difference;
}

function partDifference(given: ValueLayout, wanted: ValueLayout, path: string): string | null {
  if (given.kind === 'array')
    return wanted.kind === 'array' ? layoutDifference(given.element, wanted.element, path) : path;
  if (given.kind === 'scalar') {
    if (given.name === BYTES) return null;
    if (wanted.kind !== 'scalar' || wanted.lanes !== given.lanes) return path;
    return given.name === (wanted.name === 'bool' ? 'uchar' : wanted.name) ? null : path;
  }
  if (wanted.kind !== 'record') return path;
  for (const [at, { name, offset, layout }] of given.fields.entries()) {
    const other = wanted.fields[at];
    if (other?.name !== name || other.offset !== offset) return `${path}.${name}`;
    const difference = layoutDifference(layout, other.layout, `${path}.${name}`);
    if (difference) return difference;
  }
  return given.fields.length === wanted.fields.length ? null : path;
}
