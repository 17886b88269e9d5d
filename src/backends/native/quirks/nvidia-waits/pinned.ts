/**
 * The driver passes ordinary host memory through 56 blocks of its own. A transfer waits for one to be free, and an
 * upload on any queue waits for the earlier ones. Transfers with pinned memory do neither. It takes as much of the
 * device's memory as of the host's.
 */
import { CL } from '../../../../spec/constants';
import { MAX_BYTES_IN_FLIGHT } from '../../../in-flight';
import type { DriverContext } from '../../driver/driver-context';
import { NULL } from '../../driver/functions';
import { LARGEST_POOLED_BLOCK, Staging, type StagingSource } from '../../memory/staging';
import type { RunningBuilds } from './builds';
import type { SideQueue } from './side-queue';

/** Twice the bytes in flight, since a block may be up to twice as large as its transfer. */
const MAX_PINNED_BYTES = 2 * MAX_BYTES_IN_FLIGHT;

export class PinnedMemory implements StagingSource {
  bytes = 0;

  constructor(
    private readonly context: DriverContext,
    private readonly queue: SideQueue,
    private readonly builds: RunningBuilds,
  ) {}

  allocate(capacity: number): Staging | null {
    if (this.builds.ended || capacity > LARGEST_POOLED_BLOCK || this.bytes + capacity > MAX_PINNED_BYTES)
      return null;
    const { api, handle } = this.context;
    const queue = this.queue.handle;
    const buffer = api.clCreateBuffer(handle, CL.MEM_ALLOC_HOST_PTR, capacity, NULL, NULL);
    if (!buffer) return null;
    const access = CL.MAP_READ | CL.MAP_WRITE;
    const address = api.clEnqueueMapBuffer(queue, buffer, CL.TRUE, access, 0, capacity, 0, NULL, NULL, NULL);
    if (!address) {
      api.clReleaseMemObject(buffer);
      return null;
    }
    this.bytes += capacity;
    return new Staging(address, capacity, () => {
      api.clEnqueueUnmapMemObject(queue, buffer, address, 0, NULL, NULL);
      api.clFinish(queue);
      api.clReleaseMemObject(buffer);
      this.bytes -= capacity;
    });
  }

  retire(staging: Staging): void {
    this.context.free(staging.capacity, staging.free);
  }
}
