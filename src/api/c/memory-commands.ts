/** Transfers, copies, fills, maps and migration. */

import { CLError } from '../../common/error';
import type { WaitList } from '../../frontend/decode/handles';
import { type Coordinates, decodeImage } from '../../frontend/decode/memory';
import {
  type Bool,
  type Flags,
  type HostData,
  isNull,
  type Nullable,
  type Size,
} from '../../frontend/decode/values';
import * as core from '../../frontend/entry-points';
import type { EventHandle, MemoryHandle, QueueHandle } from '../../objects/handle';
import { creating, decodeEventTail, enqueuing } from './conventions';
import { withCount } from './parameters';
import {
  counted,
  type ListOut,
  type NumberOut,
  type Numbers,
  plainList,
  requireNumberOut,
  sized,
  storeItems,
  storeNumber,
} from './pointers';

type SvmFreeCallback<Data> = Nullable<
  (queue: QueueHandle, count: number, pointers: HostData[], userData: Data) => void
>;

function enqueueMapBuffer(
  queue: QueueHandle,
  buffer: MemoryHandle,
  blocking: Bool,
  mapFlags: Flags,
  offset: Size,
  size: Size,
  numEvents: Size,
  events: WaitList,
  event: ListOut<EventHandle>,
) {
  const waitList = decodeEventTail(numEvents, events, event);
  const mapped = core.enqueueMapBuffer(
    queue,
    buffer,
    blocking,
    mapFlags,
    offset,
    size,
    waitList,
    !isNull(event),
  );
  storeItems(event, [mapped.event]);
  return mapped.buffer;
}

function enqueueMapImage(
  queue: QueueHandle,
  image: MemoryHandle,
  blocking: Bool,
  mapFlags: Flags,
  origin: Coordinates,
  region: Coordinates,
  rowPitch: NumberOut,
  slicePitch: NumberOut,
  numEvents: Size,
  events: WaitList,
  event: ListOut<EventHandle>,
) {
  const waitList = decodeEventTail(numEvents, events, event);
  requireNumberOut(rowPitch, 'image_row_pitch');
  requireNumberOut(slicePitch, 'image_slice_pitch');
  const { sliced } = decodeImage(image, 'image').shape;
  if (isNull(rowPitch)) throw new CLError('CL_INVALID_VALUE', 'image_row_pitch is NULL');
  if (sliced && isNull(slicePitch))
    throw new CLError('CL_INVALID_VALUE', 'image_slice_pitch is NULL, but the image has slices or layers');
  const mapped = core.enqueueMapImage(
    queue,
    image,
    blocking,
    mapFlags,
    origin,
    region,
    waitList,
    !isNull(event),
  );
  storeNumber(rowPitch, mapped.image_row_pitch);
  storeNumber(slicePitch, mapped.image_slice_pitch);
  storeItems(event, [mapped.event]);
  return mapped.buffer;
}

type Events = [waitList: WaitList, wantEvent: Bool];

function enqueueFillBuffer(
  queue: QueueHandle,
  buffer: MemoryHandle,
  pattern: HostData,
  patternSize: Size,
  offset: Size,
  size: Size,
  ...events: Events
) {
  return core.enqueueFillBuffer(
    queue,
    buffer,
    sized(patternSize, pattern, 'pattern'),
    offset,
    size,
    ...events,
  );
}

function enqueueSVMMemFill(
  queue: QueueHandle,
  svm: HostData,
  pattern: HostData,
  patternSize: Size,
  size: Size,
  ...events: Events
) {
  return core.enqueueSVMMemFill(queue, svm, sized(patternSize, pattern, 'pattern'), size, ...events);
}

function enqueueSVMMigrateMem(
  queue: QueueHandle,
  count: Size,
  pointers: Nullable<readonly HostData[]>,
  sizes: Nullable<Numbers>,
  flags: Flags,
  ...events: Events
) {
  const sizeList = plainList<Nullable<readonly Size[]>>(sizes);
  return core.enqueueSVMMigrateMem(
    queue,
    counted(count, pointers, 'svm_pointers'),
    sizeList,
    flags,
    ...events,
  );
}

export const memoryCommandFunctions = {
  clEnqueueReadBuffer: enqueuing(core.enqueueReadBuffer),
  clEnqueueWriteBuffer: enqueuing(core.enqueueWriteBuffer),
  clEnqueueCopyBuffer: enqueuing(core.enqueueCopyBuffer),
  clEnqueueReadBufferRect: enqueuing(core.enqueueReadBufferRect),
  clEnqueueWriteBufferRect: enqueuing(core.enqueueWriteBufferRect),
  clEnqueueCopyBufferRect: enqueuing(core.enqueueCopyBufferRect),
  clEnqueueFillBuffer: enqueuing(enqueueFillBuffer),

  clEnqueueReadImage: enqueuing(core.enqueueReadImage),
  clEnqueueWriteImage: enqueuing(core.enqueueWriteImage),
  clEnqueueFillImage: enqueuing(core.enqueueFillImage),
  clEnqueueCopyImage: enqueuing(core.enqueueCopyImage),
  clEnqueueCopyImageToBuffer: enqueuing(core.enqueueCopyImageToBuffer),
  clEnqueueCopyBufferToImage: enqueuing(core.enqueueCopyBufferToImage),

  clEnqueueMapBuffer: creating(enqueueMapBuffer),
  clEnqueueMapImage: creating(enqueueMapImage),
  clEnqueueUnmapMemObject: enqueuing(core.enqueueUnmapMemObject),
  clEnqueueMigrateMemObjects: enqueuing(withCount(core.enqueueMigrateMemObjects, 'mem_objects')),

  clEnqueueSVMFree: enqueuing(
    <Data>(
      queue: QueueHandle,
      count: Size,
      pointers: Nullable<readonly HostData[]>,
      callback: SvmFreeCallback<Data>,
      userData: Data,
      waitList: WaitList,
      wantEvent: Bool,
    ) => {
      const list = counted(count, pointers, 'svm_pointers');
      const free =
        typeof callback === 'function'
          ? (owner: QueueHandle) => callback(owner, list.length, list, userData)
          : callback;
      return core.enqueueSVMFree(queue, list.length > 0 ? list : null, free, userData, waitList, wantEvent);
    },
  ),
  clEnqueueSVMMemcpy: enqueuing(core.enqueueSVMMemcpy),
  clEnqueueSVMMemFill: enqueuing(enqueueSVMMemFill),
  clEnqueueSVMMap: enqueuing(core.enqueueSVMMap),
  clEnqueueSVMUnmap: enqueuing(core.enqueueSVMUnmap),
  clEnqueueSVMMigrateMem: enqueuing(enqueueSVMMigrateMem),
};
