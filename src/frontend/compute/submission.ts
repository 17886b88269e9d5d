import type { Event } from '../../objects/event';
import type { EventHandle } from '../../objects/handle';
import { CL } from '../../spec/constants';
import { cl } from './core';
import type { Ledger } from './ledger';
import type { Outcome } from './outcome';

/** Nanoseconds on the device's clock. */
export interface ProfilingTimes {
  readonly queued: bigint;
  readonly submitted: bigint;
  readonly started: bigint;
  readonly ended: bigint;
}

/** A submitted command group. Await it for its result, or pass it to `dependsOn`. */
export class Submission<Result = void> implements Promise<Result> {
  readonly #result: (() => Result) | undefined;
  #settled: Promise<Result> | undefined;
  readonly #ledger: Ledger;
  readonly #outcome: Outcome;

  /** @internal */
  constructor(ledger: Ledger, outcome: Outcome, result?: () => Result) {
    this.#ledger = ledger;
    this.#outcome = outcome;
    this.#result = result;
  }

  get [Symbol.toStringTag](): string {
    return 'Submission';
  }

  /** The event of its last command, for wait lists of the package's other imports. It needs no release. */
  get handle(): EventHandle {
    return this.#outcome.last.handle;
  }

  /** Waits for the commands, and tells when they ran. The queue must have `profiling` on. */
  async profile(): Promise<ProfilingTimes> {
    await this;
    const first = this.#outcome.events[0]!;
    const time = (event: Event, param: number) =>
      BigInt(cl.getEventProfilingInfo(event.handle, param).value as bigint);
    return {
      queued: time(first, CL.PROFILING_COMMAND_QUEUED),
      submitted: time(first, CL.PROFILING_COMMAND_SUBMIT),
      started: time(first, CL.PROFILING_COMMAND_START),
      ended: time(this.#outcome.last, CL.PROFILING_COMMAND_END),
    };
  }

  // biome-ignore lint/suspicious/noThenProperty: a lazy promise, so that a submission that nobody awaits costs none
  then<A = Result, B = never>(
    onResult?: ((result: Result) => A | PromiseLike<A>) | null,
    onFailure?: ((error: unknown) => B | PromiseLike<B>) | null,
  ): Promise<A | B> {
    this.#settled ??= this.#ledger.settle(this.#outcome).then(() => this.#result?.() as Result);
    return this.#settled.then(onResult, onFailure);
  }

  catch<B = never>(onFailure?: ((error: unknown) => B | PromiseLike<B>) | null): Promise<Result | B> {
    return this.then(null, onFailure);
  }

  finally(onEnd?: (() => void) | null): Promise<Result> {
    return this.then().finally(onEnd);
  }
}
