import type { AdapterFacts } from '../protocol';
import { type SpinTimes, spinTimesFor } from '../spin';
import type { Batcher } from './batcher';
import type { Executor } from './executor';
import type { Faults } from './faults';
import type { HostLink } from './host-link';
import type { Shield } from './shield';

/** After so many records, finished batches get their turn. */
const RECORDS_PER_TURN = 256;
/** How many milliseconds a batch stays open for more operations, unless it is flushed. */
const LINGER_IF_IDLE = 0.04;
const LINGER_IF_RUNNING = 2;

/**
 * The worker's loop. Dawn learns of finished work only by polling, once in each turn of the event loop, and keeps that
 * turning for as long as it has a device. So it is up to this loop to sleep.
 */
export class Scheduler {
  private readonly spinTimes: SpinTimes;
  private head = 0;
  private tail = 0;
  private lastActiveAt = 0;

  constructor(
    adapter: AdapterFacts,
    private readonly host: HostLink,
    private readonly batcher: Batcher,
    private readonly executor: Executor,
    private readonly faults: Faults,
    private readonly shield: Shield | null,
  ) {
    this.spinTimes = spinTimesFor(adapter);
  }

  /** Runs until the first fault, and gives its reason. An uncaught exception counts as a fault. */
  run(): Promise<string> {
    return new Promise((resolve) => {
      const turn = (): void => {
        if (this.faults.first === null) {
          setImmediate(turn);
          this.step();
        } else {
          resolve(this.faults.first);
        }
      };
      setImmediate(turn);
    });
  }

  private step(): void {
    const { batcher, host } = this;
    if (batcher.retire()) this.lastActiveAt = performance.now();
    if (host.parkingRequested || this.shield?.isPauseDue) {
      if (batcher.isRunning || !this.isStoppable) host.sleep(null, 1);
      else if (host.parkingRequested) this.whileStoppable(() => host.park());
      else this.shield?.pause();
      return;
    }
    if (!batcher.isRunning && batcher.openedAt === null) this.awaitRecords();
    if (this.executeRecords()) this.lastActiveAt = performance.now();
    else if (batcher.isRunning) this.awaitGpu();
    const age = performance.now() - (batcher.openedAt ?? Infinity);
    if (age > (batcher.isRunning ? LINGER_IF_RUNNING : LINGER_IF_IDLE) && !batcher.isSaturated)
      batcher.submit();
  }

  /** Whether no other thread is starting or compiling for this one. */
  private get isStoppable(): boolean {
    return this.host.helpers.areReady && this.executor.compilationsAside === 0;
  }

  /** Returns whether there were any. */
  private executeRecords(): boolean {
    let count = 0;
    while (this.hasRecords() && count < RECORDS_PER_TURN && !this.batcher.isSaturated && !this.faults.first) {
      this.tail = this.executor.execute(this.tail);
      count++;
    }
    if (count > 0) this.host.releaseRingUpTo(this.tail);
    return count > 0;
  }

  /** Looks again once it has caught up: the read that follows a launch would otherwise wait for a turn of the event loop. */
  private hasRecords(): boolean {
    if (this.tail === this.head) this.head = this.host.head;
    return this.tail !== this.head;
  }

  private awaitRecords(): void {
    const { host, tail } = this;
    if (host.headMovesWithin(this.lastActiveAt + this.spinTimes.workerForHost - performance.now(), tail))
      return;
    if (this.isStoppable) this.whileStoppable(() => host.sleep(tail, Infinity));
    else host.sleep(tail, 1);
  }

  /** Only while no batch is running. */
  private whileStoppable(wait: () => void): void {
    this.shield?.lower();
    wait();
    this.shield?.raise();
  }

  /** Sleeps longer as the wait goes on, so that sleeping adds only a few percent to it. */
  private awaitGpu(): void {
    this.batcher.prepareNext();
    const waited = performance.now() - this.lastActiveAt;
    if (waited < this.spinTimes.workerForGpu) return;
    this.host.sleep(this.batcher.isSaturated ? null : this.tail, Math.min(waited / 32, 2));
  }
}
