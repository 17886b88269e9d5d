/** The most that one batch may take. */
import { nanoseconds } from '../../../host/clock';
export const MAX_TIMESTAMPS = 512;

const EMPTY_KERNEL = '@compute @workgroup_size(1) fn main() {}';

/** Takes GPU timestamps, and moves them onto the host's clock, `nanoseconds()`. */
export class Timestamps {
  private readonly querySet: GPUQuerySet;
  private readonly resolved: GPUBuffer;
  /** What to add to a GPU time. */
  private offset: bigint | null = null;
  private latest = 0n;
  /**
   * A kernel that does nothing. It is used once an empty pass has got no timestamps, as is reported to happen on
   * Metal.
   */
  private filler: GPUComputePipeline | null = null;

  constructor(private readonly device: GPUDevice) {
    const usage = GPUBufferUsage.QUERY_RESOLVE | GPUBufferUsage.COPY_SRC;
    this.querySet = device.createQuerySet({ type: 'timestamp', count: MAX_TIMESTAMPS });
    this.resolved = device.createBuffer({ size: MAX_TIMESTAMPS * 8, usage });
  }

  write(encoder: GPUCommandEncoder, index: number): void {
    // Only passes take timestamps. The one at the end of a pass waits for all earlier work, copies included.
    const pass = encoder.beginComputePass({
      timestampWrites: { querySet: this.querySet, endOfPassWriteIndex: index },
    });
    if (this.filler) {
      pass.setPipeline(this.filler);
      pass.dispatchWorkgroups(1);
    }
    pass.end();
  }

  /** Returns a buffer that starts with the batch's GPU times. */
  resolve(encoder: GPUCommandEncoder, count: number): GPUBuffer {
    encoder.resolveQuerySet(this.querySet, 0, count, this.resolved, 0);
    return this.resolved;
  }

  /** Null unless the GPU took all the timestamps, in order. WebGPU promises neither. */
  read(gpuTimes: BigUint64Array, submittedAt: bigint): bigint[] | null {
    if (gpuTimes.includes(0n)) {
      this.filler ??= this.device.createComputePipeline({
        layout: 'auto',
        compute: { module: this.device.createShaderModule({ code: EMPTY_KERNEL }) },
      });
      return null;
    }
    return gpuTimes.at(-1)! < gpuTimes[0]! ? null : this.toHostClock(gpuTimes, submittedAt);
  }

  /**
   * WebGPU does not relate the two clocks, and they drift. A batch must have run between its submission and now, so
   * the offset moves just far enough to make that true. Intervals within a batch stay exact, and time never runs backwards.
   */
  private toHostClock(gpuTimes: BigUint64Array, submittedAt: bigint): bigint[] {
    const least = larger(submittedAt, this.latest) - gpuTimes[0]!;
    const most = nanoseconds() - gpuTimes.at(-1)!;
    const offset = larger(least, smaller(this.offset ?? least, most));
    this.offset = offset;
    return Array.from(gpuTimes, (time) => {
      this.latest = larger(this.latest, time + offset);
      return this.latest;
    });
  }
}

const larger = (a: bigint, b: bigint) => (a > b ? a : b);
const smaller = (a: bigint, b: bigint) => (a < b ? a : b);
