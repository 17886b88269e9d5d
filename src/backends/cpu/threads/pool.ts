/** The worker threads. They start when a launch first has enough work for them, and never keep the process alive. */
import { inBackground } from '../../../host/clock';
import { coreCount } from '../../../host/system';
import {
  MessageChannel,
  type MessagePort,
  receiveMessageOnPort,
  startThread,
  type Worker,
} from '../../../host/workers';
import { Job } from './job';
import { Runner } from './runner';
import { script as workerScript } from './worker.script';

export interface WorkerSetup {
  readonly port: MessagePort;
  readonly memory: WebAssembly.Memory;
  readonly spinMs: number;
}

/** Without a module, the worker forgets the one with that number. */
export interface ModuleMessage {
  readonly number: number;
  readonly module?: WebAssembly.Module;
}

/** The job has ended, or a worker has met an error that is no fault of the kernel's. */
export interface Signal {
  readonly error?: string;
}

/** How long a thread spins before it sleeps. */
export const SPIN_MS = 0.1;
const YOUNG_HEAP_MB = 2;
const MAX_MODULES = 64;

export const cores = coreCount();

export class Pool {
  readonly job: Job;
  /** The calling thread's. */
  readonly runner: Runner;
  /** Is called when the job may have ended, or can no longer count on workers. */
  onSignal: () => void = () => {};
  private workers: { readonly thread: Worker; readonly port: MessagePort }[] = [];
  /** Those that the workers have, with the most recently used last. */
  private readonly modules = new Map<number, WebAssembly.Module>();
  private error: string | null = null;
  private canStart = true;
  /** How many workers have been called for. */
  private wanted = 0;
  private isStartDue = false;
  private isAwaited = false;

  constructor(memory: WebAssembly.Memory) {
    this.job = new Job(memory);
    this.runner = new Runner(this.job);
  }

  get size(): number {
    return this.workers.length;
  }

  /** Calls that many workers to the open job, whether or not they have been started yet. */
  call(count: number, number: number, module: WebAssembly.Module): void {
    if (!this.modules.delete(number)) this.broadcast({ number, module });
    this.modules.set(number, module);
    if (this.modules.size > MAX_MODULES) {
      const [oldest] = this.modules.keys();
      this.modules.delete(oldest!);
      this.broadcast({ number: oldest! });
    }
    this.job.call(count);
    this.wanted = Math.max(this.wanted, count);
  }

  /** Starts the workers that have been called. Where threads cannot be started, there may be none. */
  startAll(): void {
    while (this.lacksWorkers) this.start();
  }

  /** The same, but only the first at once, and then one in each turn of the event loop. A start takes a millisecond. */
  startGradually(): void {
    if (this.lacksWorkers && this.workers.length === 0) this.start();
    if (!this.lacksWorkers || this.isStartDue) return;
    this.isStartDue = true;
    inBackground(1, () => {
      this.isStartDue = false;
      if (this.lacksWorkers) this.start();
      this.startGradually();
    });
  }

  private get lacksWorkers(): boolean {
    return this.canStart && this.workers.length < this.wanted;
  }

  /** The error that a worker has met since this was last asked. */
  takeError(): string | null {
    for (const { port } of this.workers)
      for (let next = receiveMessageOnPort(port); next; next = receiveMessageOnPort(port))
        this.error ??= (next.message as Signal).error ?? null;
    const { error } = this;
    this.error = null;
    return error;
  }

  /** A promise that waits for a worker must keep the process alive. */
  setAwaited(isAwaited: boolean): void {
    this.isAwaited = isAwaited;
    for (const { thread } of this.workers) isAwaited ? thread.ref() : thread.unref();
  }

  /** No job may be open. */
  stop(): void {
    this.wanted = 0;
    for (const { thread, port } of this.workers.splice(0)) {
      port.close();
      void thread.terminate();
    }
  }

  private broadcast(message: ModuleMessage): void {
    for (const { port } of this.workers) port.postMessage(message);
  }

  private start(): void {
    const { port1: port, port2 } = new MessageChannel();
    for (const [number, module] of this.modules) port.postMessage({ number, module } satisfies ModuleMessage);
    const setup: WorkerSetup = { port: port2, memory: this.job.memory, spinMs: cores > 1 ? SPIN_MS : 0 };
    let thread: Worker;
    try {
      thread = startThread(workerScript, setup, YOUNG_HEAP_MB);
    } catch {
      // Node's permission model, or a limit on threads. The calling thread then does the work.
      this.canStart = false;
      return;
    }
    port.on('message', ({ error }: Signal) => {
      this.error ??= error ?? null;
      this.onSignal();
    });
    thread.on('error', () => {
      this.canStart = false;
      this.workers = this.workers.filter((worker) => worker.thread !== thread);
      this.onSignal();
    });
    port.unref();
    if (!this.isAwaited) thread.unref();
    this.workers.push({ thread, port });
  }
}
