/** The threads that run our compiler. They start at first use, and end when they have been idle for a while. */
import { inBackground } from '../../../host/clock';
import { coreCount } from '../../../host/system';
import {
  MessageChannel,
  type MessagePort,
  receiveMessageOnPort,
  startThread,
  type Worker,
} from '../../../host/workers';
import type { Background } from '../not-ready';
import type { Order, ProgramSummary, Recipe } from '../recipe';
import { script as workerScript } from './worker.script';

export type Request = { readonly program: number; readonly recipe: Recipe } & (
  | { readonly kind: 'build' }
  | {
      readonly kind: 'translate';
      readonly summary: ProgramSummary;
      readonly kernel: number;
      readonly order: Order;
    }
);

export type Answer =
  | { readonly value: unknown }
  | { readonly value?: undefined; readonly refusal: { readonly code: number; readonly reason: string } };

/** How many programs a thread keeps the intermediate form of. */
export const MAX_PROGRAMS = 16;
const THREADS = { least: 2, most: 4 };
const YOUNG_HEAP_MB = 48;
const IDLE_MS = 30_000;

class Job implements Background {
  /** Once it has ended, null means that no thread could do it. */
  answer: Answer | null = null;
  readonly done: Promise<void>;
  private hasEnded = false;
  private resolve!: () => void;

  constructor(
    private readonly thread: CompilerThread | null,
    readonly isAwaited = true,
  ) {
    this.done = new Promise((resolve) => {
      this.resolve = resolve;
    });
  }

  poll(): boolean {
    if (!this.hasEnded) this.thread!.receive();
    return this.hasEnded;
  }

  end(answer: Answer | null): void {
    this.answer = answer;
    this.hasEnded = true;
    this.resolve();
  }
}

const threads = new Set<CompilerThread>();

export const hasThreads = (): boolean => threads.size > 0;

class CompilerThread {
  /** Oldest first, which is the order of the answers. */
  readonly jobs: Job[] = [];
  /** Those that it has been asked about, with the latest last. */
  programs: number[] = [];
  private readonly port: MessagePort;
  private readonly worker: Worker;
  private asked = 0;

  constructor() {
    const { port1, port2 } = new MessageChannel();
    this.port = port1;
    this.worker = startThread(workerScript, { port: port2 }, YOUNG_HEAP_MB);
    this.port.on('message', (answer: Answer) => this.take(answer));
    this.port.unref();
    this.worker.on('error', () => this.close());
    threads.add(this);
  }

  ask(request: Request, isAwaited: boolean): Job {
    const job = new Job(this, isAwaited);
    this.port.postMessage(request);
    this.jobs.push(job);
    this.asked++;
    this.programs = [...this.programs.filter((each) => each !== request.program), request.program].slice(
      -MAX_PROGRAMS,
    );
    this.holdProcessIfAwaited();
    return job;
  }

  receive(): void {
    for (let next = receiveMessageOnPort(this.port); next; next = receiveMessageOnPort(this.port))
      this.take(next.message as Answer);
  }

  private take(answer: Answer | null): void {
    this.jobs.shift()!.end(answer);
    this.holdProcessIfAwaited();
    if (this.jobs.length > 0) return;
    const { asked } = this;
    inBackground(IDLE_MS, () => asked === this.asked && this.close());
  }

  private holdProcessIfAwaited(): void {
    if (this.jobs.some(({ isAwaited }) => isAwaited)) this.worker.ref();
    else this.worker.unref();
  }

  private close(): void {
    threads.delete(this);
    this.port.close();
    void this.worker.terminate();
    for (const job of this.jobs.splice(0)) job.end(null);
  }
}

/** A thread that knows the program is preferred, as another would first have to build it. */
function threadFor(program: number): CompilerThread {
  const [leastBusy, ...others] = [...threads].sort((a, b) => a.jobs.length - b.jobs.length);
  const knowing = [leastBusy, ...others].find((thread) => thread?.programs.includes(program));
  if (knowing && knowing.jobs.length === 0) return knowing;
  const mayStart = threads.size < Math.min(Math.max(coreCount(), THREADS.least), THREADS.most);
  if (leastBusy?.jobs.length === 0) return leastBusy;
  return mayStart ? new CompilerThread() : (knowing ?? leastBusy!);
}

/** @param isAwaited Whether the process must live until the answer. */
export function ask(request: Request, isAwaited = true): Job {
  try {
    return threadFor(request.program).ask(request, isAwaited);
  } catch {
    // Node's permission model, or a limit on threads.
    const job = new Job(null);
    job.end(null);
    return job;
  }
}
