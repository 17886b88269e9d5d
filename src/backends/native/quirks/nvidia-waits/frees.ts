/**
 * The driver frees memory, or unloads a program, only once the context's kernels have ended. Meanwhile it blocks the
 * calls of every thread. So what is released behind running commands is kept until the context is idle.
 */
import { onThreadExit } from '../../../../host/thread-exit';
import { isMainThread } from '../../../../host/workers';
import { MAX_BYTES_IN_FLIGHT } from '../../../in-flight';
import type { DriverContext } from '../../driver/driver-context';
import type { RunningBuilds } from './builds';

/** The share of the device's memory that may be kept, if that is more than the bound on bytes in flight. */
const MEMORY_SHARE = 1 / 16;
const MAX_OBJECTS = 4096;

export interface WatchedContext extends DriverContext {
  /** True unless all its commands are known to have ended. */
  readonly isBusy: boolean;
  /** Resolves once the commands submitted so far have ended. */
  submittedWork(): Promise<unknown>;
  /** Blocks until then, and runs their follow-ups. */
  waitForSubmittedWork(): void;
}

const keeping = new Set<DeferredFrees>();

/** The process outlives a worker thread, and nobody else would free what that has released. */
function freeAtExit(): void {
  for (const frees of keeping) frees.freeAll();
}

export class DeferredFrees {
  /** In the order of their release, which the driver needs for sub-buffers. */
  private frees: (() => void)[] = [];
  private bytes = 0;
  private readonly maxBytes: number;
  private isWatching = false;

  constructor(
    private readonly context: WatchedContext,
    private readonly builds: RunningBuilds,
    deviceMemorySize: number,
  ) {
    this.maxBytes = Math.max(MAX_BYTES_IN_FLIGHT, MEMORY_SHARE * deviceMemorySize);
  }

  get isEmpty(): boolean {
    return this.frees.length === 0;
  }

  /** Past a bound, this waits for the device after all. */
  add(bytes: number, free: () => void): void {
    if (this.isEmpty) this.context.hold();
    keeping.add(this);
    if (!isMainThread) onThreadExit(freeAtExit);
    this.frees.push(free);
    this.bytes += bytes;
    if (this.isPast(1)) this.freeAll();
    else this.freeWhenIdle();
  }

  /** A device that always has work frees nothing. So from half of a bound on, newcomers wait for it to run dry. */
  progressTowardsRoom(): Promise<void> | null {
    if (!this.isPast(1 / 2)) return null;
    return (this.builds.ended ?? this.context.submittedWork()).then(() => this.freeWhenIdle());
  }

  private isPast(share: number): boolean {
    return this.bytes > share * this.maxBytes || this.frees.length > share * MAX_OBJECTS;
  }

  private freeWhenIdle(): void {
    if (!this.context.isBusy && !this.builds.ended) this.freeAll();
    if (this.isEmpty || this.isWatching) return;
    this.isWatching = true;
    const lookAgain = (): void => {
      this.isWatching = false;
      this.freeWhenIdle();
    };
    if (this.builds.ended) void this.builds.ended.then(lookAgain);
    else this.context.afterSubmittedWork(lookAgain);
  }

  /** Blocks until the device is idle. */
  freeAll(): void {
    if (this.isEmpty) return;
    const { frees } = this;
    keeping.delete(this);
    this.frees = [];
    this.bytes = 0;
    for (const free of frees) free();
    this.context.release();
  }
}
