import { endOf, linearFootprint } from '../../common/footprint';
import { type Size3, volumeOf } from '../../common/size3';
import type { ImageObject } from '../../objects/image';
import type { Queue } from '../../objects/queue';
import type { Work } from '../../objects/work';
import { CL } from '../../spec/constants';
import {
  requireInImage,
  requireNotOwnBuffer,
  requireSameFormat,
  resolveHostPitches,
} from '../../validation/image-transfer';
import { requireHostAccess } from '../../validation/memory-flags';
import { requireHostBytes, requireInBounds, requireNoOverlap } from '../../validation/transfer';
import { decodeBufferFor, decodeImageFor } from '../decode/memory';
import { decodeHostData, decodeSize, decodeSize3 } from '../decode/values';
import type { Given } from './enqueue';

const COLOR_SIZE = 16;
const DEPTH_SIZE = 4;

export function decodeImageRegion(
  image: ImageObject,
  given: Given<'origin' | 'region'>,
): { origin: Size3; region: Size3 } {
  const origin = decodeSize3(given.origin, 'origin', 0);
  const region = decodeSize3(given.region, 'region', 1);
  requireInImage(image, origin, region, 'image');
  return { origin, region };
}

export function transferImage(
  queue: Queue,
  direction: 'read' | 'write',
  given: Given<'image' | 'origin' | 'region' | 'rowPitch' | 'slicePitch' | 'host'>,
): Work {
  const image = decodeImageFor(queue, given.image, 'image');
  const array = decodeHostData(given.host, 'host');
  const { origin, region } = decodeImageRegion(image, given);
  requireHostAccess(image, direction);
  const pitches = resolveHostPitches(image, region, {
    rowPitch: decodeSize(given.rowPitch, 'rowPitch'),
    slicePitch: decodeSize(given.slicePitch, 'slicePitch'),
  });
  const host = requireHostBytes(array, endOf(image.footprint([0, 0, 0], region, pitches)), 'host');
  return {
    type: direction === 'read' ? CL.COMMAND_READ_IMAGE : CL.COMMAND_WRITE_IMAGE,
    command: { kind: `${direction}Image`, image: image.backend, origin, region, host, ...pitches },
    uses: [image],
  };
}

export function fillImage(queue: Queue, given: Given<'image' | 'color' | 'origin' | 'region'>): Work {
  const image = decodeImageFor(queue, given.image, 'image');
  const array = decodeHostData(given.color, 'color');
  const { origin, region } = decodeImageRegion(image, given);
  const color = new Uint8Array(COLOR_SIZE);
  color.set(
    requireHostBytes(array, image.layout.format.channelOrder === CL.DEPTH ? DEPTH_SIZE : COLOR_SIZE, 'color'),
  );
  return {
    type: CL.COMMAND_FILL_IMAGE,
    command: { kind: 'fillImage', image: image.backend, color, origin, region },
    uses: [image],
  };
}

export function copyImage(
  queue: Queue,
  given: Given<'src' | 'dst' | 'srcOrigin' | 'dstOrigin' | 'region'>,
): Work {
  const src = decodeImageFor(queue, given.src, 'src');
  const dst = decodeImageFor(queue, given.dst, 'dst');
  requireSameFormat(src, dst);
  const srcOrigin = decodeSize3(given.srcOrigin, 'srcOrigin', 0);
  const dstOrigin = decodeSize3(given.dstOrigin, 'dstOrigin', 0);
  const region = decodeSize3(given.region, 'region', 1);
  requireInImage(src, srcOrigin, region, 'src');
  requireInImage(dst, dstOrigin, region, 'dst');
  requireNoOverlap(src, src.footprint(srcOrigin, region), dst, dst.footprint(dstOrigin, region));
  return {
    type: CL.COMMAND_COPY_IMAGE,
    command: { kind: 'copyImage', src: src.backend, srcOrigin, dst: dst.backend, dstOrigin, region },
    uses: [src, dst],
  };
}

export function copyImageAndBuffer(
  queue: Queue,
  kind: 'copyImageToBuffer' | 'copyBufferToImage',
  given: Given<'image' | 'buffer' | 'origin' | 'region' | 'offset'>,
): Work {
  const image = decodeImageFor(queue, given.image, 'image');
  const buffer = decodeBufferFor(queue, given.buffer, 'buffer');
  requireNotOwnBuffer(image, buffer);
  const { origin, region } = decodeImageRegion(image, given);
  const offset = decodeSize(given.offset, 'offset');
  const size = volumeOf(region) * image.pixelSize;
  requireInBounds(buffer, offset, size, 'buffer');
  requireNoOverlap(image, image.footprint(origin, region), buffer, linearFootprint(offset, size));
  return {
    type: kind === 'copyImageToBuffer' ? CL.COMMAND_COPY_IMAGE_TO_BUFFER : CL.COMMAND_COPY_BUFFER_TO_IMAGE,
    command: { kind, image: image.backend, origin, region, buffer: buffer.backend, offset },
    uses: [image, buffer],
  };
}
