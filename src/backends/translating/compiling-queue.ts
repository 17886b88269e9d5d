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
const MAX_HELD = { commands: 2 ** 16, bytes: 256 * 2 ** 20 };

/** The queues that hold commands, and the events of those that were held and may not have ended. */
const holding = new Set<CompilingQueue>();
const lastEvents = new Map<CompilingQueue, BackendEvent>();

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
  readonly submitted: Promise<void>;
  private resolve!: () => void;

  constructor(
    readonly queue: CompilingQueue,
    command: Command,
    /** Those on other queues that were held when it came. */
    readonly after: readonly HeldEvent[],
    public supervisor: Supervisor | null,
  ) {
    this.held = new WaitingCommand(command, () => this.wait());
    this.submitted = new Promise((resolve) => {
      this.resolve = resolve;
    });
  }

  markSubmitted(): void {
    this.held!.release();
    this.held = this.supervisor = null;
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
  /** Oldest first. */
  private readonly held = new Set<HeldEvent>();
  private heldBytes = 0;
  private supervisor: Supervisor | null = null;
  /** What the first held command waits for. */
  private awaited: Background | null = null;
  /** Compiling for later ones, which can go on meanwhile. */
  private unstarted: NotReady[] = [];

  constructor(private readonly inner: InnerQueue) {}

  submit(
    command: Command,
    waitFor: readonly BackendEvent[],
    blocking: boolean,
    wantEvent: boolean,
  ): BackendEvent | null {
    if (holding.size > 0) {
      if ('host' in command && (blocking || !isRead(command))) this.awaitReadsInto(command.host);
      const after = waitFor.filter(isHeld);
      const isFull = this.held.size >= MAX_HELD.commands || this.heldBytes > MAX_HELD.bytes;
      if (!blocking && !isFull && !copiesHostMemory(command) && after.length + this.held.size > 0)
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
    if (this.held.size === 0) inBackground(0, () => this.flush());
    this.held.add(event);
    this.heldBytes += event.held!.heldBytes;
    holding.add(this);
    return event;
  }

  get isIdle(): boolean {
    return this.held.size === 0 && this.inner.isIdle === true;
  }

  progressTowardsRoom(bytes: number): Promise<void> | null {
    const isFull = this.held.size >= MAX_HELD.commands / 2 || this.heldBytes + bytes > MAX_HELD.bytes;
    const [oldest] = this.held;
    if (!isFull || !oldest) return this.inner.progressTowardsRoom!(this.heldBytes + bytes);
    this.flush();
    return oldest.submitted;
  }

  async warmUp(command: Command): Promise<void> {
    for (let needed = this.neededBy(command); needed; needed = this.neededBy(command))
      await needed.start().done;
  }

  /** Blocks until the inner queue has that held command, or else all. */
  submitUpTo(last?: HeldEvent): void {
    for (const event of this.held) {
      if (last && !last.held) break;
      for (const earlier of event.after) earlier.queue.submitUpTo(earlier);
      this.submitHeld(event, false);
    }
  }

  flush(): void {
    this.advance();
    for (const needed of this.unstarted.splice(0)) if (this.held.size > 0) needed.start();
    this.inner.flush();
  }

  private advance(): void {
    if (this.awaited && !this.awaited.poll()) return;
    this.awaited = null;
    for (const event of this.held) {
      for (const earlier of event.after) if (earlier.held) earlier.queue.flush();
      const earlier = event.after.find(isHeld);
      const poll = (): boolean => earlier!.status() !== CL.QUEUED || !earlier!.held;
      this.awaited = earlier
        ? { done: earlier.submitted, poll }
        : (this.submitHeld(event, true)?.start() ?? null);
      if (!this.awaited) continue;
      void this.awaited.done.then(() => this.flush());
      return;
    }
  }

  private submitHeld(event: HeldEvent, mayDefer: boolean): NotReady | null {
    const { held, supervisor } = event;
    this.inner.deferral?.supervise(supervisor);
    try {
      event.error = held!.failure;
      const runs = !event.error && supervisor?.mayRun() !== false;
      event.inner = this.inner.submit(runs ? held!.command : { kind: 'marker' }, false, true, mayDefer);
      lastEvents.set(this, event.inner!);
    } catch (error) {
      if (error instanceof NotReady) return error;
      // Its call has returned, so nobody could catch it.
      event.error = error instanceof CLError ? error : new CLError('CL_OUT_OF_RESOURCES', String(error));
    } finally {
      this.inner.deferral?.supervise(this.supervisor);
    }
    this.held.delete(event);
    this.heldBytes -= held!.heldBytes;
    this.awaited = null;
    if (this.held.size === 0) {
      holding.delete(this);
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
    if (this.held.size > 0) this.submitUpTo();
    this.inner.deferral?.catchUp();
  }

  awaitReadsInto(host: Uint8Array): void {
    awaitWaitingReadsInto(host);
    this.inner.awaitReadsInto(host);
  }

  finish(): void {
    if (this.held.size > 0) this.submitUpTo();
    this.inner.finish();
    lastEvents.delete(this);
  }

  release(): void {
    this.flush();
    this.inner.release();
    haveAllEnded();
  }
}
