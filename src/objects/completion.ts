/**
 * The outcomes of commands, apart from the events that show them.
 *
 * Programs leak events by the million, often in loops that never let the collector report. So a back end's event is
 * given back as soon as it is seen to be complete, and what remains is plain JavaScript memory.
 */
import type { BackendEvent, EventTimes } from '../backends/backend';
import { CLError } from '../common/error';
import { CL } from '../spec/constants';

const stragglers = new FinalizationRegistry<BackendEvent>((event) => event.release());

export class Completion {
  /** Null before the command is submitted, and again once it is known to be complete. */
  backend: BackendEvent | null = null;
  /** Kept for a completed command on a profiling queue; an error if the driver had none. */
  times: EventTimes | CLError | null = null;
  private knownFailure: CLError | null = null;
  private profiled = false;
  private straggling = false;
  private settling: Promise<void> | null = null;

  constructor(private knownStatus: number) {}

  /** Whether it ended in the front end, with an error. */
  get refused(): boolean {
    return this.knownStatus < 0;
  }

  follow(backend: BackendEvent, profiled: boolean): void {
    this.backend = backend;
    this.profiled = profiled;
  }

  end(status: number, failure: CLError | null): void {
    this.knownStatus = status;
    this.knownFailure = failure;
  }

  status(): number {
    if (!this.backend) return this.knownStatus;
    const status = this.backend.status();
    if (status === CL.COMPLETE) {
      if (this.profiled) this.times = timesOf(this.backend);
      this.knownStatus = status;
      this.release();
    }
    return status;
  }

  failure(): CLError | null {
    return this.backend ? this.backend.failure() : this.knownFailure;
  }

  /** Only once the command has been submitted or has ended. */
  settled(): Promise<void> {
    this.settling ??= this.backend?.settled() ?? Promise.resolve();
    return this.settling;
  }

  /** Leaves the back end's event to the collector, when no pool will look at it again. */
  straggle(): void {
    if (!this.backend) return;
    this.straggling = true;
    stragglers.register(this, this.backend, this);
  }

  release(): void {
    const { backend } = this;
    if (!backend) return;
    this.backend = null;
    if (this.straggling) stragglers.unregister(this);
    if (this.settling) this.settling.then(() => backend.release());
    else backend.release();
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

const SMALLEST_SWEEP = 1024;

/** The completions of one context that may still hold a back end's event. */
export class CompletionPool {
  private open: Completion[] = [];
  private sweepAt = SMALLEST_SWEEP;

  add(completion: Completion): void {
    if (this.open.length >= this.sweepAt) this.sweep();
    this.open.push(completion);
  }

  release(): void {
    for (const completion of this.open) completion.straggle();
    this.open = [];
  }

  private sweep(): void {
    this.open = this.open.filter((completion) => {
      if (!completion.backend) return false;
      const status = completion.status();
      // A failed event is still needed, to fail whatever waits for it.
      if (status < 0) completion.straggle();
      return status > CL.COMPLETE;
    });
    this.sweepAt = Math.max(SMALLEST_SWEEP, 2 * this.open.length);
  }
}
