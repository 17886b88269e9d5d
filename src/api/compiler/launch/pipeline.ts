import type { Shader } from '../translation';
import { createFilled, type Device, type DeviceBuffer, Usage } from './webgpu';

const COMPUTE_STAGE = 4;

/** A shader on a device. Launches may outlive its place in a kernel's cache, so it is left to the collector. */
export class Pipeline {
  readonly layout: GPUBindGroupLayout;
  readonly pipeline: GPUComputePipeline;
  readonly constants: DeviceBuffer | null = null;

  constructor(
    device: Device,
    readonly shader: Shader,
    label: string,
  ) {
    const entries = shader.bindings.map(({ binding, type }) => ({
      binding,
      visibility: COMPUTE_STAGE,
      buffer: { type },
    }));
    this.layout = device.createBindGroupLayout({ label, entries });
    this.pipeline = device.createComputePipeline({
      label,
      layout: device.createPipelineLayout({ bindGroupLayouts: [this.layout] }),
      compute: { module: device.createShaderModule({ label, code: shader.wgsl }), entryPoint: 'main' },
    });
    for (const binding of shader.bindings) {
      if (binding.holds === 'constants')
        this.constants = createFilled(device, binding.words, Usage.UNIFORM | Usage.STORAGE);
    }
  }
}
