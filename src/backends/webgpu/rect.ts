import type { Size3 } from '../../common/size3';
import type { RectSide } from '../command';

/** Where the rows of a rectangle of bytes lie. */
export interface Rows {
  readonly offset: number;
  readonly rowPitch: number;
  readonly slicePitch: number;
}

export function rowsOf({ origin: [x, y, z], rowPitch, slicePitch }: RectSide, base: number): Rows {
  return { offset: base + x + y * rowPitch + z * slicePitch, rowPitch, slicePitch };
}

export function tightRows(offset: number, [width, height]: Size3): Rows {
  return { offset, rowPitch: width, slicePitch: width * height };
}

export function isTight({ rowPitch, slicePitch }: Rows, [width, height, depth]: Size3): boolean {
  return (height === 1 || rowPitch === width) && (depth === 1 || slicePitch === width * height);
}

/** The offset just past the last byte. */
export function endOf({ offset, rowPitch, slicePitch }: Rows, [width, height, depth]: Size3): number {
  return offset + (depth - 1) * slicePitch + (height - 1) * rowPitch + width;
}

export function copyRows(source: Uint8Array, from: Rows, target: Uint8Array, to: Rows, region: Size3): void {
  const [width, height, depth] = region;
  for (let z = 0; z < depth; z++) {
    for (let y = 0; y < height; y++) {
      const start = from.offset + y * from.rowPitch + z * from.slicePitch;
      target.set(source.subarray(start, start + width), to.offset + y * to.rowPitch + z * to.slicePitch);
    }
  }
}
