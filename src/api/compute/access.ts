/** How a submission uses memory: one span that orders commands, and exact bytes that a failure spreads through. */
import { endOf, type Footprint } from '../../backends/formats/footprint';
import type { MemObject } from '../../objects/memory';
import { History } from './history';
import { RangeMap, type Ranges } from './range-map';
import { Writers } from './writers';

/** What is known of the memory that a buffer shares with its sub-buffers and images. */
export interface Allocation {
  readonly history: History;
  readonly writers: Writers;
}

const allocations = new WeakMap<MemObject, Allocation>();

export function newAllocation(): Allocation {
  return { history: new History(), writers: new Writers() };
}

export function allocationOf({ root }: MemObject): Allocation {
  if (!allocations.has(root)) allocations.set(root, newAllocation());
  return allocations.get(root)!;
}

/** `write` may leave any byte as it was, and `overwrite` leaves none. `move` neither uses nor changes the contents. */
export type Usage = 'read' | 'write' | 'readWrite' | 'overwrite' | 'move';

export interface Access {
  readonly allocation: Allocation;
  /** The span by which it is ordered. */
  readonly start: number;
  readonly end: number;
  readonly writes: boolean;
  /** The bytes whose earlier values it needs. */
  readonly reads: Ranges;
  /** The bytes that are good if it succeeds. */
  readonly replaces: Ranges;
  /** The bytes that are good if it succeeds and they were good before. */
  readonly amends: Ranges;
}

const none: Ranges = [];

export function accessOf(
  allocation: Allocation,
  start: number,
  end: number,
  bytes: Ranges,
  usage: Usage,
): Access {
  return {
    allocation,
    start,
    end,
    writes: isWriting(usage),
    reads: usage === 'read' || usage === 'readWrite' ? bytes : none,
    replaces: usage === 'overwrite' || usage === 'readWrite' ? bytes : none,
    amends: usage === 'write' ? bytes : none,
  };
}

export function isWriting(usage: Usage): boolean {
  return usage !== 'read' && usage !== 'move';
}

export function rangesOf(footprint: Footprint): Ranges {
  const { offset, region, rowPitch, slicePitch } = footprint;
  const [width, height, depth] = region;
  if (width === 0) return none;
  const end = endOf(footprint);
  if (end - offset === width * height * depth) return [offset, end];
  const ranges: number[] = [];
  for (let z = 0; z < depth; z++) {
    for (let y = 0; y < height; y++) {
      const start = offset + z * slicePitch + y * rowPitch;
      ranges.push(start, start + width);
    }
  }
  return ranges;
}

/** The indexes of the first two that overwrite the same byte, if any do. */
export function firstOverlap(accesses: readonly Access[]): [number, number] | null {
  const owners = new Map(accesses.map(({ allocation }) => [allocation, new RangeMap<number>()]));
  let found: [number, number] | null = null;
  for (const [at, { allocation, replaces }] of accesses.entries()) {
    owners.get(allocation)!.update(replaces, (earlier) => {
      if (earlier !== undefined) found ??= [earlier, at];
      return at;
    });
  }
  return found;
}

/** Accesses that follow one another, as one for each allocation. */
export function combined(accesses: readonly Access[]): Access[] {
  const groups = new Map<Allocation, Access[]>();
  for (const access of accesses) {
    if (!groups.has(access.allocation)) groups.set(access.allocation, []);
    groups.get(access.allocation)!.push(access);
  }
  return [...groups].map(([allocation, group]) => combinedIn(allocation, group));
}

function combinedIn(allocation: Allocation, accesses: readonly Access[]): Access {
  const [reads, replaces, amends] = [new RangeMap<true>(), new RangeMap<true>(), new RangeMap<true>()];
  const covered = () => true as const;
  let [start, end] = [Infinity, 0];
  for (const access of accesses) {
    const notReplaced: number[] = [];
    replaces.forEach(access.reads, (isReplaced, from, to) => isReplaced || notReplaced.push(from, to));
    reads.update(notReplaced, covered);
    replaces.update(access.replaces, covered);
    amends.update(access.amends, covered);
    start = Math.min(start, access.start);
    end = Math.max(end, access.end);
  }
  const writes = accesses.some((access) => access.writes);
  return {
    allocation,
    start,
    end,
    writes,
    reads: reads.ranges,
    replaces: replaces.ranges,
    amends: amends.ranges,
  };
}
