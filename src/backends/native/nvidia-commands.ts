/** Says the same in terms that NVIDIA's driver gets right. */
import type { Size3 } from '../../common/size3';
import { CL } from '../../spec/constants';
import type { BackendContext, BackendMemory } from '../backend';
import type { Command, ImageBufferCopy, ImageCopy } from '../command';
import type { NativeImage } from './image';
import { ownerOf, restateRect } from './pocl-commands';

/** Releasing a sub-buffer can crash after commands have used both it and its relatives. So they name only the parent. */
export function restateForNvidia(command: Command): Command {
  switch (command.kind) {
    case 'copyRect':
      return restateRect(command);
    case 'copyBuffer': {
      const [src, dst] = [ownerOf(command.src, command.srcOffset), ownerOf(command.dst, command.dstOffset)];
      return { ...command, src: src.owner, srcOffset: src.offset, dst: dst.owner, dstOffset: dst.offset };
    }
    case 'readRect':
    case 'writeRect': {
      const [x, y, z] = command.bufferSide.origin;
      const { owner, offset } = ownerOf(command.buffer, x);
      return { ...command, buffer: owner, bufferSide: { ...command.bufferSide, origin: [offset, y, z] } };
    }
    case 'readBuffer':
    case 'writeBuffer':
    case 'fillBuffer':
    case 'copyImageToBuffer':
    case 'copyBufferToImage': {
      const { owner, offset } = ownerOf(command.buffer, command.offset);
      return { ...command, buffer: owner, offset };
    }
    default:
      return command;
  }
}

/** Commands that do the work of one by way of a temporary image, which the caller releases. */
type Detour = [commands: Command[], between: BackendMemory];

const START: Size3 = [0, 0, 0];

export function detourForNvidia(command: Command, context: BackendContext): Detour | null {
  if (command.kind === 'copyImageToBuffer' || command.kind === 'copyBufferToImage') {
    return (command.image as NativeImage).type === CL.MEM_OBJECT_IMAGE1D_ARRAY
      ? layerByLayer(command, context)
      : null;
  }
  if (command.kind !== 'copyImage' || command.src !== command.dst) return null;
  return (command.src as NativeImage).type === CL.MEM_OBJECT_IMAGE2D_ARRAY
    ? outAndBack(command, context)
    : null;
}

function imageLike(
  image: BackendMemory,
  [width, height, arraySize]: Size3,
  context: BackendContext,
): BackendMemory {
  const { type, format, pixelSize } = image as NativeImage;
  const pitches = { rowPitch: width * pixelSize, slicePitch: width * height * pixelSize };
  const description = { type, format, width, height, depth: 1, arraySize, ...pitches, parent: null };
  return context.createImage(CL.MEM_READ_WRITE, description, null);
}

/** Only the first layer of a 1D array can be copied to or from a buffer. */
function layerByLayer(copy: ImageBufferCopy, context: BackendContext): Detour {
  const [[x, firstLayer], [width, layers]] = [copy.origin, copy.region];
  const region: Size3 = [width, 1, 1];
  const between = imageLike(copy.image, region, context);
  const commands = Array.from({ length: layers }, (_, layer): Command[] => {
    const offset = copy.offset + layer * width * (copy.image as NativeImage).pixelSize;
    const withBuffer = { ...copy, image: between, origin: START, region, offset };
    const inArray: Size3 = [x, firstLayer + layer, 0];
    return copy.kind === 'copyImageToBuffer'
      ? [
          { kind: 'copyImage', src: copy.image, srcOrigin: inArray, dst: between, dstOrigin: START, region },
          withBuffer,
        ]
      : [
          withBuffer,
          { kind: 'copyImage', src: between, srcOrigin: START, dst: copy.image, dstOrigin: inArray, region },
        ];
  });
  return [commands.flat(), between];
}

/** A copy within one 2D array reads the wrong layer. */
function outAndBack(copy: ImageCopy, context: BackendContext): Detour {
  const between = imageLike(copy.src, copy.region, context);
  return [
    [
      { ...copy, dst: between, dstOrigin: START },
      { ...copy, src: between, srcOrigin: START },
    ],
    between,
  ];
}
