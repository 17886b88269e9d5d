/** What the `cpu` and `webgpu` devices support, known without starting either. */
import { hostDeviceInfo } from '../backends/host/device';
import { targetOf } from '../backends/shared/device-info';
import { deviceInfoOf } from '../backends/webgpu/limits';
import type { AdapterFacts } from '../backends/webgpu/protocol';

/** WebGPU's default limits. Of all this, only `fusedFma` shows in a translation. */
const plainGpu: AdapterFacts = {
  name: '',
  vendor: '',
  driver: '',
  software: false,
  fusedFma: true,
  subgroups: false,
  subgroupSize: 32,
  maxBufferSize: 2 ** 27,
  maxStorageBindings: 8,
  immediateBytes: 0,
  maxGroupSize: 256,
  maxGroupExtent: [256, 256, 64],
  maxGroupsPerDimension: 65535,
  localMemorySize: 16384,
};

export const targets = {
  cpu: targetOf(hostDeviceInfo(''), { fusedFma: true }),
  webgpu: targetOf(deviceInfoOf(plainGpu), plainGpu),
};
