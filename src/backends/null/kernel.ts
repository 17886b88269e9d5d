import type { Size3 } from '../../common/size3';
import type { KernelSignature } from '../../compiler/signature';
import type { KernelFacts } from '../../compiler/specialisation';
import { MAX_SUB_GROUP_SIZE } from '../../compiler/sub-group-size';
import { CL } from '../../spec/constants';
import type { BackendKernel, KernelLimits } from '../backend';
import { type SubGroupInfo, subGroupInfoOf } from '../translating/sub-groups';
import type { DeviceProfile } from './profile';

type MemoryUse = Pick<KernelFacts, 'localMemorySize' | 'privateMemorySize'>;

/** A kernel that can be launched, and does nothing. */
export class NullKernel implements BackendKernel {
  readonly limits: KernelLimits;
  readonly subGroupInfo: SubGroupInfo;

  constructor(
    { info, subGroupSize }: DeviceProfile,
    signature: KernelSignature,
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
    const size = signature.requiredSubGroupSize ?? subGroupSize ?? MAX_SUB_GROUP_SIZE;
    this.subGroupInfo = subGroupInfoOf(signature, size, this.limits.maxGroupSize);
  }

  release(): void {}
}
