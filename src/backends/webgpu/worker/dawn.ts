/// <reference types="@webgpu/types" />
import { loadDawnAddon } from '../../../host/addons';

export type CreateGpu = (flags: string[]) => GPU;

interface DawnAddon {
  readonly create: CreateGpu;
  readonly globals: Readonly<Record<string, unknown>>;
}

/**
 * Bypasses the entry point of the `webgpu` package. That only adds a WeakRef for each buffer, and those make the heap
 * grow for as long as buffers come and go.
 */
export function loadDawn(): CreateGpu {
  const { create, globals } = loadDawnAddon() as DawnAddon;
  const { GPUBufferUsage, GPUMapMode, GPUShaderStage } = globals;
  Object.assign(globalThis, { GPUBufferUsage, GPUMapMode, GPUShaderStage });
  return create;
}
