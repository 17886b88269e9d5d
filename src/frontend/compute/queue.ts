import { Event } from '../../objects/event';
import type { EventHandle, QueueHandle } from '../../objects/handle';
import type { Queue as QueueObject } from '../../objects/queue';
import { mismatch, requireNoMore } from './checks';
import { cl, decodeObject, isHandle } from './core';
import { type ElementOf, newArray, type TypedArray } from './elements';
import { refusal } from './errors';
import { GraphNode } from './graph';
import type { Place } from './memory';
import type { Outcome } from './outcome';
import { Plan } from './plan';
import { GraphRecorder } from './recorder';
import { type Reduction, resultTypeOf, scratchBuffer } from './reduce';
import { type Home, Run } from './step';
import { Submission } from './submission';
import { Submitter } from './submitter';

export class Queue extends Submitter<Submission> {
  readonly #home: Home;
  readonly #object: QueueObject;
  #isDisposed = false;
  /** The last barrier of an out-of-order queue. Its commands follow it by themselves, but host tasks must be told. */
  #barrier: Outcome | null = null;

  /** @internal Takes over a reference. */
  constructor(home: Home, object: QueueObject) {
    super();
    this.#home = home;
    this.#object = object;
    // Reductions and host tasks make objects in the context, which may be disposed before the queue.
    home.context.retain();
  }

  /** For the package's other imports. Retain it to keep it past `dispose`. */
  get handle(): QueueHandle {
    this.#requireLive();
    return this.#object.handle;
  }

  /** Resolves with a new array of what the place holds once the earlier writes to it are done. */
  read<T extends TypedArray>(source: Place<T>, ...surplus: []): Submission<T> {
    requireNoMore(surplus, 'read(source)');
    const { memory, length } = this.newPlan().regionOf(source, 'source');
    const array = newArray(memory.type, length) as T;
    return this.planned(
      (group) => group.copy(source, array),
      (plan) => this.#enqueue(plan, () => array),
    );
  }

  /** Resolves with the sum, the minimum or the maximum of a buffer or a range. */
  async reduce<T extends TypedArray>(
    reduction: Reduction,
    source: Place<T>,
    ...surplus: []
  ): Promise<ElementOf<T>> {
    requireNoMore(surplus, 'reduce(reduction, source)');
    const { type } = this.newPlan().regionOf(source, 'source').memory;
    const resultType = resultTypeOf(reduction, type);
    const result = scratchBuffer(this.#home, resultType, 1);
    try {
      this.submit((group) => group.reduce(reduction, source, result));
      const [value] = await this.read(result);
      return (type.name.startsWith('Big') ? value : Number(value)) as ElementOf<T>;
    } finally {
      result.dispose();
    }
  }

  /** Resolves once everything that was submitted to the queue so far has completed. */
  async finish(): Promise<void> {
    const plan = this.newPlan();
    plan.steps = [{ run: (run) => run.follow(cl.enqueueMarker(this.handle, true)) }];
    await this.accept(plan);
  }

  /** Starts a graph, which any queue of the context can replay. */
  record(): GraphRecorder {
    return new GraphRecorder(this.#home, this);
  }

  /** Submitted commands still run. Disposing twice does nothing. */
  dispose(): void {
    if (this.#isDisposed) return;
    this.#isDisposed = true;
    cl.releaseCommandQueue(this.#object.handle);
    this.#home.context.release();
  }

  /** @internal */
  protected newPlan(): Plan {
    this.#requireLive();
    return new Plan(this.#home, null);
  }

  /** @internal */
  protected accept(plan: Plan): Submission {
    return this.#enqueue(plan);
  }

  #requireLive(): void {
    if (this.#isDisposed) throw refusal('the queue has been disposed', 'CL_INVALID_OPERATION');
  }

  #enqueue<Result>(plan: Plan, result?: () => Result): Submission<Result> {
    const { ledger } = this.#home;
    const lane = this.#object.outOfOrder ? null : this.#object;
    const waits: Outcome[] = this.#barrier && !this.#barrier.ended ? [this.#barrier] : [];
    const wanted = plan.accesses.concat(plan.changingAccesses.flatMap((current) => current()));
    const accesses = wanted.map((access) => access.history.plan(access, lane, waits));
    const run = new Run(this.#object, ledger, ledger.begin(lane), this.#waitListOf(waits, plan.dependencies));
    const { outcome } = run;
    try {
      for (const step of plan.steps) step.run(run);
      if (outcome.events.length === 0) run.mark();
    } finally {
      // Even if a later step is refused, the earlier ones run, and other commands must wait for them.
      if (outcome.events.length > 0) {
        ledger.add(outcome);
        for (const access of accesses) access.history.note(access, outcome);
      }
    }
    if (plan.isBarrier && !lane) this.#barrier = outcome;
    return new Submission(ledger, outcome, result);
  }

  #waitListOf(waits: readonly Outcome[], dependencies: readonly unknown[]): readonly EventHandle[] {
    if (waits.length === 0 && dependencies.length === 0) return [];
    const derived = waits.map((outcome) => outcome.last.handle);
    return [...new Set([...derived, ...dependencies.map((dependency) => this.#eventOf(dependency))])];
  }

  #eventOf(dependency: unknown): EventHandle {
    if (dependency instanceof GraphNode) {
      throw refusal(
        'dependsOn is given a node of a graph, which a queue cannot wait for',
        'CL_INVALID_EVENT',
      );
    }
    const handle = dependency instanceof Submission ? dependency.handle : dependency;
    if (!isHandle(handle)) throw mismatch('a dependency', 'a submission or an event', dependency);
    const event = decodeObject(handle, Event, 'a dependency');
    if (event.context === this.#home.context) return event.handle;
    throw refusal('dependsOn is given a submission or event of another context', 'CL_INVALID_CONTEXT');
  }
}
