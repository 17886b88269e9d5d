/** Where an object lives, and how to read and write it. */

import type { Location } from '../../diagnostics';
import { offset, pointerTo, read, u32 } from '../../ir/build';
import type { Allocation, Expr, Local, ScalarType } from '../../ir/ir';
import { sizeOf } from '../../ir/scalar';
import { convertLane, zeroOf } from '../check/lanes';
import { isAggregate, lanesOf, scalarOf, sizeOfType, type Type } from '../check/types';
import type { Emitter } from './emitter';

export interface MemoryPlace {
  readonly kind: 'memory';
  readonly pointer: Expr;
  readonly align: number;
  /** For a swizzle, the lanes of the vector at `pointer`. Padding has none. */
  readonly lanes?: readonly (number | undefined)[];
}

/** Padding has no local. */
export type Place =
  MemoryPlace | { readonly kind: 'locals'; readonly locals: readonly (Local | undefined)[] };

export const memoryAt = (pointer: Expr, align: number): MemoryPlace => ({ kind: 'memory', pointer, align });
export const placeOfAllocation = (allocation: Allocation): MemoryPlace =>
  memoryAt(pointerTo(allocation), allocation.align);

/** What is left of an alignment after moving by a multiple of `bytes`. */
export const alignAfter = (align: number, bytes: number): number =>
  bytes ? Math.min(align, bytes & -bytes) : align;

export const displaced = ({ pointer, align }: MemoryPlace, bytes: number): MemoryPlace =>
  memoryAt(offset(pointer, u32(bytes)), alignAfter(align, bytes));

export function localsFor(name: string, type: Type): Local[] {
  const scalar = scalarOf(type);
  if (type.kind === 'sampler') return [{ name, type: scalar, specialise: true }];
  const count = lanesOf(type);
  const suffixOf = (lane: number): string => (count > 4 ? `s${lane.toString(16)}` : 'xyzw'[lane]!);
  return Array.from({ length: count }, (_, lane) => ({
    name: count > 1 ? `${name}_${suffixOf(lane)}` : name,
    type: scalar,
  }));
}

/** Private memory whose lifetime starts here. */
export function newMemory(emitter: Emitter, name: string, type: Type, align: number): MemoryPlace {
  const allocation: Allocation = {
    kind: 'allocation',
    name,
    space: 'private',
    size: sizeOfType(type),
    align,
  };
  emitter.emit({ kind: 'declare', allocation });
  return placeOfAllocation(allocation);
}

const storedScalarOf = (type: Type): ScalarType => (scalarOf(type) === 'bool' ? 'u8' : scalarOf(type));

/** The lanes that an access touches, as runs of neighbours, so that it touches no others. */
function runsOf(place: MemoryPlace, type: Type): number[][] {
  if (!place.lanes) return [Array.from({ length: lanesOf(type) }, (_, lane) => lane)];
  const runs: number[][] = [];
  const touched = [...new Set(place.lanes)].filter((lane) => lane !== undefined).sort((a, b) => a - b);
  for (const lane of touched) {
    if (runs.at(-1)?.at(-1) === lane - 1) runs.at(-1)!.push(lane);
    else runs.push([lane]);
  }
  return runs;
}

function accessTo(
  emitter: Emitter,
  place: MemoryPlace,
  run: readonly number[],
  type: Type,
  location: Location,
) {
  const { pointer, align } = displaced(place, run[0]! * sizeOf(storedScalarOf(type)));
  return { pointer, align, volatile: Boolean(type.isVolatile), location: emitter.locate(location) };
}

/** `type` is that of the object, with its qualifiers, and is no array or struct. */
export function load(emitter: Emitter, place: Place, type: Type, location: Location): Expr[] {
  const scalar = scalarOf(type);
  if (place.kind === 'locals') return place.locals.map((local) => (local ? read(local) : zeroOf(scalar)));
  const loaded: Expr[] = [];
  for (const run of runsOf(place, type)) {
    const targets = run.map(() => emitter.temporary(storedScalarOf(type)));
    emitter.emit({ kind: 'load', targets, ...accessTo(emitter, place, run, type, location) });
    run.forEach((lane, at) => {
      loaded[lane] = convertLane(read(targets[at]!), scalar);
    });
  }
  return place.lanes?.map((lane) => (lane === undefined ? zeroOf(scalar) : loaded[lane]!)) ?? loaded;
}

export function store(
  emitter: Emitter,
  place: Place,
  type: Type,
  lanes: readonly Expr[],
  location: Location,
): void {
  if (place.kind === 'locals') {
    assignTogether(emitter, place.locals, lanes);
    return;
  }
  for (const run of runsOf(place, type)) {
    const values = run.map((lane) =>
      convertLane(lanes[place.lanes?.indexOf(lane) ?? lane]!, storedScalarOf(type)),
    );
    emitter.emit({ kind: 'store', values, ...accessTo(emitter, place, run, type, location) });
  }
  if (type.kind !== 'pointer' || type.size === sizeOf('ptr')) return;
  emitter.emit({ kind: 'store', values: [u32(0)], ...accessTo(emitter, place, [1], type, location) });
}

/** As if all at once: in `v = v.yx`, the second lane needs the first one's old value. */
function assignTogether(
  emitter: Emitter,
  locals: readonly (Local | undefined)[],
  lanes: readonly Expr[],
): void {
  const values = lanes.map((lane, at) =>
    at > 0 && readsAny(lane, locals.slice(0, at)) ? emitter.pin(lane) : lane,
  );
  locals.forEach((local, at) => {
    if (local) emitter.write(local, values[at]!);
  });
}

function readsAny(expr: Expr, locals: readonly (Local | undefined)[]): boolean {
  if (expr.kind === 'local') return locals.includes(expr.local);
  return expr.kind === 'op' && expr.operands.some((operand) => readsAny(operand, locals));
}

export function copy(
  emitter: Emitter,
  to: MemoryPlace,
  from: MemoryPlace,
  size: number,
  location: Location,
): void {
  if (size === 0) return;
  const align = alignAfter(Math.min(to.align, from.align), size);
  emitter.emit({
    kind: 'copy',
    pointer: to.pointer,
    source: from.pointer,
    size,
    align,
    location: emitter.locate(location),
  });
}

export function clear(
  emitter: Emitter,
  { pointer, align }: MemoryPlace,
  size: number,
  location: Location,
): void {
  if (size === 0) return;
  emitter.emit({
    kind: 'clear',
    pointer,
    size,
    align: alignAfter(align, size),
    location: emitter.locate(location),
  });
}

export const livesInMemory = (type: Type): boolean => isAggregate(type) || type.kind === 'atomic';
