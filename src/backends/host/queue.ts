/** Commands run as they are submitted, on the caller's thread, so every event is already over. */
import { CLError } from '../../common/error';
import { onThreadExit } from '../../common/thread-exit';
import { CL } from '../../spec/constants';
import type { BackendEvent, BackendKernel, BackendQueue, EventTimes } from '../backend';
import type { Command, Launch } from '../command';
import { runTransfer } from './transfers';

export interface HostKernel extends BackendKernel {
  run(launch: Launch): void;
}

/** Shared by a failed command and all that failed because of it. */
interface Failure {
  readonly error: CLError;
  told: boolean;
}

class HostEvent implements BackendEvent {
  constructor(
    readonly cause: Failure | null,
    private readonly skipped: boolean,
    private readonly started: bigint,
    private readonly ended: bigint,
  ) {}

  status(): number {
    return this.error()?.code ?? CL.COMPLETE;
  }

  failure(): CLError | null {
    if (this.cause) this.cause.told = true;
    return this.error();
  }

  private error(): CLError | null {
    if (!this.cause) return null;
    return this.skipped ? skippedAfter(this.cause) : this.cause.error;
  }

  wait(): void {}

  async settled(): Promise<void> {}

  times(): EventTimes {
    const { started, ended } = this;
    return { queued: started, submitted: started, started, ended, completed: ended };
  }

  release(): void {}
}

function skippedAfter({ error }: Failure): CLError {
  if (error.codeName === 'CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST') return error;
  const reason = `the command did not run, because an earlier one failed: ${error.reason}`;
  return new CLError('CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST', reason);
}

const lastFailures = new Map<HostQueue, Failure>();

/** A program that never waits would otherwise seem to have run without a fault. */
function printUntoldFailures(): void {
  for (const { error, told } of new Set(lastFailures.values()))
    if (!told)
      process.stderr.write(`strictcl: a command failed, and nothing waited for it: ${error.reason}\n`);
}

export class HostQueue implements BackendQueue {
  private readonly profiling: boolean;
  private readonly inOrder: boolean;
  /** The first failure. Until somebody is told of it, commands ordered after it fail too: their input is wrong. */
  private failed: Failure | null = null;
  /** On an out-of-order queue, the failure that the last barrier ran into. */
  private fenced: Failure | null = null;

  constructor(properties: number) {
    this.profiling = (properties & CL.QUEUE_PROFILING_ENABLE) !== 0;
    this.inOrder = (properties & CL.QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) === 0;
  }

  submit(
    command: Command,
    waitFor: readonly BackendEvent[],
    blocking: boolean,
    wantEvent: boolean,
  ): HostEvent | null {
    if (blocking) this.throwUntoldFailure();
    const inherited = this.inheritedFailure(command, waitFor as readonly HostEvent[]);
    const started = this.now();
    const cause = inherited ?? attempt(command);
    if (cause && blocking) {
      cause.told = true;
      throw inherited ? skippedAfter(cause) : cause.error;
    }
    if (cause && !untold(this.failed)) this.noteFailure(cause);
    if (cause && command.kind === 'barrier') this.fenced = cause;
    return wantEvent ? new HostEvent(cause, inherited !== null, started, this.now()) : null;
  }

  private noteFailure(failure: Failure): void {
    this.failed = failure;
    lastFailures.set(this, failure);
    onThreadExit(printUntoldFailures);
  }

  private inheritedFailure(command: Command, waitFor: readonly HostEvent[]): Failure | null {
    for (const { cause } of waitFor) {
      // Whoever knows of the cause does not yet know that this command is lost too.
      if (cause) return cause.told ? { error: skippedAfter(cause), told: false } : cause;
    }
    const waitsForAll = waitFor.length === 0 && (command.kind === 'marker' || command.kind === 'barrier');
    return untold(this.inOrder || waitsForAll ? this.failed : this.fenced);
  }

  private now(): bigint {
    return this.profiling ? process.hrtime.bigint() : 0n;
  }

  flush(): void {}

  finish(): void {
    this.throwUntoldFailure();
  }

  throwUntoldFailure(): void {
    const failure = untold(this.failed);
    if (!failure) return;
    failure.told = true;
    throw failure.error;
  }

  release(): void {
    lastFailures.delete(this);
    const failure = untold(this.failed);
    if (failure)
      process.emitWarning(
        `A command failed, and no call has reported it: ${failure.error.reason}`,
        'strictcl',
      );
  }
}

function untold(failure: Failure | null): Failure | null {
  return failure?.told === false ? failure : null;
}

function run(command: Command): void {
  if (command.kind === 'launch') (command.kernel as HostKernel).run(command);
  else if (command.kind === 'replay') command.commands.forEach(run);
  else runTransfer(command);
}

function attempt(command: Command): Failure | null {
  try {
    run(command);
    return null;
  } catch (error) {
    if (error instanceof CLError) return { error, told: false };
    // The engine's own limits, of stack depth or array size.
    if (error instanceof RangeError)
      return { error: new CLError('CL_OUT_OF_RESOURCES', error.message), told: false };
    throw error;
  }
}
