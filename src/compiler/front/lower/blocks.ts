/** `__builtin_memcpy`, and `__builtin_memset` to zero, of a size that is known at build time. */
import type { Expr } from '../../ir/ir';
import type { BlockWrite, Expression } from '../check/tree';
import type { PointerType } from '../check/types';
import type { Emitter } from './emitter';
import { lowerMemory } from './objects';
import { clear, copy, type MemoryPlace, memoryAt } from './places';

/** More gains little, and would trust vector pointers further than `vload` does. */
const MAX_ALIGN = 4;

export function lowerBlockWrite(emitter: Emitter, { pointer, source, size, location }: BlockWrite): Expr {
  const to = placeAt(emitter, pointer);
  const [[start], from] = emitter.after([to.pointer], () => source && placeAt(emitter, source));
  const place = memoryAt(start!, to.align);
  if (from) copy(emitter, place, from, size, location);
  else clear(emitter, place, size, location);
  return start!;
}

/** A cast says nothing of alignment: `(uint *)bytes` is how kernels ask for an unaligned word. */
function placeAt(emitter: Emitter, value: Expression): MemoryPlace {
  let pointer = value;
  while (pointer.kind === 'convert' && pointer.left.type.kind === 'pointer') pointer = pointer.left;
  const { type, location } = pointer;
  const object: Expression =
    pointer.kind === 'address'
      ? pointer.object
      : { kind: 'dereference', type: (type as PointerType).target, location, pointer };
  const place = lowerMemory(emitter, object);
  return memoryAt(place.pointer, Math.min(place.align, MAX_ALIGN));
}
