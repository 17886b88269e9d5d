/** A command that has been submitted, and its event. */
import type { CLError } from '../../common/error';
import { CL } from '../../spec/constants';
import type { BackendEvent, EventTimes, Supervisor } from '../backend';
import type { Command, Launch, Replay } from '../command';
import { WaitingCommand } from '../translating/waiting-commands';
import type { PreparedLaunch } from './compiled-variant';

export type Transfer = Exclude<Command, Launch | Replay>;
export type Step = Transfer | (PreparedLaunch & { readonly kind: 'launch' });

/** What a task needs of the timeline. */
export interface Progress {
  /** Does what it can without waiting. */
  advance(): void;
  complete(task: Task): void;
  settled(task: Task): Promise<void>;
}

export class Task implements BackendEvent {
  state: 'waiting' | 'running' | 'ended' = 'waiting';
  error: CLError | null = null;
  /** How many steps have been started. */
  started = 0;
  /** Whether it has had to wait for its turn. */
  fallible = false;
  waiting: WaitingCommand | null = null;
  /** Null unless the queue is profiled. */
  clock: { queued: bigint; started: bigint; ended: bigint } | null = null;

  /** @param owner Its context. */
  constructor(
    public steps: readonly Step[],
    readonly owner: object,
    public supervisor: Supervisor | null,
    private readonly progress: Progress,
  ) {}

  defer(command: Command): void {
    this.fallible = true;
    this.waiting = new WaitingCommand(command, () => this.wait());
    if (this.waiting.heldBytes > 0 && this.steps.length > 0) this.steps = [this.waiting.command as Transfer];
  }

  skip(): void {
    this.steps = [];
  }

  end(): void {
    this.state = 'ended';
    this.waiting?.release();
    this.steps = [];
    this.waiting = this.supervisor = null;
  }

  status(): number {
    if (this.state !== 'ended') this.progress.advance();
    if (this.state === 'ended') return this.error?.code ?? CL.COMPLETE;
    return this.state === 'running' ? CL.RUNNING : CL.SUBMITTED;
  }

  failure(): CLError | null {
    this.error ??= this.waiting?.failure ?? null;
    return this.error;
  }

  wait(): void {
    this.progress.complete(this);
  }

  settled(): Promise<void> {
    return this.progress.settled(this);
  }

  times(): EventTimes {
    const { queued, started, ended } = this.clock!;
    return { queued, submitted: queued, started, ended, completed: ended };
  }

  hold(): void {}

  release(): void {}
}
