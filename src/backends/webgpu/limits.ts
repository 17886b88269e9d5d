/** What an adapter amounts to as an OpenCL device. */
import type { Target } from '../../compiler/target';
import { coreCount, usableMemorySize } from '../../host/system';
import { CL } from '../../spec/constants';
import type { DeviceInfo } from '../../spec/device-queries';
import { targetOf, translatedDeviceInfo } from '../translating/device-info';
import { type AdapterFacts, BINDING_ALIGNMENT } from './protocol';

/** PCI numbers, or Khronos's own, by Dawn's name for the vendor. */
const vendorIds: Readonly<Record<string, number>> = {
  amd: 0x1002,
  apple: 0x106b,
  arm: 0x13b5,
  google: 0x1ae0,
  intel: 0x8086,
  mesa: 0x10005,
  microsoft: 0x1414,
  nvidia: 0x10de,
  qualcomm: 0x5143,
};

/** WebGPU does not report the number. Programs size their ranges by it, and too many groups cost less than too few. */
const ASSUMED_GPU_COMPUTE_UNITS = 64;

export function deviceInfoOf(adapter: AdapterFacts): DeviceInfo {
  // WebGPU does not report its memory either. OpenCL requires that one buffer can hold a quarter of it.
  const globalMemorySize = Math.min(4 * adapter.maxBufferSize, usableMemorySize());
  return translatedDeviceInfo({
    name: `${adapter.name} (WebGPU, ${adapter.driver})`,
    vendor: adapter.vendor,
    vendorId: vendorIds[adapter.vendor] ?? 0,
    type: adapter.software ? CL.DEVICE_TYPE_CPU : CL.DEVICE_TYPE_GPU,
    computeUnits: adapter.software ? coreCount() : ASSUMED_GPU_COMPUTE_UNITS,
    maxGroupSize: adapter.maxGroupSize,
    maxItemSizes: adapter.maxGroupExtent,
    preferredGroupMultiple: adapter.subgroupSize,
    globalMemorySize,
    maxAllocationSize: Math.min(adapter.maxBufferSize, globalMemorySize),
    localMemorySize: adapter.localMemorySize,
    unifiedMemory: adapter.software,
    floatCapabilities: adapter.fusedFma ? CL.FP_FMA : 0,
    baseAlignment: BINDING_ALIGNMENT,
  });
}

/** WebGPU's default limits. Of all this, only `fusedFma` and `exactHalves` show in a translation. */
const typicalAdapter: AdapterFacts = {
  name: '',
  vendor: '',
  driver: '',
  software: false,
  fusedFma: true,
  dropsStrayWrites: false,
  storesLanes: false,
  exactHalves: false,
  subgroups: false,
  subgroupSize: 32,
  subGroupLanes: 0,
  maxBufferSize: 2 ** 28,
  maxBindingSize: 2 ** 27,
  maxStorageBindings: 8,
  immediateBytes: 0,
  maxGroupSize: 256,
  maxGroupExtent: [256, 256, 64],
  maxGroupsPerDimension: 65535,
  localMemorySize: 16384,
};

/** For compiling without a device. */
export function typicalTarget(): Target {
  return targetOfAdapter(typicalAdapter);
}

/** That of most real GPUs, as far as it can be known before one has been opened. */
export function likelyTarget(): Target {
  const memory = { maxBufferSize: 2 ** 31, localMemorySize: 2 ** 15 };
  return targetOfAdapter({ ...typicalAdapter, ...memory, exactHalves: true });
}

export function targetOfAdapter(adapter: AdapterFacts): Target {
  return targetOf(deviceInfoOf(adapter), {
    checksOnly: false,
    fusedFma: adapter.fusedFma,
    softDoubles: true,
    convertsHalves: adapter.exactHalves,
  });
}
