/** A command that has been submitted, and its event. */
import { CLError } from '../../common/error';
import { CL } from '../../spec/constants';
import type { BackendEvent, EventTimes, Supervisor } from '../backend';
import type { Command, HostTransfer, Launch, Replay } from '../command';
import type { InMemorySvm, StoredMemory } from '../in-memory/memory';
import type { Storage } from '../in-memory/storage';
import type { PreparedLaunch } from './compiled-variant';
import { storagesOf } from './memory/pointer-map';

export type Transfer = Exclude<Command, Launch | Replay>;
export type Step = Transfer | (PreparedLaunch & { readonly kind: 'launch' });

/** What a task needs of the timeline. */
export interface Progress {
  /** Does what it can without waiting. */
  advance(): void;
  complete(task: Task): void;
  settled(task: Task): Promise<void>;
}

const HOST_MEMORY_GONE = 'the host memory of a read was detached or shrunk before it finished';

export const isRead = ({ kind }: HostTransfer): boolean => kind.startsWith('read');

export class Task implements BackendEvent {
  state: 'waiting' | 'running' | 'ended' = 'waiting';
  error: CLError | null = null;
  /** How many steps have been started. */
  started = 0;
  /** Whether it has had to wait for its turn. */
  fallible = false;
  /** The bytes that it holds for a write. */
  heldBytes = 0;
  /** Null unless the queue is profiled. */
  clock: { queued: bigint; started: bigint; ended: bigint } | null = null;
  private storages: readonly Storage[] = [];
  private hostLength = 0;

  /** @param owner Its context. */
  constructor(
    public steps: readonly Step[],
    readonly owner: object,
    public supervisor: Supervisor | null,
    private readonly progress: Progress,
  ) {}

  /** The host memory that it has yet to fill. */
  get target(): Uint8Array | null {
    const [first] = this.steps;
    return first && 'host' in first && isRead(first) ? first.host : null;
  }

  /** Makes it independent of what the program does until its turn. */
  defer(): void {
    this.fallible = true;
    this.hostLength = this.target?.length ?? 0;
    this.storages = this.steps.flatMap(storagesOfStep);
    for (const storage of this.storages) storage.retain();
  }

  skip(): void {
    this.steps = [];
  }

  end(): void {
    this.state = 'ended';
    for (const storage of this.storages) storage.release();
    this.storages = this.steps = [];
    this.supervisor = null;
  }

  status(): number {
    if (this.state !== 'ended') this.progress.advance();
    if (this.state === 'ended') return this.error?.code ?? CL.COMPLETE;
    return this.state === 'running' ? CL.RUNNING : CL.SUBMITTED;
  }

  failure(): CLError | null {
    const { target } = this;
    if (target && target.length < this.hostLength)
      this.error ??= new CLError('CL_INVALID_VALUE', HOST_MEMORY_GONE);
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

function storagesOfStep(step: Step): Storage[] {
  if (step.kind === 'launch') return storagesOf(step.range.launch);
  const sides = [
    'buffer' in step && step.buffer,
    'image' in step && step.image,
    'src' in step && step.src,
    'dst' in step && step.dst,
    'pointer' in step && step.pointer,
  ];
  return sides.flatMap((side) => {
    if (!side || side instanceof Uint8Array) return [];
    return ('svm' in side ? (side.svm as InMemorySvm).memory : (side as StoredMemory)).storage;
  });
}
