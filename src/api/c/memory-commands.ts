/** Transfers, copies, fills, maps and migration. */

import { CLError } from '../../common/error';
import { fillBuffer } from '../../frontend/commands/buffer';
import { enqueued } from '../../frontend/commands/enqueue';
import { fillSvm } from '../../frontend/commands/svm';
import type { WaitList } from '../../frontend/decode/handles';
import { decodeImage } from '../../frontend/decode/memory';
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
import { triple, withCount, withNumbers, withPatternSize, withTriples } from './parameters';
import {
  counted,
  type ListOut,
  type NumberOut,
  type Numbers,
  requireNumberOut,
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
  origin: Numbers,
  region: Numbers,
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
  const box = [triple(origin), triple(region)] as const;
  const mapped = core.enqueueMapImage(queue, image, blocking, mapFlags, ...box, waitList, !isNull(event));
  storeNumber(rowPitch, mapped.image_row_pitch);
  storeNumber(slicePitch, mapped.image_slice_pitch);
  storeItems(event, [mapped.event]);
  return mapped.buffer;
}

export const memoryCommandFunctions = {
  clEnqueueReadBuffer: enqueuing(core.enqueueReadBuffer),
  clEnqueueWriteBuffer: enqueuing(core.enqueueWriteBuffer),
  clEnqueueCopyBuffer: enqueuing(core.enqueueCopyBuffer),
  clEnqueueReadBufferRect: enqueuing(withTriples(core.enqueueReadBufferRect, 3, 4, 5)),
  clEnqueueWriteBufferRect: enqueuing(withTriples(core.enqueueWriteBufferRect, 3, 4, 5)),
  clEnqueueCopyBufferRect: enqueuing(withTriples(core.enqueueCopyBufferRect, 3, 4, 5)),
  clEnqueueFillBuffer: enqueuing(enqueued(withPatternSize(fillBuffer))),

  clEnqueueReadImage: enqueuing(withTriples(core.enqueueReadImage, 3, 4)),
  clEnqueueWriteImage: enqueuing(withTriples(core.enqueueWriteImage, 3, 4)),
  clEnqueueFillImage: enqueuing(withTriples(core.enqueueFillImage, 3, 4)),
  clEnqueueCopyImage: enqueuing(withTriples(core.enqueueCopyImage, 3, 4, 5)),
  clEnqueueCopyImageToBuffer: enqueuing(withTriples(core.enqueueCopyImageToBuffer, 3, 4)),
  clEnqueueCopyBufferToImage: enqueuing(withTriples(core.enqueueCopyBufferToImage, 4, 5)),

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
  clEnqueueSVMMemFill: enqueuing(enqueued(withPatternSize(fillSvm))),
  clEnqueueSVMMap: enqueuing(core.enqueueSVMMap),
  clEnqueueSVMUnmap: enqueuing(core.enqueueSVMUnmap),
  clEnqueueSVMMigrateMem: enqueuing(withCount(withNumbers(core.enqueueSVMMigrateMem, 2), 'svm_pointers')),
};
