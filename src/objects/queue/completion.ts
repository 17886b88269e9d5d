/** The status of a command. It is kept apart from the event, which a command need not have. */
import type { BackendEvent, EventTimes } from '../../backends/backend';
import { CLError } from '../../common/error';
import { CL } from '../../spec/constants';
import { Failure, type FailureRecord } from './failures';

let lastSerial = 0;

/**
 * A command has completed once the back end and all its inputs say so, and has failed as soon as one of them has.
 * Its inputs are the commands of its wait list, unless it is isolated.
 */
export class Completion {
  /** Grows in the order of enqueueing. */
  readonly serial = ++lastSerial;
  /** Null before the command is submitted, and again once the back end is done with it. */
  backend: BackendEvent | null = null;
  /** Kept for a completed command on a profiling queue; an error if the driver had none. */
  times: EventTimes | CLError | null = null;
  failure: Failure | null = null;
  /** If set, it does not fail with its wait list, and its own failure does not stop the later commands of its queue. */
  isolated = false;
  private state: 'held' | 'submitted' | 'ended' = 'held';
  private failedItself = false;
  /** The inputs that are not yet known to have ended. */
  private inputs: Completion[] | null = null;
  private dependents: Completion[] | null = null;
  private profiled = false;
  private settling: Promise<void> | null = null;

  /**
   * @param record That of the command's queue. Null for a user event, or for a group from `all`.
   * @param progress The status until it ends.
   */
  constructor(
    private readonly record: FailureRecord | null,
    private progress: number = CL.QUEUED,
  ) {}

  /** Stands for several commands: it ends after them all, and fails with any. */
  static all(inputs: readonly Completion[]): Completion {
    const joint = new Completion(null);
    joint.start(null, inputs, false);
    return joint;
  }

  /** This and `isRunning` do not poll, so they may lag behind the device. */
  get hasSucceeded(): boolean {
    return this.state === 'ended' && !this.failure;
  }

  /** Whether it has yet to be submitted. */
  get isHeld(): boolean {
    return this.state === 'held';
  }

  /** Whether a command that must follow it has to wait for it. */
  get isRunning(): boolean {
    return this.state === 'held' || this.backend !== null;
  }

  /** Why its status is negative. */
  get error(): CLError | null {
    if (!this.failure) return null;
    return this.failedItself ? this.failure.error : this.failure.waitError;
  }

  start(backend: BackendEvent | null, inputs: readonly Completion[], profiled: boolean): void {
    this.state = 'submitted';
    this.backend = backend;
    this.profiled = profiled;
    for (const input of inputs) {
      if (input.failure) this.inherit(input.failure);
      if (this.failure) return;
      if (input.state === 'ended') continue;
      this.inputs ??= [];
      this.inputs.push(input);
      input.dependents ??= [];
      input.dependents.push(this);
    }
  }

  /** Ends one that no back end runs, such as a user event's. */
  end(failure: Failure | null): void {
    if (failure) this.fail(failure);
    this.markEnded();
  }

  fail(failure: Failure): void {
    if (this.failure) return;
    this.failedItself = true;
    this.inherit(failure);
  }

  /** Fails it and its dependents, in a loop, since a chain of them may be deeper than the stack. */
  inherit(failure: Failure): void {
    const failing: Completion[] = [this];
    for (const completion of failing) {
      if (completion.failure) continue;
      completion.failure = failure;
      completion.record?.add(failure, completion);
      for (const dependent of completion.dependents ?? []) failing.push(dependent);
      completion.inputs = completion.dependents = null;
    }
  }

  /** Does not ask the device. */
  knownFailure(): Failure | null {
    const error = this.failure ? null : this.backend?.failure();
    if (error) this.fail(new Failure(error, 'error'));
    return this.failure;
  }

  status(): number {
    const ended = this.poll();
    return this.error?.code ?? (ended ? CL.COMPLETE : this.progress);
  }

  /**
   * Whether it has ended.
   * @param inputsHaveEnded Whether a command ordered after the inputs has ended. A driver may still report them as
   * running, so they are then waited for.
   */
  poll(inputsHaveEnded = false): boolean {
    if (this.state !== 'submitted') return this.state === 'ended';
    const waits = inputsHaveEnded || this.backend !== null;
    if (!this.pollBackend()) return false;
    const path: Completion[] = [this];
    while (path.length > 0) {
      const { inputs } = path.at(-1)!;
      const input = inputs?.at(-1);
      if (!input) path.pop()!.markEnded();
      else if (input.state === 'ended') inputs!.pop();
      else if (input.state === 'submitted' && input.pollBackend(waits)) path.push(input);
      else return false;
    }
    return true;
  }

  /** Only once the command has been submitted. */
  settled(): Promise<void> {
    this.settling ??= this.backend?.settled() ?? Promise.resolve();
    return this.settling;
  }

  /** The program can no longer ask for its status. */
  release(): void {
    if (!this.dependents && !this.backend?.fallible) this.releaseBackend();
  }

  private pollBackend(waits = false): boolean {
    const { backend } = this;
    if (!backend) return true;
    if (waits) backend.wait();
    this.progress = backend.status();
    if (this.progress > CL.COMPLETE) return false;
    if (!this.knownFailure() && this.profiled) this.times = timesOf(backend);
    this.progress = CL.RUNNING;
    this.releaseBackend();
    return true;
  }

  private releaseBackend(): void {
    this.backend?.release();
    this.backend = null;
  }

  private markEnded(): void {
    this.state = 'ended';
    this.inputs = this.dependents = null;
  }
}

/** A driver that cannot time a command must fail only the query for its times. */
function timesOf(event: BackendEvent): EventTimes | CLError {
  try {
    return event.times();
  } catch (error) {
    if (error instanceof CLError) return error;
    throw error;
  }
}
