import type { Size3 } from '../../common/size3';
import { endOf } from '../formats/footprint';
import type { GpuFootprint } from './gpu-footprint';

/** Cuts footprints of one region alike, into pieces of which none spans more than `limit` bytes. */
export function* piecesOf<Sides extends readonly GpuFootprint[]>(
  sides: Sides,
  limit: number,
): Generator<Sides> {
  if (sides.every((side) => endOf(side) - side.offset <= limit)) {
    yield sides;
    return;
  }
  const { region } = sides[0]!;
  const axis = region.findLastIndex((extent) => extent > 1);
  // A cut within a row falls on a word, so that a copy of whole words stays one.
  const half = axis === 0 ? 4 * Math.floor(region[0] / 8) : region[axis]! >> 1;
  for (const [start, extent] of [
    [0, half],
    [half, region[axis]! - half],
  ] as const) {
    const pieces = sides.map((side) => ({
      ...side,
      offset: side.offset + start * [1, side.rowPitch, side.slicePitch][axis]!,
      region: region.with(axis, extent) as readonly number[] as Size3,
    }));
    yield* piecesOf(pieces as readonly GpuFootprint[] as Sides, limit);
  }
}
