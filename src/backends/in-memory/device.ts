import { MAX_GROUP_SIZE } from '../../compiler/specialisation';
import { CL } from '../../spec/constants';
import type { DeviceInfo } from '../../spec/device-queries';
import { type Abilities, translatedDeviceInfo } from '../translating/device-info';

export const LOCAL_MEMORY_SIZE = 64 * 1024;

/** The work-items of a vector. */
export const PREFERRED_GROUP_MULTIPLE = 4;

export const CPU_ABILITIES: Abilities = { checksOnly: false, fusedFma: false, softMath: true };

/** `null` has the limits of `cpu`, so a program that passes on one is accepted by the other. */
export function inMemoryDeviceInfo(name: string, computeUnits = 1): DeviceInfo {
  return translatedDeviceInfo({
    name,
    vendor: 'strictcl',
    vendorId: 0,
    type: CL.DEVICE_TYPE_CPU,
    computeUnits,
    maxGroupSize: MAX_GROUP_SIZE,
    maxItemSizes: [MAX_GROUP_SIZE, MAX_GROUP_SIZE, MAX_GROUP_SIZE],
    preferredGroupMultiple: PREFERRED_GROUP_MULTIPLE,
    globalMemorySize: 2 ** 31,
    maxAllocationSize: 2 ** 30,
    localMemorySize: LOCAL_MEMORY_SIZE,
    unifiedMemory: true,
    floatCapabilities: CL.FP_DENORM | CL.FP_FMA | CL.FP_CORRECTLY_ROUNDED_DIVIDE_SQRT,
    coarseSvm: true,
    isSerial: true,
  });
}
