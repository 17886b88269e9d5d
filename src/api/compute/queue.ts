import { isRecord } from '../../frontend/decode/is-record';
import type { WaitOptions } from '../../frontend/decode/signal';
import type { Queue as QueueObject } from '../../objects/command-queue';
import { Event } from '../../objects/event';
import type { QueueHandle } from '../../objects/handle';
import type { Completion } from '../../objects/queue/completion';
import { mismatch, requireFunction, requireNoMore, signalOf } from './checks';
import { cl, decodeObject, isHandle } from './core';
import { type ElementOf, type HostArray, newArray, type TypedArray } from './elements';
import { refusal } from './errors';
import { rejectionFor, ThrownFailure } from './failures';
import { GraphNode } from './graph';
import { laneOf } from './history';
import type { Place } from './memory';
import { Plan } from './plan';
import type { KernelCall } from './program';
import type { NDRange, Range } from './range';
import { GraphRecorder } from './recorder';
import { type Reduction, resultTypeOf } from './reduce';
import { rehearse } from './rehearsal';
import { ScratchPool, scratchBuffer } from './scratch';
import { type ContextState, eventOf, Run, type Step } from './step';
import { hostArrayOf } from './structs';
import { Submission } from './submission';
import { Submitter } from './submitter';

export class Queue extends Submitter<Submission> {
  readonly #contextState: ContextState;
  readonly #object: QueueObject;
  readonly #pool = new ScratchPool();
  #isDisposed = false;
  /** The last barrier of an out-of-order queue. Its commands follow it by themselves, but host tasks must be told. */
  #barrier: Event | null = null;

  /** @internal Takes over a reference. */
  constructor(contextState: ContextState, object: QueueObject) {
    super();
    this.#contextState = contextState;
    this.#object = object;
    // Reductions and host tasks make objects in the context, which may be disposed before the queue.
    contextState.context.retain();
  }

  /** For the package's other imports. Retain it to keep it past `dispose`. */
  get handle(): QueueHandle {
    this.#requireLive();
    return this.#object.handle;
  }

  /** Resolves with a new array of what the place holds once the earlier writes to it are done. */
  read<T extends HostArray>(source: Place<T>): Submission<T>;
  read<T extends HostArray>(source: Place<T>, options: WaitOptions | undefined): Promise<T>;
  read<T extends HostArray>(source: Place<T>, ...others: unknown[]): Promise<T> {
    const options = takeOptions(others, 'read(source, { signal }?)');
    return options ? this.#readUntilAborted(source, options) : this.#read(source);
  }

  async #readUntilAborted<T extends HostArray>(source: Place<T>, options: WaitOptions): Promise<T> {
    const signal = signalOf(options);
    let bytes!: ArrayBuffer;
    const submission = this.#read(source, ({ buffer }) => {
      bytes = buffer as ArrayBuffer;
    });
    try {
      return await submission.wait({ signal });
    } catch (error) {
      // Nobody can get the array now. Once it is detached, `cpu` need not finish an endless kernel to fill it.
      eventOf(submission.handle).completion.fail(new ThrownFailure(error, 'a read', 'cancellation'));
      structuredClone(bytes, { transfer: [bytes] });
      throw error;
    }
  }

  #read<T extends HostArray>(source: Place<T>, onArray?: (array: TypedArray) => void): Submission<T> {
    const { memory, length } = this.newPlan().regionOf(source, 'source');
    const array = newArray(memory.type, length);
    onArray?.(array);
    return this.planned(
      (group) => group.copy(source as Place, array),
      (plan) => this.#enqueue(plan, () => hostArrayOf(memory.type, array) as T),
    );
  }

  /** Resolves with the sum, the minimum or the maximum of a buffer or a range. */
  async reduce<T extends TypedArray>(
    reduction: Reduction,
    source: Place<T>,
    ...others: [options?: WaitOptions]
  ): Promise<ElementOf<T>> {
    const signal = signalOf(takeOptions(others, 'reduce(reduction, source, { signal }?)'));
    const { type } = this.newPlan().regionOf(source, 'source').memory;
    const resultType = resultTypeOf(reduction, type);
    const result = scratchBuffer(this.#contextState, resultType, 1);
    try {
      this.submit((group) => group.reduce(reduction, source, result));
      const [value] = await this.#readUntilAborted(result, { signal });
      return (type.name.startsWith('Big') ? value : Number(value)) as ElementOf<T>;
    } finally {
      result.dispose();
    }
  }

  /** Waits for everything that was submitted to the queue so far. Rejects with a failure that nothing has reported. */
  async finish(options?: WaitOptions): Promise<void> {
    const signal = signalOf(options);
    const plan = this.newPlan();
    plan.steps = [{ run: (run) => run.follow(cl.enqueueMarker(this.handle, true)) }];
    const marker = this.accept(plan);
    await marker.wait({ signal });
    const failed = this.#object.failures.takeUnreported(eventOf(marker.handle).completion);
    if (failed) throw rejectionFor(failed.failure!);
  }

  /** Compiles all that `parallelFor` would need for this range and these arguments, and runs nothing. */
  async warmUp(range: Range | NDRange, call: KernelCall, options?: WaitOptions): Promise<void> {
    const signal = signalOf(options);
    await this.planned(
      (group) => group.parallelFor(range, call),
      ({ steps }) => Promise.all(steps.map((step) => step.warmUp!(this.handle, { signal }))),
    );
  }

  /**
   * Builds and compiles in the background for the launches and sequences that `work` submits, and runs nothing.
   * `work` is stopped at each program that has yet to be built, and is then called again.
   */
  async prepare(work: (submitter: Submitter<void>) => unknown, options?: WaitOptions): Promise<void> {
    requireFunction(work, 'work');
    await rehearse(this.#contextState, this, work, signalOf(options));
  }

  /** Resolves once arrays of so many bytes can be copied or read, or made into buffers, without blocking. */
  async waitForRoom(bytes: number, options?: WaitOptions): Promise<void> {
    await cl.waitForRoomAsync(this.handle, bytes, { signal: signalOf(options) });
  }

  /** Starts a graph, which any queue of the context can replay. */
  record(): GraphRecorder {
    return new GraphRecorder(this.#contextState, this);
  }

  /** Submitted commands still run. Disposing twice does nothing. */
  dispose(): void {
    if (this.#isDisposed) return;
    this.#isDisposed = true;
    this.#pool.clear();
    cl.releaseCommandQueue(this.#object.handle);
    this.#contextState.context.release();
  }

  /** @internal */
  protected newPlan(): Plan {
    this.#requireLive();
    return new Plan(this.#contextState, null, this.#pool);
  }

  /** @internal */
  protected accept(plan: Plan): Submission {
    return this.#enqueue(plan);
  }

  #requireLive(): void {
    if (this.#isDisposed) throw refusal('the queue has been disposed', 'CL_INVALID_OPERATION');
  }

  #enqueue<Result>(plan: Plan, result?: () => Result): Submission<Result> {
    const queue = this.#object;
    const lane = laneOf(queue);
    const accesses = plan.currentAccesses();
    const waits = plan.dependencies.map((dependency) => this.#eventOf(dependency));
    const inputs = new Set<Completion>(waits.map(({ completion }) => completion));
    if (this.#barrier?.completion.isRunning) waits.push(this.#barrier);
    const spans = accesses.map((access) => access.allocation.history.plan(access, lane, waits));
    for (const { allocation, reads } of accesses) allocation.writers.collect(reads, inputs);

    const run = new Run(queue, waits.length === 0 ? [] : [...new Set(waits)].map(({ handle }) => handle), [
      ...inputs,
    ]);
    try {
      queue.scheduler.withDataflow(run, () => runSteps(run, plan.steps));
    } finally {
      const last = run.events.at(-1);
      if (last && !lane && plan.scratch.length > 0) this.#pool.lastUser = last.completion;
      for (let at = 0; last && at < accesses.length; at++) {
        const { allocation, replaces, amends } = accesses[at]!;
        allocation.history.note(spans[at]!, last, lane);
        allocation.writers.replace(replaces, last.completion);
        allocation.writers.amend(amends, last.completion, queue.failures);
      }
    }
    if (plan.isBarrier && !lane) this.#barrier = run.last;
    return new Submission(run.events, result);
  }

  #eventOf(dependency: unknown): Event {
    if (dependency instanceof GraphNode) {
      throw refusal(
        'dependsOn is given a node of a graph, which a queue cannot wait for',
        'CL_INVALID_EVENT',
      );
    }
    const handle = dependency instanceof Submission ? dependency.handle : dependency;
    if (!isHandle(handle)) throw mismatch('a dependency', 'a submission or an event', dependency);
    const event = decodeObject(handle, Event, 'a dependency');
    if (event.context === this.#contextState.context) return event;
    throw refusal('dependsOn is given a submission or event of another context', 'CL_INVALID_CONTEXT');
  }
}

/** Anything but a plain object, such as an offset or an array to fill, is an argument too many. */
function takeOptions(others: readonly unknown[], usage: string): WaitOptions | undefined {
  const [options] = others;
  const isGiven = options === undefined || isRecord(options);
  requireNoMore(isGiven ? others.slice(1) : others, usage);
  return options as WaitOptions | undefined;
}

/** If a step is refused after others were enqueued, those still run, and the submission counts as failed. */
function runSteps(run: Run, steps: readonly Step[]): void {
  try {
    for (const step of steps) step.run(run);
    if (run.events.length === 0) run.mark();
  } catch (error) {
    if (run.hasBegun) {
      run.mark();
      run.last.completion.fail(new ThrownFailure(error, 'a submission', 'cancellation'));
    }
    throw error;
  }
}
