/**
 * Finds data races in local and global memory.
 *
 * Groups run one after another, and a group's work-items take turns between barriers. So an earlier access is
 * concurrent with this one if another group made it, or another work-item of this group since the last barrier that
 * fenced that memory. Shadow memory keeps enough earlier accesses for a conflict with any of them to show.
 */
import { type AccessSite, isWrite } from '../../../compiler/js/interface';
import type { RegionMemory } from './regions';

export type AccessClass = 'write' | 'read' | 'volatileRead' | 'atomic';

/** A volatile read beside atomics is how OpenCL C 1.x spells an atomic load, so those two do not conflict. */
const conflicting: Record<AccessClass, readonly AccessClass[]> = {
  write: ['read', 'volatileRead', 'atomic', 'write'],
  read: ['write', 'atomic'],
  volatileRead: ['write'],
  atomic: ['write', 'read'],
};

export function classOf({ kind }: AccessSite): AccessClass {
  return kind === 'copyFrom' ? 'read' : kind === 'copyTo' ? 'write' : kind;
}

export interface Conflict {
  /** The byte of the memory at which the accesses meet, and how many from there. */
  readonly offset: number;
  readonly size: number;
  readonly class: AccessClass;
  readonly group: number;
  readonly item: number;
  readonly at: number;
}

// A record's fields. WHO counts the launch's work-items from 1, so 0 is an empty record.
const WHO = 0;
const EPOCH = 1;
const AT = 2;
const RECORD = 3;
const PAGE_BITS = 10;

interface Plan {
  /** Where the class's own records start within a cell. */
  readonly own: number;
  readonly rivals: readonly number[];
}

/**
 * A cell for each granule of a storage, in pages made on first use. It holds the last write, and for each other class
 * that the kernel has, two accesses by different work-items: one of those is not by whoever comes next.
 */
export class Shadow {
  readonly granuleBits: number;
  readonly cellSize: number;
  /** The class of each record in a cell. */
  readonly classes: AccessClass[];
  /** By site number. */
  readonly plans: Plan[] = [];
  private readonly pages: (Uint32Array | undefined)[];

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
    this.pages[index] ??= new Uint32Array(this.cellSize << PAGE_BITS);
    return this.pages[index];
  }
}

/** Gives a shadow to each local or global memory that the kernel may write. Memories of one storage share it. */
export function attachShadows(
  memories: readonly RegionMemory[],
  sites: readonly AccessSite[],
  reaches: (site: AccessSite, memory: RegionMemory) => boolean,
): void {
  const sharers = new Map<object, RegionMemory[]>();
  for (const memory of memories) {
    if (memory.space !== 'local' && memory.space !== 'global') continue;
    const key = memory.host?.storage ?? memory;
    sharers.set(key, [...(sharers.get(key) ?? []), memory]);
  }
  for (const group of sharers.values()) {
    const own = new Map(
      [...sites.entries()].filter(([, site]) => group.some((memory) => reaches(site, memory))),
    );
    const size = group[0]!.host?.storage.size ?? group[0]!.readable;
    const starts = group.map(({ host }) => host?.offset ?? 0);
    const shadow = [...own.values()].some(isWrite) ? new Shadow(own, size, starts) : null;
    for (const memory of group) memory.shadow = shadow;
  }
}

const LOCAL_FENCE = 1;
const GLOBAL_AND_IMAGE_FENCES = 6;

export class RaceDetector {
  private firstOfGroup = 1;
  private localEpoch = 0;
  private globalEpoch = 0;

  constructor(
    private readonly groupSize: number,
    private readonly onConflict: (
      conflict: Conflict,
      site: number,
      memory: RegionMemory,
      at: number,
      item: number,
    ) => void,
  ) {}

  enterGroup(number: number): void {
    this.firstOfGroup = number * this.groupSize + 1;
    this.localEpoch = 0;
    this.globalEpoch = 0;
  }

  barrier(flags: number): void {
    if (flags & LOCAL_FENCE) this.localEpoch++;
    if (flags & GLOBAL_AND_IMAGE_FENCES) this.globalEpoch++;
  }

  access(site: number, size: number, memory: RegionMemory, offset: number, at: number, item: number): void {
    const shadow = memory.shadow!;
    const { granuleBits, cellSize, classes } = shadow;
    const { own, rivals } = shadow.plans[site]!;
    const isLocal = memory.host === null;
    const start = isLocal ? 0 : memory.host.offset;
    const epoch = isLocal ? this.localEpoch : this.globalEpoch;
    const who = this.firstOfGroup + item;
    const end = (start + offset + size) >> granuleBits;

    for (let granule = (start + offset) >> granuleBits; granule < end; granule++) {
      const page = shadow.pageOf(granule);
      const cell = (granule & ((1 << PAGE_BITS) - 1)) * cellSize;
      for (let index = 0; index < rivals.length; index++) {
        const record = cell + rivals[index]!;
        if (page[record + WHO] === who || !this.isUnordered(page, record, isLocal, epoch)) continue;
        const place = { offset: (granule << granuleBits) - start, size: 1 << granuleBits };
        const earlier = this.readRecord(page, record);
        this.onConflict(
          { ...place, ...earlier, class: classes[rivals[index]! / RECORD]! },
          site,
          memory,
          at,
          item,
        );
      }
      // A record that is still unordered stays, as whatever races with a later access races with it too.
      let record = cell + own;
      if (page[record + WHO] !== who && this.isUnordered(page, record, isLocal, epoch)) {
        if (classes[own / RECORD] === 'write') continue;
        record += RECORD;
      }
      page[record + WHO] = who;
      page[record + EPOCH] = epoch;
      page[record + AT] = at;
    }
  }

  /** Each group has local memory of its own, so another group's record means nothing there. */
  private isUnordered(page: Uint32Array, record: number, isLocal: boolean, epoch: number): boolean {
    const who = page[record + WHO]!;
    return who >= this.firstOfGroup ? page[record + EPOCH] === epoch : who !== 0 && !isLocal;
  }

  private readRecord(page: Uint32Array, record: number): Pick<Conflict, 'group' | 'item' | 'at'> {
    const number = page[record + WHO]! - 1;
    return {
      group: Math.floor(number / this.groupSize),
      item: number % this.groupSize,
      at: page[record + AT]!,
    };
  }
}
