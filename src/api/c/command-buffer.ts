/** cl_khr_command_buffer and cl_khr_command_buffer_mutable_dispatch, without the calls that record. */
import { CLError } from '../../common/error';
import type { WaitList } from '../../frontend/decode/handles';
import {
  type Bool,
  decodeUint,
  type Nullable,
  type Properties,
  type Size,
} from '../../frontend/decode/values';
import * as core from '../../frontend/entry-points';
import { setRawArgument } from '../../frontend/kernel-arguments/raw';
import { setExecInfo, setSvmArgument } from '../../frontend/kernel-arguments/svm';
import { decodeCommandBuffer } from '../../frontend/recording/record';
import { type ConfigFormat, type LaunchChanges, updateLaunches } from '../../frontend/recording/update';
import type { CommandBufferHandle, MutableCommandHandle, QueueHandle } from '../../objects/handle';
import { CL } from '../../spec/constants';
import { creating, enqueuing, querying, status } from './conventions';
import { sizesOf } from './execution';
import { type ArgumentValue, type ExecInfoValue, execInfoOf, pointeeOf } from './kernel';
import { counted, type Numbers } from './pointers';

export interface cl_mutable_dispatch_arg_khr {
  readonly arg_index: number;
  /** Ignored for an SVM pointer. */
  readonly arg_size?: Size;
  readonly arg_value?: ArgumentValue;
}

export interface cl_mutable_dispatch_exec_info_khr {
  readonly param_name: number;
  readonly param_value_size: Size;
  readonly param_value: ExecInfoValue;
}

/** A missing field is 0, as in a zeroed struct. */
export interface cl_mutable_dispatch_config_khr {
  readonly command: MutableCommandHandle;
  readonly num_args?: number;
  readonly num_svm_args?: number;
  readonly num_exec_infos?: number;
  readonly work_dim?: number;
  readonly arg_list?: Nullable<readonly cl_mutable_dispatch_arg_khr[]>;
  readonly arg_svm_list?: Nullable<readonly cl_mutable_dispatch_arg_khr[]>;
  readonly exec_info_list?: Nullable<readonly cl_mutable_dispatch_exec_info_khr[]>;
  readonly global_work_offset?: Nullable<Numbers>;
  readonly global_work_size?: Nullable<Numbers>;
  readonly local_work_size?: Nullable<Numbers>;
}

function updateMutableCommands(
  commandBuffer: CommandBufferHandle,
  numConfigs: Size,
  configTypes: Nullable<Numbers>,
  configs: Nullable<readonly cl_mutable_dispatch_config_khr[]>,
): void {
  decodeCommandBuffer(commandBuffer);
  for (const [at, type] of counted<Size>(numConfigs, configTypes, 'config_types').entries()) {
    if (decodeUint(type, `config_types[${at}]`) === CL.STRUCTURE_TYPE_MUTABLE_DISPATCH_CONFIG_KHR) continue;
    throw new CLError('CL_INVALID_VALUE', `config_types[${at}] is ${type}, which is not a type of update`);
  }
  updateLaunches(commandBuffer, counted(numConfigs, configs, 'configs'), configFormat);
}

function changesOf(config: cl_mutable_dispatch_config_khr): LaunchChanges {
  const { command } = config;
  const dimensions = core.getMutableCommandInfoKHR(command, CL.MUTABLE_DISPATCH_DIMENSIONS_KHR)
    .value as number;
  return {
    command,
    args: counted(config.num_args ?? 0, config.arg_list, 'arg_list'),
    svmArgs: counted(config.num_svm_args ?? 0, config.arg_svm_list, 'arg_svm_list'),
    execInfo: counted(config.num_exec_infos ?? 0, config.exec_info_list, 'exec_info_list'),
    workDim: config.work_dim,
    globalOffset: sizesOf(config.global_work_offset, dimensions),
    globalSize: sizesOf(config.global_work_size, dimensions),
    localSize: sizesOf(config.local_work_size, dimensions),
  };
}

const configFormat: ConfigFormat<cl_mutable_dispatch_config_khr> = {
  fields: [
    'command',
    'num_args',
    'num_svm_args',
    'num_exec_infos',
    'work_dim',
    'arg_list',
    'arg_svm_list',
    'exec_info_list',
    'global_work_offset',
    'global_work_size',
    'local_work_size',
  ],
  changesOf,
  setArgument: (kernel, arg: cl_mutable_dispatch_arg_khr) =>
    setRawArgument(kernel, arg.arg_index, arg.arg_size ?? 0, pointeeOf(arg.arg_value)),
  setSvmArgument: (kernel, arg: cl_mutable_dispatch_arg_khr) =>
    setSvmArgument(kernel, arg.arg_index, arg.arg_value ?? null),
  setExecInfo: (
    kernel,
    { param_name: name, param_value_size: size, param_value: value }: cl_mutable_dispatch_exec_info_khr,
  ) => setExecInfo(kernel, name, execInfoOf(name, size, value)),
};

type Queues = Nullable<readonly QueueHandle[]>;

export const commandBufferFunctions = {
  clCreateCommandBufferKHR: creating((numQueues: Size, queues: Queues, properties: Properties) =>
    core.createCommandBufferKHR(counted(numQueues, queues, 'queues'), properties),
  ),
  clRetainCommandBufferKHR: status(core.retainCommandBufferKHR),
  clReleaseCommandBufferKHR: status(core.releaseCommandBufferKHR),
  clFinalizeCommandBufferKHR: status(core.finalizeCommandBufferKHR),
  clEnqueueCommandBufferKHR: enqueuing(
    (
      numQueues: Size,
      queues: Queues,
      commandBuffer: CommandBufferHandle,
      waitList: WaitList,
      wantEvent: Bool,
    ) =>
      core.enqueueCommandBufferKHR(counted(numQueues, queues, 'queues'), commandBuffer, waitList, wantEvent),
  ),
  clUpdateMutableCommandsKHR: status(updateMutableCommands),
  clGetCommandBufferInfoKHR: querying(core.getCommandBufferInfoKHR),
  clGetMutableCommandInfoKHR: querying(core.getMutableCommandInfoKHR),
};
