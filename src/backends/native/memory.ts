import type { BackendMemory, BackendSampler } from '../backend';
import type { Api, Pointer } from './functions';
import type { NativeSvm } from './svm';

export interface NativeSampler extends BackendSampler {
  readonly handle: Pointer;
}

export class NativeMemory implements BackendMemory {
  /** @param svm The shared virtual memory that this object lies in, which must outlive it. */
  constructor(
    private readonly api: Api,
    readonly handle: Pointer,
    readonly svm: NativeSvm | null,
  ) {
    svm?.hold();
  }

  release(): void {
    this.api.clReleaseMemObject(this.handle);
    this.svm?.letGo();
  }
}

export function handleOf(memory: BackendMemory): Pointer {
  return (memory as NativeMemory).handle;
}
