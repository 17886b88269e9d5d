/**
 * Programs leak events by the million, often in loops that never let the collector report. So running commands are
 * polled now and then, which gives the back end's events back and leaves only plain JavaScript memory.
 */
import { setInterval } from 'node:timers';
import type { Completion } from './completion';

const SMALLEST_SWEEP = 1024;
const ORPHAN_SWEEP_MS = 100;

/** Completions that have not been seen to end, oldest first. */
export class CompletionPool {
  protected running: Completion[] = [];
  private sweepAt = SMALLEST_SWEEP;

  /** Sweeps only when their number has doubled, so that the cost of a command stays constant. */
  add(completion: Completion): void {
    if (this.running.length >= this.sweepAt) this.sweep();
    this.running.push(completion);
  }

  /** Stops at the first that still runs. */
  dropEnded(): void {
    let count = 0;
    while (count < this.running.length && this.running[count]!.poll()) count++;
    if (count > 0) this.running.splice(0, count);
  }

  /** Records the failures that the back ends already know of, without polling a device. */
  noteKnownFailures(): void {
    for (const completion of this.running) completion.knownFailure();
  }

  /** Empties the pool, and returns those that still run. */
  drain(): Completion[] {
    this.sweep();
    return this.running.splice(0);
  }

  protected sweep(): void {
    this.running = this.running.filter((completion) => !completion.poll());
    this.sweepAt = Math.max(SMALLEST_SWEEP, 2 * this.running.length);
  }
}

/** A driver's event keeps its context alive, so these are also swept while the program idles. */
class OrphanPool extends CompletionPool {
  private timer: NodeJS.Timeout | null = null;

  adopt(pool: CompletionPool): void {
    this.dropEnded();
    for (const completion of pool.drain()) this.add(completion);
    if (this.running.length > 0)
      this.timer ??= setInterval(() => this.sweepWhileIdle(), ORPHAN_SWEEP_MS).unref();
  }

  private sweepWhileIdle(): void {
    this.sweep();
    if (this.running.length > 0) return;
    clearInterval(this.timer!);
    this.timer = null;
  }
}

/** The running commands of released queues. */
export const orphans = new OrphanPool();
