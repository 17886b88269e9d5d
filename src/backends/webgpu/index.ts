/** OpenCL on WebGPU. See docs/webgpu.md for how it works. */

import { readVariable } from '../../host/environment';
import type { BackendPlatform } from '../backend';
import { readChecks } from '../translating/check-settings';
import { translatedPlatformInfo } from '../translating/device-info';
import { MAX_GLOBAL_ID } from '../translating/launch-sizes';
import { GpuContext } from './context';
import { Gpu } from './gpu';
import { deviceInfoOf, targetOfAdapter } from './limits';
import { warmUpCompiler } from './warm-up';

/** A `StartBackend`. With `hardwareOnly`, a software adapter counts as none, and its device is never opened. */
export function startWebGpu({ hardwareOnly = false } = {}): readonly BackendPlatform[] {
  const choice = { name: readVariable('STRICTCL_ADAPTER') ?? '', hardwareOnly };
  const { bounds, strayReadsGiveZero } = readChecks();
  const checks = bounds
    ? { checksBounds: true, notices: { async: false, images: true }, strayReadsGiveZero }
    : null;
  let gpu = new Gpu(choice, checks, warmUpCompiler);
  const info = deviceInfoOf(gpu.adapter);
  const target = targetOfAdapter(gpu.adapter);

  function createContext(): GpuContext {
    if (gpu.needsReplacing()) {
      gpu.close();
      gpu = new Gpu(choice, checks);
    }
    return new GpuContext(gpu, target);
  }

  return [
    {
      backend: 'webgpu',
      info: translatedPlatformInfo('strictcl on WebGPU', [info]),
      devices: [{ info, maxGlobalId: MAX_GLOBAL_ID }],
      createContext,
    },
  ];
}
