/** The memory behind each region of a kernel, for one launch. */
import { CLError } from '../../common/error';
import type { JsKernel, JsMemory } from '../../compiler/back/js/interface';
import type { Allocation, Region } from '../../compiler/ir/ir';
import { PRINTF_BUFFER_SIZE } from '../../compiler/printf';
import type { KernelSignature } from '../../compiler/signature';
import { CL } from '../../spec/constants';
import type { KernelArgument } from '../command';
import { pixelSize } from '../formats/pixel';
import type { InMemorySvm, StoredMemory } from '../in-memory/memory';
import { allocate } from '../in-memory/storage';
import type { Shadow } from './shadow';

const MAX_PRIVATE_MEMORY = 2 ** 30;

export class RegionMemory implements JsMemory {
  readonly view: DataView;
  readonly readable: number;
  readonly writable: number;
  found = 0;
  /** A byte for each byte: 1 once something has written it. Null where that is not tracked. */
  defined: Uint8Array | null = null;
  /** Null where no race can happen, or none is looked for. */
  shadow: Shadow | null = null;

  /** @param stored The memory object that the bytes belong to. */
  constructor(
    readonly bytes: Uint8Array,
    readonly space: 'global' | 'constant' | 'local' | 'private',
    readOnly = space === 'constant',
    readonly stored: StoredMemory | null = null,
  ) {
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.readable = bytes.length;
    this.writable = readOnly ? 0 : bytes.length;
  }
}

export const noMemory = new RegionMemory(new Uint8Array(0), 'constant');

/** Launches never overlap, so all share one. */
export const printfMemory = new RegionMemory(allocate(PRINTF_BUFFER_SIZE), 'private');

/** A pointer into shared virtual memory gives the whole allocation. */
export function storedMemoryOf(argument: KernelArgument): StoredMemory | null {
  if (argument.kind === 'svm') return (argument.pointer.svm as InMemorySvm).memory;
  return argument.kind === 'memory' ? (argument.memory as StoredMemory | null) : null;
}

export function globalMemory(stored: StoredMemory): RegionMemory {
  const { storage, offset, size, flags } = stored;
  const memory = new RegionMemory(
    storage.piece(offset, size),
    'global',
    (flags & CL.MEM_READ_ONLY) !== 0,
    stored,
  );
  memory.defined = storage.defined?.piece(offset, size) ?? null;
  return memory;
}

/** Keeps a kernel's own variables from one launch to the next, as making them costs more than a small launch. */
export class Regions {
  private readonly kept: (RegionMemory | undefined)[] = [];

  constructor(
    private readonly js: JsKernel,
    private readonly tracksWrites: boolean,
  ) {}

  bind(args: readonly KernelArgument[], groupSize: number): RegionMemory[] {
    return this.js.regions.map((region, slot) => {
      if (region.kind === 'allocation') return this.allocation(slot, region, groupSize);
      if (region.kind !== 'argument') return region.kind === 'printf' ? printfMemory : noMemory;
      const argument = args[region.index]!;
      if (argument.kind === 'local') return this.scratch(slot, 'local', argument.size);
      if (argument.kind === 'value') return new RegionMemory(argument.bytes, 'constant');
      const stored = storedMemoryOf(argument);
      return stored ? globalMemory(stored) : noMemory;
    });
  }

  private allocation(slot: number, allocation: Allocation, groupSize: number): RegionMemory {
    const { space, size, name } = allocation;
    if (space === 'constant') {
      this.kept[slot] ??= new RegionMemory(this.js.constants.get(allocation)!, space);
      return this.kept[slot];
    }
    const copies = space === 'private' && this.js.hasBarriers ? groupSize : 1;
    if (size * copies > MAX_PRIVATE_MEMORY) {
      const reason = `'${name}' needs ${size * copies} bytes for a work-group, and the limit is ${MAX_PRIVATE_MEMORY}`;
      throw new CLError('CL_OUT_OF_RESOURCES', reason);
    }
    return this.scratch(slot, space, size * copies);
  }

  private scratch(slot: number, space: 'local' | 'private', size: number): RegionMemory {
    if (this.kept[slot]?.readable !== size) {
      const memory = new RegionMemory(allocate(size), space);
      if (this.tracksWrites) memory.defined = allocate(size);
      this.kept[slot] = memory;
    }
    return this.kept[slot]!;
  }
}

/** How reports speak of a region. The element size is null where the IR no longer knows it. */
export function describeRegion(
  region: Region,
  signature: KernelSignature,
  stored: StoredMemory | null,
): { name: string; elementSize: number | null } {
  if (region.kind === 'allocation')
    return { name: `${region.space} variable '${region.name}'`, elementSize: null };
  if (region.kind !== 'argument') return { name: 'shared virtual memory', elementSize: null };
  const { name, kind, layout } = signature.parameters[region.index]!;
  const elementSize = stored?.image && kind === 'image' ? pixelSize(stored.image.format) : layout?.size;
  return {
    name: `argument ${region.index} '${name}'`,
    elementSize: (kind !== 'value' && elementSize) || null,
  };
}
