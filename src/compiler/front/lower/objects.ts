/** Finds the place of each variable, and of each expression that names an object or yields a struct. */

import type { Location } from '../../diagnostics';
import { advance, zeroOf } from '../check/lanes';
import type { Expression, Piece, Variable } from '../check/tree';
import { alignOfType, isAggregate, isComplete, lanesOf, scalarOf, sizeOfType } from '../check/types';
import type { Emitter } from './emitter';
import { lowerScalar, lowerValue } from './expressions';
import {
  alignAfter,
  clear,
  copy,
  displaced,
  livesInMemory,
  localsFor,
  type MemoryPlace,
  memoryAt,
  newMemory,
  type Place,
  placeOfAllocation,
  store,
} from './places';

export function lowerPlace(emitter: Emitter, object: Expression): Place {
  const { type, location } = object;
  switch (object.kind) {
    case 'variable':
      return placeOfVariable(emitter, object.variable, location);
    case 'literal':
      declare(emitter, object.variable);
      return placeOfVariable(emitter, object.variable, location);
    case 'dereference': {
      // An `aligned` typedef keeps its size, so `p[1]` may be less aligned than its type says.
      const align = alignAfter(alignOfType(type), isComplete(type) ? sizeOfType(type) : 0);
      return memoryAt(lowerScalar(emitter, object.pointer), align);
    }
    case 'member': {
      const { pointer, align } = displaced(lowerMemory(emitter, object.base), object.offset);
      return memoryAt(pointer, Math.min(align, alignOfType(type)));
    }
    case 'element': {
      const base = lowerMemory(emitter, object.base);
      const [[start], index] = emitter.after([base.pointer], () => lowerScalar(emitter, object.index));
      const stride = sizeOfType(type);
      const align = Math.min(alignAfter(base.align, stride), alignOfType(type));
      return memoryAt(emitter.bound(advance(start!, index, stride)), align);
    }
    case 'swizzle': {
      const base = lowerPlace(emitter, object.base);
      if (base.kind === 'locals')
        return { kind: 'locals', locals: object.lanes.map((lane) => base.locals[lane]) };
      return {
        ...base,
        lanes: object.lanes.map((lane) => (lane < lanesOf(object.base.type) ? lane : undefined)),
      };
    }
    case 'load':
      return lowerPlace(emitter, object.object);
    default:
      return memoryAt(lowerScalar(emitter, object), alignOfType(type));
  }
}

/** For arrays, structs and whatever has its address taken. */
export const lowerMemory = (emitter: Emitter, object: Expression): MemoryPlace =>
  lowerPlace(emitter, object) as MemoryPlace;

function placeOfVariable(emitter: Emitter, variable: Variable, location: Location): Place {
  const { name, type, align } = variable;
  const known = emitter.places.get(variable);
  if (known) return known;
  if (type.space === 'global')
    return memoryAt(emitter.environment.globals.pointerTo(variable, location), align);
  if (type.space !== 'local') return placeOfAllocation(emitter.environment.constantFor(variable, location));
  const place = placeOfAllocation({
    kind: 'allocation',
    name,
    space: 'local',
    size: sizeOfType(type),
    align,
  });
  emitter.places.set(variable, place);
  return place;
}

/** Starts a private variable's lifetime, and runs its initialiser. */
export function declare(emitter: Emitter, variable: Variable): void {
  const { name, type, align, pieces } = variable;
  if (variable.data) return;
  const isWatched = !pieces && emitter.environment.tracksUninitialised;
  const place: Place =
    livesInMemory(type) || variable.isAddressTaken || isWatched
      ? newMemory(emitter, name, type, align)
      : { kind: 'locals', locals: localsFor(name, type) };
  emitter.places.set(variable, place);
  if (pieces) initialise(emitter, variable, place, pieces);
}

function initialise(
  emitter: Emitter,
  { type, location }: Variable,
  place: Place,
  pieces: readonly Piece[],
): void {
  if (place.kind === 'locals') {
    const value = pieces[0]?.value;
    const lanes = value ? lowerValue(emitter, value) : place.locals.map(() => zeroOf(scalarOf(type)));
    store(emitter, place, type, lanes, location);
    return;
  }
  const covered = pieces.reduce((end, { offset, size }) => (offset === end ? end + size : end), 0);
  if (covered < sizeOfType(type)) clear(emitter, place, sizeOfType(type), location);
  for (const { offset, size, value } of pieces) {
    const part = displaced(place, offset);
    if (!value) clear(emitter, part, size, location);
    else if (isAggregate(value.type)) copy(emitter, part, lowerMemory(emitter, value), size, value.location);
    else {
      const natural = memoryAt(part.pointer, Math.min(part.align, alignOfType(value.type)));
      store(emitter, natural, value.type, lowerValue(emitter, value), value.location);
    }
  }
}

/** A struct's value in private memory of its own, which nothing else can change. */
export function copyOut(emitter: Emitter, from: MemoryPlace, { type, location }: Expression): MemoryPlace {
  const place = newMemory(emitter, 'copy', type, alignOfType(type));
  copy(emitter, place, from, sizeOfType(type), location);
  return place;
}
