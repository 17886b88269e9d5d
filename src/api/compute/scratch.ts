/** Buffers for what one launch hands to the next. */
import { MemObject } from '../../objects/memory';
import type { Completion } from '../../objects/queue/completion';
import { cl, decodeObject } from './core';
import type { ArrayType, TypedArray } from './elements';
import { DeviceBuffer } from './memory';
import type { ContextState } from './step';

/** @internal Its elements start undefined. */
export function scratchBuffer({ context }: ContextState, type: ArrayType, length: number): DeviceBuffer {
  const handle = cl.createBuffer(context.handle, 0, length * type.BYTES_PER_ELEMENT);
  return new DeviceBuffer(decodeObject(handle, MemObject, 'buffer'), type);
}

/**
 * Each queue and recorder has its own pool. Sharing one would make unrelated submissions wait for each other, and a
 * host task that awaits one of them could then wait for itself.
 */
export class ScratchPool {
  /** On an out-of-order queue, the last submission that took any of the buffers. */
  lastUser: Completion | null = null;
  private readonly slots: DeviceBuffer[] = [];

  /** A new view of the slot's buffer, which grows as needed. */
  take<T extends TypedArray>(state: ContextState, slot: number, type: ArrayType<T>, length: number) {
    if (this.lastUser?.isRunning) this.clear();
    this.lastUser = null;
    // In the widest elements, so that every type can view it.
    const longs = Math.max(1, Math.ceil((length * type.BYTES_PER_ELEMENT) / 8));
    const kept = this.slots[slot];
    if (!kept || kept.length < longs) {
      this.slots[slot] = scratchBuffer(state, BigUint64Array, longs);
      kept?.dispose();
    }
    const { object } = this.slots[slot]!;
    object.retain();
    return new DeviceBuffer(object, type);
  }

  clear(): void {
    for (const buffer of this.slots.splice(0)) buffer.dispose();
  }
}
