import type { BackendMemory, BackendSampler } from '../../backend';
import type { Api, DriverObject, Pointer } from '../driver/functions';
import type { NativeSvm } from './svm';

export interface NativeSampler extends BackendSampler, DriverObject {}

/** Where in another object a sub-buffer or an image lies. */
export interface Place {
  readonly parent: NativeMemory;
  readonly offset: number;
}

export class NativeMemory implements BackendMemory {
  /** @param svm The shared virtual memory that this object lies in, which must outlive it. */
  constructor(
    private readonly api: Api,
    readonly handle: Pointer,
    readonly place: Place | null = null,
    readonly svm: NativeSvm | null = place?.parent.svm ?? null,
  ) {
    svm?.hold();
  }

  release(): void {
    this.api.clReleaseMemObject(this.handle);
    this.svm?.release();
  }
}

export class NativeBuffer extends NativeMemory {
  constructor(
    api: Api,
    handle: Pointer,
    readonly size: number,
    place?: Place | null,
    svm?: NativeSvm,
  ) {
    super(api, handle, place, svm);
  }
}

export function handleOf(memory: BackendMemory): Pointer {
  return (memory as NativeMemory).handle;
}
