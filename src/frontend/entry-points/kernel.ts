import { CLError } from '../../common/error';
import { Device } from '../../objects/device';
import type { DeviceHandle, KernelHandle, ProgramHandle } from '../../objects/handle';
import { argumentInfo, kernelInfo, subGroupInfo, workGroupInfo } from '../../objects/info/program';
import { requiredSizeInfo, spillSizeInfo } from '../../objects/info/required-sub-group-size';
import { type Info, queryInfo } from '../../objects/info/table';
import { Kernel } from '../../objects/kernel';
import { Program } from '../../objects/program';
import {
  isDefinedAlike,
  requireKernelDevice,
  requireKernelNamed,
  requireKnownParameter,
  requireParameter,
  validateSubGroupQuery,
} from '../../validation/kernel';
import { decodeHandle, releaseHandle } from '../decode/handles';
import {
  type Bool,
  decodeList,
  decodeSize,
  decodeString,
  decodeUint,
  type HostData,
  isNull,
  type Nullable,
  type Size,
} from '../decode/values';
import { decodeArgumentIndex } from '../kernel-arguments/bind';
import { setExecInfo, setSvmArgument } from '../kernel-arguments/svm';
import { type KernelArgumentValue, setTypedArgument } from '../kernel-arguments/typed';

export function createKernel(program: ProgramHandle, name: string): KernelHandle {
  const owner = decodeHandle(program, Program, 'program');
  return new Kernel(owner, requireKernelNamed(owner, decodeString(name, 'name'))).handle;
}

export function createKernelsInProgram(program: ProgramHandle): KernelHandle[] {
  const owner = decodeHandle(program, Program, 'program');
  owner.requireExecutable();
  const kernels: Kernel[] = [];
  try {
    for (const signature of owner.signatures()) {
      if (isDefinedAlike(owner, signature)) kernels.push(new Kernel(owner, signature));
    }
  } catch (error) {
    for (const kernel of kernels) kernel.release();
    throw error;
  }
  return kernels.map((kernel) => kernel.handle);
}

export function cloneKernel(kernel: KernelHandle): KernelHandle {
  return decodeHandle(kernel, Kernel, 'kernel').clone().handle;
}

export function retainKernel(kernel: KernelHandle): void {
  decodeHandle(kernel, Kernel, 'kernel').retain();
}

export function releaseKernel(kernel: KernelHandle): void {
  releaseHandle(kernel, Kernel, 'kernel');
}

/**
 * A refused call leaves the argument as it was.
 * @param type An OpenCL C type such as `uint`, `float4` or `float*`, or `local`. Null takes the parameter's own.
 */
export function setKernelArg(
  kernel: KernelHandle,
  index: number,
  type: Nullable<string>,
  value: KernelArgumentValue,
): void {
  const target = decodeHandle(kernel, Kernel, 'kernel');
  setTypedArgument(target, decodeArgumentIndex(target, index), type, value);
}

export function setKernelArgSVMPointer(kernel: KernelHandle, index: number, svm: HostData | null): void {
  setSvmArgument(decodeHandle(kernel, Kernel, 'kernel'), index, svm);
}

export function setKernelExecInfo(
  kernel: KernelHandle,
  param: number,
  value: Nullable<readonly HostData[]> | Bool,
): void {
  setExecInfo(decodeHandle(kernel, Kernel, 'kernel'), param, value);
}

export function getKernelInfo(kernel: KernelHandle, param: number): Info<typeof kernelInfo> {
  const subject = decodeHandle(kernel, Kernel, 'kernel');
  return queryInfo(kernelInfo, subject, decodeUint(param, 'param'), subject.context.platform.version);
}

export function getKernelArgInfo(
  kernel: KernelHandle,
  index: number,
  param: number,
): Info<typeof argumentInfo> {
  const subject = decodeHandle(kernel, Kernel, 'kernel');
  const parameter = requireParameter(subject, decodeUint(index, 'index', 'CL_INVALID_ARG_INDEX'));
  const info = queryInfo(
    argumentInfo,
    parameter,
    decodeUint(param, 'param'),
    subject.context.platform.version,
  );
  requireKnownParameter(parameter);
  return info;
}

export function getKernelWorkGroupInfo(
  kernel: KernelHandle,
  device: Nullable<DeviceHandle>,
  param: number,
): Info<typeof workGroupInfo> {
  const subject = decodeHandle(kernel, Kernel, 'kernel');
  const [member, backend] = requireKernelDevice(subject, decodeOptionalDevice(device));
  return queryInfo(
    workGroupInfo,
    { kernel: subject, backend },
    decodeUint(param, 'param'),
    member.version,
    (vendorParam) => backend.vendorInfo?.('workGroup', vendorParam) ?? spillSizeInfo(member, vendorParam),
  );
}

/**
 * @param input A local size, or for CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT a list of one count.
 * @param dimensions How many sizes CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT gives. The default is 3.
 */
export function getKernelSubGroupInfo(
  kernel: KernelHandle,
  device: Nullable<DeviceHandle>,
  param: number,
  input?: Nullable<readonly Size[]>,
  dimensions?: Nullable<number>,
): Info<typeof subGroupInfo> {
  const subject = decodeHandle(kernel, Kernel, 'kernel');
  const [member, backend] = requireKernelDevice(subject, decodeOptionalDevice(device));
  const name = decodeUint(param, 'param');
  const sizes = decodeList(input, 'input', decodeSize);
  const length = decodeSize(dimensions ?? 3, 'dimensions');
  validateSubGroupQuery(member, name, sizes, length);
  const ask = (resultLength = length): number[] => {
    if (backend.subGroupInfo) return backend.subGroupInfo(name, sizes, resultLength);
    throw new CLError('CL_INVALID_OPERATION', 'this back end cannot answer queries about sub-groups');
  };
  return queryInfo(
    subGroupInfo,
    ask,
    name,
    member.version,
    (vendorParam) =>
      backend.vendorInfo?.('subGroup', vendorParam) ??
      requiredSizeInfo(member, subject.signature, vendorParam),
  );
}

function decodeOptionalDevice(device: unknown): Device | null {
  return isNull(device) ? null : decodeHandle(device, Device, 'device');
}
