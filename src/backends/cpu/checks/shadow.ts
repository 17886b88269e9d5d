/** The memory in which the race check keeps earlier accesses. */
import { isWrite } from '../../../compiler/analysis/accesses';
import type { AccessSite } from '../../../compiler/back/wasm/interface';
import { allocate } from '../../in-memory/storage';
import type { RegionMemory } from '../memory/regions';

export type AccessClass = 'write' | 'read' | 'volatileRead' | 'atomic';

/** A volatile read beside atomics is how OpenCL C 1.x spells an atomic load, so those two do not conflict. */
const conflicting: Record<AccessClass, readonly AccessClass[]> = {
  write: ['read', 'volatileRead', 'atomic', 'write'],
  read: ['write', 'atomic'],
  volatileRead: ['write'],
  atomic: ['write', 'read'],
};

export function classOf({ kind }: AccessSite): AccessClass {
  if (kind === 'atomicStore') return 'atomic';
  return kind === 'copyFrom' ? 'read' : kind === 'copyTo' ? 'write' : kind;
}

// A record's fields. WHO counts the launch's work-items from 1, so 0 is an empty record.
export const WHO = 0;
export const EPOCH = 1;
export const AT = 2;
/** The words in a record. */
export const RECORD = 3;
/** A page has 2 to this power of cells. */
export const PAGE_BITS = 10;
const BLOCK_GROWTH = 8;
const MAX_BLOCK_SIZE = 2 ** 30;

interface Plan {
  /** Where the class's own records start within a cell. */
  readonly own: number;
  readonly rivals: readonly number[];
}

/**
 * A cell for each granule of a storage, in pages made on first use. It holds the last write, and for each other class
 * that the kernel has, two accesses by different work-items, so that at least one is not by the next to come.
 */
export class Shadow {
  readonly granuleBits: number;
  readonly cellSize: number;
  /** The class of each record in a cell. */
  readonly classes: AccessClass[];
  /** By site number. */
  readonly plans: Plan[] = [];
  private readonly pages: (Uint32Array | undefined)[];
  private pageCount = 0;
  private spare: Uint32Array = new Uint32Array(0);

  /** @param starts Where the memories that share the storage begin in it. */
  constructor(sites: ReadonlyMap<number, AccessSite>, size: number, starts: readonly number[]) {
    const all = [...sites.values()];
    const multiples = [...starts, ...all.map((site) => site.size | site.align)].reduce((a, b) => a | b, 16);
    this.granuleBits = Math.log2(multiples & -multiples);
    this.classes = [...new Set(all.map(classOf))].flatMap((kind) =>
      kind === 'write' ? [kind] : [kind, kind],
    );
    this.cellSize = RECORD * this.classes.length;
    this.pages = new Array((size >> (this.granuleBits + PAGE_BITS)) + 1);
    for (const [number, site] of sites) {
      const rivals = conflicting[classOf(site)].flatMap((rival) => this.recordsOf(rival));
      this.plans[number] = { own: this.recordsOf(classOf(site))[0]!, rivals };
    }
  }

  private recordsOf(kind: AccessClass): number[] {
    return this.classes.flatMap((each, index) => (each === kind ? [RECORD * index] : []));
  }

  pageOf(granule: number): Uint32Array {
    const index = granule >> PAGE_BITS;
    return this.pages[index] ?? this.newPage(index);
  }

  /** Pages are cut from ever larger blocks. Small allocations would use up the host's last bytes, and crash V8. */
  private newPage(index: number): Uint32Array {
    const words = this.cellSize << PAGE_BITS;
    if (this.spare.length === 0) {
      const size = words * Uint32Array.BYTES_PER_ELEMENT;
      const wanted = Math.min(BLOCK_GROWTH * this.pageCount + 1, this.pages.length - this.pageCount);
      const count = Math.min(wanted, Math.floor(MAX_BLOCK_SIZE / size));
      this.spare = new Uint32Array(allocate(count * size, 'STRICTCL_CHECK=races').buffer);
    }
    this.pageCount++;
    const page = this.spare.subarray(0, words);
    this.spare = this.spare.subarray(words);
    this.pages[index] = page;
    return page;
  }
}

/** A shadow for each local or global memory that the kernel may write. Memories of one storage share it. */
export function shadowsFor(
  memories: readonly RegionMemory[],
  sites: readonly AccessSite[],
  reaches: (site: AccessSite, memory: RegionMemory) => boolean,
): Map<RegionMemory, Shadow> {
  const shadows = new Map<RegionMemory, Shadow>();
  const sharers = new Map<object, RegionMemory[]>();
  for (const memory of memories) {
    if (memory.space !== 'local' && memory.space !== 'global') continue;
    const key = memory.stored?.storage ?? memory;
    sharers.set(key, [...(sharers.get(key) ?? []), memory]);
  }
  for (const group of sharers.values()) {
    const own = new Map(
      [...sites.entries()].filter(([, site]) => group.some((memory) => reaches(site, memory))),
    );
    const size = group[0]!.stored?.storage.size ?? group[0]!.size;
    const starts = group.map(({ stored }) => stored?.offset ?? 0);
    if (![...own.values()].some(({ kind }) => isWrite(kind))) continue;
    const shadow = new Shadow(own, size, starts);
    for (const memory of group) shadows.set(memory, shadow);
  }
  return shadows;
}
