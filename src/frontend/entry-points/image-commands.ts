import type { MemoryHandle, QueueHandle } from '../../objects/handle';
import { enqueue } from '../commands/enqueue';
import { copyImage, copyImageAndBuffer, fillImage, transferImage } from '../commands/image';
import type { Enqueued, WaitList } from '../decode/handles';
import type { Coordinates } from '../decode/memory';
import type { Bool, HostData, Size } from '../decode/values';

export function enqueueReadImage(
  queue: QueueHandle,
  image: MemoryHandle,
  blocking: Bool,
  origin: Coordinates,
  region: Coordinates,
  rowPitch: Size,
  slicePitch: Size,
  host: HostData,
  waitList?: WaitList,
  wantEvent?: Bool,
): Enqueued {
  const given = { image, origin, region, rowPitch, slicePitch, host };
  return enqueue(queue, (target) => transferImage(target, 'read', given), waitList, wantEvent, blocking);
}

export function enqueueWriteImage(
  queue: QueueHandle,
  image: MemoryHandle,
  blocking: Bool,
  origin: Coordinates,
  region: Coordinates,
  rowPitch: Size,
  slicePitch: Size,
  host: HostData,
  waitList?: WaitList,
  wantEvent?: Bool,
): Enqueued {
  const given = { image, origin, region, rowPitch, slicePitch, host };
  return enqueue(queue, (target) => transferImage(target, 'write', given), waitList, wantEvent, blocking);
}

/** @param color Four floats, ints or uints, to suit the format; one float for CL_DEPTH. */
export function enqueueFillImage(
  queue: QueueHandle,
  image: MemoryHandle,
  color: HostData,
  origin: Coordinates,
  region: Coordinates,
  waitList?: WaitList,
  wantEvent?: Bool,
): Enqueued {
  return enqueue(queue, (target) => fillImage(target, { image, color, origin, region }), waitList, wantEvent);
}

export function enqueueCopyImage(
  queue: QueueHandle,
  src: MemoryHandle,
  dst: MemoryHandle,
  srcOrigin: Coordinates,
  dstOrigin: Coordinates,
  region: Coordinates,
  waitList?: WaitList,
  wantEvent?: Bool,
): Enqueued {
  const given = { src, dst, srcOrigin, dstOrigin, region };
  return enqueue(queue, (target) => copyImage(target, given), waitList, wantEvent);
}

export function enqueueCopyImageToBuffer(
  queue: QueueHandle,
  image: MemoryHandle,
  buffer: MemoryHandle,
  origin: Coordinates,
  region: Coordinates,
  offset: Size,
  waitList?: WaitList,
  wantEvent?: Bool,
): Enqueued {
  const given = { image, buffer, origin, region, offset };
  return enqueue(
    queue,
    (target) => copyImageAndBuffer(target, 'copyImageToBuffer', given),
    waitList,
    wantEvent,
  );
}

export function enqueueCopyBufferToImage(
  queue: QueueHandle,
  buffer: MemoryHandle,
  image: MemoryHandle,
  offset: Size,
  origin: Coordinates,
  region: Coordinates,
  waitList?: WaitList,
  wantEvent?: Bool,
): Enqueued {
  const given = { image, buffer, origin, region, offset };
  return enqueue(
    queue,
    (target) => copyImageAndBuffer(target, 'copyBufferToImage', given),
    waitList,
    wantEvent,
  );
}
