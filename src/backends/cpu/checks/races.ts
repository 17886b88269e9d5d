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
  /** Empty while no sub-group has had a barrier. */
  subGroups: number[] = [];

  /** @param isShared Whether groups share the memory. If not, another group's record means nothing. */
  constructor(readonly isShared: boolean) {}
}

/** The accesses that one site makes to one memory. */
export interface Watch {
  readonly site: number;
  readonly memory: RegionMemory;
  readonly shadow: Shadow;
  readonly barriers: Barriers;
  /** Where the memory starts in its storage. */
  readonly start: number;
  readonly size: number;
  /** Where the records of the site's class start within a cell, and each record that it may conflict with. */
  readonly own: number;
  readonly rivals: readonly number[];
  readonly hasOneRecord: boolean;
}

export class RaceDetector {
  private firstOfGroup = 1;
  private epoch = 0;
  private readonly local = new Barriers(false);
  private readonly global = new Barriers(true);

  constructor(
    private readonly groupSize: number,
    private readonly subGroupSize: number,
    private readonly onConflict: (conflict: Conflict, watch: Watch, at: number, item: number) => void,
  ) {}

  watch(site: number, size: number, memory: RegionMemory, shadow: Shadow): Watch {
    const { own, rivals } = shadow.plans[site]!;
    const barriers = memory.stored ? this.global : this.local;
    const hasOneRecord = shadow.classes[own / RECORD] === 'write';
    return {
      site,
      memory,
      shadow,
      barriers,
      start: memory.stored?.offset ?? 0,
      size,
      own,
      rivals,
      hasOneRecord,
    };
  }

  enterGroup(number: number): void {
    this.firstOfGroup = number * this.groupSize + 1;
    this.epoch = 0;
    for (const barriers of [this.local, this.global]) {
      barriers.group = 0;
      barriers.subGroups = [];
    }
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

  access(watch: Watch, offset: number, at: number, item: number): void {
    const { shadow, barriers, rivals } = watch;
    const { granuleBits, cellSize } = shadow;
    const who = this.firstOfGroup + item;
    const end = (watch.start + offset + watch.size) >> granuleBits;

    for (let granule = (watch.start + offset) >> granuleBits; granule < end; granule++) {
      const page = shadow.pageOf(granule);
      const cell = (granule & ((1 << PAGE_BITS) - 1)) * cellSize;
      for (let index = 0; index < rivals.length; index++) {
        if (this.isConcurrent(page, cell + rivals[index]!, barriers, who))
          this.conflict(watch, granule, rivals[index]!, at, item);
      }
      // An earlier access that no barrier has ordered is kept: whatever races with this one races with that one too.
      let record = cell + watch.own;
      if (this.isConcurrent(page, record, barriers, who)) {
        if (watch.hasOneRecord) continue;
        record += RECORD;
      }
      page[record + WHO] = who;
      page[record + EPOCH] = this.epoch;
      page[record + AT] = at;
    }
  }

  private isConcurrent(page: Uint32Array, record: number, barriers: Barriers, who: number): boolean {
    const other = page[record + WHO]!;
    if (other < this.firstOfGroup) return other !== 0 && barriers.isShared;
    const epoch = page[record + EPOCH]!;
    if (epoch < barriers.group || other === who) return false;
    return barriers.subGroups.length === 0 || !this.isOrderedInSubGroup(other, epoch, barriers, who);
  }

  private isOrderedInSubGroup(other: number, epoch: number, barriers: Barriers, who: number): boolean {
    const subGroup = this.subGroupOf(who - this.firstOfGroup);
    return (
      subGroup === this.subGroupOf(other - this.firstOfGroup) && epoch < (barriers.subGroups[subGroup] ?? 0)
    );
  }

  private conflict(watch: Watch, granule: number, rival: number, at: number, item: number): void {
    const { shadow } = watch;
    const page = shadow.pageOf(granule);
    const record = (granule & ((1 << PAGE_BITS) - 1)) * shadow.cellSize + rival;
    const number = page[record + WHO]! - 1;
    const earlier: Conflict = {
      offset: (granule << shadow.granuleBits) - watch.start,
      size: 1 << shadow.granuleBits,
      class: shadow.classes[rival / RECORD]!,
      group: Math.floor(number / this.groupSize),
      item: number % this.groupSize,
      at: page[record + AT]!,
    };
    this.onConflict(earlier, watch, at, item);
  }
}
