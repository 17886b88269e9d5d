// WebGPU as a browser gives it: Dawn with none of its toggles, and a device with the default limits.
import { create } from 'webgpu';

/** Its devices die with it. */
let gpu;

export async function requestStandardDevice(requiredLimits = {}) {
  gpu ??= create([]);
  const adapter = await gpu.requestAdapter();
  if (!adapter) throw new Error('WebGPU found no adapter');
  return adapter.requestDevice({ requiredLimits });
}

/** Why the device refuses a kernel from `translate`, with the layout that its bindings state, or null. */
export async function refusalOf(device, { wgsl, bindings }) {
  const COMPUTE = 4;
  device.pushErrorScope('validation');
  const entries = bindings.map(({ binding, type }) => ({ binding, visibility: COMPUTE, buffer: { type } }));
  device.createComputePipeline({
    layout: device.createPipelineLayout({ bindGroupLayouts: [device.createBindGroupLayout({ entries })] }),
    compute: { module: device.createShaderModule({ code: wgsl }) },
  });
  return (await device.popErrorScope())?.message ?? null;
}
