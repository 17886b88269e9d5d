/**
 * The record of failures. A back end only tells the status of its events. What a failure means is decided here:
 * - It fails the commands that wait for the failed one, on any queue (`completion.ts`).
 * - The next blocking call on each queue that lost a command throws it, unless a wait has reported it.
 * - If device memory is left wrong, and that is known before the queue's later commands are submitted, they are skipped
 *   until it has been reported.
 * - If nothing reports it, it is printed when the queue is released, or at exit.
 */
import { CLError } from '../../common/error';
import { onThreadExit } from '../../host/thread-exit';
import type { Completion } from './completion';
import { CompletionPool, orphans } from './completion-pool';

/**
 * - `fault`: a command failed as it was submitted, and left device memory wrong.
 * - `error`: any other failure that the program does not know of yet.
 * - `cancellation`: the program asked for it or has been told already, so only a wait reports it.
 */
export type FailureKind = 'fault' | 'error' | 'cancellation';

/** The root cause of a failure. It is shared by the command that failed first, and by all that failed because of it. */
export class Failure {
  /** The records in which it is still unreported. */
  readonly records = new Set<FailureRecord>();
  /** Whether any call has thrown it. */
  seen = false;
  private derived: CLError | null = null;

  constructor(
    readonly error: CLError,
    readonly kind: FailureKind,
  ) {}

  /** The error of whatever waited for the failed command. */
  get waitError(): CLError {
    const { code, codeName, reason } = this.error;
    const status = 'CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST';
    if (codeName === status) return this.error;
    this.derived ??= new CLError(status, `an earlier event failed with status ${code}: ${reason}`);
    return this.derived;
  }

  /** Call it just before a wait throws the failure. */
  markReported(): void {
    this.seen = true;
    for (const record of this.records) record.forget(this);
  }
}

/** The records of live queues, and of released queues that still have a failure to report. */
const records = new Set<FailureRecord>();

/** The failures among one queue's commands that the program has not been told of. */
export class FailureRecord {
  private readonly running = new CompletionPool();
  /** For each, the first of this queue's commands that it failed. */
  private readonly unreported = new Map<Failure, Completion>();
  /** The unreported failures that stop later commands. */
  private readonly faults = new Set<Failure>();
  /** The failure of the last barrier that had one. */
  private barrierFault: Failure | null = null;
  private released = false;

  constructor() {
    records.add(this);
    onThreadExit(FailureRecord.printUnreported);
  }

  get failures(): Failure[] {
    return [...this.unreported.keys()];
  }

  watch(completion: Completion): void {
    this.running.add(completion);
  }

  add(failure: Failure, command: Completion): void {
    if (failure.kind === 'cancellation' || this.unreported.has(failure)) return;
    this.unreported.set(failure, command);
    failure.records.add(this);
    records.add(this);
  }

  /** Call it for a command that failed, or was skipped, at submission. After a fault, later commands are skipped. */
  blockLaterCommands({ failure, isolated }: Completion, isBarrier: boolean): void {
    if (failure?.kind !== 'fault' || isolated) return;
    this.faults.add(failure);
    if (isBarrier) this.barrierFault = failure;
  }

  /** @param followsAll Whether the command is ordered after all earlier ones, and not only after the barriers. */
  blockingFault(followsAll: boolean): Failure | null {
    if (this.faults.size === 0) return null;
    if (followsAll) return this.faults.values().next().value!;
    return this.barrierFault && this.faults.has(this.barrierFault) ? this.barrierFault : null;
  }

  forget(failure: Failure): void {
    this.unreported.delete(failure);
    this.faults.delete(failure);
    failure.records.delete(this);
    if (this.released && this.unreported.size === 0) records.delete(this);
  }

  /** Learns how the commands have ended, up to the first that still runs. */
  poll(): void {
    this.running.dropEnded();
  }

  /**
   * Returns the earliest failed command, among those up to `last` if that is given, and clears their failures. Those
   * of other isolated commands stay: they are unrelated, so each needs a report of its own.
   */
  takeUnreported(last?: Completion): Completion | null {
    if (this.unreported.size === 0) return null;
    const failed = [...this.unreported.values()].filter(({ serial }) => !last || serial <= last.serial);
    if (failed.length === 0) return null;
    const first = failed.reduce((a, b) => (a.serial <= b.serial ? a : b));
    for (const command of failed) {
      if (command === first || !command.isolated) this.forget(command.failure!);
    }
    first.failure!.seen = true;
    return first;
  }

  throwUnreported(last?: Completion): void {
    const failed = this.takeUnreported(last);
    if (failed) throw failed.error;
  }

  /** An isolated command can still be awaited after its queue is gone, so its failure waits for the exit. */
  release(): void {
    this.released = true;
    orphans.adopt(this.running);
    const failed = this.failures.filter((failure) => !this.unreported.get(failure)!.isolated);
    for (const failure of failed) this.forget(failure);
    if (this.unreported.size === 0) records.delete(this);
    for (const reason of reasonsOf(failed))
      process.emitWarning(`A command failed, and no call has reported it: ${reason}`, 'strictcl');
  }

  /** A program that never waits would otherwise seem to have run without a fault. */
  private static printUnreported(): void {
    orphans.noteKnownFailures();
    for (const record of records) record.running.noteKnownFailures();
    for (const reason of reasonsOf(unreportedFailures()))
      process.stderr.write(`strictcl: a command failed, and nothing waited for it: ${reason}\n`);
  }
}

export function unreportedFailures(): Failure[] {
  return [...records].flatMap((record) => record.failures);
}

/** A lost device fails thousands of commands for one reason. */
function reasonsOf(failures: readonly Failure[]): Set<string> {
  return new Set(failures.map(({ error }) => error.reason));
}
