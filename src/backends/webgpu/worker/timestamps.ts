/** The most that one batch may take. */
export const MAX_TIMESTAMPS = 512;

/** Takes GPU timestamps, and moves them onto the clock of `process.hrtime`. */
export class Timestamps {
  private readonly querySet: GPUQuerySet;
  private readonly resolved: GPUBuffer;
  /** What to add to a GPU time. */
  private offset: bigint | null = null;
  private latest = 0n;

  constructor(device: GPUDevice) {
    const usage = GPUBufferUsage.QUERY_RESOLVE | GPUBufferUsage.COPY_SRC;
    this.querySet = device.createQuerySet({ type: 'timestamp', count: MAX_TIMESTAMPS });
    this.resolved = device.createBuffer({ size: MAX_TIMESTAMPS * 8, usage });
  }

  write(encoder: GPUCommandEncoder, index: number): void {
    // Only passes take timestamps. The one at the end of a pass waits for all earlier work, copies included.
    encoder
      .beginComputePass({ timestampWrites: { querySet: this.querySet, endOfPassWriteIndex: index } })
      .end();
  }

  /** Returns a buffer that starts with the batch's GPU times. */
  resolve(encoder: GPUCommandEncoder, count: number): GPUBuffer {
    encoder.resolveQuerySet(this.querySet, 0, count, this.resolved, 0);
    return this.resolved;
  }

  /**
   * WebGPU does not relate the two clocks, and they drift. But a batch ran between its submission and now, so the
   * offset moves just as far as that demands. Intervals within a batch stay exact, and time never runs backwards.
   */
  toHostClock(gpuTimes: BigUint64Array, submittedAt: bigint): bigint[] {
    const least = larger(submittedAt, this.latest) - gpuTimes[0]!;
    const most = process.hrtime.bigint() - gpuTimes.at(-1)!;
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
