/** The calls that record a command into a command buffer. */

import { CLError } from '../../common/error';
import {
  type HostData,
  isNull,
  type Nullable,
  type Properties,
  type Size,
} from '../../frontend/decode/values';
import * as core from '../../frontend/entry-points';
import { type Parameter, positionOf } from '../../frontend/prototypes';
import type { NoQueue, SyncPoints } from '../../frontend/recording/record';
import type {
  CommandBufferHandle,
  KernelHandle,
  MemoryHandle,
  MutableCommandHandle,
} from '../../objects/handle';
import { type Status, withTail } from './conventions';
import { sizesOf } from './execution';
import type { CArguments } from './parameters';
import {
  counted,
  type ListOut,
  type NumberOut,
  type Numbers,
  requireListOut,
  requireNumberOut,
  sized,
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
  Required<Args> extends [...infer Leading, unknown] ? CArguments<Leading> : never;

/** `cl_int f(..., cl_uint count, const cl_sync_point_khr *list, cl_sync_point_khr *out, cl_mutable_command_khr *handle)`. */
function recording<Args extends unknown[]>(
  entryPoint: (...args: Args) => number | core.MutableLaunch,
  { givesHandle = false } = {},
): (...args: [...BeforeSyncPoints<Args>, ...RecordingTail]) => Status {
  const findTail = (parameters: readonly Parameter[]) =>
    positionOf(parameters, 'num_sync_points_in_wait_list');
  return withTail(entryPoint, findTail, (run, ...[count, list, syncPointOut, handleOut]: RecordingTail) => {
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
    const result = run(syncPoints);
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

function commandFillBuffer(
  commandBuffer: CommandBufferHandle,
  queue: NoQueue,
  properties: Properties,
  buffer: MemoryHandle,
  pattern: HostData,
  patternSize: Size,
  ...rest: [offset: Size, size: Size, syncPoints: SyncPoints]
): number {
  const bytes = sized(patternSize, pattern, 'pattern');
  return core.commandFillBufferKHR(commandBuffer, queue, properties, buffer, bytes, ...rest);
}

function commandSVMMemFill(
  commandBuffer: CommandBufferHandle,
  queue: NoQueue,
  properties: Properties,
  svm: HostData,
  pattern: HostData,
  patternSize: Size,
  ...rest: [size: Size, syncPoints: SyncPoints]
): number {
  const bytes = sized(patternSize, pattern, 'pattern');
  return core.commandSVMMemFillKHR(commandBuffer, queue, properties, svm, bytes, ...rest);
}

export const recordingFunctions = {
  clCommandNDRangeKernelKHR: recording(commandNDRangeKernel, { givesHandle: true }),
  clCommandBarrierWithWaitListKHR: recording(core.commandBarrierWithWaitListKHR),
  clCommandCopyBufferKHR: recording(core.commandCopyBufferKHR),
  clCommandCopyBufferRectKHR: recording(core.commandCopyBufferRectKHR),
  clCommandCopyBufferToImageKHR: recording(core.commandCopyBufferToImageKHR),
  clCommandCopyImageKHR: recording(core.commandCopyImageKHR),
  clCommandCopyImageToBufferKHR: recording(core.commandCopyImageToBufferKHR),
  clCommandFillBufferKHR: recording(commandFillBuffer),
  clCommandFillImageKHR: recording(core.commandFillImageKHR),
  clCommandSVMMemcpyKHR: recording(core.commandSVMMemcpyKHR),
  clCommandSVMMemFillKHR: recording(commandSVMMemFill),
};
