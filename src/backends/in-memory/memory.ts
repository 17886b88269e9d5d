import type {
  BackendMemory,
  BackendSampler,
  BackendSvm,
  ImageDescription,
  SamplerDescription,
} from '../backend';
import { Storage } from './storage';

/** A buffer, image or pipe: a range of a storage, which sub-buffers and images of buffers share. */
export class StoredMemory implements BackendMemory {
  constructor(
    readonly storage: Storage,
    readonly offset: number,
    readonly size: number,
    readonly flags: number,
    readonly image: ImageDescription | null = null,
  ) {
    storage.retain();
  }

  retain(): void {
    this.storage.retain();
  }

  release(): void {
    this.storage.release();
  }
}

export class InMemorySvm implements BackendSvm {
  /** The whole allocation. */
  readonly memory: StoredMemory;

  constructor(
    readonly bytes: Uint8Array,
    flags: number,
    onFree?: () => void,
  ) {
    this.memory = new StoredMemory(Storage.over(bytes, onFree), 0, bytes.length, flags);
  }

  release(): void {
    this.memory.release();
  }
}

export class InMemorySampler implements BackendSampler {
  constructor(readonly description: SamplerDescription) {}

  release(): void {}
}
