/**
 * For the last part of a build, and until running kernels have ended, the driver holds a lock of the context. Making a
 * queue, releasing a queue or an event, enqueueing and flushing all wait for it.
 */
import type { DriverContext } from '../../driver/driver-context';
import { NULL, type Pointer } from '../../driver/functions';

/** Making them all takes about a millisecond. */
const SPARE_QUEUES = 16;
const MAX_RELEASED_EVENTS = 2 ** 14;

export class RunningBuilds {
  /** Resolves when no build runs in the background any more. Null if none does. */
  ended: Promise<void> | null = null;
  private resolve = (): void => {};
  private count = 0;
  /** In-order queues of the first device, without properties. */
  private readonly spareQueues: Pointer[] = [];
  private readonly releasedQueues: Pointer[] = [];
  private readonly releasedEvents: Pointer[] = [];

  constructor(
    private readonly context: DriverContext,
    private readonly device: Pointer,
  ) {}

  /** All queues must have been flushed. */
  async run<Result>(build: () => Promise<Result>): Promise<Result> {
    if (this.count++ === 0) this.begin();
    try {
      return await build();
    } finally {
      if (--this.count === 0) this.end();
    }
  }

  /** Undefined if none is left. */
  takeQueue(): Pointer | undefined {
    return this.spareQueues.pop();
  }

  /** @param isPlain Whether it is like those that `takeQueue` gives. */
  releaseQueue(queue: Pointer, isPlain: boolean): void {
    if (this.ended) (isPlain ? this.spareQueues : this.releasedQueues).push(queue);
    else this.context.api.clReleaseCommandQueue(queue);
  }

  releaseEvent(event: Pointer): void {
    if (this.ended && this.releasedEvents.length < MAX_RELEASED_EVENTS) this.releasedEvents.push(event);
    else this.context.api.clReleaseEvent(event);
  }

  private begin(): void {
    const { api, handle } = this.context;
    this.context.hold();
    this.ended = new Promise((resolve) => {
      this.resolve = resolve;
    });
    for (let made = 0; made < SPARE_QUEUES; made++) {
      const queue = api.clCreateCommandQueue(handle, this.device, 0, NULL);
      if (queue) this.spareQueues.push(queue);
    }
  }

  private end(): void {
    this.ended = null;
    for (const queue of [...this.spareQueues.splice(0), ...this.releasedQueues.splice(0)])
      this.context.api.clReleaseCommandQueue(queue);
    for (const event of this.releasedEvents.splice(0)) this.context.api.clReleaseEvent(event);
    this.resolve();
    this.context.release();
  }
}
