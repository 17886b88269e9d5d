/** Copies that Rusticl gets wrong. */
import { type Size3, volumeOf } from '../../../common/size3';
import { CL } from '../../../spec/constants';
import type { BackendContext, BackendMemory } from '../../backend';
import type { Command, ImageTransfer, RectSide } from '../../command';
import type { NativeImage } from '../memory/image';
import type { Detour } from './quirks';

/**
 * To see whether rows are contiguous, it compares their pitch with the region's height in place of its width. Without
 * its last row, such a region has another height.
 */
export function lastRowApart(command: Command): Detour | null {
  if (!('region' in command) || !seemsContiguous(command)) return null;
  const [width, height, depth] = command.region;
  const allButLast = { ...command, region: [width, height - 1, depth] as Size3 };
  return { commands: [allButLast, rowsFrom({ ...command, region: [width, 1, depth] }, height - 1)] };
}

function seemsContiguous(command: Command & { region: Size3 }): boolean {
  const [width, height] = command.region;
  const misleads = (rowPitch: number, pixelSize = 1) => width < height && rowPitch === height * pixelSize;
  switch (command.kind) {
    case 'copyRect':
      return misleads(command.srcSide.rowPitch) && misleads(command.dstSide.rowPitch);
    case 'readRect':
    case 'writeRect':
      return misleads(command.bufferSide.rowPitch) && misleads(command.hostSide.rowPitch);
    case 'readImage':
    case 'writeImage':
      return misleads(hostRowPitch(command), asImage(command.image).pixelSize);
    case 'copyImage':
      return [command.src, command.dst]
        .map(asImage)
        .some(({ place, rowPitch, pixelSize }) => place && misleads(rowPitch, pixelSize));
    default:
      return false;
  }
}

/** The same command, that many rows further on. */
function rowsFrom(command: Command, rows: number): Command {
  const below = ([x, y, z]: Size3): Size3 => [x, y + rows, z];
  const side = (whole: RectSide) => ({ ...whole, origin: below(whole.origin) });
  switch (command.kind) {
    case 'copyRect':
      return { ...command, srcSide: side(command.srcSide), dstSide: side(command.dstSide) };
    case 'readRect':
    case 'writeRect':
      return { ...command, bufferSide: side(command.bufferSide), hostSide: side(command.hostSide) };
    case 'readImage':
    case 'writeImage':
      return {
        ...command,
        origin: below(command.origin),
        host: command.host.subarray(rows * hostRowPitch(command)),
      };
    case 'copyImage':
      return { ...command, srcOrigin: below(command.srcOrigin), dstOrigin: below(command.dstOrigin) };
    default:
      return command;
  }
}

/** The layers of a 1D array are its rows. */
function hostRowPitch({ image, rowPitch, slicePitch }: ImageTransfer): number {
  return asImage(image).type === CL.MEM_OBJECT_IMAGE1D_ARRAY ? slicePitch : rowPitch;
}

/** It takes the offset of a copy from an image to a buffer for a number of pixels, which is only right for 0. */
export function imageToBufferStart(command: Command, context: BackendContext): Detour | null {
  if (command.kind !== 'copyImageToBuffer' || command.offset === 0) return null;
  const size = volumeOf(command.region) * asImage(command.image).pixelSize;
  const temporary = context.createBuffer(CL.MEM_READ_WRITE, size, null);
  const commands: Command[] = [
    { ...command, buffer: temporary, offset: 0 },
    {
      kind: 'copyBuffer',
      src: temporary,
      srcOffset: 0,
      dst: command.buffer,
      dstOffset: command.offset,
      size,
    },
  ];
  return { commands, temporary };
}

function asImage(memory: BackendMemory): NativeImage {
  return memory as NativeImage;
}
