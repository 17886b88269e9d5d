/** NVIDIA's driver refuses a rectangle unless the buffer also holds the padding after its last row and its last slice. */

import { type Size3, volumeOf } from '../../../common/size3';
import type { BackendMemory } from '../../backend';
import type { Command, RectSide } from '../../command';
import { boxFootprint } from '../../formats/footprint';
import type { NativeMemory } from '../memory/memory';
import type { Detour } from './quirks';

interface Piece {
  /** Within the whole rectangle. */
  readonly origin: Size3;
  readonly region: Size3;
}

export function rectangleInPieces(command: Command): Detour | null {
  switch (command.kind) {
    case 'copyRect': {
      const { src, srcSide, dst, dstSide, region } = command;
      if (holdsPadding(src, srcSide, region) && holdsPadding(dst, dstSide, region)) return null;
      const commands = piecesOf(region).map((piece) => ({
        ...command,
        srcSide: sideOf(piece, srcSide),
        dstSide: sideOf(piece, dstSide),
        region: piece.region,
      }));
      return { commands };
    }
    case 'readRect':
    case 'writeRect': {
      const { buffer, bufferSide, hostSide, region } = command;
      if (holdsPadding(buffer, bufferSide, region)) return null;
      const commands = piecesOf(region).map((piece) => ({
        ...command,
        bufferSide: sideOf(piece, bufferSide),
        hostSide: sideOf(piece, hostSide),
        region: piece.region,
      }));
      return { commands };
    }
    default:
      return null;
  }
}

/** The driver's own test, which leaves the origin's x out. */
function holdsPadding(
  buffer: BackendMemory,
  { origin, rowPitch, slicePitch }: RectSide,
  region: Size3,
): boolean {
  const { size } = buffer as NativeMemory;
  return (origin[1] + region[1]) * rowPitch <= size && (origin[2] + region[2]) * slicePitch <= size;
}

/**
 * All slices but the last, all rows of that one but the last, and the last row. The padding of each lies before the
 * next.
 */
function piecesOf([width, height, depth]: Size3): Piece[] {
  const pieces: Piece[] = [
    { origin: [0, 0, 0], region: [width, height, depth - 1] },
    { origin: [0, 0, depth - 1], region: [width, height - 1, 1] },
    { origin: [0, height - 1, depth - 1], region: [width, 1, 1] },
  ];
  return pieces.filter(({ region }) => volumeOf(region) > 0);
}

/** The whole offset goes into x, and a pitch that the piece does not use becomes as small as it may. */
function sideOf({ origin, region }: Piece, whole: RectSide): RectSide {
  const offsetOf = (corner: Size3) => boxFootprint(corner, region, whole.rowPitch, whole.slicePitch).offset;
  const [width, height, depth] = region;
  const rowPitch = height > 1 || depth > 1 ? whole.rowPitch : width;
  const slicePitch = depth > 1 ? whole.slicePitch : height * rowPitch;
  return { origin: [offsetOf(whole.origin) + offsetOf(origin), 0, 0], rowPitch, slicePitch };
}
