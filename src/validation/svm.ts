import { CLError } from '../common/error';
import type { Context } from '../objects/context';
import type { Device } from '../objects/device';
import { type SvmAddress, type SvmAllocation, svmAddressOf } from '../objects/svm';
import { CL } from '../spec/constants';
import type { ErrorName } from '../spec/errors';
import { KERNEL_ACCESS } from '../spec/memory-flags';
import { requireAtMostOne } from './memory-flags';

/** C's `clSVMAlloc` only returns NULL. This is the status that node-opencl gives for that. */
export const SVM_ALLOCATION_FAILED = 'CL_INVALID_ARG_VALUE';
/** The size of a `long16`. */
const LARGEST_ALIGNMENT = 128;

export function supportsSvm(device: Device): boolean {
  return device.info.DEVICE_SVM_CAPABILITIES !== 0;
}

export function requireSvmSupport(device: Device): void {
  if (supportsSvm(device)) return;
  throw new CLError(
    'CL_INVALID_OPERATION',
    "the queue's device does not support shared virtual memory (SVM)",
  );
}

export function validateSvmAllocation(
  context: Context,
  flags: number,
  size: number,
  alignment: number,
): void {
  const refuse = (reason: string) => new CLError(SVM_ALLOCATION_FAILED, reason);
  const devices = context.devices.filter(supportsSvm);
  if (devices.length === 0) throw refuse('no device of the context supports shared virtual memory');
  requireAtMostOne(flags & KERNEL_ACCESS, SVM_ALLOCATION_FAILED);
  if (flags & CL.MEM_SVM_ATOMICS && !(flags & CL.MEM_SVM_FINE_GRAIN_BUFFER)) {
    throw refuse('flags has CL_MEM_SVM_ATOMICS without CL_MEM_SVM_FINE_GRAIN_BUFFER');
  }
  for (const feature of ['SVM_FINE_GRAIN_BUFFER', 'SVM_ATOMICS'] as const) {
    const lacksIt = (device: Device) => !(device.info.DEVICE_SVM_CAPABILITIES & CL[`DEVICE_${feature}`]);
    if (flags & CL[`MEM_${feature}`] && devices.some(lacksIt)) {
      throw refuse(`flags has CL_MEM_${feature}, but a device of the context lacks CL_DEVICE_${feature}`);
    }
  }
  const limit = Math.min(...devices.map((device) => device.info.DEVICE_MAX_MEM_ALLOC_SIZE));
  if (size === 0 || size > limit) {
    throw refuse(`size must be from 1 to CL_DEVICE_MAX_MEM_ALLOC_SIZE (${limit}), but is ${size}`);
  }
  if (alignment > LARGEST_ALIGNMENT || (alignment & (alignment - 1)) !== 0) {
    throw refuse(`alignment must be 0 or a power of two up to ${LARGEST_ALIGNMENT}, but is ${alignment}`);
  }
}

/** Where `view` starts in shared virtual memory, or null if it is ordinary host memory. */
export function findSvmPointer(
  context: Context,
  view: Uint8Array,
  name: string,
  status: ErrorName = 'CL_INVALID_VALUE',
): SvmAddress | null {
  const address = svmAddressOf(view);
  if (!address) return null;
  if (!address.allocation.usable) throw new CLError(status, `${name} is shared memory that has been freed`);
  if (address.allocation.context !== context) throw new CLError(status, `${name} belongs to another context`);
  return address;
}

export function requireSvmPointer(
  context: Context,
  view: Uint8Array,
  name: string,
  status: ErrorName = 'CL_INVALID_VALUE',
): SvmAddress {
  const address = findSvmPointer(context, view, name, status);
  if (address) return address;
  throw new CLError(status, `${name} is neither an ArrayBuffer from SVMAlloc nor a view of one`);
}

export function requireWholeAllocation({ allocation, pointer }: SvmAddress, name: string): SvmAllocation {
  if (pointer.offset === 0) return allocation;
  throw new CLError(
    'CL_INVALID_VALUE',
    `${name} starts ${pointer.offset} bytes into its allocation, not at 0`,
  );
}

export function requireFreedOnce(allocations: readonly SvmAllocation[]): void {
  if (new Set(allocations).size === allocations.length) return;
  throw new CLError('CL_INVALID_VALUE', 'pointers holds one allocation twice');
}

/** A view stands for a pointer, so what counts is the end of the allocation and not that of the view. */
export function requireInAllocation(
  { allocation, pointer }: SvmAddress,
  size: number,
  name: string,
  status: ErrorName = 'CL_INVALID_VALUE',
): void {
  if (size <= allocation.size - pointer.offset) return;
  throw new CLError(
    status,
    `${name} starts at byte ${pointer.offset} of an allocation of ${allocation.size} bytes, but size is ${size}`,
  );
}

export function requireSvmMapped({ allocation, pointer }: SvmAddress): void {
  if (allocation.isMappedAt(pointer.offset)) return;
  throw new CLError(
    'CL_INVALID_VALUE',
    `no mapped region starts at byte ${pointer.offset} of the allocation`,
  );
}
