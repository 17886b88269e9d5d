import { NotReady } from '../translating/not-ready';
import type { Connection } from './connection';
import type { Operations } from './operations';
import type { Timeline } from './timeline';

/** An operation that the worker may refuse. It answers when it comes to it, which may be after long kernels. */
export class Request {
  /** Dawn's message, or null if all went well. Undefined until the worker has answered. */
  refusal: string | null | undefined;

  constructor(
    private readonly connection: Connection,
    private readonly timeline: Timeline,
  ) {}

  isAnsweredWithin(milliseconds: number): boolean {
    this.connection.waitAtMost(milliseconds, () => this.refusal !== undefined);
    return this.refusal !== undefined;
  }

  /** @param mayDefer If so, it throws `NotReady` rather than wait. */
  answer(mayDefer: boolean): string | null {
    const { connection, timeline } = this;
    const isAnswered = (): boolean => this.refusal !== undefined;
    const poll = (): boolean => {
      connection.receiveMessages();
      connection.ensureProgress(isAnswered);
      return isAnswered() || connection.lossReason !== null;
    };
    if (mayDefer && !poll()) throw new NotReady(() => ({ poll, done: timeline.settledUpToNow() }));
    if (!connection.waitUntil(isAnswered)) throw connection.lossError();
    return this.refusal!;
  }
}

export class Requests {
  /** Oldest first, which is the order of the answers. */
  private readonly unanswered = new Set<Request>();

  constructor(
    private readonly connection: Connection,
    private readonly operations: Operations,
    private readonly timeline: Timeline,
  ) {
    connection.listeners.answer = ({ refusal }) => {
      const [oldest] = this.unanswered;
      oldest!.refusal = refusal;
      this.unanswered.delete(oldest!);
    };
  }

  get areAllAnswered(): boolean {
    this.connection.receiveMessages();
    return this.unanswered.size === 0;
  }

  /** Whether the worker may take long to come to a new operation, as it is compiling or kernels are running. */
  get isWorkerBusy(): boolean {
    return !(this.areAllAnswered && this.timeline.hasCompleted(this.timeline.lastLaunch));
  }

  /** For the operation that has just been written. */
  add(): Request {
    const request = new Request(this.connection, this.timeline);
    this.unanswered.add(request);
    this.operations.ring.publish();
    return request;
  }
}
