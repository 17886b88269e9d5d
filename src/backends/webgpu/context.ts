import { isSharedZeros } from '../../common/zeros';
import type { Target } from '../../compiler/target';
import { CL } from '../../spec/constants';
import type {
  BackendContext,
  BackendDevice,
  BackendMemory,
  BackendProgram,
  BuildJob,
  BuildOutcome,
  ImageDescription,
  ImageFormat,
  SamplerDescription,
} from '../backend';
import { CompilingQueue } from '../translating/compiling-queue';
import { imageByteSize, samplerBits, translatedImageFormats } from '../translating/images';
import {
  buildTranslated,
  buildTranslatedAsync,
  loadTranslated,
  type MakeKernel,
} from '../translating/program';
import type { Gpu } from './gpu';
import { GpuKernel } from './launch/kernel';
import { GpuMemory, GpuSampler } from './memory';
import { GpuQueue } from './queue';

export class GpuContext implements BackendContext {
  constructor(
    private readonly gpu: Gpu,
    private readonly target: Target,
  ) {
    gpu.liveContexts++;
  }

  createQueue(_device: BackendDevice, properties: number): CompilingQueue {
    return new CompilingQueue(new GpuQueue(this.gpu, (properties & CL.QUEUE_PROFILING_ENABLE) !== 0));
  }

  createBuffer(_flags: number, size: number, data: Uint8Array | null): GpuMemory {
    return this.allocate(size, null, data);
  }

  createSubBuffer(parent: BackendMemory, _flags: number, offset: number, size: number): GpuMemory {
    return (parent as GpuMemory).view(offset, size, null);
  }

  imageFormats(): readonly ImageFormat[] {
    return translatedImageFormats;
  }

  createImage(_flags: number, image: ImageDescription, data: Uint8Array | null): GpuMemory {
    const size = imageByteSize(image);
    return image.parent ? (image.parent as GpuMemory).view(0, size, image) : this.allocate(size, image, data);
  }

  createSampler(description: SamplerDescription): GpuSampler {
    return new GpuSampler(samplerBits(description));
  }

  loadBinary(_device: BackendDevice, bytes: Uint8Array): BackendProgram {
    return loadTranslated(bytes, this.makeKernel);
  }

  build(device: BackendDevice, job: BuildJob): BuildOutcome {
    return buildTranslated(job, this.target, this.makeKernel, { context: this, device });
  }

  buildAsync(device: BackendDevice, job: BuildJob): Promise<BuildOutcome> {
    return buildTranslatedAsync(job, this.target, this.makeKernel, { context: this, device });
  }

  release(): void {
    this.gpu.liveContexts--;
  }

  private allocate(size: number, image: ImageDescription | null, data: Uint8Array | null): GpuMemory {
    const memory = GpuMemory.allocate(this.gpu.allocator, size, image);
    if (data && !isSharedZeros(data)) {
      this.gpu.uploads.writeWords(memory.buffer, 0, data.subarray(0, size), false);
      this.gpu.operations.ring.publish();
    }
    return memory;
  }

  private readonly makeKernel: MakeKernel = (kernel) => new GpuKernel(this.gpu, kernel);
}
