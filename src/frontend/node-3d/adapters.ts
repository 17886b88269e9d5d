/** The calls whose arguments or results differ from those of the entry points. */
import type { EventHandle, MemoryHandle, QueueHandle } from '../../objects/handle';
import { Info } from '../../objects/info/table';
import { CL } from '../../spec/constants';
import type { Enqueued, WaitList } from '../decode/handles';
import type { Coordinates } from '../decode/memory';
import { type Bool, decodeUint, type Flags, type HostData, type Size } from '../decode/values';
import * as entryPoints from '../entry-points';

export { createProgramWithSource as createProgram } from '../entry-points';
export { getDeviceInfo } from '../node-opencl/vendor-queries';

/** Takes an origin and a size, or as in C a type and a region. */
export function createSubBuffer(
  buffer: MemoryHandle,
  flags: Flags,
  origin: Size,
  size: Size | { readonly origin: Size; readonly size: Size },
): MemoryHandle {
  return typeof size === 'object' && size !== null
    ? entryPoints.createSubBuffer(buffer, flags, origin as number, size)
    : entryPoints.createSubBuffer(buffer, flags, CL.BUFFER_CREATE_TYPE_REGION, { origin, size });
}

/** Flags of 0 read back as the default that they stand for. */
export const getMemObjectInfo: typeof entryPoints.getMemObjectInfo = (memory, param) => {
  const info = entryPoints.getMemObjectInfo(memory, param);
  return param === CL.MEM_FLAGS && info.value === 0 ? new Info(info.type, CL.MEM_READ_WRITE) : info;
};

/** @param pattern A number is a 32-bit integer. */
export function enqueueFillBuffer(
  queue: QueueHandle,
  buffer: MemoryHandle,
  pattern: HostData | number,
  offset: Size,
  size: Size,
  waitList?: WaitList,
  wantEvent?: Bool,
): Enqueued {
  const word =
    typeof pattern === 'number' && (pattern | 0) !== pattern ? decodeUint(pattern, 'pattern') | 0 : pattern;
  return entryPoints.enqueueFillBuffer(queue, buffer, word, offset, size, waitList, wantEvent);
}

export function enqueueMarker(queue: QueueHandle): EventHandle {
  return enqueueMarkerWithWaitList(queue);
}

export function enqueueMarkerWithWaitList(queue: QueueHandle, waitList?: WaitList): EventHandle {
  return entryPoints.enqueueMarkerWithWaitList(queue, waitList, true)!;
}

/** A map has an event exactly if it is not blocking. */
type Mapped<Result> = Omit<Result, 'event'> & { readonly event: EventHandle | null };

export function enqueueMapBuffer(
  queue: QueueHandle,
  buffer: MemoryHandle,
  blocking: Bool,
  mapFlags: Flags,
  offset: Size,
  size: Size,
  waitList?: WaitList,
): Mapped<entryPoints.MappedBuffer> {
  const mapped = entryPoints.enqueueMapBuffer(
    queue,
    buffer,
    blocking,
    mapFlags,
    offset,
    size,
    waitList,
    !blocking,
  );
  return { ...mapped, event: mapped.event ?? null };
}

export function enqueueMapImage(
  queue: QueueHandle,
  image: MemoryHandle,
  blocking: Bool,
  mapFlags: Flags,
  origin: Coordinates,
  region: Coordinates,
  waitList?: WaitList,
): Mapped<entryPoints.MappedImage> {
  const mapped = entryPoints.enqueueMapImage(
    queue,
    image,
    blocking,
    mapFlags,
    origin,
    region,
    waitList,
    !blocking,
  );
  return { ...mapped, event: mapped.event ?? null };
}
