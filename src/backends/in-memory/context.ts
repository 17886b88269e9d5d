import { isSharedZeros } from '../../common/zeros';
import { nextTurn } from '../../host/clock';
import type {
  BackendContext,
  BackendDevice,
  BackendMemory,
  BackendProgram,
  BackendQueue,
  BackendSvm,
  BuildJob,
  BuildOutcome,
  ImageDescription,
  ImageFormat,
  SamplerDescription,
} from '../backend';
import { imageByteSize } from '../translating/images';
import { InMemorySampler, type InMemorySvm, StoredMemory } from './memory';
import { Storage } from './storage';

/** All that `cpu` and `null` contexts share. They differ in where memory comes from and in what a kernel does. */
export abstract class InMemoryContext implements BackendContext {
  protected abstract createStorage(size: number): Storage;
  abstract createQueue(device: BackendDevice, properties: number): BackendQueue;
  abstract allocateSvm(flags: number, size: number, alignment: number): InMemorySvm;
  abstract imageFormats(flags: number, imageType: number): readonly ImageFormat[];
  abstract loadBinary(device: BackendDevice, bytes: Uint8Array): BackendProgram;
  abstract build(device: BackendDevice, job: BuildJob): BuildOutcome;

  async buildAsync(device: BackendDevice, job: BuildJob): Promise<BuildOutcome> {
    await nextTurn();
    return this.build(device, job);
  }

  createBuffer(flags: number, size: number, data: Uint8Array | null): StoredMemory {
    return filled(new StoredMemory(this.createStorage(size), 0, size, flags), data);
  }

  createSubBuffer(parent: BackendMemory, flags: number, offset: number, size: number): StoredMemory {
    const { storage, offset: start } = parent as StoredMemory;
    return new StoredMemory(storage, start + offset, size, flags);
  }

  createSvmBuffer(flags: number, svm: BackendSvm, offset: number, size: number): StoredMemory {
    return this.createSubBuffer((svm as InMemorySvm).memory, flags, offset, size);
  }

  createImage(flags: number, description: ImageDescription, data: Uint8Array | null): StoredMemory {
    const size = imageByteSize(description);
    const parent = description.parent as StoredMemory | null;
    if (parent) return new StoredMemory(parent.storage, parent.offset, size, flags, description);
    return filled(new StoredMemory(this.createStorage(size), 0, size, flags, description), data);
  }

  createSampler(description: SamplerDescription): InMemorySampler {
    return new InMemorySampler(description);
  }

  release(): void {}
}

function filled(memory: StoredMemory, data: Uint8Array | null): StoredMemory {
  try {
    // New storage holds zeros, and takes no pages until it is used.
    if (data && isSharedZeros(data)) memory.storage.markDefined(0, memory.size);
    else if (data) memory.storage.copyFrom(Storage.over(data), 0, 0, Math.min(memory.size, data.length));
    return memory;
  } catch (error) {
    memory.release();
    throw error;
  }
}
