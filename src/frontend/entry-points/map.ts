import { linearFootprint } from '../../backends/formats/footprint';
import type { Queue } from '../../objects/command-queue';
import type { EventHandle, MemoryHandle, QueueHandle } from '../../objects/handle';
import { type MappedRegion, Mapping } from '../../objects/mapping';
import { CL } from '../../spec/constants';
import { MAP_FLAGS } from '../../spec/memory-flags';
import { requireSameContext } from '../../validation/common';
import { resolveHostPitches } from '../../validation/image-transfer';
import { requireMapping, validateMap } from '../../validation/map';
import { requireInBounds } from '../../validation/transfer';
import { decodeBox } from '../commands/image';
import { decodeHostQueue, decodeWaitList, type Enqueued, type WaitList } from '../decode/handles';
import { type Coordinates, decodeBufferFor, decodeBufferOrImage, decodeImageFor } from '../decode/memory';
import {
  type Bool,
  decodeBlocking,
  decodeFlags,
  decodeHostData,
  decodeSize,
  type Flags,
  type Given,
  type HostData,
  type Size,
} from '../decode/values';

export interface MappedBuffer {
  readonly buffer: ArrayBuffer;
  readonly event: EventHandle | undefined;
}

export interface MappedImage extends MappedBuffer {
  readonly image_row_pitch: number;
  /** 0 for an image without slices or layers. */
  readonly image_slice_pitch: number;
}

export function enqueueMapBuffer(
  queue: QueueHandle,
  buffer: MemoryHandle,
  blocking: Bool,
  mapFlags: Flags,
  offset: Size,
  size: Size,
  waitList?: WaitList,
  wantEvent?: Bool,
): MappedBuffer {
  const target = decodeHostQueue(queue);
  const memory = decodeBufferFor(target, buffer, 'buffer');
  const start = decodeSize(offset, 'offset');
  const length = decodeSize(size, 'size');
  requireInBounds(memory, start, length, 'buffer');
  const region: MappedRegion = {
    memory,
    commandType: CL.COMMAND_MAP_BUFFER,
    footprint: linearFootprint(start, length),
    size: length,
    source: { buffer: memory.backend, offset: start },
  };
  return map(target, region, { blocking, mapFlags, waitList, wantEvent });
}

export function enqueueMapImage(
  queue: QueueHandle,
  image: MemoryHandle,
  blocking: Bool,
  mapFlags: Flags,
  origin: Coordinates,
  region: Coordinates,
  waitList?: WaitList,
  wantEvent?: Bool,
): MappedImage {
  const target = decodeHostQueue(queue);
  const memory = decodeImageFor(target, image, 'image');
  const box = decodeBox(memory, origin, region);
  const footprint = memory.footprint(box.origin, box.region);
  // A mapping mirrors the user's array if there is one, and is tight otherwise.
  const { rowPitch, slicePitch } = memory.host
    ? memory.layout
    : resolveHostPitches(memory, box.region, { rowPitch: 0, slicePitch: 0 });
  const [, rows, slices] = footprint.region;
  const mapped: MappedRegion = {
    memory,
    commandType: CL.COMMAND_MAP_IMAGE,
    footprint,
    size: memory.shape.sliced ? slicePitch * slices : rowPitch * rows,
    source: { image: memory.backend, ...box, rowPitch, slicePitch },
  };
  return {
    ...map(target, mapped, { blocking, mapFlags, waitList, wantEvent }),
    image_row_pitch: rowPitch,
    image_slice_pitch: memory.shape.sliced ? slicePitch : 0,
  };
}

function map(
  queue: Queue,
  region: MappedRegion,
  given: Given<'blocking' | 'mapFlags' | 'waitList' | 'wantEvent'>,
): MappedBuffer {
  const flags = decodeFlags(given.mapFlags, 'mapFlags', MAP_FLAGS);
  const waitList = decodeWaitList(given.waitList, queue.context);
  validateMap(region, flags);
  const mapping = new Mapping(region, flags);
  const event = mapping.map(queue, waitList, decodeBlocking(given.blocking), Boolean(given.wantEvent));
  return { buffer: mapping.target.bytes.buffer, event };
}

/** @param mapped The ArrayBuffer that the map gave, or a view of its start. */
export function enqueueUnmapMemObject(
  queue: QueueHandle,
  memory: MemoryHandle,
  mapped: HostData,
  waitList?: WaitList,
  wantEvent?: Bool,
): Enqueued {
  const target = decodeHostQueue(queue);
  const object = decodeBufferOrImage(memory, 'memory');
  requireSameContext(target.context, object, 'memory');
  const mapping = requireMapping(object, decodeHostData(mapped, 'mapped'));
  return mapping.unmap(target, decodeWaitList(waitList, target.context), wantEvent);
}
