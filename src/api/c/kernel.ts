import { decodeInfo } from '../../backends/formats/info-codec';
import { CLError } from '../../common/error';
import { decodeHandle } from '../../frontend/decode/handles';
import {
  decodeSize,
  decodeUint,
  type HostData,
  isNull,
  type Nullable,
  type Size,
} from '../../frontend/decode/values';
import * as core from '../../frontend/entry-points';
import { setRawArgument } from '../../frontend/kernel-arguments/raw';
import { type DeviceHandle, type Handle, type KernelHandle, objectOfHandle } from '../../objects/handle';
import { Kernel } from '../../objects/kernel';
import { CL } from '../../spec/constants';
import { POINTER_SIZE } from '../../spec/info-types';
import { creating, creatingMany, querying, status } from './conventions';
import { type QueryTail, storeInfo } from './info';
import { firstItems, type Numbers, sized } from './pointers';

export type ArgumentValue = Nullable<HostData | Handle | readonly Nullable<Handle>[]>;
export type ExecInfoValue = Nullable<readonly HostData[] | HostData>;

/** `[buffer]` stands for C's `&buffer`. */
export function pointeeOf(value: ArgumentValue): unknown {
  const holdsHandle =
    Array.isArray(value) && value.length > 0 && (isNull(value[0]) || objectOfHandle(value[0]));
  return (holdsHandle ? value[0] : value) ?? null;
}

function setKernelArg(kernel: KernelHandle, index: number, size: Size, value: ArgumentValue): void {
  setRawArgument(decodeHandle(kernel, Kernel, 'kernel'), index, size, pointeeOf(value));
}

function wholeItems(size: Size, name: string): number {
  const bytes = decodeSize(size, name);
  if (bytes % POINTER_SIZE === 0) return bytes / POINTER_SIZE;
  throw new CLError('CL_INVALID_VALUE', `${name} is ${bytes}, which is not a multiple of ${POINTER_SIZE}`);
}

/** An unknown `param` is left for the entry point to refuse. */
export function execInfoOf(param: number, size: Size, value: ExecInfoValue): HostData[] | boolean | null {
  const setting = decodeUint(param, 'param_name');
  if (setting === CL.KERNEL_EXEC_INFO_SVM_PTRS) {
    return firstItems(
      wholeItems(size, 'param_value_size'),
      (value ?? []) as readonly HostData[],
      'param_value',
    );
  }
  if (setting !== CL.KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM) return null;
  const bytes = sized(size, value, 'param_value');
  if (bytes.length === 4) return decodeInfo('bool', bytes);
  throw new CLError('CL_INVALID_VALUE', `param_value_size is ${bytes.length}, but a cl_bool takes 4 bytes`);
}

function setKernelExecInfo(kernel: KernelHandle, param: number, size: Size, value: ExecInfoValue): void {
  core.setKernelExecInfo(kernel, param, execInfoOf(param, size, value));
}

function getKernelSubGroupInfo(
  kernel: KernelHandle,
  device: Nullable<DeviceHandle>,
  param: number,
  inputSize: Size,
  input: Nullable<Numbers>,
  ...tail: QueryTail
): void {
  const sizes = isNull(input)
    ? null
    : firstItems<Size>(wholeItems(inputSize, 'input_value_size'), input, 'input_value');
  // This query answers with as many dimensions as there is room for.
  const asksForSizes =
    decodeUint(param, 'param_name') === CL.KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT && !isNull(tail[1]);
  const dimensions = asksForSizes ? wholeItems(tail[0], 'param_value_size') : null;
  storeInfo(core.getKernelSubGroupInfo(kernel, device, param, sizes, dimensions), ...tail);
}

export const kernelFunctions = {
  clCreateKernel: creating(core.createKernel),
  clCreateKernelsInProgram: creatingMany(core.createKernelsInProgram, core.releaseKernel),
  clCloneKernel: creating(core.cloneKernel),
  clRetainKernel: status(core.retainKernel),
  clReleaseKernel: status(core.releaseKernel),
  clSetKernelArg: status(setKernelArg),
  clSetKernelArgSVMPointer: status(core.setKernelArgSVMPointer),
  clSetKernelExecInfo: status(setKernelExecInfo),
  clGetKernelInfo: querying(core.getKernelInfo),
  clGetKernelArgInfo: querying(core.getKernelArgInfo),
  clGetKernelWorkGroupInfo: querying(core.getKernelWorkGroupInfo),
  clGetKernelSubGroupInfo: status(getKernelSubGroupInfo),
};
