import type { BackendMemory, BackendSampler } from '../../backend';
import type { DriverContext } from '../driver/driver-context';
import type { DriverObject, Pointer } from '../driver/functions';
import type { NativeSvm } from './svm';

export interface NativeSampler extends BackendSampler, DriverObject {}

/** For a driver that is not to be given the first contents of an object at its creation. */
export interface Uploader {
  /**
   * Makes an object and fills it. Null if the device has no room now.
   * @param write Blocks, and gives the driver's status.
   */
  filled(make: () => Pointer, write: (queue: Pointer, memory: Pointer) => number): Pointer | null;
}

/** Where in another object a sub-buffer or an image lies. */
export interface Place {
  readonly parent: NativeMemory;
  readonly offset: number;
}

export class NativeMemory implements BackendMemory {
  /**
   * @param size In bytes.
   * @param svm The shared virtual memory that this object lies in, which must outlive it.
   */
  constructor(
    protected readonly context: DriverContext,
    readonly handle: Pointer,
    readonly size: number,
    readonly place: Place | null = null,
    readonly svm: NativeSvm | null = place?.parent.svm ?? null,
  ) {
    svm?.hold();
  }

  release(): void {
    const { context, handle } = this;
    context.free(this.place ? 0 : this.size, () => context.api.clReleaseMemObject(handle));
    this.svm?.release();
  }
}

export function handleOf(memory: BackendMemory): Pointer {
  return (memory as NativeMemory).handle;
}
