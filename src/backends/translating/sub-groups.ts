import { volumeOf } from '../../common/size3';
import type { KernelSignature } from '../../compiler/signature';
import { CL } from '../../spec/constants';
import type { BackendKernel } from '../backend';

export type SubGroupInfo = NonNullable<BackendKernel['subGroupInfo']>;

/** Answers `clGetKernelSubGroupInfo` for a kernel whose sub-groups have one size, whatever the launch. */
export function subGroupInfoOf(
  { requiredGroupSize }: KernelSignature,
  size: number,
  maxGroupSize: number,
): SubGroupInfo {
  return (param, input, resultLength) => {
    const items = input.reduce((product, extent) => product * extent, 1);
    switch (param) {
      case CL.KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE:
        return [size];
      case CL.KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE:
        return [Math.ceil(items / size)];
      case CL.KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT: {
        const local = requiredGroupSize ?? [items * size, 1, 1];
        const fits = items > 0 && volumeOf(local) === items * size && items * size <= maxGroupSize;
        return (fits ? local : [0, 0, 0]).slice(0, resultLength);
      }
      case CL.KERNEL_MAX_NUM_SUB_GROUPS:
        return [Math.ceil(maxGroupSize / size)];
      default:
        return [0];
    }
  };
}
