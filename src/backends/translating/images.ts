/** Translated devices keep an image as linear memory, with the pitches of its description. */

import type { Size3 } from '../../common/size3';
import { CL } from '../../spec/constants';
import { channelOrders, channelTypes } from '../../spec/image-formats';
import type { BackendMemory, ImageDescription, ImageFormat, SamplerDescription } from '../backend';
import type {
  ImageBufferCopy,
  ImageCopy,
  ImageFill,
  ImageTransfer,
  RectCopy,
  RectSide,
  RectTransfer,
} from '../command';
import { encodePixel, pixelSize } from '../formats/pixel';

const orders = [CL.R, CL.A, CL.RG, CL.RA, CL.RGBA, CL.BGRA, CL.ARGB, CL.INTENSITY, CL.LUMINANCE];

/** The same for every image type and access. */
export const translatedImageFormats: readonly ImageFormat[] = orders.flatMap((channelOrder) =>
  channelOrders
    .get(channelOrder)!
    .types.filter((type) => channelTypes.get(type)!.kind !== 'packed')
    .map((channelType) => ({ channelOrder, channelType })),
);

/** The bytes from an image's first pixel to the end of its last. Initial data may be longer. */
export function imageByteSize(image: ImageDescription): number {
  const slices = image.depth * image.arraySize;
  return (
    (slices - 1) * image.slicePitch +
    (image.height - 1) * image.rowPitch +
    image.width * pixelSize(image.format)
  );
}

/** The sampler as the CLK_* bits that kernels see. */
export function samplerBits({ normalizedCoords, addressingMode, filterMode }: SamplerDescription): number {
  const addressing = 2 * (addressingMode - CL.ADDRESS_NONE);
  return Number(normalizedCoords) | addressing | (filterMode === CL.FILTER_LINEAR ? 0x20 : 0x10);
}

/** Repeats `pattern`, which is one pixel, along each row of a rectangle. */
export interface RectFill {
  readonly kind: 'fillRect';
  readonly buffer: BackendMemory;
  readonly side: RectSide;
  readonly region: Size3;
  readonly pattern: Uint8Array;
}

export type ImageCommand = ImageTransfer | ImageCopy | ImageBufferCopy | ImageFill;

/** Rewrites an image command as one on a rectangle of bytes, in which the image stands as a buffer. */
export function asRectCommand(
  command: ImageCommand,
  describe: (image: BackendMemory) => ImageDescription,
): RectTransfer | RectCopy | RectFill {
  const memory = command.kind === 'copyImage' ? command.src : command.image;
  const image = describe(memory);
  const side = sideOf(image, command.kind === 'copyImage' ? command.srcOrigin : command.origin);
  const region = inBytes(image, command.region);
  switch (command.kind) {
    case 'readImage':
    case 'writeImage': {
      const kind = command.kind === 'readImage' ? 'readRect' : 'writeRect';
      const hostSide = sideOf(
        { ...image, rowPitch: command.rowPitch, slicePitch: command.slicePitch },
        [0, 0, 0],
      );
      return { kind, buffer: memory, bufferSide: side, host: command.host, hostSide, region };
    }
    case 'copyImage': {
      const dstSide = sideOf(describe(command.dst), command.dstOrigin);
      return { kind: 'copyRect', src: memory, srcSide: side, dst: command.dst, dstSide, region };
    }
    case 'copyImageToBuffer': {
      const dstSide = tightSide(command.offset, region);
      return { kind: 'copyRect', src: memory, srcSide: side, dst: command.buffer, dstSide, region };
    }
    case 'copyBufferToImage': {
      const srcSide = tightSide(command.offset, region);
      return { kind: 'copyRect', src: command.buffer, srcSide, dst: memory, dstSide: side, region };
    }
    case 'fillImage':
      return {
        kind: 'fillRect',
        buffer: memory,
        side,
        region,
        pattern: encodePixel(image.format, command.color),
      };
  }
}

function inBytes(image: ImageDescription, [x, y, z]: Size3): Size3 {
  return [x * pixelSize(image.format), y, z];
}

function sideOf(image: ImageDescription, pixel: Size3): RectSide {
  const origin = inBytes(image, pixel);
  // The layers of a 1D array are the rows of its rectangle.
  return image.type === CL.MEM_OBJECT_IMAGE1D_ARRAY
    ? { origin, rowPitch: image.slicePitch, slicePitch: image.slicePitch * image.arraySize }
    : { origin, rowPitch: image.rowPitch, slicePitch: image.slicePitch };
}

function tightSide(offset: number, [width, height]: Size3): RectSide {
  return { origin: [offset, 0, 0], rowPitch: width, slicePitch: width * height };
}
