/** The calls whose arguments or results differ from those of the entry points. */

import type { WaitList } from '../../frontend/decode/handles';
import type { Coordinates } from '../../frontend/decode/memory';
import { type Bool, decodeUint, type Flags, type Size } from '../../frontend/decode/values';
import * as entryPoints from '../../frontend/entry-points';
import type { EventHandle, MemoryHandle, QueueHandle } from '../../objects/handle';
import { Info } from '../../objects/info/table';
import { CL } from '../../spec/constants';

export { createProgramWithSource as createProgram } from '../../frontend/entry-points';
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

/** A number for the pattern is a 32-bit integer. */
export const enqueueFillBuffer: typeof entryPoints.enqueueFillBuffer = (queue, buffer, pattern, ...rest) => {
  const word =
    typeof pattern === 'number' && (pattern | 0) !== pattern ? decodeUint(pattern, 'pattern') | 0 : pattern;
  return entryPoints.enqueueFillBuffer(queue, buffer, word, ...rest);
};

export function enqueueMarker(queue: QueueHandle): EventHandle {
  return enqueueMarkerWithWaitList(queue);
}

export function enqueueMarkerWithWaitList(queue: QueueHandle, waitList?: WaitList): EventHandle {
  return entryPoints.enqueueMarkerWithWaitList(queue, waitList, true)!;
}

export const enqueueMapBuffer = withEventUnlessBlocking<[offset: Size, size: Size], entryPoints.MappedBuffer>(
  entryPoints.enqueueMapBuffer,
);

export const enqueueMapImage = withEventUnlessBlocking<
  [origin: Coordinates, region: Coordinates],
  entryPoints.MappedImage
>(entryPoints.enqueueMapImage);

type MapTarget = [queue: QueueHandle, memory: MemoryHandle, blocking: Bool, mapFlags: Flags];

function withEventUnlessBlocking<Region extends [unknown, unknown], Mapped extends entryPoints.MappedBuffer>(
  map: (...args: [...MapTarget, Region[0], Region[1], WaitList, Bool]) => Mapped,
): (
  ...args: [...MapTarget, ...Region, waitList?: WaitList]
) => Omit<Mapped, 'event'> & { readonly event: EventHandle | null } {
  return (...[queue, memory, blocking, mapFlags, start, extent, waitList]) => {
    const mapped = map(queue, memory, blocking, mapFlags, start, extent, waitList as WaitList, !blocking);
    return { ...mapped, event: mapped.event ?? null };
  };
}
