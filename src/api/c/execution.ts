/** Launches, events, markers and barriers. */
import { CLError } from '../../common/error';
import type { WaitList } from '../../frontend/decode/handles';
import { decodeUint, isNull, type Nullable, type Size } from '../../frontend/decode/values';
import * as core from '../../frontend/entry-points';
import type { EventHandle, KernelHandle, QueueHandle } from '../../objects/handle';
import { creating, enqueuing, querying, status } from './conventions';
import { counted, type ListOut, type Numbers, plainList, requireListOut } from './pointers';

/** As in C, a list may be longer than `work_dim`. */
export function sizesOf(list: Nullable<Numbers>, dimensions: Size): Nullable<readonly Size[]> {
  const count = decodeUint(dimensions, 'work_dim', 'CL_INVALID_WORK_DIMENSION');
  const plain = plainList<Nullable<readonly Size[]>>(list);
  return Array.isArray(plain) && plain.length > count ? plain.slice(0, count) : plain;
}

function enqueueNDRangeKernel(
  queue: QueueHandle,
  kernel: KernelHandle,
  workDim: number,
  offset: Nullable<Numbers>,
  global: Nullable<Numbers>,
  local: Nullable<Numbers>,
  waitList: WaitList,
  wantEvent: boolean,
) {
  return core.enqueueNDRangeKernel(
    queue,
    kernel,
    workDim,
    sizesOf(offset, workDim),
    sizesOf(global, workDim),
    sizesOf(local, workDim),
    waitList,
    wantEvent,
  );
}

export const executionFunctions = {
  clEnqueueNDRangeKernel: enqueuing(enqueueNDRangeKernel),
  clEnqueueTask: enqueuing(core.enqueueTask),
  clEnqueueNativeKernel: status(core.enqueueNativeKernel),

  clCreateUserEvent: creating(core.createUserEvent),
  clSetUserEventStatus: status(core.setUserEventStatus),
  clWaitForEvents: status((numEvents: Size, events: WaitList) =>
    core.waitForEvents(counted(numEvents, events, 'event_list')),
  ),
  clGetEventInfo: querying(core.getEventInfo),
  clGetEventProfilingInfo: querying(core.getEventProfilingInfo),
  clSetEventCallback: status(core.setEventCallback),
  clRetainEvent: status(core.retainEvent),
  clReleaseEvent: status(core.releaseEvent),

  clEnqueueMarkerWithWaitList: enqueuing(core.enqueueMarkerWithWaitList),
  clEnqueueBarrierWithWaitList: enqueuing(core.enqueueBarrierWithWaitList),
  clEnqueueMarker: status((queue: QueueHandle, event: ListOut<EventHandle>) => {
    if (isNull(event)) throw new CLError('CL_INVALID_VALUE', 'event is NULL');
    requireListOut(event, 'event');
    event[0] = core.enqueueMarker(queue, true);
  }),
  clEnqueueBarrier: status(core.enqueueBarrier),
  clEnqueueWaitForEvents: status((queue: QueueHandle, numEvents: Size, events: WaitList) =>
    core.enqueueWaitForEvents(queue, counted(numEvents, events, 'event_list')),
  ),
};
