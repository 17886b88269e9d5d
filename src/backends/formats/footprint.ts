import type { Size3 } from '../../common/size3';

/** The bytes that a box covers in linear memory: `region[0]` bytes in each of its rows. */
export interface Footprint {
  readonly offset: number;
  readonly region: Size3;
  readonly rowPitch: number;
  readonly slicePitch: number;
}

export function linearFootprint(offset: number, size: number): Footprint {
  return { offset, region: [size, 1, 1], rowPitch: size, slicePitch: size };
}

export function boxFootprint(origin: Size3, region: Size3, rowPitch: number, slicePitch: number): Footprint {
  return { offset: origin[0] + origin[1] * rowPitch + origin[2] * slicePitch, region, rowPitch, slicePitch };
}

export function rectFootprint(
  {
    origin,
    rowPitch,
    slicePitch,
  }: { readonly origin: Size3; readonly rowPitch: number; readonly slicePitch: number },
  region: Size3,
): Footprint {
  return boxFootprint(origin, region, rowPitch, slicePitch);
}

/** With no gap between rows or slices. */
export function tightFootprint(region: Size3): Footprint {
  return { offset: 0, region, rowPitch: region[0], slicePitch: region[0] * region[1] };
}

export function isTight({ region: [width, height, depth], rowPitch, slicePitch }: Footprint): boolean {
  return (height === 1 || rowPitch === width) && (depth === 1 || slicePitch === width * height);
}

/** The offset just past the last byte. */
export function endOf({ offset, region, rowPitch, slicePitch }: Footprint): number {
  return offset + (region[2] - 1) * slicePitch + (region[1] - 1) * rowPitch + region[0];
}

/** The first byte that both cover, or null. Exact for any pitches, in at most a step for each row. */
export function firstSharedByte(a: Footprint, b: Footprint): number | null {
  if (a.region[0] === 0 || b.region[0] === 0) return null;
  let position = nextByte(a, 0);
  while (position !== Infinity) {
    const inOther = nextByte(b, position);
    if (inOther === position) return position;
    position = nextByte(a, inOther);
  }
  return null;
}

/** The first covered byte at or after `position`, or Infinity. */
function nextByte(footprint: Footprint, position: number): number {
  const { offset, region, rowPitch, slicePitch } = footprint;
  if (position <= offset) return offset;
  if (position >= endOf(footprint)) return Infinity;

  const sliceStart = position - ((position - offset) % slicePitch);
  const row = Math.floor((position - sliceStart) / rowPitch);
  const rowStart = sliceStart + row * rowPitch;
  if (row < region[1] && position - rowStart < region[0]) return position;
  return row + 1 < region[1] ? rowStart + rowPitch : sliceStart + slicePitch;
}
