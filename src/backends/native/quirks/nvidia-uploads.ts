import { CL } from '../../../spec/constants';
import { create } from '../driver/calls';
import { type Api, NULL, type Pointer } from '../driver/functions';

/** With these, the host may not write to the buffer, or the buffer is the host's anyway. */
const UNSUITED = CL.MEM_HOST_READ_ONLY | CL.MEM_HOST_NO_ACCESS | CL.MEM_ALLOC_HOST_PTR;

/** Fills new buffers through a queue of its own, on which a write waits for no kernel. */
export class EagerUploads {
  private queue: Pointer | null = null;

  constructor(
    private readonly api: Api,
    private readonly context: Pointer,
    private readonly device: Pointer,
  ) {}

  /** Null if the driver is to copy the data itself. That may work where the device has no room yet. */
  createBuffer(flags: number, size: number, data: Uint8Array): Pointer | null {
    if (flags & UNSUITED) return null;
    const { api, context, device } = this;
    this.queue ??= create('clCreateCommandQueue', (status) =>
      api.clCreateCommandQueue(context, device, 0, status),
    );
    const plainFlags = flags & ~CL.MEM_COPY_HOST_PTR;
    const buffer = create('clCreateBuffer', (status) =>
      api.clCreateBuffer(context, plainFlags, size, NULL, status),
    );
    const status = api.clEnqueueWriteBuffer(this.queue, buffer, CL.TRUE, 0, size, data, 0, NULL, NULL);
    // A blocking write may return before the device has the bytes.
    if (status === CL.SUCCESS && api.clFinish(this.queue) === CL.SUCCESS) return buffer;
    api.clReleaseMemObject(buffer);
    return null;
  }

  release(): void {
    if (this.queue) this.api.clReleaseCommandQueue(this.queue);
  }
}
