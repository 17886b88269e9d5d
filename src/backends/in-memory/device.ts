import { MAX_GROUP_SIZE } from '../../compiler/back/js/interface';
import { CL } from '../../spec/constants';
import type { DeviceInfo } from '../../spec/device-queries';
import { type Abilities, translatedDeviceInfo } from '../translating/device-info';

export const LOCAL_MEMORY_SIZE = 64 * 1024;

export const CPU_ABILITIES: Abilities = { checksOnly: false, fusedFma: true, accurateNativeMath: true };

/** `null` has the limits of `cpu`, so a program that passes on one is accepted by the other. */
export function inMemoryDeviceInfo(name: string): DeviceInfo {
  return translatedDeviceInfo({
    name,
    vendor: 'strictcl',
    vendorId: 0,
    type: CL.DEVICE_TYPE_CPU,
    computeUnits: 1,
    maxGroupSize: MAX_GROUP_SIZE,
    maxItemSizes: [MAX_GROUP_SIZE, MAX_GROUP_SIZE, MAX_GROUP_SIZE],
    preferredGroupMultiple: 1,
    globalMemorySize: 2 ** 31,
    maxAllocationSize: 2 ** 30,
    localMemorySize: LOCAL_MEMORY_SIZE,
    unifiedMemory: true,
    floatCapabilities: CL.FP_DENORM | CL.FP_FMA | CL.FP_CORRECTLY_ROUNDED_DIVIDE_SQRT,
    coarseSvm: true,
    isSerial: true,
  });
}
