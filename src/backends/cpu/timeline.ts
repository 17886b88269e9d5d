/**
 * Runs the commands of all queues one after another, in the order of their submission.
 *
 * A launch that is not small waits until the program flushes, waits or returns to the event loop. If the program blocks,
 * its thread takes part, and so a lone small job needs no worker. Otherwise the workers run it, and this thread starts
 * what comes next when they signal.
 */

import { CLError } from '../../common/error';
import { inBackground, nanoseconds } from '../../host/clock';
import { requestCollection } from '../../host/garbage-collector';
import { EXIT_GRACE_MS, finishAtNaturalEnd, onThreadExit, pollUntil } from '../../host/thread-exit';
import { MAX_BYTES_IN_FLIGHT } from '../in-flight';
import { attempt, runTransfer } from '../in-memory/transfers';
import { runsOnCaller } from './compiled-variant';
import { LaunchRun } from './launch-run';
import { arena, replaceArena, whenStorageIsFreed } from './memory/arena';
import type { Progress, Step, Task } from './task';
import { Pool } from './threads/pool';

/** Past either, a submission first waits for all that came before. */
const MAX_WAITING = { tasks: 2 ** 16, bytes: MAX_BYTES_IN_FLIGHT };
const GIVE_BACK_AFTER_MS = 1000;
const ABANDONED = 'it was abandoned, as it had not ended a second after its context was released';

class Timeline implements Progress {
  private waiting: Task[] = [];
  /** The index of the first that has not ended. */
  private next = 0;
  private heldBytes = 0;
  private transferBytes = 0;
  private running: LaunchRun | null = null;
  private threads: Pool | null = null;
  private readonly waiters = new Map<Task, { promise: Promise<void>; resolve(): void }>();
  private isAdvanceDue = false;
  private isGivingBackDue = false;

  constructor() {
    const flushAll = () => () => {
      this.advance();
      return this.isIdle;
    };
    finishAtNaturalEnd(flushAll);
    onThreadExit(() => pollUntil(flushAll(), EXIT_GRACE_MS));
    whenStorageIsFreed(() => this.giveBackLater());
  }

  get isIdle(): boolean {
    return this.waiting.length === 0;
  }

  get isFull(): boolean {
    return this.waiting.length >= MAX_WAITING.tasks || this.heldBytes > MAX_WAITING.bytes;
  }

  private get pool(): Pool {
    if (!this.threads) {
      this.threads = new Pool(arena().memory);
      this.threads.onSignal = () => this.advance();
      this.threads.setAwaited(this.waiters.size > 0);
    }
    return this.threads;
  }

  progressTowardsRoom(bytes: number): Promise<void> | null {
    const isFull =
      this.waiting.length >= MAX_WAITING.tasks / 2 || this.transferBytes + bytes > MAX_WAITING.bytes;
    return isFull && !this.isIdle ? this.settled(this.waiting[this.next]!) : null;
  }

  /** Only while it is idle. A failure is the task's alone. */
  runNow(task: Task): void {
    while (this.proceed(task, true));
    this.end(task);
  }

  add(task: Task): void {
    this.waiting.push(task);
    this.heldBytes += task.waiting!.heldBytes;
    this.transferBytes += task.waiting!.transferBytes;
    if (this.isAdvanceDue) return;
    this.isAdvanceDue = true;
    inBackground(0, () => {
      this.isAdvanceDue = false;
      this.advance();
    });
  }

  advance(): void {
    this.runUntil(this.waiting.at(-1), false);
  }

  complete(task = this.waiting.at(-1)): void {
    this.runUntil(task, true);
  }

  settled(task: Task): Promise<void> {
    if (task.state === 'ended') return Promise.resolve();
    if (!this.waiters.has(task)) {
      let resolve!: () => void;
      const promise = new Promise<void>((done) => {
        resolve = done;
      });
      this.waiters.set(task, { promise, resolve });
      this.threads?.setAwaited(true);
    }
    const { promise } = this.waiters.get(task)!;
    this.advance();
    return promise;
  }

  /** Drops the commands of a released context that still have not ended after a while, unless they would show. */
  abandonLater(owner: object): void {
    const own = (): Task[] => this.waiting.slice(this.next).filter((task) => task.owner === owner);
    if (own().length === 0) return;
    inBackground(EXIT_GRACE_MS, () => {
      const tasks = own();
      const prints = (step: Step): boolean => step.kind === 'launch' && step.variant.prints;
      if (tasks.some((task) => task.waiting!.target?.length || task.steps.some(prints))) {
        this.abandonLater(owner);
        return;
      }
      for (const task of tasks) {
        task.skip();
        task.supervisor?.cancelled(new CLError('CL_OUT_OF_RESOURCES', ABANDONED));
        task.supervisor = null;
        if (task.state === 'running' && this.running) this.pool.job.stopFrom(1);
      }
    });
  }

  private runUntil(last: Task | undefined, blocks: boolean): void {
    while (last && last.state !== 'ended') {
      const task = this.waiting[this.next]!;
      if (!this.proceed(task, blocks)) this.finish(task);
      else if (this.running && !blocks && this.pool.job.askForSignal()) return;
    }
  }

  /** Goes on with the task's current step, or starts its next. Returns false once there is nothing left to do. */
  private proceed(task: Task, blocks: boolean): boolean {
    const [{ running }, { clock }] = [this, task];
    if (running) {
      const { job } = this.pool;
      if (blocks || !(job.hasEnded || running.delegate())) running.complete();
      if (!job.hasEnded) return true;
      this.running = null;
      const error = running.conclude();
      if (task.steps.length > 0) task.error ??= error;
      if (clock && task.started === 1) clock.started = job.times[0]!;
      if (clock) clock.ended = job.times[1]!;
      return true;
    }
    const step = task.steps[task.started];
    if (!step || task.failure()) return false;
    task.state = 'running';
    if (clock && task.started === 0) clock.started = nanoseconds();
    task.started++;
    task.error = attempt(() => this.start(step));
    if (clock) clock.ended = nanoseconds();
    if (this.running && step.kind === 'launch') {
      const run = this.running;
      if (blocks || runsOnCaller(step) || !(run.tryAlone() || run.delegate())) run.complete();
    }
    return true;
  }

  private start(step: Step): void {
    if (step.kind === 'launch') this.running = new LaunchRun(step, this.pool);
    else runTransfer(step);
  }

  private finish(task: Task): void {
    const { error, supervisor } = task;
    this.heldBytes -= task.waiting!.heldBytes;
    this.transferBytes -= task.waiting!.transferBytes;
    this.end(task);
    if (2 * ++this.next > this.waiting.length) {
      this.waiting = this.waiting.slice(this.next);
      this.next = 0;
    }
    if (error && supervisor) this.spread(error, supervisor);
    this.waiters.get(task)?.resolve();
    if (this.waiters.delete(task) && this.waiters.size === 0) this.threads?.setAwaited(false);
  }

  private end(task: Task): void {
    const { clock } = task;
    if (clock && task.started === 0) clock.started = clock.ended = nanoseconds();
    task.end();
  }

  private spread(error: CLError, supervisor: NonNullable<Task['supervisor']>): void {
    supervisor.failed(error);
    for (const later of this.waiting.slice(this.next)) {
      // The rest of the same command, such as reading an array back, runs as it would after a failure at submission.
      if (later.supervisor !== supervisor && later.supervisor?.mayRun() === false) later.skip();
    }
  }

  private giveBackLater(): void {
    if (this.isGivingBackDue || !arena().isMostlyUnused) return;
    this.isGivingBackDue = true;
    inBackground(GIVE_BACK_AFTER_MS, () => {
      this.isGivingBackDue = false;
      if (!this.isIdle) this.giveBackLater();
      else if (arena().isMostlyUnused && attempt(replaceArena) === null) {
        this.threads?.stop();
        this.threads = null;
        inBackground(GIVE_BACK_AFTER_MS / 10, requestCollection);
      }
    });
  }
}

export const timeline = new Timeline();
