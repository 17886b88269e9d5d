/** Restates commands on sub-buffers and 1D image buffers in terms of the buffers that own their memory. */

import { type Size3, volumeOf } from '../../../common/size3';
import { CL } from '../../../spec/constants';
import type { BackendContext, BackendMemory } from '../../backend';
import type { Command, ImageBufferCopy, ImageCopy, ImageFill, ImageTransfer, RectSide } from '../../command';
import { encodePixel } from '../../formats/pixel';
import type { NativeImage } from '../memory/image';
import type { NativeMemory } from '../memory/memory';
import type { Detour } from './quirks';

interface Position {
  readonly buffer: BackendMemory;
  readonly offset: number;
}

/** Rectangular copies, and all commands on images. */
export function copyOnOwners(command: Command): Command {
  switch (command.kind) {
    case 'copyRect': {
      const [src, srcSide] = sideInOwner(command.src, command.srcSide);
      const [dst, dstSide] = sideInOwner(command.dst, command.dstSide);
      return { ...command, src, srcSide, dst, dstSide };
    }
    case 'copyImage':
      return restateImageCopy(command);
    case 'copyImageToBuffer':
    case 'copyBufferToImage':
      return restateImageBufferCopy(command);
    case 'fillImage':
      return restateFill(command);
    case 'readImage':
    case 'writeImage':
      return restateImageTransfer(command);
    default:
      return command;
  }
}

/** Every transfer, copy and fill. */
export function anyOnOwners(command: Command): Command {
  switch (command.kind) {
    case 'copyBuffer':
      return bufferCopy(
        inOwner(command.src, command.srcOffset),
        inOwner(command.dst, command.dstOffset),
        command.size,
      );
    case 'readRect':
    case 'writeRect': {
      const [buffer, bufferSide] = sideInOwner(command.buffer, command.bufferSide);
      return { ...command, buffer, bufferSide };
    }
    case 'readBuffer':
    case 'writeBuffer':
    case 'fillBuffer':
      return { ...command, ...inOwner(command.buffer, command.offset) };
    default:
      return copyOnOwners(command);
  }
}

/**
 * A copy between two sub-buffers has become one within their parent. Drivers refuse that if the pitches differ, and PoCL
 * also misjudges whether the two sides overlap.
 */
export function copyByWayOfTemporary(command: Command, context: BackendContext): Detour | null {
  if (command.kind !== 'copyRect' || command.src !== command.dst) return null;
  const [width, height] = command.region;
  const packed: RectSide = { origin: [0, 0, 0], rowPitch: width, slicePitch: width * height };
  const temporary = context.createBuffer(CL.MEM_READ_WRITE, volumeOf(command.region), null);
  const commands = [
    { ...command, dst: temporary, dstSide: packed },
    { ...command, src: temporary, srcSide: packed },
  ];
  return { commands, temporary };
}

function inOwner(memory: BackendMemory, offset: number): Position {
  const { place } = memory as NativeMemory;
  return place ? inOwner(place.parent, offset + place.offset) : { buffer: memory, offset };
}

function sideInOwner(memory: BackendMemory, side: RectSide): [BackendMemory, RectSide] {
  const [x, y, z] = side.origin;
  const { buffer, offset } = inOwner(memory, x);
  return [buffer, { ...side, origin: [offset, y, z] }];
}

/** Where a pixel of a 1D image buffer lies, or null for any other image. */
function pixelInOwner(image: BackendMemory, origin: Size3): Position | null {
  const { type, pixelSize } = image as NativeImage;
  return type === CL.MEM_OBJECT_IMAGE1D_BUFFER ? inOwner(image, origin[0] * pixelSize) : null;
}

function rowSize(image: BackendMemory, region: Size3): number {
  return region[0] * (image as NativeImage).pixelSize;
}

function bufferCopy(src: Position, dst: Position, size: number): Command {
  return {
    kind: 'copyBuffer',
    src: src.buffer,
    srcOffset: src.offset,
    dst: dst.buffer,
    dstOffset: dst.offset,
    size,
  };
}

function restateImageTransfer(transfer: ImageTransfer): Command {
  const pixels = pixelInOwner(transfer.image, transfer.origin);
  const size = rowSize(transfer.image, transfer.region);
  // An array that has been taken away is left for the queue to refuse.
  if (!pixels || transfer.host.length < size) return transfer;
  const kind = transfer.kind === 'readImage' ? 'readBuffer' : 'writeBuffer';
  return { kind, ...pixels, host: transfer.host.subarray(0, size) };
}

function restateFill(fill: ImageFill): Command {
  const pixels = pixelInOwner(fill.image, fill.origin);
  if (!pixels) return fill;
  const pattern = encodePixel((fill.image as NativeImage).format, fill.color);
  return { kind: 'fillBuffer', ...pixels, pattern, size: rowSize(fill.image, fill.region) };
}

function restateImageCopy(copy: ImageCopy): Command {
  const { src, srcOrigin, dst, dstOrigin, region } = copy;
  const from = pixelInOwner(src, srcOrigin);
  if (from)
    return restateImageBufferCopy({
      kind: 'copyBufferToImage',
      ...from,
      image: dst,
      origin: dstOrigin,
      region,
    });
  const to = pixelInOwner(dst, dstOrigin);
  return to ? { kind: 'copyImageToBuffer', image: src, origin: srcOrigin, region, ...to } : copy;
}

function restateImageBufferCopy(copy: ImageBufferCopy): Command {
  const bytes = inOwner(copy.buffer, copy.offset);
  const pixels = pixelInOwner(copy.image, copy.origin);
  if (!pixels) return { ...copy, ...bytes };
  const size = rowSize(copy.image, copy.region);
  return copy.kind === 'copyImageToBuffer'
    ? bufferCopy(pixels, bytes, size)
    : bufferCopy(bytes, pixels, size);
}
