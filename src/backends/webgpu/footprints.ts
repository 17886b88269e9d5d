/** Boxes of bytes, in host memory and in GPU buffers. */

import type { Size3 } from '../../common/size3';
import type { Footprint } from '../formats/footprint';

export interface GpuFootprint extends Footprint {
  readonly buffer: number;
}

/** With no gap between rows or slices. */
export function tightFootprint(region: Size3): Footprint {
  return { offset: 0, region, rowPitch: region[0], slicePitch: region[0] * region[1] };
}

export function isTight({ region: [width, height, depth], rowPitch, slicePitch }: Footprint): boolean {
  return (height === 1 || rowPitch === width) && (depth === 1 || slicePitch === width * height);
}

/** The same bytes of a GPU buffer, counted from `base`. */
export function inBuffer(buffer: number, base: number, footprint: Footprint): GpuFootprint {
  const { offset, region, rowPitch, slicePitch } = footprint;
  return { buffer, offset: base + offset, region, rowPitch, slicePitch };
}

/** Both have the same region. */
export function copyRows(source: Uint8Array, from: Footprint, target: Uint8Array, to: Footprint): void {
  const [width, height, depth] = from.region;
  for (let z = 0; z < depth; z++) {
    for (let y = 0; y < height; y++) {
      const start = from.offset + y * from.rowPitch + z * from.slicePitch;
      target.set(source.subarray(start, start + width), to.offset + y * to.rowPitch + z * to.slicePitch);
    }
  }
}
