import { CLError } from '../../common/error';
import type { NDRange } from '../../common/size3';
import type { KernelHandle, QueueHandle } from '../../objects/handle';
import { Kernel } from '../../objects/kernel';
import { CL } from '../../spec/constants';
import {
  decodeHandle,
  decodeHostQueue,
  decodeWaitList,
  type Enqueued,
  type WaitList,
} from '../decode/handles';
import type { Bool, Nullable, Size } from '../decode/values';
import { decodeRange, launchWork } from '../launch-work';

const oneItem: NDRange = { dimensions: 1, offset: [0, 0, 0], global: [1, 1, 1], local: [1, 1, 1] };

export function enqueueNDRangeKernel(
  queue: QueueHandle,
  kernel: KernelHandle,
  dimensions: number,
  offset: Nullable<readonly Size[]>,
  global: Nullable<readonly Size[]>,
  local?: Nullable<readonly Size[]>,
  waitList?: WaitList,
  wantEvent?: Bool,
): Enqueued {
  const target = decodeHostQueue(queue);
  const launched = decodeHandle(kernel, Kernel, 'kernel');
  const range = decodeRange(launched, dimensions, offset, global, local);
  const work = launchWork(CL.COMMAND_NDRANGE_KERNEL, target, launched, range);
  return target.enqueue(work, decodeWaitList(waitList, target.context), false, wantEvent);
}

export function enqueueTask(
  queue: QueueHandle,
  kernel: KernelHandle,
  waitList?: WaitList,
  wantEvent?: Bool,
): Enqueued {
  const target = decodeHostQueue(queue);
  const work = launchWork(CL.COMMAND_TASK, target, decodeHandle(kernel, Kernel, 'kernel'), oneItem);
  return target.enqueue(work, decodeWaitList(waitList, target.context), false, wantEvent);
}

/** Always fails: a driver's thread cannot call JavaScript. */
export function enqueueNativeKernel(queue: QueueHandle, ..._rest: unknown[]): void {
  decodeHostQueue(queue);
  throw new CLError('CL_INVALID_OPERATION', 'native kernels are unsupported');
}
