/** The index spaces of launches. */

import { isRecord } from '../../frontend/decode/is-record';
import type { Device } from '../../objects/device';
import { mismatch, requireCount, requireCounts, requireOptions } from './checks';
import type { KernelInfo } from './kernel-info';

/** One to three sizes. A number is one. */
export type Range = number | readonly number[];

export interface NDRange {
  readonly global: Range;
  /** Left out, a good one is chosen. */
  readonly local?: Range;
  readonly offset?: Range;
}

/** @internal One launch's range. */
export interface LaunchRange {
  readonly global: readonly number[];
  readonly local: readonly number[] | null;
  readonly offset: readonly number[] | null;
}

/** @internal */
export function decodeRange(range: Range | NDRange): LaunchRange {
  if (typeof range === 'number' || Array.isArray(range)) {
    return { global: sizesOf(range, 'range', 1, 3), local: null, offset: null };
  }
  if (!isRecord(range))
    throw mismatch('range', 'a number, an array of numbers, or { global, local, offset }', range);
  const given = requireOptions(range as NDRange, 'range', ['global', 'local', 'offset']);
  const global = sizesOf(given.global, 'range.global', 1, 3);
  const alike = (key: 'local' | 'offset') =>
    given[key] === undefined ? null : sizesOf(given[key], `range.${key}`, global.length, global.length);
  return { global, local: alike('local'), offset: alike('offset') };
}

function sizesOf(value: unknown, name: string, least: number, most: number): number[] {
  return requireCounts(Array.isArray(value) ? value : [requireCount(value, name)], name, least, most);
}

/** Below this, a work-group leaves most of a GPU's lanes idle. */
const GOOD_GROUP = 32;
const LARGE_GROUP = 256;

/**
 * @internal
 * A driver must pick a local size that divides the range, which for a prime is 1. So such a range becomes a launch with
 * a good local size and a small one for the rest. Our own back ends round the range up by themselves.
 */
export function splitRange(whole: LaunchRange, kernel: KernelInfo, device: Device): LaunchRange[] {
  const { global, local, offset } = whole;
  if (local || !kernel.backend?.mayBeSplit) return [whole];
  const axis = global.findIndex((extent) => extent > GOOD_GROUP);
  if (axis < 0) return [whole];
  const most = Math.min(LARGE_GROUP, kernel.maxGroupSize, device.info.DEVICE_MAX_WORK_ITEM_SIZES[axis]!);
  if (most < GOOD_GROUP || largestGroup(global, most) >= GOOD_GROUP || !kernel.backend.mayBeSplit())
    return [whole];

  const extent = global[axis]!;
  const group = extent >= 4 * most ? most : GOOD_GROUP;
  const rest = extent % group;
  const start = offset ?? global.map(() => 0);
  return [
    {
      global: global.with(axis, extent - rest),
      local: global.map((_, at) => (at === axis ? group : 1)),
      offset,
    },
    { global: global.with(axis, rest), local: null, offset: start.with(axis, start[axis]! + extent - rest) },
  ];
}

function largestGroup(global: readonly number[], most: number): number {
  return global.reduce((items, extent) => {
    let divisor = Math.floor(most / items);
    while (extent % divisor !== 0) divisor--;
    return items * divisor;
  }, 1);
}
