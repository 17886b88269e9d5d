import type { Command } from '../../backends/command';
import { linearFootprint } from '../../backends/formats/footprint';
import { type Size3, volumeOf } from '../../common/size3';
import type { Queue } from '../../objects/command-queue';
import type { MemoryHandle } from '../../objects/handle';
import type { ImageObject } from '../../objects/image';
import type { Work } from '../../objects/queue/work';
import { CL } from '../../spec/constants';
import {
  requireInImage,
  requireNotOwnBuffer,
  requireSameFormat,
  resolveHostPitches,
} from '../../validation/image-transfer';
import { requireHostAccess } from '../../validation/memory-flags';
import { requireHostBytes, requireInBounds, requireNoOverlap } from '../../validation/transfer';
import { type Coordinates, decodeBufferFor, decodeHostMemory, decodeImageFor } from '../decode/memory';
import {
  type Bool,
  decodeBlocking,
  decodeHostData,
  decodeSize,
  decodeSize3,
  type Given,
  type HostData,
  type Size,
} from '../decode/values';
import { type Transfer, transferCommand } from './enqueue';

const COLOR_SIZE = 16;
const DEPTH_SIZE = 4;

export function decodeBox(
  image: ImageObject,
  origin: unknown,
  region: unknown,
): { origin: Size3; region: Size3 } {
  const box = { origin: decodeSize3(origin, 'origin', 0), region: decodeSize3(region, 'region', 1) };
  requireInImage(image, box.origin, box.region, 'image');
  return box;
}

export function transferImage(direction: 'read' | 'write') {
  const kind = `${direction}Image` as const;
  const type = direction === 'read' ? CL.COMMAND_READ_IMAGE : CL.COMMAND_WRITE_IMAGE;
  return (
    queue: Queue,
    image: MemoryHandle,
    blocking: Bool,
    origin: Coordinates,
    region: Coordinates,
    rowPitch: Size,
    slicePitch: Size,
    host: HostData,
  ): Transfer => {
    const memory = decodeImageFor(queue, image, 'image');
    const array = decodeHostMemory(host, 'host');
    const box = decodeBox(memory, origin, region);
    requireHostAccess(memory, direction);
    const pitches = resolveHostPitches(memory, box.region, {
      rowPitch: decodeSize(rowPitch, 'rowPitch'),
      slicePitch: decodeSize(slicePitch, 'slicePitch'),
    });
    const footprint = memory.footprint([0, 0, 0], box.region, pitches);
    const command = transferCommand({ kind, image: memory.backend, ...box, ...pitches }, array, footprint);
    return { type, command, uses: [memory], blocking: decodeBlocking(blocking) };
  };
}

/** The bytes of the colour that fills an image. */
export function colorSizeOf({ layout }: ImageObject): number {
  return layout.format.channelOrder === CL.DEPTH ? DEPTH_SIZE : COLOR_SIZE;
}

export function fillImage(
  queue: Queue,
  image: MemoryHandle,
  color: HostData,
  origin: Coordinates,
  region: Coordinates,
): Work {
  const memory = decodeImageFor(queue, image, 'image');
  const array = decodeHostData(color, 'color');
  const box = decodeBox(memory, origin, region);
  const bytes = new Uint8Array(COLOR_SIZE);
  bytes.set(requireHostBytes(array, colorSizeOf(memory), 'color'));
  return {
    type: CL.COMMAND_FILL_IMAGE,
    command: { kind: 'fillImage', image: memory.backend, color: bytes, ...box },
    uses: [memory],
  };
}

export function copyImage(
  queue: Queue,
  src: MemoryHandle,
  dst: MemoryHandle,
  srcOrigin: Coordinates,
  dstOrigin: Coordinates,
  region: Coordinates,
): Work {
  const source = decodeImageFor(queue, src, 'src');
  const target = decodeImageFor(queue, dst, 'dst');
  requireSameFormat(source, target);
  const from = decodeSize3(srcOrigin, 'srcOrigin', 0);
  const to = decodeSize3(dstOrigin, 'dstOrigin', 0);
  const extent = decodeSize3(region, 'region', 1);
  requireInImage(source, from, extent, 'src');
  requireInImage(target, to, extent, 'dst');
  requireNoOverlap(source, source.footprint(from, extent), target, target.footprint(to, extent));
  const command: Command = {
    kind: 'copyImage',
    src: source.backend,
    srcOrigin: from,
    dst: target.backend,
    dstOrigin: to,
    region: extent,
  };
  return { type: CL.COMMAND_COPY_IMAGE, command, uses: [source, target] };
}

export function copyImageToBuffer(
  queue: Queue,
  image: MemoryHandle,
  buffer: MemoryHandle,
  origin: Coordinates,
  region: Coordinates,
  offset: Size,
): Work {
  return copyImageAndBuffer(queue, 'copyImageToBuffer', { image, buffer, origin, region, offset });
}

export function copyBufferToImage(
  queue: Queue,
  buffer: MemoryHandle,
  image: MemoryHandle,
  offset: Size,
  origin: Coordinates,
  region: Coordinates,
): Work {
  return copyImageAndBuffer(queue, 'copyBufferToImage', { image, buffer, origin, region, offset });
}

function copyImageAndBuffer(
  queue: Queue,
  kind: 'copyImageToBuffer' | 'copyBufferToImage',
  given: Given<'image' | 'buffer' | 'origin' | 'region' | 'offset'>,
): Work {
  const image = decodeImageFor(queue, given.image, 'image');
  const buffer = decodeBufferFor(queue, given.buffer, 'buffer');
  requireNotOwnBuffer(image, buffer);
  const { origin, region } = decodeBox(image, given.origin, given.region);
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
