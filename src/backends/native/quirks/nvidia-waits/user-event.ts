import { CL } from '../../../../spec/constants';
import { check, create } from '../../driver/calls';
import type { DriverContext } from '../../driver/driver-context';
import { NULL, type Pointer } from '../../driver/functions';
import { Scratch } from '../../driver/scratch';

const waitList = new Scratch(8);

/**
 * Enqueues and flushes behind a user event, and then sets that. The driver only notes such commands, and submits them on
 * a thread of its own. So the caller waits for no lock, and learns of a refusal only from the events.
 * @param enqueue Must not wait for its commands.
 */
export function behindUserEvent<Result>(
  { api, handle }: DriverContext,
  queue: { readonly handle: Pointer; readonly inOrder: boolean },
  enqueue: () => Result,
): Result {
  const event = create('clCreateUserEvent', (status) => api.clCreateUserEvent(handle, status));
  try {
    const name = queue.inOrder ? 'clEnqueueMarkerWithWaitList' : 'clEnqueueBarrierWithWaitList';
    check(api[name](queue.handle, 1, waitList.holdPointer(event), NULL), name);
    return enqueue();
  } finally {
    api.clFlush(queue.handle);
    api.clSetUserEventStatus(event, CL.COMPLETE);
    api.clReleaseEvent(event);
  }
}
