/**
 * Finds memory by address, for launches in which a pointer need not stay within the argument that the compiler took it
 * for: it points into the middle of shared virtual memory, or was loaded and may belong to memory that is not an
 * argument, or to one of several that overlap.
 */

import { isWrite } from '../../../compiler/analysis/accesses';
import type { AccessSite } from '../../../compiler/back/wasm/interface';
import type { Region } from '../../../compiler/ir/ir';
import type { KernelArgument, Launch } from '../../command';
import type { InMemorySvm, StoredMemory } from '../../in-memory/memory';
import type { Storage } from '../../in-memory/storage';
import type { ContextAddresses } from './addresses';
import { globalMemory, type RegionMemory, storedMemoryOf } from './regions';

export const offsetOf = (argument: KernelArgument): number =>
  argument.kind === 'svm' ? argument.pointer.offset : 0;

export function hostMemoriesOf(launch: Launch): StoredMemory[] {
  const indirect = launch.indirectSvm.map(({ svm }) => (svm as InMemorySvm).memory);
  const all = new Set([...launch.arguments.map(storedMemoryOf), ...indirect]);
  return [...all].filter((memory): memory is StoredMemory => memory !== null && memory.image === null);
}

/** Those of images too. */
export function storagesOf(launch: Launch): Storage[] {
  const storages: Storage[] = launch.indirectSvm.map(({ svm }) => (svm as InMemorySvm).memory.storage);
  for (const argument of launch.arguments) {
    const storage = storedMemoryOf(argument)?.storage;
    if (storage && !storages.includes(storage)) storages.push(storage);
  }
  return storages;
}

function pointsIntoSvm(launch: Launch): boolean {
  return launch.indirectSvm.length > 0 || launch.arguments.some((argument) => offsetOf(argument) !== 0);
}

/** Whether an address just outside one memory of the launch can lie in or nearer to another. */
function hasCloseMemories(launch: Launch): boolean {
  const memories = hostMemoriesOf(launch);
  if (memories.filter(({ storage }) => storage.address !== null).length > 1) return true;
  return new Set(memories.map(({ storage }) => storage)).size < memories.length;
}

export class PointerMap {
  /** In the order of their addresses. */
  readonly memories: readonly RegionMemory[];
  private readonly starts: readonly number[];
  /** For each of `memories`, the furthest that it or an earlier one reaches. */
  private readonly reaches: number[] = [];
  /** By slot: where the argument points within its memory, and its address. */
  private readonly origins: readonly { readonly offset: number; readonly address: number }[];

  /** @param usesAddresses Whether the kernel sees those of its buffers. */
  static isNeededFor(launch: Launch, usesAddresses: boolean): boolean {
    return pointsIntoSvm(launch) || (usesAddresses && hasCloseMemories(launch));
  }

  /** @param bound The memory of each region. */
  constructor(
    launch: Launch,
    regions: readonly Region[],
    private readonly bound: readonly RegionMemory[],
    addresses: ContextAddresses,
  ) {
    const storedMemories = hostMemoriesOf(launch).sort(
      (a, b) => addresses.addressOf(a) - addresses.addressOf(b),
    );
    this.memories = storedMemories.map(globalMemory);
    this.starts = storedMemories.map((stored) => addresses.addressOf(stored));
    for (const [at, stored] of storedMemories.entries()) {
      this.reaches.push(Math.max(this.reaches.at(-1) ?? 0, this.starts[at]! + stored.size));
    }
    this.origins = regions.map((region, slot) => {
      const { stored } = bound[slot]!;
      if (region.kind !== 'argument' || !stored || stored.image) return { offset: 0, address: 0 };
      const offset = offsetOf(launch.arguments[region.index]!);
      return { offset, address: addresses.addressOf(stored) + offset };
    });
  }

  /** The memory that allows the access, or else the site's own. Its `found` is the offset within it. */
  find(site: AccessSite, offset: number): RegionMemory {
    const origin = this.origins[site.slot]!;
    const own = this.bound[site.slot]!;
    own.found = origin.offset + offset;
    if (allows(own, site)) return own;

    const address = (origin.address + offset) >>> 0;
    let nearMiss: RegionMemory | undefined;
    for (let at = this.lastStartingBy(address); at >= 0 && this.reaches[at]! > address; at--) {
      const memory = this.memories[at]!;
      memory.found = address - this.starts[at]!;
      if (allows(memory, site)) return memory;
      if (memory.found < memory.size) nearMiss = memory;
    }
    return own.stored ? own : (nearMiss ?? own);
  }

  private lastStartingBy(address: number): number {
    let [low, high] = [0, this.starts.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.starts[middle]! <= address) low = middle + 1;
      else high = middle;
    }
    return low - 1;
  }
}

function allows(memory: RegionMemory, site: AccessSite): boolean {
  return (
    memory.found >= 0 && memory.found + site.size <= (isWrite(site.kind) ? memory.writable : memory.size)
  );
}
