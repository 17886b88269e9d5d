/** Copies between rows with padding in a host array, and the same rows packed end to end. */
import { volumeOf } from '../../common/size3';
import { endOf, type Footprint, isTight } from './footprint';

export function packRows(host: Uint8Array, rows: Footprint, packed: Uint8Array): void {
  forEachRun(rows, (hostAt, packedAt, size) => packed.set(host.subarray(hostAt, hostAt + size), packedAt));
}

export function unpackRows(packed: Uint8Array, host: Uint8Array, rows: Footprint): void {
  forEachRun(rows, (hostAt, packedAt, size) => host.set(packed.subarray(packedAt, packedAt + size), hostAt));
}

/** A view of `host` if the rows have no padding, and otherwise a copy. */
export function packedRows(host: Uint8Array, rows: Footprint): Uint8Array {
  if (isTight(rows)) return host.subarray(rows.offset, endOf(rows));
  const packed = new Uint8Array(volumeOf(rows.region));
  packRows(host, rows, packed);
  return packed;
}

/** Visits each stretch of bytes without padding. */
export function forEachRun(
  rows: Footprint,
  visit: (hostAt: number, packedAt: number, size: number) => void,
): void {
  const { offset, region, rowPitch, slicePitch } = rows;
  if (isTight(rows)) {
    visit(offset, 0, volumeOf(region));
    return;
  }
  const [width, height, depth] = region;
  for (let z = 0; z < depth; z++) {
    for (let y = 0; y < height; y++)
      visit(offset + z * slicePitch + y * rowPitch, (z * height + y) * width, width);
  }
}
