import { CL } from '../../spec/constants';
import type { Command } from '../command';
import type { NativeImage } from './image';

/** NVIDIA's driver refuses to copy several layers of a 1D image array to or from a buffer, so each gets a command. */
export function restateForNvidia(command: Command): Command[] {
  if (command.kind !== 'copyImageToBuffer' && command.kind !== 'copyBufferToImage') return [command];
  const { type, pixelSize } = command.image as NativeImage;
  if (type !== CL.MEM_OBJECT_IMAGE1D_ARRAY) return [command];
  const [[x, firstLayer], [width, layers]] = [command.origin, command.region];
  return Array.from({ length: layers }, (_, layer) => ({
    ...command,
    origin: [x, firstLayer + layer, 0],
    region: [width, 1, 1],
    offset: command.offset + layer * width * pixelSize,
  }));
}
