import type { WaitOptions } from '../../frontend/decode/signal';
import type { Event } from '../../objects/event';
import type { EventHandle } from '../../objects/handle';
import { CL } from '../../spec/constants';
import { signalOf } from './checks';
import { cl } from './core';
import { awaitSubmission, rejectionFor } from './failures';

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
  readonly #first: Event;
  readonly #last: Event;

  /** @internal */
  constructor(events: readonly Event[], result?: () => Result) {
    this.#first = events[0]!;
    this.#last = events.at(-1)!;
    this.#result = result;
  }

  get [Symbol.toStringTag](): string {
    return 'Submission';
  }

  /** The event of its last command, for wait lists of the package's other imports. It needs no release. */
  get handle(): EventHandle {
    return this.#last.handle;
  }

  /** The same as awaiting it, but a signal can end the wait. The commands still run, and can be awaited again. */
  async wait(options?: WaitOptions): Promise<Result> {
    return this.#settle(signalOf(options));
  }

  /** Waits for the commands, and tells when they ran. The queue must have `profiling` on. */
  async profile(options?: WaitOptions): Promise<ProfilingTimes> {
    await this.wait(options);
    const first = this.#first;
    const time = (event: Event, param: number) =>
      BigInt(cl.getEventProfilingInfo(event.handle, param).value as bigint);
    return {
      queued: time(first, CL.PROFILING_COMMAND_QUEUED),
      submitted: time(first, CL.PROFILING_COMMAND_SUBMIT),
      started: time(first, CL.PROFILING_COMMAND_START),
      ended: time(this.#last, CL.PROFILING_COMMAND_END),
    };
  }

  // biome-ignore lint/suspicious/noThenProperty: a lazy promise, so that a submission that nobody awaits costs none
  then<A = Result, B = never>(
    onResult?: ((result: Result) => A | PromiseLike<A>) | null,
    onFailure?: ((error: unknown) => B | PromiseLike<B>) | null,
  ): Promise<A | B> {
    this.#settled ??= this.#settle();
    return this.#settled.then(onResult, onFailure);
  }

  catch<B = never>(onFailure?: ((error: unknown) => B | PromiseLike<B>) | null): Promise<Result | B> {
    return this.then(null, onFailure);
  }

  finally(onEnd?: (() => void) | null): Promise<Result> {
    return this.then().finally(onEnd);
  }

  async #settle(signal?: AbortSignal): Promise<Result> {
    const { completion, queue } = this.#last;
    await awaitSubmission(this.#last.settled(), signal);
    queue!.failures.poll();
    if (completion.failure) throw rejectionFor(completion.failure);
    return this.#result?.() as Result;
  }
}
