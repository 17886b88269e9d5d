/**
 * Holds a launch that needs compiling, and what is ordered after it, so that its `submit` returns at once. The compiling
 * starts when the program flushes, waits or returns to the event loop. If it blocks instead, its own thread does it.
 */

import { CLError } from '../../common/error';
import { inBackground } from '../../host/clock';
import { EXIT_GRACE_MS, finishAtNaturalEnd, onThreadExit, pollUntil } from '../../host/thread-exit';
import { CL } from '../../spec/constants';
import type { BackendEvent, BackendQueue, Deferral, EventTimes, Supervisor } from '../backend';
import type { Command } from '../command';
import { MAX_BYTES_IN_FLIGHT } from '../in-flight';
import { type Background, NotReady } from './not-ready';
import { awaitWaitingReadsInto, copiesHostMemory, isRead, WaitingCommand } from './waiting-commands';

/** The queue of a back end that runs all commands in the order of their submission. */
export interface InnerQueue extends Omit<BackendQueue, 'submit'> {
  /** @param mayDefer If so, it throws `NotReady` rather than compile for long. */
  submit(command: Command, blocking: boolean, wantEvent: boolean, mayDefer: boolean): BackendEvent | null;
  /** Throws what `submit` would, were it to defer, but submits nothing. */
  prepare(command: Command): void;
}

/** Past either, a submission first waits for those that are held. */
const MAX_HELD = { commands: 2 ** 16, bytes: MAX_BYTES_IN_FLIGHT };
/**
 * A command that has been put off this often is compiled on the calling thread. A replay may need more variants than
 * a kernel keeps, and then each one that arrives evicts another.
 */
const MAX_DEFERRALS = 32;

/** The queues that hold commands, and the events of those that were held and may not have ended. */
const holding = new Set<CompilingQueue>();
const lastEvents = new Map<CompilingQueue, BackendEvent>();
/** Of the transfers that all of them hold, since a server may have a queue for each request. */
let transferBytes = 0;

function haveAllEnded(): boolean {
  for (const queue of holding) queue.flush();
  for (const [queue, event] of lastEvents) if (event.status() <= CL.COMPLETE) lastEvents.delete(queue);
  return holding.size + lastEvents.size === 0;
}

// Before a back end's own listener, which stops its device.
onThreadExit(() => pollUntil(haveAllEnded, EXIT_GRACE_MS));
finishAtNaturalEnd(() => haveAllEnded);

class HeldEvent implements BackendEvent {
  readonly fallible = true;
  /** Null once the inner queue has it, or it has been dropped. */
  held: WaitingCommand | null;
  inner: BackendEvent | null = null;
  error: CLError | null = null;
  /** The one that its queue holds after it. */
  next: HeldEvent | null = null;
  /** How many commands of a replay have been compiled. */
  prepared = 0;
  deferrals = 0;
  /** What it waits for, once it is the oldest. */
  compiling: Background | null = null;
  readonly submitted: Promise<void>;
  private resolve!: () => void;

  constructor(
    readonly queue: CompilingQueue,
    command: Command,
    /** Those on other queues that were held when it came. */
    public after: readonly HeldEvent[],
    public supervisor: Supervisor | null,
  ) {
    this.held = new WaitingCommand(command, () => this.wait());
    this.submitted = new Promise((resolve) => {
      this.resolve = resolve;
    });
  }

  markSubmitted(): void {
    this.held!.release();
    this.held = this.supervisor = this.next = this.compiling = null;
    this.after = [];
    this.resolve();
  }

  status(): number {
    if (this.held) this.queue.flush();
    return this.held ? CL.QUEUED : (this.error?.code ?? this.inner?.status() ?? CL.COMPLETE);
  }

  failure(): CLError | null {
    return this.error ?? this.inner?.failure() ?? null;
  }

  wait(): void {
    this.queue.submitUpTo(this);
    this.inner?.wait();
  }

  async settled(): Promise<void> {
    if (this.held) this.queue.flush();
    await this.submitted;
    await this.inner?.settled();
  }

  times(): EventTimes {
    if (this.inner) return this.inner.times();
    throw new CLError('CL_PROFILING_INFO_NOT_AVAILABLE', 'the command did not run');
  }

  hold(): void {}

  release(): void {}
}

const isHeld = (event: BackendEvent): event is HeldEvent => event instanceof HeldEvent && event.held !== null;

export class CompilingQueue implements BackendQueue, Deferral {
  readonly deferral = this;
  private oldest: HeldEvent | null = null;
  private newest: HeldEvent | null = null;
  private heldCount = 0;
  private heldBytes = 0;
  private supervisor: Supervisor | null = null;
  /** It flushes again when this ends, which may be compiling for another queue. */
  private awaited: Background | null = null;
  /** Compiling for later ones, which can go on meanwhile. */
  private unstarted: NotReady[] = [];

  constructor(private readonly inner: InnerQueue) {}

  /** Resolves once the inner queues have all the commands that are held now. */
  static allSubmitted(): Promise<unknown> {
    return Promise.all([...holding].map((queue) => queue.newest!.submitted));
  }

  submit(
    command: Command,
    waitFor: readonly BackendEvent[],
    blocking: boolean,
    wantEvent: boolean,
  ): BackendEvent | null {
    if (holding.size > 0) {
      if ('host' in command && (blocking || !isRead(command))) this.awaitReadsInto(command.host);
      const after = waitFor.filter(isHeld);
      const isFull = this.heldCount >= MAX_HELD.commands || this.heldBytes > MAX_HELD.bytes;
      if (!blocking && !isFull && !copiesHostMemory(command) && after.length + this.heldCount > 0)
        return this.holdBehind(command, after);
      for (const event of after) event.queue.submitUpTo(event);
      this.submitUpTo();
      if (this.supervisor?.mayRun() === false)
        return this.inner.submit({ kind: 'marker' }, blocking, true, false);
    }
    try {
      return this.inner.submit(command, blocking, wantEvent, !blocking && !copiesHostMemory(command));
    } catch (error) {
      if (!(error instanceof NotReady)) throw error;
      return this.hold(command, []);
    }
  }

  /** What can be refused before it is compiled is still refused by the call. */
  private holdBehind(command: Command, after: readonly HeldEvent[]): HeldEvent {
    const needed = this.neededBy(command);
    if (needed) this.unstarted.push(needed);
    return this.hold(command, after);
  }

  private neededBy(command: Command): NotReady | null {
    try {
      this.inner.prepare(command);
      return null;
    } catch (error) {
      if (error instanceof NotReady) return error;
      throw error;
    }
  }

  private hold(command: Command, after: readonly HeldEvent[]): HeldEvent {
    const event = new HeldEvent(this, command, after, this.supervisor);
    if (this.newest) this.newest.next = event;
    else inBackground(0, () => this.flush());
    this.oldest ??= event;
    this.newest = event;
    this.heldCount++;
    this.heldBytes += event.held!.heldBytes;
    transferBytes += event.held!.transferBytes;
    holding.add(this);
    return event;
  }

  get isIdle(): boolean {
    return this.heldCount === 0 && this.inner.isIdle === true;
  }

  progressTowardsRoom(bytes: number): Promise<void> | null {
    const isFull = this.heldCount >= MAX_HELD.commands / 2 || transferBytes + bytes > MAX_HELD.bytes;
    if (!isFull || holding.size === 0) return this.inner.progressTowardsRoom!(this.heldBytes + bytes);
    const submitted = [...holding].map(({ oldest }) => oldest!.submitted);
    for (const queue of holding) queue.flush();
    return Promise.race(submitted);
  }

  async warmUp(command: Command): Promise<void> {
    for (let needed = this.neededBy(command); needed; needed = this.neededBy(command))
      await needed.start().done;
  }

  /** Blocks until the inner queue has that held command, or else all. */
  submitUpTo(last = this.newest): void {
    if (last) this.advance(last, false);
  }

  flush(): void {
    if (this.newest) {
      const compiling = this.advance(this.newest, true);
      if (compiling && compiling !== this.awaited) void compiling.done.then(() => this.resume(compiling));
      this.awaited = compiling;
      for (const needed of this.unstarted.splice(0)) needed.start();
    }
    this.inner.flush();
  }

  private resume(ended: Background): void {
    if (this.awaited === ended) this.awaited = null;
    this.flush();
  }

  /**
   * Submits a held command, after all that is ordered before it on any queue. Returns the compiling that stopped it.
   * It does not recurse, since queues may wait for each other thousands of times in turn.
   */
  private advance(last: HeldEvent, mayDefer: boolean): Background | null {
    const wanted = [last];
    for (let goal = wanted.at(-1); goal; goal = wanted.at(-1)) {
      if (!goal.held) {
        wanted.pop();
        continue;
      }
      const event = goal.queue.oldest!;
      const earlier = event.after.find(isHeld);
      if (earlier) wanted.push(earlier);
      else if (mayDefer && event.compiling?.poll() === false) return event.compiling;
      else {
        event.compiling = goal.queue.submitOldest(mayDefer)?.start() ?? null;
        if (event.compiling) return event.compiling;
      }
    }
    return null;
  }

  /** Goes through a replay once, however often it is put off. */
  private neededByReplay(event: HeldEvent): NotReady | null {
    const { command } = event.held!;
    for (; command.kind === 'replay' && event.prepared < command.commands.length; event.prepared++) {
      const needed = this.neededBy(command.commands[event.prepared]!);
      if (needed) return needed;
    }
    return null;
  }

  private submitOldest(mayDefer: boolean): NotReady | null {
    const event = this.oldest!;
    const { held, supervisor } = event;
    this.inner.deferral?.supervise(supervisor);
    try {
      event.error = held!.failure;
      const runs = !event.error && supervisor?.mayRun() !== false;
      const needed = runs && mayDefer && this.neededByReplay(event);
      if (needed) return needed;
      const defers = mayDefer && event.deferrals++ < MAX_DEFERRALS;
      event.inner = this.inner.submit(runs ? held!.command : { kind: 'marker' }, false, true, defers);
      lastEvents.set(this, event.inner!);
    } catch (error) {
      if (error instanceof NotReady) return error;
      // Its call has returned, so nobody could catch it.
      event.error = error instanceof CLError ? error : new CLError('CL_OUT_OF_RESOURCES', String(error));
    } finally {
      this.inner.deferral?.supervise(this.supervisor);
    }
    this.oldest = event.next;
    this.heldCount--;
    this.heldBytes -= held!.heldBytes;
    transferBytes -= held!.transferBytes;
    if (!this.oldest) {
      holding.delete(this);
      this.newest = null;
      this.unstarted = [];
    }
    event.markSubmitted();
    const failure = event.failure();
    if (failure) supervisor?.failed(failure);
    return null;
  }

  supervise(supervisor: Supervisor | null): void {
    this.supervisor = supervisor;
    this.inner.deferral?.supervise(supervisor);
  }

  catchUp(): void {
    this.submitUpTo();
    this.inner.deferral?.catchUp();
  }

  awaitReadsInto(host: Uint8Array): void {
    awaitWaitingReadsInto(host);
    this.inner.awaitReadsInto(host);
  }

  finish(): void {
    this.submitUpTo();
    this.inner.finish();
    lastEvents.delete(this);
  }

  release(): void {
    this.flush();
    this.inner.release();
    haveAllEnded();
  }
}
