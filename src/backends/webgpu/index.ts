/** OpenCL on WebGPU. See docs/webgpu.md for how it works. */

import { readVariable } from '../../host/environment';
import type { StartBackend } from '../backend';
import { translatedPlatformInfo } from '../translating/device-info';
import { MAX_GLOBAL_ID } from '../translating/launch-sizes';
import { GpuContext } from './context';
import { Gpu } from './gpu';
import { deviceInfoOf, targetOfAdapter } from './limits';
import { warmUpCompiler } from './warm-up';

export const startWebGpu: StartBackend = () => {
  const adapterName = readVariable('STRICTCL_ADAPTER') ?? '';
  let gpu = new Gpu(adapterName, warmUpCompiler);
  const info = deviceInfoOf(gpu.adapter);
  const target = targetOfAdapter(gpu.adapter);

  function createContext(): GpuContext {
    if (gpu.needsReplacing()) {
      gpu.close();
      gpu = new Gpu(adapterName);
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
};
