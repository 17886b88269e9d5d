import type {
  BackendContext,
  BackendDevice,
  BackendMemory,
  BackendProgram,
  BackendSvm,
  BuildJob,
  BuildOutcome,
  ImageDescription,
  ImageFormat,
  SamplerDescription,
} from '../backend';
import { imageByteSize } from '../translating/images';
import { HostMemory, HostSampler, type HostSvm } from './memory';
import { HostQueue } from './queue';
import { Storage } from './storage';

/** All that `cpu` and `null` contexts share. They differ in where memory comes from and in what a kernel does. */
export abstract class HostContext implements BackendContext {
  protected abstract createStorage(size: number): Storage;
  abstract allocateSvm(flags: number, size: number, alignment: number): HostSvm;
  abstract imageFormats(flags: number, imageType: number): readonly ImageFormat[];
  abstract loadBinary(device: BackendDevice, bytes: Uint8Array): BackendProgram;
  abstract build(device: BackendDevice, job: BuildJob): BuildOutcome;

  async buildAsync(device: BackendDevice, job: BuildJob): Promise<BuildOutcome> {
    await new Promise(setImmediate);
    return this.build(device, job);
  }

  createQueue(_device: BackendDevice, properties: number): HostQueue {
    return new HostQueue(properties);
  }

  createBuffer(flags: number, size: number, data: Uint8Array | null): HostMemory {
    return filled(new HostMemory(this.createStorage(size), 0, size, flags), data);
  }

  createSubBuffer(parent: BackendMemory, flags: number, offset: number, size: number): HostMemory {
    const { storage, offset: start } = parent as HostMemory;
    return new HostMemory(storage, start + offset, size, flags);
  }

  createSvmBuffer(flags: number, svm: BackendSvm, offset: number, size: number): HostMemory {
    return this.createSubBuffer((svm as HostSvm).memory, flags, offset, size);
  }

  createImage(flags: number, description: ImageDescription, data: Uint8Array | null): HostMemory {
    const size = imageByteSize(description);
    const parent = description.parent as HostMemory | null;
    if (parent) return new HostMemory(parent.storage, parent.offset, size, flags, description);
    return filled(new HostMemory(this.createStorage(size), 0, size, flags, description), data);
  }

  createSampler(description: SamplerDescription): HostSampler {
    return new HostSampler(description);
  }

  release(): void {}
}

function filled(memory: HostMemory, data: Uint8Array | null): HostMemory {
  try {
    if (data) memory.storage.copyFrom(Storage.over(data), 0, 0, Math.min(memory.size, data.length));
    return memory;
  } catch (error) {
    memory.release();
    throw error;
  }
}
