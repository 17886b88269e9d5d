/** Lays out JavaScript values as OpenCL C does. A value that its type cannot hold is refused, never wrapped. */
import type { ScalarValue } from '../../backends/scalar-value';
import { CLError } from '../../common/error';
import type { FieldLayout, ValueLayout } from '../../compiler/signature';
import type { ScalarType } from '../../objects/kernel';
import { describe } from '../decode/argument-error';
import { bytesOf } from '../decode/bytes';
import { scalarTypes } from './scalars';

/** The layouts of the scalar and vector types, by name. A 3-vector has the size of a 4-vector. */
export const builtinLayouts: ReadonlyMap<string, ValueLayout> = new Map(
  [...scalarTypes].flatMap(([name, { size }]) =>
    [1, 2, 3, 4, 8, 16].map((lanes): [string, ValueLayout] => [
      lanes === 1 ? name : `${name}${lanes}`,
      { kind: 'scalar', name, lanes, size: size * (lanes === 3 ? 4 : lanes) },
    ]),
  ),
);

/**
 * Vectors and arrays come as arrays, and structs as objects or bytes. An error's reason is worded to follow the
 * argument's name.
 */
export function packValue(layout: ValueLayout, value: unknown): Uint8Array {
  const bytes = new Uint8Array(layout.size);
  pack(layout, value, bytes, 0, '');
  return bytes;
}

function pack(layout: ValueLayout, value: unknown, bytes: Uint8Array, offset: number, path: string): void {
  if (layout.kind === 'scalar') {
    const scalar = scalarTypes.get(layout.name);
    if (!scalar) {
      if (!isBytes(value)) throw refusal(path, `bytes for its ${layout.name}`, value);
      packBytes(layout, value, bytes, offset, path);
    } else if (layout.lanes === 1) packScalar(scalar, value, bytes, offset, path);
    else {
      for (const [at, lane] of itemsOf(value, layout.lanes, path).entries()) {
        packScalar(scalar, lane, bytes, offset + at * scalar.size, `${path}[${at}]`);
      }
    }
  } else if (isBytes(value)) {
    packBytes(layout, value, bytes, offset, path);
  } else if (layout.kind === 'array') {
    for (const [at, item] of itemsOf(value, layout.length, path).entries()) {
      pack(layout.element, item, bytes, offset + at * layout.element.size, `${path}[${at}]`);
    }
  } else {
    packRecord(layout, value, bytes, offset, path);
  }
}

/** Asks nothing of Node, since `strictcl/compiler` packs values too. */
function isBytes(value: unknown): value is ArrayBufferView | ArrayBufferLike {
  return ArrayBuffer.isView(value) || Object.prototype.toString.call(value).endsWith('ArrayBuffer]');
}

function packBytes(
  layout: ValueLayout,
  value: ArrayBufferView | ArrayBufferLike,
  bytes: Uint8Array,
  offset: number,
  path: string,
): void {
  const data = bytesOf(value, 'its value', 'CL_INVALID_ARG_VALUE');
  requireCount(data.length, layout.size, 'bytes', path);
  bytes.set(data, offset);
}

function packScalar(type: ScalarType, value: unknown, bytes: Uint8Array, offset: number, path: string): void {
  encodeScalar(type, value, path).writeTo(bytes, offset);
}

export function encodeScalar(type: ScalarType, value: unknown, path = ''): ScalarValue {
  const scalar = type.encode(value);
  if (!scalar) throw refusal(path, type.wanted, value);
  return scalar;
}

/** Fields that overlap, as in a union, may be left out if one of them is given. */
function packRecord(
  { fields }: ValueLayout & { kind: 'record' },
  value: unknown,
  bytes: Uint8Array,
  offset: number,
  path: string,
): void {
  if (typeof value !== 'object' || value === null) throw refusal(path, 'an object or bytes', value);
  const record = value as Record<string, unknown>;
  for (const field of fields) {
    const given = record[field.name];
    if (
      given === undefined &&
      fields.some((other) => record[other.name] !== undefined && overlap(field, other))
    )
      continue;
    pack(field.layout, given, bytes, offset + field.offset, `${path}.${field.name}`);
  }
}

function overlap(a: FieldLayout, b: FieldLayout): boolean {
  return (
    a.offset === b.offset || (a.offset < b.offset + b.layout.size && b.offset < a.offset + a.layout.size)
  );
}

function itemsOf(value: unknown, count: number, path: string): unknown[] {
  if (!Array.isArray(value)) throw refusal(path, `an array of ${count} items`, value);
  requireCount(value.length, count, 'items', path);
  return value;
}

function requireCount(given: number, count: number, unit: string, path: string): void {
  if (given === count) return;
  throw new CLError('CL_INVALID_ARG_SIZE', `takes ${count} ${unit}${placeOf(path)}, but is given ${given}`);
}

function refusal(path: string, wanted: string, value: unknown): CLError {
  return new CLError(
    'CL_INVALID_ARG_VALUE',
    `takes ${wanted}${placeOf(path)}, but is given ${describe(value)}`,
  );
}

function placeOf(path: string): string {
  return path && ` at ${path}`;
}
