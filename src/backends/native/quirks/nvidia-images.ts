/** Copies of image arrays that NVIDIA's driver gets wrong, done by way of a temporary image. */
import type { Size3 } from '../../../common/size3';
import { CL } from '../../../spec/constants';
import type { BackendContext, BackendMemory } from '../../backend';
import type { Command, ImageBufferCopy, ImageCopy } from '../../command';
import type { NativeImage } from '../memory/image';
import type { Detour } from './quirks';

const START: Size3 = [0, 0, 0];

export function imageArrayDetour(command: Command, context: BackendContext): Detour | null {
  switch (command.kind) {
    case 'copyImageToBuffer':
    case 'copyBufferToImage': {
      const isPastFirstLayer = command.origin[1] + command.region[1] > 1;
      return typeOf(command.image) === CL.MEM_OBJECT_IMAGE1D_ARRAY && isPastFirstLayer
        ? layerByLayer(command, context)
        : null;
    }
    case 'copyImage':
      return command.src === command.dst && typeOf(command.src) === CL.MEM_OBJECT_IMAGE2D_ARRAY
        ? outAndBack(command, context)
        : null;
    default:
      return null;
  }
}

function typeOf(image: BackendMemory): number {
  return (image as NativeImage).type;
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
  const temporary = imageLike(copy.image, region, context);
  const commands = Array.from({ length: layers }, (_, layer): Command[] => {
    const offset = copy.offset + layer * width * (copy.image as NativeImage).pixelSize;
    const withBuffer = { ...copy, image: temporary, origin: START, region, offset };
    const inArray: Size3 = [x, firstLayer + layer, 0];
    return copy.kind === 'copyImageToBuffer'
      ? [
          {
            kind: 'copyImage',
            src: copy.image,
            srcOrigin: inArray,
            dst: temporary,
            dstOrigin: START,
            region,
          },
          withBuffer,
        ]
      : [
          withBuffer,
          {
            kind: 'copyImage',
            src: temporary,
            srcOrigin: START,
            dst: copy.image,
            dstOrigin: inArray,
            region,
          },
        ];
  });
  return { commands: commands.flat(), temporary };
}

/** A copy within one 2D array reads the wrong layer. */
function outAndBack(copy: ImageCopy, context: BackendContext): Detour {
  const temporary = imageLike(copy.src, copy.region, context);
  const commands = [
    { ...copy, dst: temporary, dstOrigin: START },
    { ...copy, src: temporary, srcOrigin: START },
  ];
  return { commands, temporary };
}
