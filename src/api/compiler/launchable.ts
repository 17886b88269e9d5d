import { CLError } from '../../common/error';
import { volumeOf } from '../../common/size3';
import type { IrKernel } from '../../compiler/ir/ir';
import { describeKernel } from '../../compiler/pipeline';
import { MAX_GROUP_SIZE } from '../../compiler/specialisation';

/** Dawn's highest tier of limits, as is `MAX_GROUP_SIZE`. */
const MAX_LOCAL_MEMORY_SIZE = 65536;

/** Refuses a kernel that no adapter could launch, as a device does before it asks for any WGSL. */
export function requireLaunchable(
  kernel: IrKernel,
  localMemorySize = describeKernel(kernel).localMemorySize,
): void {
  const { name, requiredGroupSize } = kernel.signature;
  const requireAtMost = (limit: number, needed: number, what: string): void => {
    if (needed <= limit) return;
    throw new CLError(
      'CL_OUT_OF_RESOURCES',
      `kernel "${name}" needs ${needed} ${what}, and no adapter has over ${limit}`,
    );
  };
  requireAtMost(MAX_GROUP_SIZE, requiredGroupSize ? volumeOf(requiredGroupSize) : 1, 'work-items in a group');
  requireAtMost(MAX_LOCAL_MEMORY_SIZE, localMemorySize, 'bytes of local memory');
}
