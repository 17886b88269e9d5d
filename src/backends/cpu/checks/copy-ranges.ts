/** The bytes that async copies in flight read or write, indexed so that an access costs the same however many there are. */
import type { RegionMemory } from '../memory/regions';

/** `count` elements of `size` bytes, `step` bytes apart from `offset` on. */
export interface CopyRange<Owner> {
  readonly owner: Owner;
  readonly memory: RegionMemory;
  readonly offset: number;
  readonly size: number;
  readonly step: number;
  readonly count: number;
}

const BLOCK_BITS = 8;

/** Buffers that share a storage share their bytes. */
const homeOf = (memory: RegionMemory): object => memory.stored?.storage ?? memory;
const startOf = (memory: RegionMemory): number => memory.stored?.offset ?? 0;

export class CopyRanges<Owner> {
  private readonly homes = new Map<object, Map<number, Set<CopyRange<Owner>>>>();

  add(range: CopyRange<Owner>): void {
    const home = homeOf(range.memory);
    if (!this.homes.has(home)) this.homes.set(home, new Map());
    const blocks = this.homes.get(home)!;
    for (const block of blocksOf(range)) blocks.set(block, (blocks.get(block) ?? new Set()).add(range));
  }

  remove(range: CopyRange<Owner>): void {
    const blocks = this.homes.get(homeOf(range.memory))!;
    for (const block of blocksOf(range)) {
      const ranges = blocks.get(block)!;
      ranges.delete(range);
      if (ranges.size === 0) blocks.delete(block);
    }
  }

  /** The owner of a range that holds any of these bytes. */
  find(memory: RegionMemory, offset: number, size: number, counts: (owner: Owner) => boolean): Owner | null {
    const blocks = this.homes.get(homeOf(memory));
    const start = startOf(memory) + offset;
    for (let block = start >> BLOCK_BITS; blocks && block <= (start + size - 1) >> BLOCK_BITS; block++) {
      for (const range of blocks.get(block) ?? [])
        if (overlaps(range, start, size) && counts(range.owner)) return range.owner;
    }
    return null;
  }
}

function* blocksOf({ memory, offset, size, step, count }: CopyRange<unknown>): Generator<number> {
  let next = 0;
  for (let index = 0, start = startOf(memory) + offset; index < count; index++, start += step) {
    next = Math.max(next, start >> BLOCK_BITS);
    while (next <= (start + size - 1) >> BLOCK_BITS) yield next++;
  }
}

function overlaps(range: CopyRange<unknown>, start: number, size: number): boolean {
  const from = start - startOf(range.memory) - range.offset;
  // The first element that ends after the access starts.
  const index = Math.max(0, Math.floor((from - range.size) / range.step) + 1);
  return index < range.count && index * range.step < from + size;
}
