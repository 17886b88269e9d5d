import type { Footprint } from '../formats/footprint';

/** A box of bytes in a GPU buffer. */
export interface GpuFootprint extends Footprint {
  readonly buffer: number;
}

/** The same bytes of a GPU buffer, counted from `base`. */
export function inBuffer(buffer: number, base: number, footprint: Footprint): GpuFootprint {
  const { offset, region, rowPitch, slicePitch } = footprint;
  return { buffer, offset: base + offset, region, rowPitch, slicePitch };
}
