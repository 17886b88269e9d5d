import type { MemoryHandle, QueueHandle } from '../../objects/handle';
import { copyBuffer, copyRect, fillBuffer, migrate, transferBuffer, transferRect } from '../commands/buffer';
import { enqueue } from '../commands/enqueue';
import type { Enqueued, WaitList } from '../decode/handles';
import type { Coordinates } from '../decode/memory';
import type { Bool, Flags, HostData, Size } from '../decode/values';

export function enqueueReadBuffer(
  queue: QueueHandle,
  buffer: MemoryHandle,
  blocking: Bool,
  offset: Size,
  size: Size,
  host: HostData,
  waitList?: WaitList,
  wantEvent?: Bool,
): Enqueued {
  const given = { buffer, offset, size, host };
  return enqueue(queue, (target) => transferBuffer(target, 'read', given), waitList, wantEvent, blocking);
}

export function enqueueWriteBuffer(
  queue: QueueHandle,
  buffer: MemoryHandle,
  blocking: Bool,
  offset: Size,
  size: Size,
  host: HostData,
  waitList?: WaitList,
  wantEvent?: Bool,
): Enqueued {
  const given = { buffer, offset, size, host };
  return enqueue(queue, (target) => transferBuffer(target, 'write', given), waitList, wantEvent, blocking);
}

export function enqueueReadBufferRect(
  queue: QueueHandle,
  buffer: MemoryHandle,
  blocking: Bool,
  bufferOrigin: Coordinates,
  hostOrigin: Coordinates,
  region: Coordinates,
  bufferRowPitch: Size,
  bufferSlicePitch: Size,
  hostRowPitch: Size,
  hostSlicePitch: Size,
  host: HostData,
  waitList?: WaitList,
  wantEvent?: Bool,
): Enqueued {
  const bufferSide = [bufferOrigin, bufferRowPitch, bufferSlicePitch] as const;
  const hostSide = [hostOrigin, hostRowPitch, hostSlicePitch] as const;
  const given = { buffer, bufferSide, host, hostSide, region };
  return enqueue(queue, (target) => transferRect(target, 'read', given), waitList, wantEvent, blocking);
}

export function enqueueWriteBufferRect(
  queue: QueueHandle,
  buffer: MemoryHandle,
  blocking: Bool,
  bufferOrigin: Coordinates,
  hostOrigin: Coordinates,
  region: Coordinates,
  bufferRowPitch: Size,
  bufferSlicePitch: Size,
  hostRowPitch: Size,
  hostSlicePitch: Size,
  host: HostData,
  waitList?: WaitList,
  wantEvent?: Bool,
): Enqueued {
  const bufferSide = [bufferOrigin, bufferRowPitch, bufferSlicePitch] as const;
  const hostSide = [hostOrigin, hostRowPitch, hostSlicePitch] as const;
  const given = { buffer, bufferSide, host, hostSide, region };
  return enqueue(queue, (target) => transferRect(target, 'write', given), waitList, wantEvent, blocking);
}

export function enqueueCopyBuffer(
  queue: QueueHandle,
  src: MemoryHandle,
  dst: MemoryHandle,
  srcOffset: Size,
  dstOffset: Size,
  size: Size,
  waitList?: WaitList,
  wantEvent?: Bool,
): Enqueued {
  const given = { src, dst, srcOffset, dstOffset, size };
  return enqueue(queue, (target) => copyBuffer(target, given), waitList, wantEvent);
}

export function enqueueCopyBufferRect(
  queue: QueueHandle,
  src: MemoryHandle,
  dst: MemoryHandle,
  srcOrigin: Coordinates,
  dstOrigin: Coordinates,
  region: Coordinates,
  srcRowPitch: Size,
  srcSlicePitch: Size,
  dstRowPitch: Size,
  dstSlicePitch: Size,
  waitList?: WaitList,
  wantEvent?: Bool,
): Enqueued {
  const srcSide = [srcOrigin, srcRowPitch, srcSlicePitch] as const;
  const dstSide = [dstOrigin, dstRowPitch, dstSlicePitch] as const;
  const given = { src, srcSide, dst, dstSide, region };
  return enqueue(queue, (target) => copyRect(target, given), waitList, wantEvent);
}

/** @param pattern A number is an `int` if it can be, and else a `double`. */
export function enqueueFillBuffer(
  queue: QueueHandle,
  buffer: MemoryHandle,
  pattern: HostData | number,
  offset: Size,
  size: Size,
  waitList?: WaitList,
  wantEvent?: Bool,
): Enqueued {
  return enqueue(
    queue,
    (target) => fillBuffer(target, { buffer, pattern, offset, size }),
    waitList,
    wantEvent,
  );
}

export function enqueueMigrateMemObjects(
  queue: QueueHandle,
  memories: readonly MemoryHandle[],
  flags: Flags,
  waitList?: WaitList,
  wantEvent?: Bool,
): Enqueued {
  return enqueue(queue, (target) => migrate(target, { memories, flags }), waitList, wantEvent);
}
