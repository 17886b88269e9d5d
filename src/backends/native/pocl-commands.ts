/**
 * PoCL crashes on a sub-buffer in a rectangular or image copy, and on filling a 1D image buffer, which it also refuses to
 * copy to or from another image. So such commands are restated in terms of the buffers that own the memory.
 */
import { encodePixel } from '../../common/pixel';
import type { Size3 } from '../../common/size3';
import { CL } from '../../spec/constants';
import type { BackendMemory } from '../backend';
import type { Command, ImageBufferCopy, ImageCopy, ImageFill, RectCopy, RectSide } from '../command';
import type { NativeImage } from './image';
import type { NativeMemory } from './memory';

const NORMALISED_SCALES = new Map<number, number>([
  [CL.UNORM_INT8, 255],
  [CL.UNORM_INT16, 65535],
  [CL.SNORM_INT8, 127],
  [CL.SNORM_INT16, 32767],
]);

export function restateForPocl(command: Command): Command {
  switch (command.kind) {
    case 'copyRect':
      return restateRect(command);
    case 'copyImage':
      return restateImageCopy(command);
    case 'copyImageToBuffer':
    case 'copyBufferToImage':
      return restateImageBufferCopy(command);
    case 'fillImage':
      return restateFill(command);
    default:
      return command;
  }
}

/** Within one buffer PoCL wants equal pitches, and misjudges overlap. Such a copy goes through `between`. */
export function splitRectCopy(copy: RectCopy, between: BackendMemory): [RectCopy, RectCopy] {
  const [width, height] = copy.region;
  const packed: RectSide = { origin: [0, 0, 0], rowPitch: width, slicePitch: width * height };
  return [
    { ...copy, dst: between, dstSide: packed },
    { ...copy, src: between, srcSide: packed },
  ];
}

export function ownerOf(memory: BackendMemory, offset: number): { owner: BackendMemory; offset: number } {
  const { place } = memory as NativeMemory;
  return place ? ownerOf(place.parent, offset + place.offset) : { owner: memory, offset };
}

export function restateRect(copy: RectCopy): RectCopy {
  const src = ownerOf(copy.src, copy.srcSide.origin[0]);
  const dst = ownerOf(copy.dst, copy.dstSide.origin[0]);
  const movedTo = (side: RectSide, x: number): RectSide => ({
    ...side,
    origin: [x, side.origin[1], side.origin[2]],
  });
  return {
    ...copy,
    src: src.owner,
    srcSide: movedTo(copy.srcSide, src.offset),
    dst: dst.owner,
    dstSide: movedTo(copy.dstSide, dst.offset),
  };
}

/** Where a pixel of a 1D image buffer lies, or null for any other image. */
function bytesUnder(image: BackendMemory, origin: Size3) {
  const { type, pixelSize } = image as NativeImage;
  return type === CL.MEM_OBJECT_IMAGE1D_BUFFER ? ownerOf(image, origin[0] * pixelSize) : null;
}

function restateFill(fill: ImageFill): Command {
  const pixels = bytesUnder(fill.image, fill.origin);
  if (!pixels) return { ...fill, color: preRounded(fill) };
  const pattern = encodePixel((fill.image as NativeImage).format, fill.color);
  return {
    kind: 'fillBuffer',
    buffer: pixels.owner,
    pattern,
    offset: pixels.offset,
    size: fill.region[0] * pattern.length,
  };
}

/** PoCL truncates a normalised colour where it must round. A quarter step past the right value comes out right either way. */
function preRounded({ image, color }: ImageFill): Uint8Array {
  const scale = NORMALISED_SCALES.get((image as NativeImage).format.channelType);
  if (!scale) return color;
  const channels = new Float32Array(color.slice().buffer).map((channel) => {
    const steps = Math.round(Math.abs(channel) * scale);
    return (Math.sign(channel) * (steps + 0.25)) / scale;
  });
  return new Uint8Array(channels.buffer);
}

function restateImageCopy(copy: ImageCopy): Command {
  const { src, srcOrigin, dst, dstOrigin, region } = copy;
  const from = bytesUnder(src, srcOrigin);
  if (from) {
    const source = { buffer: from.owner, offset: from.offset };
    return restateImageBufferCopy({
      kind: 'copyBufferToImage',
      ...source,
      image: dst,
      origin: dstOrigin,
      region,
    });
  }
  const to = bytesUnder(dst, dstOrigin);
  if (!to) return copy;
  return {
    kind: 'copyImageToBuffer',
    image: src,
    origin: srcOrigin,
    region,
    buffer: to.owner,
    offset: to.offset,
  };
}

function restateImageBufferCopy(copy: ImageBufferCopy): Command {
  const buffer = ownerOf(copy.buffer, copy.offset);
  const pixels = bytesUnder(copy.image, copy.origin);
  if (!pixels) return { ...copy, buffer: buffer.owner, offset: buffer.offset };
  const [src, dst] = copy.kind === 'copyImageToBuffer' ? [pixels, buffer] : [buffer, pixels];
  const size = copy.region[0] * (copy.image as NativeImage).pixelSize;
  return {
    kind: 'copyBuffer',
    src: src.owner,
    srcOffset: src.offset,
    dst: dst.owner,
    dstOffset: dst.offset,
    size,
  };
}
