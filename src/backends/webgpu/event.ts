import { CLError } from '../../common/error';
import { CL } from '../../spec/constants';
import type { BackendEvent, EventTimes } from '../backend';
import type { Gpu } from './gpu';

/** What became of one command. Besides those that callers ask for, a command that can fail by itself has one. */
export class GpuEvent implements BackendEvent {
  serial = Infinity;
  /** Whether the command can fail though the device lives: it reads into the user's memory, or waits for such a read. */
  fallible = false;
  /** Whether the user has asked for its failure. */
  told = false;
  profile: { readonly queued: bigint; readonly startAndEnd: readonly bigint[] } | null = null;
  private error: CLError | null = null;
  private dependents: GpuEvent[] | null = null;

  /** @param queueFailures Where the event adds itself if it fails. */
  constructor(
    private readonly gpu: Gpu,
    private readonly queueFailures: GpuEvent[],
  ) {}

  get hasFailed(): boolean {
    return this.error !== null;
  }

  get mayYetFail(): boolean {
    return this.fallible && !this.gpu.timeline.hasCompleted(this.serial);
  }

  dependOn(cause: GpuEvent): void {
    if (cause.mayYetFail && !cause.error) {
      this.fallible = true;
      cause.dependents ??= [];
      cause.dependents.push(this);
    } else if (cause.error) {
      this.fail(dependencyError(cause.error));
    }
  }

  fail(error: CLError): void {
    const failing: [GpuEvent, CLError][] = [[this, error]];
    const passedOn = dependencyError(error);
    for (const [event, cause] of failing) {
      if (event.error) continue;
      event.error = cause;
      event.queueFailures.push(event);
      for (const dependent of event.dependents ?? []) failing.push([dependent, passedOn]);
    }
  }

  status(): number {
    const { timeline, connection } = this.gpu;
    // A loss is final, so it must be known before the last look at what has completed.
    const lost = connection.lossReason !== null;
    const completed = timeline.hasCompleted(this.serial);
    if (!completed && lost) this.error ??= connection.lossError();
    if (this.error) return this.error.code;
    if (completed) return CL.COMPLETE;
    connection.ensureProgress(() => timeline.hasCompleted(this.serial));
    return CL.SUBMITTED;
  }

  failure(): CLError | null {
    if (this.status() < 0) this.told = true;
    return this.error;
  }

  wait(): void {
    this.gpu.timeline.wait(this.serial);
  }

  settled(): Promise<void> {
    return this.gpu.timeline.settled(this.serial);
  }

  times(): EventTimes {
    const { queued, startAndEnd } = this.profile!;
    const [started, ended] = startAndEnd as [bigint, bigint];
    return { queued, submitted: queued, started, ended, completed: ended };
  }

  release(): void {}
}

function dependencyError(cause: CLError): CLError {
  const code = 'CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST';
  return cause.codeName === code
    ? cause
    : new CLError(code, `a command that it waits for failed: ${cause.reason}`);
}
