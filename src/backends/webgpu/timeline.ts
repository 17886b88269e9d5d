import { milliseconds } from '../../host/clock';
import { isSliceOver } from '../../host/time-slice';
import type { Connection } from './connection';
import type { Operations } from './operations';
import { Edge, Slot } from './protocol';

/** A wait that is likely to be this short blocks, since waking through the event loop would double it. */
const BRIEF_MS = 0.5;

/**
 * Numbers the commands, and knows how far the GPU has come. Those of all queues run in the order of their serials,
 * which satisfies every dependency that the front end lets through.
 */
export class Timeline {
  /** The serial of the last command. */
  issued = 0;
  /** That of the last one that ran kernels. */
  lastLaunch = 0;
  private completed = 0;
  private flushed = 0;
  private readonly waiters = new Map<number, (() => void)[]>();
  /** No waiter has a lower serial. */
  private firstAwaited = 0;
  private wasLastWaitBrief = false;
  /** By the low 32 bits of the command's serial: its start, then its end. */
  private readonly awaitedTimes = new Map<number, bigint[]>();

  constructor(
    private readonly connection: Connection,
    private readonly operations: Operations,
  ) {
    connection.listeners.times = ({ marks, times }) => {
      marks.forEach(({ serial, edge }, index) => {
        this.awaitedTimes.get(serial)![edge] = times[index]!;
        if (edge === Edge.End) this.awaitedTimes.delete(serial);
      });
    };
    connection.flushCommands = () => {
      const { issued } = this;
      this.flush(issued);
      return () => {
        connection.ensureProgress(() => this.hasCompleted(issued));
        return this.hasCompleted(issued) || connection.lossReason !== null;
      };
    };
  }

  /** Makes a command of the operations since the last one, and returns its serial. */
  endCommand(flush: boolean): number {
    this.operations.endCommand(this.issued + 1, flush);
    this.issued++;
    if (flush) this.flushed = this.issued;
    return this.issued;
  }

  /** Times the coming command's operations. The list holds its start and end by the time it is complete. */
  timed(writeOperations: () => void): bigint[] {
    const serial = (this.issued + 1) >>> 0;
    const times: bigint[] = [];
    this.awaitedTimes.set(serial, times);
    this.operations.startTiming(serial);
    try {
      writeOperations();
    } catch (error) {
      // Use up the serial, or the next command would inherit these timestamps.
      this.operations.endTiming(serial);
      this.endCommand(false);
      throw error;
    }
    this.operations.endTiming(serial);
    return times;
  }

  flush(serial: number): void {
    if (serial <= this.flushed) return;
    this.connection.unlessLost(() => this.operations.endCommand(this.issued, true));
    this.flushed = this.issued;
  }

  /** Once it has, its reads have reached host memory. */
  hasCompleted(serial: number): boolean {
    if (serial <= this.completed) return true;
    const lowBits = Atomics.load(this.connection.shared.control, Slot.Completed);
    this.completed = this.issued - ((this.issued - lowBits) | 0);
    this.connection.receiveMessages();
    return serial <= this.completed;
  }

  /** Returns false if the device was lost first. */
  wait(serial: number): boolean {
    if (this.hasCompleted(serial)) return true;
    this.flush(serial);
    return this.connection.waitUntil(() => this.hasCompleted(serial));
  }

  /** Throws if the device was lost first. */
  complete(serial: number): void {
    if (!this.wait(serial)) throw this.connection.lossError();
  }

  /** Resolves when the command has completed or the device is lost. */
  settled(serial: number): Promise<void> {
    if (this.hasCompleted(serial)) return Promise.resolve();
    const isFirst = this.waiters.size === 0;
    this.firstAwaited = isFirst ? serial : Math.min(serial, this.firstAwaited);
    return new Promise((resolve) => {
      if (!this.waiters.has(serial)) this.waiters.set(serial, []);
      this.waiters.get(serial)!.push(resolve);
      if (isFirst) void this.serveWaiters();
    });
  }

  /** Resolves when all operations so far are done. */
  settledUpToNow(): Promise<void> {
    let serial = 0;
    this.connection.unlessLost(() => {
      serial = this.endCommand(true);
    });
    return this.settled(serial);
  }

  /** Resolves when one more command has completed. Null if none is left. */
  progress(): Promise<void> | null {
    if (this.hasCompleted(this.issued) || this.connection.lossReason !== null) return null;
    this.flush(this.issued);
    return this.settled(this.completed + 1);
  }

  /** One loop serves all waiters, so the cost of a wake-up does not grow with their number. */
  private async serveWaiters(): Promise<void> {
    const isDone = (): boolean => this.hasCompleted(this.firstAwaited);
    // The program may first have more to enqueue.
    await undefined;
    while (this.waiters.size > 0) {
      const startedAt = milliseconds();
      this.flush(this.firstAwaited);
      if (this.wasLastWaitBrief && !isSliceOver()) this.connection.waitAtMost(BRIEF_MS, isDone);
      if (!isDone()) await this.connection.until(isDone);
      this.wasLastWaitBrief = milliseconds() - startedAt < BRIEF_MS;
      const last = this.connection.lossReason === null ? this.completed : this.issued;
      for (; this.firstAwaited <= last; this.firstAwaited++) {
        for (const resolve of this.waiters.get(this.firstAwaited) ?? []) resolve();
        this.waiters.delete(this.firstAwaited);
      }
    }
  }
}
