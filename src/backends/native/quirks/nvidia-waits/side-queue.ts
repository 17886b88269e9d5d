import { CL } from '../../../../spec/constants';
import { create } from '../../driver/calls';
import type { DriverContext } from '../../driver/driver-context';
import type { Pointer } from '../../driver/functions';
import type { Uploader } from '../../memory/memory';

/** A queue without kernels, so that a blocking call on it waits for none. */
export class SideQueue implements Uploader {
  private made: Pointer | null = null;

  constructor(
    private readonly context: DriverContext,
    private readonly device: Pointer,
  ) {}

  get handle(): Pointer {
    const { api, handle } = this.context;
    this.made ??= create('clCreateCommandQueue', (status) =>
      api.clCreateCommandQueue(handle, this.device, 0, status),
    );
    return this.made;
  }

  /** Given the data itself, the driver would upload it at the object's first use, and wait there for running kernels. */
  filled(make: () => Pointer, write: (queue: Pointer, memory: Pointer) => number): Pointer | null {
    const { api } = this.context;
    const [queue, memory] = [this.handle, make()];
    // A blocking write may return before the device has the bytes.
    if (write(queue, memory) === CL.SUCCESS && api.clFinish(queue) === CL.SUCCESS) return memory;
    api.clReleaseMemObject(memory);
    return null;
  }

  release(): void {
    if (this.made) this.context.api.clReleaseCommandQueue(this.made);
  }
}
