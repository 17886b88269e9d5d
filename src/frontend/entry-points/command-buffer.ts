/** The life of a command buffer, of cl_khr_command_buffer and cl_khr_command_buffer_mutable_dispatch. */
import { CommandBuffer, type CommandBufferSettings } from '../../objects/command-buffer';
import { Queue } from '../../objects/command-queue';
import type { CommandBufferHandle, MutableCommandHandle, QueueHandle } from '../../objects/handle';
import { commandBufferInfo, mutableCommandInfo } from '../../objects/info/command-buffer';
import { type Info, queryInfo } from '../../objects/info/table';
import { MutableCommand } from '../../objects/mutable-command';
import { CL } from '../../spec/constants';
import {
  requireCompatibleQueue,
  requireExecutable,
  requireOneQueue,
  requireRecording,
} from '../../validation/command-buffer';
import {
  decodeHandle,
  decodeHostQueue,
  decodeWaitList,
  type Enqueued,
  releaseHandle,
  type WaitList,
} from '../decode/handles';
import {
  type Bool,
  decodeArray,
  decodeFlags,
  decodeProperties,
  decodeUint,
  type HostData,
  isNull,
  type Nullable,
  type Properties,
  propertyListOf,
  type Size,
} from '../decode/values';
import { decodeArgumentIndex } from '../kernel-arguments/bind';
import { setExecInfo, setSvmArgument } from '../kernel-arguments/svm';
import { type KernelArgumentValue, setTypedArgument } from '../kernel-arguments/typed';
import { decodeAsserts } from '../recording/launch';
import { decodeCommandBuffer } from '../recording/record';
import { type ConfigFormat, updateLaunches } from '../recording/update';

/** What an update changes in one recorded launch. Whatever is left out stays as it is. */
export interface MutableDispatchConfig {
  readonly command: MutableCommandHandle;
  /** As for `setKernelArg`. */
  readonly args?: Nullable<
    readonly {
      readonly index: number;
      readonly type?: Nullable<string>;
      readonly value: KernelArgumentValue;
    }[]
  >;
  /** As for `setKernelArgSVMPointer`. */
  readonly svmArgs?: Nullable<readonly { readonly index: number; readonly value: HostData | null }[]>;
  /** As for `setKernelExecInfo`. */
  readonly execInfo?: Nullable<
    readonly { readonly param: number; readonly value: Nullable<readonly HostData[]> | Bool }[]
  >;
  /** 0, or the number of dimensions that the launch was recorded with. */
  readonly workDim?: Nullable<number>;
  readonly globalOffset?: Nullable<readonly Size[]>;
  readonly globalSize?: Nullable<readonly Size[]>;
  readonly localSize?: Nullable<readonly Size[]>;
}

export function createCommandBufferKHR(
  queues: readonly QueueHandle[],
  properties?: Properties,
): CommandBufferHandle {
  requireOneQueue(decodeArray(queues, 'queues'));
  return new CommandBuffer(decodeHostQueue(queues[0]), decodeSettings(properties)).handle;
}

function decodeSettings(value: unknown): CommandBufferSettings {
  const assertsKey = CL.COMMAND_BUFFER_MUTABLE_DISPATCH_ASSERTS_KHR;
  const properties = decodeProperties(value, [CL.COMMAND_BUFFER_FLAGS_KHR, assertsKey], 'CL_INVALID_VALUE');
  const flags = decodeFlags(
    properties?.get(CL.COMMAND_BUFFER_FLAGS_KHR),
    'CL_COMMAND_BUFFER_FLAGS_KHR',
    CL.COMMAND_BUFFER_SIMULTANEOUS_USE_KHR | CL.COMMAND_BUFFER_MUTABLE_KHR,
  );
  return {
    mutable: (flags & CL.COMMAND_BUFFER_MUTABLE_KHR) !== 0,
    boundsGroups: decodeAsserts(
      properties?.get(assertsKey),
      'CL_COMMAND_BUFFER_MUTABLE_DISPATCH_ASSERTS_KHR',
    ),
    propertyList: propertyListOf(properties),
  };
}

export function retainCommandBufferKHR(commandBuffer: CommandBufferHandle): void {
  decodeCommandBuffer(commandBuffer).retain();
}

export function releaseCommandBufferKHR(commandBuffer: CommandBufferHandle): void {
  releaseHandle(commandBuffer, CommandBuffer, 'commandBuffer');
}

export function finalizeCommandBufferKHR(commandBuffer: CommandBufferHandle): void {
  const buffer = decodeCommandBuffer(commandBuffer);
  requireRecording(buffer);
  buffer.finalized = true;
}

/** @param queues Null or empty for the queue that the buffer was made with. */
export function enqueueCommandBufferKHR(
  queues: Nullable<readonly QueueHandle[]>,
  commandBuffer: CommandBufferHandle,
  waitList?: WaitList,
  wantEvent?: Bool,
): Enqueued {
  const buffer = decodeCommandBuffer(commandBuffer);
  const queue = decodeReplayQueue(buffer, queues);
  const events = decodeWaitList(waitList, buffer.context);
  // This goes last: a getter in either list could take away the host memory of a recorded copy.
  requireExecutable(buffer);
  return queue.enqueue(buffer.recording.asWork(), events, false, wantEvent);
}

function decodeReplayQueue(buffer: CommandBuffer, queues: Nullable<readonly unknown[]>): Queue {
  if (isNull(queues) || decodeArray(queues, 'queues').length === 0) return buffer.queue;
  requireOneQueue(queues);
  const queue = decodeHandle(queues[0], Queue, 'queues[0]');
  requireCompatibleQueue(buffer, queue);
  return queue;
}

type ItemOf<List extends 'args' | 'svmArgs' | 'execInfo'> = NonNullable<MutableDispatchConfig[List]>[number];

const configFormat: ConfigFormat<MutableDispatchConfig> = {
  fields: ['command', 'args', 'svmArgs', 'execInfo', 'workDim', 'globalOffset', 'globalSize', 'localSize'],
  changesOf: (config) => config,
  setArgument: (kernel, { index, type, value }: ItemOf<'args'>) =>
    setTypedArgument(kernel, decodeArgumentIndex(kernel, index), type, value),
  setSvmArgument: (kernel, { index, value }: ItemOf<'svmArgs'>) => setSvmArgument(kernel, index, value),
  setExecInfo: (kernel, { param, value }: ItemOf<'execInfo'>) => setExecInfo(kernel, param, value),
};

/** Changes later enqueues only. A refused call changes no launch at all. */
export function updateMutableCommandsKHR(
  commandBuffer: CommandBufferHandle,
  configs: Nullable<readonly MutableDispatchConfig[]>,
): void {
  updateLaunches(commandBuffer, configs, configFormat);
}

export function getCommandBufferInfoKHR(
  commandBuffer: CommandBufferHandle,
  param: number,
): Info<typeof commandBufferInfo> {
  const buffer = decodeCommandBuffer(commandBuffer);
  return queryInfo(commandBufferInfo, buffer, decodeUint(param, 'param'), buffer.context.platform.version);
}

export function getMutableCommandInfoKHR(
  command: MutableCommandHandle,
  param: number,
): Info<typeof mutableCommandInfo> {
  const subject = decodeHandle(command, MutableCommand, 'command');
  const { version } = subject.buffer.context.platform;
  return queryInfo(mutableCommandInfo, subject, decodeUint(param, 'param'), version);
}
