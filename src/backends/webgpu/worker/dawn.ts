/// <reference types="@webgpu/types" />
import { dirname, join } from 'node:path';

export type CreateGpu = (flags: string[]) => GPU;

/**
 * Loads the addon from where the `webgpu` package, at the exact version that we depend on, keeps it. The package's
 * entry point only adds a WeakRef for each buffer, and under those the heap grows for as long as buffers come and go.
 */
export function loadDawn(): CreateGpu {
  try {
    const build = `${process.platform}-${process.platform === 'darwin' ? 'universal' : process.arch}`;
    const { create, globals } = require(join(dirname(require.resolve('webgpu')), 'dist', build, 'dawn.node'));
    const { GPUBufferUsage, GPUMapMode, GPUShaderStage } = globals;
    Object.assign(globalThis, { GPUBufferUsage, GPUMapMode, GPUShaderStage });
    return create;
  } catch (error) {
    throw new Error(`the "webgpu" package (Dawn) did not load: ${(error as Error).message}`);
  }
}
