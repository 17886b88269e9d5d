/** The calls that record a command into a command buffer. */

import { CLError } from '../../common/error';
import { fillBuffer } from '../../frontend/commands/buffer';
import { fillSvm } from '../../frontend/commands/svm';
import { isNull, type Nullable, type Properties, type Size } from '../../frontend/decode/values';
import * as core from '../../frontend/entry-points';
import { recorded, type SyncPoints } from '../../frontend/recording/record';
import type { CommandBufferHandle, KernelHandle, MutableCommandHandle } from '../../objects/handle';
import { type Status, status } from './conventions';
import { sizesOf } from './execution';
import { type Untyped, withNumbers, withPatternSize, withTriples } from './parameters';
import {
  counted,
  type ListOut,
  type NumberOut,
  type Numbers,
  requireListOut,
  requireNumberOut,
  storeItems,
  storeNumber,
} from './pointers';

type RecordingTail = [
  numSyncPointsInWaitList: Size,
  syncPointWaitList: Nullable<Numbers>,
  syncPoint?: NumberOut,
  mutableHandle?: ListOut<MutableCommandHandle>,
];

/** The parameters of a recording entry point, without its sync points. */
type BeforeSyncPoints<Args extends unknown[]> =
  Required<Args> extends [...infer Leading, unknown] ? Leading : never;

/** `cl_int f(..., cl_uint count, const cl_sync_point_khr *list, cl_sync_point_khr *out, cl_mutable_command_khr *handle)`. */
function recording<Args extends unknown[]>(
  entryPoint: (...args: Args) => number | core.MutableLaunch,
  { givesHandle = false } = {},
): (...args: [...BeforeSyncPoints<Args>, ...RecordingTail]) => Status {
  const leading = entryPoint.length - 1;
  return status((...args: unknown[]) => {
    const [count, list, syncPointOut, handleOut] = args.slice(leading) as RecordingTail;
    const syncPoints = counted<Size>(
      count,
      list,
      'sync_point_wait_list',
      'CL_INVALID_SYNC_POINT_WAIT_LIST_KHR',
    );
    requireNumberOut(syncPointOut, 'sync_point');
    requireListOut(handleOut, 'mutable_handle');
    if (!givesHandle && !isNull(handleOut)) {
      throw new CLError('CL_INVALID_VALUE', 'mutable_handle must be NULL: only a launch can be updated');
    }
    const result = (entryPoint as Untyped<number | core.MutableLaunch>)(
      ...args.slice(0, leading),
      syncPoints,
    );
    storeNumber(syncPointOut, typeof result === 'number' ? result : result.syncPoint);
    if (typeof result !== 'number') storeItems(handleOut, [result.mutableCommand]);
  });
}

function commandNDRangeKernel(
  commandBuffer: CommandBufferHandle,
  queue: null,
  properties: Properties,
  kernel: KernelHandle,
  workDim: number,
  offset: Nullable<Numbers>,
  global: Nullable<Numbers>,
  local: Nullable<Numbers>,
  syncPoints: SyncPoints,
): core.MutableLaunch {
  const range = [sizesOf(offset, workDim), sizesOf(global, workDim), sizesOf(local, workDim)] as const;
  return core.commandNDRangeKernelKHR(
    commandBuffer,
    queue,
    properties,
    kernel,
    workDim,
    ...range,
    syncPoints,
    true,
  );
}

export const recordingFunctions = {
  clCommandNDRangeKernelKHR: recording(withNumbers(commandNDRangeKernel, 2), { givesHandle: true }),
  clCommandBarrierWithWaitListKHR: recording(withNumbers(core.commandBarrierWithWaitListKHR, 2)),
  clCommandCopyBufferKHR: recording(withNumbers(core.commandCopyBufferKHR, 2)),
  clCommandCopyBufferRectKHR: recording(withNumbers(withTriples(core.commandCopyBufferRectKHR, 5, 6, 7), 2)),
  clCommandCopyBufferToImageKHR: recording(
    withNumbers(withTriples(core.commandCopyBufferToImageKHR, 6, 7), 2),
  ),
  clCommandCopyImageKHR: recording(withNumbers(withTriples(core.commandCopyImageKHR, 5, 6, 7), 2)),
  clCommandCopyImageToBufferKHR: recording(
    withNumbers(withTriples(core.commandCopyImageToBufferKHR, 5, 6), 2),
  ),
  clCommandFillBufferKHR: recording(withNumbers(recorded(withPatternSize(fillBuffer)), 2)),
  clCommandFillImageKHR: recording(withNumbers(withTriples(core.commandFillImageKHR, 5, 6), 2)),
  clCommandSVMMemcpyKHR: recording(withNumbers(core.commandSVMMemcpyKHR, 2)),
  clCommandSVMMemFillKHR: recording(withNumbers(recorded(withPatternSize(fillSvm)), 2)),
};
