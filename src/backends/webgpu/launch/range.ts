/** Turns an OpenCL range into WebGPU dispatches, which have whole groups of one size, and only so many. */
import { type Size3, volumeOf } from '../../../common/size3';
import { FOLDED_ROW_LENGTH } from '../../../compiler/back/wgsl/interface';
import type { Launch } from '../../command';
import type { AdapterFacts } from '../protocol';

const TARGET_GROUP_SIZE = 256;
/** Smaller groups leave a GPU's lanes idle. */
const SMALL_GROUP_SIZE = 64;
/** Below this many work-items, small groups spread over more of a GPU. */
const SMALL_RANGE = 1 << 15;
const ORIGIN: Size3 = [0, 0, 0];

type RangeLimits = Pick<AdapterFacts, 'maxGroupSize' | 'maxGroupExtent' | 'maxGroupsPerDimension'>;
type Range = Pick<Launch, 'global' | 'local' | 'offset'>;

export interface Dispatch {
  readonly localSize: Size3;
  readonly firstGroup: Size3;
  readonly groups: Size3;
}

export interface RangePlan {
  readonly enqueuedLocalSize: Size3;
  readonly numGroups: Size3;
  /** As in `WgslVariant`. */
  readonly padded: boolean;
  readonly partial: boolean;
  readonly folded: boolean;
  /** Those of one size are neighbours, and share their `localSize` object. */
  readonly dispatches: readonly Dispatch[];
}

/** @param maxItems In one dispatch, which has a whole group all the same. */
export function planRange(
  range: Range,
  observesGroups: boolean,
  limits: RangeLimits,
  maxItems = Number.POSITIVE_INFINITY,
): RangePlan {
  const { global, offset } = range;
  const local = chooseLocalSize(range, observesGroups, limits);
  const numGroups = map3((d) => Math.ceil(global[d] / local[d]));
  const uneven = global.some((size, d) => size % local[d]! !== 0);
  const padded = uneven && !observesGroups;
  const blocks =
    uneven && !padded
      ? evenBlocks(global, local)
      : [{ localSize: local, firstGroup: ORIGIN, groups: numGroups }];
  const isPlain = (padded || !uneven) && offset.every((start) => start === 0);
  const maxGroups = Math.max(1, Math.floor(maxItems / volumeOf(local)));
  const rows =
    isPlain && maxGroups === Number.POSITIVE_INFINITY
      ? foldIntoRows(global, local, limits.maxGroupsPerDimension)
      : null;
  const dispatches =
    rows ?? blocks.flatMap((block) => splitBlock(block, limits.maxGroupsPerDimension, maxGroups));
  const partial = dispatches.length > 1 || !isPlain;
  return { enqueuedLocalSize: local, numGroups, padded, partial, folded: rows !== null, dispatches };
}

export function isSameRange(a: Range, b: Range): boolean {
  const sameLocal = a.local && b.local ? isSameSize(a.local, b.local) : a.local === b.local;
  return sameLocal && isSameSize(a.global, b.global) && isSameSize(a.offset, b.offset);
}

function isSameSize(a: Size3, b: Size3): boolean {
  return a[0] === b[0] && a[1] === b[1] && a[2] === b[2];
}

function chooseLocalSize({ global, local }: Range, observesGroups: boolean, limits: RangeLimits): Size3 {
  if (local && (observesGroups || volumeOf(local) >= SMALL_GROUP_SIZE)) return local;
  const most = Math.min(TARGET_GROUP_SIZE, limits.maxGroupSize);
  if (observesGroups) return dividingSize(global, most, limits.maxGroupExtent);
  return paddedSize(global, volumeOf(global) < SMALL_RANGE ? SMALL_GROUP_SIZE : most, limits.maxGroupExtent);
}

/** Powers of two, and always one size for 1D ranges, so that ranges of any length share a few variants. */
function paddedSize(global: Size3, volume: number, maxExtent: Size3): Size3 {
  const fit = (d: number, room: number) =>
    Math.min(room, maxExtent[d]!, 2 ** Math.ceil(Math.log2(global[d]!)));
  // Rows of 32 keep a GPU's memory accesses together.
  const rowLength = fit(0, 32);
  const y = fit(1, volume / rowLength);
  const z = fit(2, volume / (rowLength * y));
  return [Math.min(volume / (y * z), maxExtent[0]), y, z];
}

function dividingSize(global: Size3, volume: number, maxExtent: Size3): Size3 {
  const divisor = (d: number, room: number) =>
    bestDivisor(global[d]!, Math.floor(Math.min(room, maxExtent[d]!)));
  const y = divisor(1, volume / divisor(0, 32));
  const z = divisor(2, volume / (divisor(0, 32) * y));
  return [divisor(0, volume / (y * z)), y, z];
}

/** The largest, but one that fills whole subgroups is better still. */
function bestDivisor(size: number, most: number): number {
  for (let divisor = most - (most % 32); divisor >= SMALL_GROUP_SIZE; divisor -= 32) {
    if (size % divisor === 0) return divisor;
  }
  let divisor = most;
  while (size % divisor !== 0) divisor--;
  return divisor;
}

/** Parts of a range with non-uniform groups in which all groups are alike: at most eight. */
function evenBlocks(global: Size3, local: Size3): Dispatch[] {
  const parts = global.map((size, d) => {
    const whole = Math.floor(size / local[d]!);
    return [
      { size: local[d]!, first: 0, count: whole },
      { size: size % local[d]!, first: whole, count: 1 },
    ].filter((part) => part.size > 0 && part.count > 0);
  });
  return combinations(parts).map((part) => ({
    localSize: map3((d) => part[d]!.size),
    firstGroup: map3((d) => part[d]!.first),
    groups: map3((d) => part[d]!.count),
  }));
}

/** Dawn lets each dispatch finish before the next starts, so a long 1D range is faster as one dispatch of many rows. */
function foldIntoRows(global: Size3, localSize: Size3, most: number): Dispatch[] | null {
  const groups = Math.ceil(global[0] / localSize[0]);
  const rows = Math.ceil(groups / FOLDED_ROW_LENGTH);
  const isLine = volumeOf(global) === global[0] && volumeOf(localSize) === localSize[0];
  // The ids of the last row's spare groups must not wrap around.
  if (!isLine || groups <= most || rows > most || rows * FOLDED_ROW_LENGTH * localSize[0] > 2 ** 32)
    return null;
  return [{ localSize, firstGroup: ORIGIN, groups: [FOLDED_ROW_LENGTH, rows, 1] }];
}

function splitBlock(block: Dispatch, mostPerDimension: number, most: number): Dispatch[] {
  const { localSize, firstGroup, groups } = block;
  if (Math.max(...groups) <= mostPerDimension && volumeOf(groups) <= most) return [block];
  let room = most;
  const step = map3((d) => {
    // Equal parts: a last one of a few groups would leave the GPU nearly empty.
    const size = Math.ceil(groups[d] / Math.ceil(groups[d] / Math.min(mostPerDimension, room)));
    room = Math.floor(room / size);
    return size;
  });
  const starts = step.map((size, d) =>
    Array.from({ length: Math.ceil(groups[d]! / size) }, (_, i) => i * size),
  );
  return combinations(starts).map((start) => ({
    localSize,
    firstGroup: map3((d) => firstGroup[d] + start[d]!),
    groups: map3((d) => Math.min(step[d], groups[d] - start[d]!)),
  }));
}

function combinations<Item>([xs, ys, zs]: Item[][]): Item[][] {
  return zs!.flatMap((z) => ys!.flatMap((y) => xs!.map((x) => [x, y, z])));
}

function map3(valueAt: (dimension: 0 | 1 | 2) => number): Size3 {
  return [valueAt(0), valueAt(1), valueAt(2)];
}
