/// <reference lib="es2024.sharedmemory" />

import { CLError } from '../../common/error';
import { optionalKoffi } from '../../host/addons';
import { milliseconds } from '../../host/clock';
import { forceExit } from '../../host/forced-exit';
import { EXIT_GRACE_MS, finishAtNaturalEnd, onThreadExit } from '../../host/thread-exit';
import {
  isMainThread,
  MessageChannel,
  type MessagePort,
  receiveMessageOnPort,
  renewPort,
  type Worker,
} from '../../host/workers';
import {
  type AdapterChoice,
  type AdapterFacts,
  createSharedState,
  Parking,
  type PipelineDescription,
  Slot,
  type WorkerMessage,
} from './protocol';
import { SharedCopy } from './shared-copy';
import { changesBefore, spinTimesFor } from './spin';
import { startWorker } from './start-worker';
import { script as gpuWorker } from './worker/main.script';
import { script as shieldThread } from './worker/shield-thread.script';

/** A blocked thread gets no events, so it looks this often whether the worker still exists. */
const LIFE_CHECK_MILLISECONDS = 200;
const START_LIMIT_MILLISECONDS = 120_000;
/** NVIDIA's driver takes seconds to free a full GPU. */
const END_LIMIT_MILLISECONDS = 20_000;

type Listeners = {
  [Kind in 'data' | 'times' | 'answer' | 'compiled']?: (
    message: Extract<WorkerMessage, { kind: Kind }>,
  ) => void;
};

/** The connections whose workers may still be inside Dawn. */
const running = new Set<Connection>();
/** Whether the thread is exiting, so that workers must be parked whenever it does not wait for them. */
let exiting = false;

function parkAll(): void {
  exiting = true;
  const areParked = [...running].every((connection) => connection.park(EXIT_GRACE_MS));
  if (areParked) return;
  // Only the main thread can force an exit. A worker thread must wait for the GPU, as the process goes on after it.
  exiting = !(isMainThread && forceExit());
  for (const connection of running) {
    if (exiting) connection.park();
    else connection.resume();
  }
}

function flushAll(): () => boolean {
  const tests = [...running].flatMap((connection) => connection.flushCommands?.() ?? []);
  return () => tests.every((hasEnded) => hasEnded());
}

/** The host's end of a GPU worker: starts it, waits for it, hears of its end, and makes it safe to stop. */
export class Connection {
  readonly shared = createSharedState();
  readonly adapter: AdapterFacts;
  readonly listeners: Listeners = {};
  /** Flushes the commands so far, and returns a test of whether they have all ended. */
  flushCommands: (() => () => boolean) | null = null;
  /** Why nothing more will complete. */
  lossReason: string | null = null;
  private readonly control = this.shared.control;
  private readonly sharedCopy = new SharedCopy(this.shared.sharedCopy);
  private readonly worker: Worker;
  private port: MessagePort;
  private started: AdapterFacts | null = null;
  private received = 0;
  private spinMs = 0;
  private lastLifeCheckAt = milliseconds();

  /** Calls `whileStarting` as the worker starts. Throws an error that says why, if there is no adapter. */
  constructor(choice: AdapterChoice, whileStarting?: (hasStarted: () => boolean) => void) {
    const { port1, port2 } = new MessageChannel();
    const setup = { shared: this.shared, port: port2, choice, shield: null };
    this.port = port1;
    this.worker = startWorker(isMainThread ? gpuWorker : shieldThread, setup);
    this.worker.on('error', (error) => this.markGone(`the GPU worker failed: ${error.message}`));
    this.worker.on('exit', () => this.markGone('the GPU worker ended'));
    this.worker.unref();
    onThreadExit(parkAll);
    finishAtNaturalEnd(flushAll);
    running.add(this);
    // At the first large transfer this would stall the event loop, and stopping a thread meanwhile would abort the process.
    optionalKoffi();
    whileStarting?.(() => {
      this.receiveMessages();
      return this.started !== null || this.lossReason !== null;
    });

    const deadline = milliseconds() + START_LIMIT_MILLISECONDS;
    this.waitUntil(() => this.started !== null || milliseconds() > deadline);
    if (!this.started)
      throw new CLError('CL_DEVICE_NOT_AVAILABLE', this.lossReason ?? 'the GPU worker did not start');
    this.adapter = this.started;
    this.spinMs = spinTimesFor(this.adapter).hostForWorker;
  }

  lossError(): CLError {
    return new CLError(
      'CL_OUT_OF_RESOURCES',
      `${this.lossReason}. This context is unusable: create a new one`,
    );
  }

  /** Runs an action such as a release, which on a lost device is needless and must not throw. */
  unlessLost(action: () => void): void {
    try {
      if (this.lossReason === null) action();
    } catch (error) {
      if (this.lossReason === null) throw error;
    }
  }

  send(message: PipelineDescription | ArrayBuffer): void {
    this.port.postMessage(message, message instanceof ArrayBuffer ? [message] : []);
  }

  wakeWorker(): void {
    Atomics.store(this.control, Slot.Sleeping, 0);
    Atomics.add(this.control, Slot.Doorbell, 1);
    Atomics.notify(this.control, Slot.Doorbell);
  }

  receiveMessages(): void {
    const posted = Atomics.load(this.control, Slot.Messages);
    if (posted === this.received) return;
    this.received = posted;
    this.drainPort();
  }

  /**
   * Keeps a caller from polling for ever: resumes a parked worker until the condition holds, and notices a vanished
   * one.
   */
  ensureProgress(condition: () => boolean): void {
    if (exiting) this.waitUntil(condition);
    this.checkLifeIfDue();
  }

  private checkLifeIfDue(): void {
    if (milliseconds() - this.lastLifeCheckAt >= LIFE_CHECK_MILLISECONDS) this.checkLife();
  }

  checkLife(): void {
    this.lastLifeCheckAt = milliseconds();
    if (!running.has(this)) return;
    this.drainPort();
    const port = renewPort(this.port);
    if (port) this.port = port;
    else this.markGone('the GPU worker ended');
  }

  /** Blocks. Returns false if the worker was lost first. All messages from before the condition held are received. */
  waitUntil(condition: () => boolean): boolean {
    if (exiting) this.resume();
    const met = this.block(condition, () => this.lossReason !== null);
    if (exiting) this.park();
    return met;
  }

  waitAtMost(limitMs: number, condition: () => boolean): void {
    const deadline = milliseconds() + limitMs;
    this.block(condition, () => milliseconds() >= deadline, limitMs);
  }

  /** Waits without blocking, for one caller at a time. The process lives until then. */
  async until(condition: () => boolean): Promise<void> {
    this.worker.ref();
    for (;;) {
      const progress = Atomics.load(this.control, Slot.Progress);
      this.receiveMessages();
      if (condition() || this.lossReason !== null) break;
      await Atomics.waitAsync(this.control, Slot.Progress, progress).value;
    }
    this.worker.unref();
  }

  /**
   * Waits for what the GPU has been given already, and returns false if the time is up first. Later commands only run
   * if an exit listener waits for them.
   */
  park(limitMs = Infinity): boolean {
    Atomics.compareExchange(this.control, Slot.Parking, Parking.No, Parking.Requested);
    this.wakeWorker();
    const deadline = milliseconds() + limitMs;
    return this.block(
      () => Atomics.load(this.control, Slot.Parking) !== Parking.Requested || !running.has(this),
      () => milliseconds() > deadline,
    );
  }

  /** After a loss, the device's memory only comes back as the worker ends. A hung driver is given up on. */
  awaitEnd(): void {
    const deadline = milliseconds() + END_LIMIT_MILLISECONDS;
    if (exiting) this.resume();
    this.block(
      () => Atomics.load(this.control, Slot.Parking) === Parking.Ended,
      () => !running.has(this) || milliseconds() > deadline,
    );
  }

  resume(): void {
    Atomics.compareExchange(this.control, Slot.Parking, Parking.Requested, Parking.No);
    Atomics.compareExchange(this.control, Slot.Parking, Parking.Parked, Parking.No);
    Atomics.notify(this.control, Slot.Parking);
  }

  private block(
    condition: () => boolean,
    shouldGiveUp: () => boolean,
    napMs = LIFE_CHECK_MILLISECONDS,
  ): boolean {
    const spinMs = Math.min(this.spinMs, napMs);
    let spinUntil = milliseconds() + spinMs;
    for (;;) {
      const progress = Atomics.load(this.control, Slot.Progress);
      this.receiveMessages();
      const givenUp = shouldGiveUp();
      if (condition()) {
        this.receiveMessages();
        return true;
      }
      if (givenUp) return false;
      // A thread that is terminated in the middle of its piece would leave the worker waiting for ever.
      if (isMainThread && this.sharedCopy.help()) spinUntil = milliseconds() + spinMs;
      this.awaitProgress(progress, spinUntil, napMs);
    }
  }

  private awaitProgress(seen: number, spinUntil: number, napMs: number): void {
    // Even a wait that returns at once takes a lock, which the worker then holds to notify us.
    if (changesBefore(spinUntil, this.control, Slot.Progress, seen)) return;
    if (Atomics.wait(this.control, Slot.Progress, seen, napMs) === 'timed-out') this.checkLifeIfDue();
  }

  private drainPort(): void {
    for (let entry = receiveMessageOnPort(this.port); entry; entry = receiveMessageOnPort(this.port)) {
      const message = entry.message as WorkerMessage;
      if (message.kind === 'data') this.listeners.data?.(message);
      else if (message.kind === 'times') this.listeners.times?.(message);
      else if (message.kind === 'answer') this.listeners.answer?.(message);
      else if (message.kind === 'compiled') this.listeners.compiled?.(message);
      else if (message.kind === 'started') this.started = message.adapter;
      else this.lossReason ??= message.reason;
    }
  }

  private markGone(reason: string): void {
    this.drainPort();
    this.lossReason ??= reason;
    running.delete(this);
    Atomics.add(this.control, Slot.Progress, 1);
    Atomics.notify(this.control, Slot.Progress);
  }
}
