/** Lays out JavaScript values as OpenCL C does. A value that its type cannot hold is refused, never wrapped. */
import { CLError } from '../../common/error';
import { floatToHalf } from '../../common/half';
import type { FieldLayout, ValueLayout } from '../../compiler/signature';
import { describe } from '../decode/argument-error';
import { decodeHostData, isHostData } from '../decode/values';

interface Scalar {
  readonly size: number;
  readonly wanted: string;
  /** Writes at the start of `scratch`. False if the value does not fit. */
  write(value: unknown): boolean;
}

const scratchBytes = new Uint8Array(8);
const scratch = new DataView(scratchBytes.buffer);

/** Unsigned types also take negative values, as in C: the old bindings have no other way to pass a large `uint`. */
function integer(size: number, signed: boolean): Scalar {
  const least = -(2 ** (8 * size - 1));
  const end = signed ? -least : -2 * least;
  return {
    size,
    wanted: `a whole number from ${signed ? BigInt(least) : 0} to ${BigInt(end) - 1n}`,
    write(value) {
      if (typeof value !== 'bigint' && !Number.isInteger(value)) return false;
      const whole = value as number | bigint;
      if (whole < least || whole >= end) return false;
      if (size === 8) scratch.setBigInt64(0, BigInt(whole), true);
      else scratch.setInt32(0, Number(whole), true);
      return true;
    },
  };
}

function real(size: number, store: (value: number) => void): Scalar {
  return {
    size,
    wanted: 'a number',
    write(value) {
      if (typeof value === 'number') store(value);
      return typeof value === 'number';
    },
  };
}

const scalars = new Map<string, Scalar>([
  ['char', integer(1, true)],
  ['uchar', integer(1, false)],
  ['short', integer(2, true)],
  ['ushort', integer(2, false)],
  ['int', integer(4, true)],
  ['uint', integer(4, false)],
  ['long', integer(8, true)],
  ['ulong', integer(8, false)],
  ['half', real(2, (value) => scratch.setUint16(0, floatToHalf(value), true))],
  ['float', real(4, (value) => scratch.setFloat32(0, value, true))],
  ['double', real(8, (value) => scratch.setFloat64(0, value, true))],
]);

/** The layouts of the scalar and vector types, by name. A 3-vector has the size of a 4-vector. */
export const builtinLayouts: ReadonlyMap<string, ValueLayout> = new Map(
  [...scalars].flatMap(([name, { size }]) =>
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

/** `packValue` for one layout. A scalar, which most arguments are, then takes no look-up. */
export function packerOf(layout: ValueLayout): (value: unknown) => Uint8Array {
  const scalar = layout.kind === 'scalar' && layout.lanes === 1 && scalars.get(layout.name);
  if (!scalar) return (value) => packValue(layout, value);
  return (value) => {
    const bytes = new Uint8Array(scalar.size);
    packScalar(scalar, value, bytes, 0, '');
    return bytes;
  };
}

function pack(layout: ValueLayout, value: unknown, bytes: Uint8Array, offset: number, path: string): void {
  if (layout.kind === 'scalar') {
    const scalar = scalars.get(layout.name);
    if (!scalar) {
      if (!isHostData(value)) throw refusal(path, `bytes for its ${layout.name}`, value);
      packBytes(layout, value, bytes, offset, path);
    } else if (layout.lanes === 1) packScalar(scalar, value, bytes, offset, path);
    else {
      for (const [at, lane] of itemsOf(value, layout.lanes, path).entries()) {
        packScalar(scalar, lane, bytes, offset + at * scalar.size, `${path}[${at}]`);
      }
    }
  } else if (isHostData(value)) {
    packBytes(layout, value, bytes, offset, path);
  } else if (layout.kind === 'array') {
    for (const [at, item] of itemsOf(value, layout.length, path).entries()) {
      pack(layout.element, item, bytes, offset + at * layout.element.size, `${path}[${at}]`);
    }
  } else {
    packRecord(layout, value, bytes, offset, path);
  }
}

function packBytes(
  layout: ValueLayout,
  value: unknown,
  bytes: Uint8Array,
  offset: number,
  path: string,
): void {
  const data = decodeHostData(value, 'its value', 'CL_INVALID_ARG_VALUE');
  requireCount(data.length, layout.size, 'bytes', path);
  bytes.set(data, offset);
}

function packScalar(scalar: Scalar, value: unknown, bytes: Uint8Array, offset: number, path: string): void {
  if (!scalar.write(value)) throw refusal(path, scalar.wanted, value);
  for (let at = 0; at < scalar.size; at++) bytes[offset + at] = scratchBytes[at]!;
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
