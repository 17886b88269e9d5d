/** How elements are shared out: each work-group takes one chunk of them, and walks through it in tiles. */
import { CL } from '../../spec/constants';
import type { Sequence } from '../compute';
import { cl } from '../compute/core';

export interface Layout {
  /** Work-items in a group. */
  readonly group: number;
  /** Elements of a tile for each work-item. */
  readonly run: number;
  readonly leastChunk: number;
  readonly mostGroups: number;
}

/** A CPU is fastest when each thread goes through its chunk alone, with no barriers. */
const SERIAL: Layout = { group: 1, run: 16, leastChunk: 8192, mostGroups: 256 };
/** An odd run avoids bank conflicts. With this one, every kernel fits into WebGPU's least local memory, 16 KiB. */
export const PARALLEL: Layout = { group: 128, run: 11, leastChunk: 128 * 11, mostGroups: 2048 };

/** By device. */
export const layouts = new WeakMap<object, Layout>();

export function layoutOf({ device }: Sequence): Layout {
  if (!layouts.has(device)) {
    const info = (name: number) => cl.getDeviceInfo(device, name).value;
    // WebGPU's software adapters are CPUs too, but run shaders as a GPU does, and stand in for one.
    const isCpu =
      Number(info(CL.DEVICE_TYPE)) & CL.DEVICE_TYPE_CPU && !`${info(CL.DEVICE_NAME)}`.includes('WebGPU');
    const isSerial = isCpu || Number(info(CL.DEVICE_MAX_WORK_GROUP_SIZE)) < PARALLEL.group;
    layouts.set(device, isSerial ? SERIAL : PARALLEL);
  }
  return layouts.get(device)!;
}

/** There is always a group, so that an empty job still stores its result and compiles its kernels. */
export function chunksOf({ group, run, leastChunk, mostGroups }: Layout, length: number) {
  const tile = group * run;
  const chunk = Math.max(leastChunk, tile * Math.ceil(length / mostGroups / tile));
  return { chunk, groups: Math.max(1, Math.ceil(length / chunk)) };
}

/** A `KERNEL` takes `length` and `chunk` first. After `CHUNK`, its group's elements are those from `first` up to `end`. */
export const layoutSource = ({ group, run }: Layout) => `
#define GROUP ${group}
#define RUN ${run}
#define TILE (GROUP * RUN)
#define KERNEL kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
#define CHUNK \\
  uint item = get_local_id(0), group = get_group_id(0), first = group * chunk, end = min(first + chunk, length)
#define SYNC barrier(CLK_LOCAL_MEM_FENCE)
`;
