import { linearFootprint } from '../../backends/formats/footprint';
import { ArrayMapping } from '../../objects/array-mapping';
import type { Queue } from '../../objects/command-queue';
import { ForeignMapping } from '../../objects/foreign-mapping';
import type { EventHandle, MemoryHandle, QueueHandle } from '../../objects/handle';
import type { MappedRegion } from '../../objects/mapping';
import { foreign } from '../../objects/queue/foreign-host';
import { CL } from '../../spec/constants';
import { MAP_FLAGS } from '../../spec/memory-flags';
import { requireSameContext } from '../../validation/common';
import { resolveHostPitches } from '../../validation/image-transfer';
import { requireMapping, validateMap } from '../../validation/map';
import { requireInBounds } from '../../validation/transfer';
import { decodeBox } from '../commands/image';
import { decodeHostQueue, decodeWaitList, type Enqueued, type WaitList } from '../decode/handles';
import {
  type Coordinates,
  decodeBufferFor,
  decodeBufferOrImage,
  decodeHostMemory,
  decodeImageFor,
} from '../decode/memory';
import {
  type Bool,
  decodeBlocking,
  decodeFlags,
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
  const { rowPitch, slicePitch } =
    memory.flags & CL.MEM_USE_HOST_PTR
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
  const mapping = foreign.host ? new ForeignMapping(region, flags) : new ArrayMapping(region, flags);
  const event = mapping.map(queue, waitList, decodeBlocking(given.blocking), Boolean(given.wantEvent));
  // Only the C driver gets a foreign pointer, so the public type leaves that out.
  return { buffer: mapping.pointer as ArrayBuffer, event };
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
  const mapping = requireMapping(object, decodeHostMemory(mapped, 'mapped'));
  return mapping.unmap(target, decodeWaitList(waitList, target.context), wantEvent);
}
