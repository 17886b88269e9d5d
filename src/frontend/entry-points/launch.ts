import { untilAborted } from '../../common/abort';
import { CLError } from '../../common/error';
import type { NDRange } from '../../common/size3';
import type { KernelHandle, QueueHandle } from '../../objects/handle';
import { Kernel } from '../../objects/kernel';
import { CL } from '../../spec/constants';
import { enqueued } from '../commands/enqueue';
import { decodeRange, launchWork, validLaunch } from '../commands/launch';
import {
  decodeHandle,
  decodeHostQueue,
  decodeWaitList,
  type Enqueued,
  type WaitList,
} from '../decode/handles';
import { decodeSignal, type WaitOptions } from '../decode/signal';
import { type Bool, isNull, type Nullable, type Size } from '../decode/values';

const oneItem: NDRange = { dimensions: 1, offset: [0, 0, 0], global: [1, 1, 1], local: [1, 1, 1] };

/** Written out, since `enqueued` would cost each launch a copy of its arguments. */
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
  const launcher = isNull(waitList) && !wantEvent && target.launcher;
  const launch = launcher && validLaunch(target, launched, range);
  if (launch) {
    launcher.launchAtOnce(launch);
    return undefined;
  }
  const work = launchWork(CL.COMMAND_NDRANGE_KERNEL, target, launched, range);
  return target.enqueue(work, decodeWaitList(waitList, target.context), false, wantEvent);
}

/** Compiles all that `enqueueNDRangeKernel` would need for the kernel's present arguments and this range. */
export function warmUpAsync(
  queue: QueueHandle,
  kernel: KernelHandle,
  dimensions: number,
  offset: Nullable<readonly Size[]>,
  global: Nullable<readonly Size[]>,
  local?: Nullable<readonly Size[]>,
  options?: WaitOptions,
): Promise<void> {
  const target = decodeHostQueue(queue);
  const launched = decodeHandle(kernel, Kernel, 'kernel');
  const range = decodeRange(launched, dimensions, offset, global, local);
  const signal = decodeSignal(options);
  return untilAborted(target.warmUp(launchWork(CL.COMMAND_NDRANGE_KERNEL, target, launched, range)), signal);
}

export const enqueueTask = enqueued('clEnqueueTask', (queue, kernel: KernelHandle) =>
  launchWork(CL.COMMAND_TASK, queue, decodeHandle(kernel, Kernel, 'kernel'), oneItem),
);

/** Always fails: a driver's thread cannot call JavaScript. */
export function enqueueNativeKernel(queue: QueueHandle, ..._rest: unknown[]): void {
  decodeHostQueue(queue);
  throw new CLError('CL_INVALID_OPERATION', 'native kernels are unsupported');
}
