/** The memory behind each region of a kernel, for one launch. */
import { CL } from '../../../spec/constants';
import type { KernelArgument } from '../../command';
import type { InMemorySvm, StoredMemory } from '../../in-memory/memory';
import { arena } from './arena';
import { baseOf } from './stand-ins';

export class RegionMemory {
  /** How many bytes may be written. */
  readonly writable: number;
  /** The offset that a `PointerMap` last found. */
  found = 0;
  /** A byte for each byte: 1 once something has written it. Null where that is not tracked. */
  defined: Uint8Array | null = null;

  /**
   * @param address In the arena, and for a group's memory that of the first thread and frame. Null for what lies outside.
   * @param stored The memory object that the bytes belong to.
   */
  constructor(
    readonly address: number | null,
    readonly size: number,
    readonly space: 'global' | 'constant' | 'local' | 'private',
    readonly stored: StoredMemory | null = null,
  ) {
    const isReadOnly = space === 'constant' || (stored !== null && (stored.flags & CL.MEM_READ_ONLY) !== 0);
    this.writable = isReadOnly ? 0 : size;
  }

  bytesAt(offset: number, size: number): Uint8Array {
    const { stored, address } = this;
    return stored
      ? stored.storage.piece(stored.offset + offset, size)
      : arena().bytesAt(address! + offset, size);
  }
}

export const noMemory = (): RegionMemory => new RegionMemory(0, 0, 'constant');

/** A pointer into shared virtual memory gives the whole allocation. */
export function storedMemoryOf(argument: KernelArgument): StoredMemory | null {
  if (argument.kind === 'svm') return (argument.pointer.svm as InMemorySvm).memory;
  return argument.kind === 'memory' ? (argument.memory as StoredMemory | null) : null;
}

export function globalMemory(stored: StoredMemory): RegionMemory {
  const { storage, offset, size } = stored;
  const base = baseOf(storage);
  const memory = new RegionMemory(base === null ? null : base + offset, size, 'global', stored);
  memory.defined = storage.defined?.piece(offset, size) ?? null;
  return memory;
}
