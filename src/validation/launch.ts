import type { BackendKernel } from '../backends/backend';
import type { KernelArgument } from '../backends/command';
import { CLError } from '../common/error';
import { type NDRange, type Size3, volumeOf } from '../common/size3';
import type { KernelParameter } from '../compiler/signature';
import type { Device } from '../objects/device';
import { ImageObject } from '../objects/image';
import type { Kernel } from '../objects/kernel';
import { BufferObject } from '../objects/memory';
import type { CLObject } from '../objects/object';
import { requireImageUsable } from './image';
import { argumentError, nameOfArgument } from './kernel-arguments';
import { requireAlignedSubBuffer } from './memory';
import { requireSvmSupport } from './svm';

export function requireBuiltFor(kernel: Kernel, device: Device): BackendKernel {
  // A program made from a parent's binary need not list the sub-device.
  for (let owner: Device | null = device; owner; owner = owner.parent) {
    const backend = kernel.backends.get(owner);
    if (backend) return backend;
  }
  throw new CLError(
    'CL_INVALID_PROGRAM_EXECUTABLE',
    "the kernel's program has not been built for the queue's device",
  );
}

export function requireDimensions(dimensions: number): void {
  if (dimensions >= 1 && dimensions <= 3) return;
  throw new CLError('CL_INVALID_WORK_DIMENSION', `dimensions must be 1, 2 or 3, but is ${dimensions}`);
}

/** Whether the arguments, as they are now, can run on the device. */
export function validateBindings(kernel: Kernel, device: Device, backend: BackendKernel): void {
  const { arguments: values, objects } = kernel.bindings;
  let localSize = backend.limits.localMemorySize;
  for (let index = 0; index < values.length; index++) {
    const argument = values[index];
    if (!argument) throw argumentError(kernel, index, 'CL_INVALID_KERNEL_ARGS', 'has not been set');
    const object = objects[index]!;
    if (object !== kernel) validateBoundObject(kernel, index, device, argument, object);
    else if (argument.kind === 'local') localSize += argument.size;
  }
  if (objects.length > values.length + 1) validateIndirectSvm(device, objects.slice(values.length + 1));
  if (kernel.parametersFit !== device) {
    validateParameterList(kernel, device);
    kernel.parametersFit = device;
  }
  requireResource(localSize, device.localMemorySize, 'bytes of local memory');
}

function validateBoundObject(
  kernel: Kernel,
  index: number,
  device: Device,
  { kind }: KernelArgument,
  object: CLObject,
): void {
  if (object.destroyed)
    throw argumentError(kernel, index, 'CL_INVALID_KERNEL_ARGS', 'has been released since it was set');
  if (object instanceof BufferObject) {
    if (object.parent) requireAlignedSubBuffer(device, object, nameOfArgument(kernel, index));
  } else if (object instanceof ImageObject) {
    requireImageUsable(device, object, nameOfArgument(kernel, index));
  } else if (kind === 'svm') requireSvmSupport(device);
}

function validateIndirectSvm(device: Device, allocations: readonly CLObject[]): void {
  requireSvmSupport(device);
  if (!allocations.some((allocation) => allocation.destroyed)) return;
  throw new CLError(
    'CL_INVALID_KERNEL_ARGS',
    'an SVM allocation in CL_KERNEL_EXEC_INFO_SVM_PTRS has been freed',
  );
}

function validateParameterList({ signature: { parameters } }: Kernel, { info }: Device): void {
  const count = (test: (parameter: KernelParameter) => boolean) => parameters.filter(test).length;
  const images = (access: string) => count((each) => each.kind === 'image' && each.access === access);
  requireResource(images('read_only'), info.DEVICE_MAX_READ_IMAGE_ARGS, 'read-only images');
  requireResource(images('write_only'), info.DEVICE_MAX_WRITE_IMAGE_ARGS, 'write-only images');
  // A device that reports a limit of 0 is not checked: its compiler has already accepted the kernel.
  requireResource(
    images('read_write'),
    info.DEVICE_MAX_READ_WRITE_IMAGE_ARGS || Infinity,
    'read-write images',
  );
  requireResource(
    count(({ kind }) => kind === 'sampler'),
    info.DEVICE_MAX_SAMPLERS,
    'samplers',
  );
  const constants = count(({ addressSpace }) => addressSpace === 'constant');
  requireResource(constants, info.DEVICE_MAX_CONSTANT_ARGS, 'constant arguments');
  const bytes = parameters.reduce((sum, each) => sum + leastSizeOf(each, info.DEVICE_ADDRESS_BITS / 8), 0);
  requireResource(bytes, info.DEVICE_MAX_PARAMETER_SIZE, 'bytes of parameters');
}

/** A lower bound, since padding and the size of a handle depend on the driver. */
function leastSizeOf(parameter: KernelParameter, pointerSize: number): number {
  if (parameter.kind === 'buffer' || parameter.kind === 'local') return pointerSize;
  if (parameter.kind === 'unknown') return 0;
  return parameter.kind === 'value' ? (parameter.layout?.size ?? 0) : 4;
}

function requireResource(needed: number, available: number, what: string): void {
  if (needed <= available) return;
  throw new CLError(
    'CL_OUT_OF_RESOURCES',
    `the kernel needs ${needed} ${what}, but the device has ${available}`,
  );
}

/** @param range If the kernel requires a local size, that is already filled in. */
export function validateRange(kernel: Kernel, device: Device, backend: BackendKernel, range: NDRange): void {
  const { dimensions, offset, global, local } = range;
  const largest = device.maxGlobalId;
  for (let at = 0; at < dimensions; at++) {
    const size = global[at]!;
    if (size === 0 && device.version < '2.1') {
      throw new CLError('CL_INVALID_GLOBAL_WORK_SIZE', `global[${at}] is 0 or null, which needs OpenCL 2.1`);
    }
    if (size > largest) {
      throw new CLError(
        'CL_INVALID_GLOBAL_WORK_SIZE',
        `global[${at}] is ${size}, but the limit is ${largest}`,
      );
    }
    if (offset[at]! > largest - size) {
      throw new CLError(
        'CL_INVALID_GLOBAL_OFFSET',
        `offset[${at}] is ${offset[at]} and global[${at}] is ${size}, but the limit of their sum is ${largest}`,
      );
    }
  }
  if (volumeOf(global) > Number.MAX_SAFE_INTEGER) {
    throw new CLError(
      'CL_INVALID_GLOBAL_WORK_SIZE',
      `global is ${show(global, range)}: more than 2^53 work-items`,
    );
  }
  if (local) validateGroup(kernel, device, backend, range, local);
}

function validateGroup(
  kernel: Kernel,
  device: Device,
  backend: BackendKernel,
  range: NDRange,
  local: Size3,
): void {
  const { requiredGroupSize: required, uniformWorkGroups } = kernel.signature;
  const { global, dimensions } = range;
  if (required && (local[0] !== required[0] || local[1] !== required[1] || local[2] !== required[2])) {
    throw groupError(range, `the kernel requires [${required.join(', ')}]`);
  }
  const items = volumeOf(local);
  if (items === 0) throw groupError(range, 'a work-group cannot be empty');
  const uniform = uniformWorkGroups || !device.info.DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT;
  for (let at = 0; at < dimensions; at++) {
    if (uniform && global[at]! % local[at]! !== 0) {
      throw groupError(range, `it must divide global, which is ${show(global, range)}`);
    }
  }
  const most = backend.limits.maxGroupSize;
  if (items > most) throw groupError(range, `a work-group of this kernel has at most ${most} work-items`);
  for (let at = 0; at < dimensions; at++) {
    const limit = device.info.DEVICE_MAX_WORK_ITEM_SIZES[at]!;
    if (local[at]! > limit) {
      throw new CLError(
        'CL_INVALID_WORK_ITEM_SIZE',
        `local[${at}] is ${local[at]}, but the limit is ${limit}`,
      );
    }
  }
}

function groupError(range: NDRange, objection: string): CLError {
  return new CLError('CL_INVALID_WORK_GROUP_SIZE', `local is ${show(range.local!, range)}, but ${objection}`);
}

function show(sizes: Size3, { dimensions }: NDRange): string {
  return `[${sizes.slice(0, dimensions).join(', ')}]`;
}
