/**
 * Finds data races in local and global memory.
 *
 * Groups run one after another, and a group's work-items take turns between barriers. So an earlier access is
 * concurrent with this one if another group made it, or another work-item of this group since the last barrier that
 * fenced that memory for both. Shadow memory keeps enough earlier accesses for a conflict with any of them to show.
 */
import type { RegionMemory } from '../memory/regions';
import { type AccessClass, AT, EPOCH, PAGE_BITS, RECORD, type Shadow, WHO } from './shadow';

export interface Conflict {
  /** The byte of the memory at which the accesses meet, and how many from there. */
  readonly offset: number;
  readonly size: number;
  readonly class: AccessClass;
  readonly group: number;
  readonly item: number;
  readonly at: number;
}

const LOCAL_FENCE = 1;
const GLOBAL_AND_IMAGE_FENCES = 6;

/** For one kind of memory, the epochs that began at the group's last barrier, and at each sub-group's. */
class Barriers {
  group = 0;
  readonly subGroups: number[] = [];
}

export class RaceDetector {
  private firstOfGroup = 1;
  private epoch = 0;
  private local = new Barriers();
  private global = new Barriers();

  constructor(
    private readonly groupSize: number,
    private readonly subGroupSize: number,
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
    this.epoch = 0;
    this.local = new Barriers();
    this.global = new Barriers();
  }

  barrier(flags: number): void {
    if (flags & LOCAL_FENCE) this.local.group = ++this.epoch;
    if (flags & GLOBAL_AND_IMAGE_FENCES) this.global.group = ++this.epoch;
  }

  subGroupBarrier(item: number, flags: number): void {
    if (flags & LOCAL_FENCE) this.local.subGroups[this.subGroupOf(item)] = ++this.epoch;
    if (flags & GLOBAL_AND_IMAGE_FENCES) this.global.subGroups[this.subGroupOf(item)] = ++this.epoch;
  }

  private subGroupOf(item: number): number {
    return Math.floor(item / this.subGroupSize);
  }

  access(
    site: number,
    size: number,
    memory: RegionMemory,
    shadow: Shadow,
    offset: number,
    at: number,
    item: number,
  ): void {
    const { granuleBits, cellSize, classes } = shadow;
    const { own, rivals } = shadow.plans[site]!;
    const isLocal = memory.stored === null;
    const start = isLocal ? 0 : memory.stored.offset;
    const who = this.firstOfGroup + item;
    const end = (start + offset + size) >> granuleBits;

    for (let granule = (start + offset) >> granuleBits; granule < end; granule++) {
      const page = shadow.pageOf(granule);
      const cell = (granule & ((1 << PAGE_BITS) - 1)) * cellSize;
      for (let index = 0; index < rivals.length; index++) {
        const record = cell + rivals[index]!;
        if (page[record + WHO] === who || !this.isUnordered(page, record, isLocal, item)) continue;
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
      // An earlier access that no barrier has ordered is kept: whatever races with this one races with that one too.
      let record = cell + own;
      if (page[record + WHO] !== who && this.isUnordered(page, record, isLocal, item)) {
        if (classes[own / RECORD] === 'write') continue;
        record += RECORD;
      }
      page[record + WHO] = who;
      page[record + EPOCH] = this.epoch;
      page[record + AT] = at;
    }
  }

  /** Each group has local memory of its own, so another group's record means nothing there. */
  private isUnordered(page: Uint32Array, record: number, isLocal: boolean, item: number): boolean {
    const who = page[record + WHO]!;
    if (who < this.firstOfGroup) return who !== 0 && !isLocal;
    const [epoch, barriers] = [page[record + EPOCH]!, isLocal ? this.local : this.global];
    if (epoch < barriers.group) return false;
    const subGroup = this.subGroupOf(item);
    return (
      subGroup !== this.subGroupOf(who - this.firstOfGroup) || epoch >= (barriers.subGroups[subGroup] ?? 0)
    );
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
