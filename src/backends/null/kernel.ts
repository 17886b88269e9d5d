import { type Size3, volumeOf } from '../../common/size3';
import type { KernelSignature } from '../../compiler/signature';
import type { KernelFacts } from '../../compiler/specialisation';
import { CL } from '../../spec/constants';
import type { DeviceInfo } from '../../spec/device-queries';
import type { KernelLimits } from '../backend';
import type { InMemoryKernel } from '../in-memory/queue';

type MemoryUse = Pick<KernelFacts, 'localMemorySize' | 'privateMemorySize'>;

/** A kernel that can be launched, and does nothing. */
export class NullKernel implements InMemoryKernel {
  readonly limits: KernelLimits;

  constructor(
    private readonly info: DeviceInfo,
    private readonly signature: KernelSignature,
    { localMemorySize, privateMemorySize }: MemoryUse,
    builtIn = false,
  ) {
    const anySize: Size3 = [2 ** 32 - 1, 2 ** 32 - 1, 2 ** 32 - 1];
    this.limits = {
      maxGroupSize: info.DEVICE_MAX_WORK_GROUP_SIZE,
      preferredGroupMultiple: info.DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE,
      localMemorySize,
      privateMemorySize,
      maxGlobalSize: builtIn || info.DEVICE_TYPE & CL.DEVICE_TYPE_CUSTOM ? anySize : null,
    };
  }

  run(): void {}

  /** The sub-group size is the least that divides the largest work-group into CL_DEVICE_MAX_NUM_SUB_GROUPS or fewer. */
  subGroupInfo(param: number, input: readonly number[], resultLength: number): number[] {
    const { maxGroupSize } = this.limits;
    const size = Math.ceil(maxGroupSize / this.info.DEVICE_MAX_NUM_SUB_GROUPS);
    const items = input.reduce((product, extent) => product * extent, 1);
    switch (param) {
      case CL.KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE:
        return [Math.min(size, items)];
      case CL.KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE:
        return [Math.ceil(items / size)];
      case CL.KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT: {
        const local = this.signature.requiredGroupSize ?? [items * size, 1, 1];
        const fits = items > 0 && volumeOf(local) === items * size && items * size <= maxGroupSize;
        return (fits ? local : [0, 0, 0]).slice(0, resultLength);
      }
      case CL.KERNEL_MAX_NUM_SUB_GROUPS:
        return [Math.ceil(maxGroupSize / size)];
      default:
        return [0];
    }
  }

  release(): void {}
}
