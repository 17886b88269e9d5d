import { CLError } from '../common/error';
import { nextTurn } from '../host/clock';
import { isSliceOver } from '../host/time-slice';
import { CL } from '../spec/constants';
import type { Queue } from './command-queue';
import type { Context } from './context';
import type { EventHandle } from './handle';
import { CLObject } from './object';
import { Completion } from './queue/completion';
import { Failure } from './queue/failures';
import { Gate } from './queue/gate';

const noParents: readonly CLObject[] = [];

export class Event extends CLObject<'event'> {
  static readonly kind = { name: 'event', label: 'CLEvent', invalid: 'CL_INVALID_EVENT' } as const;
  readonly completion: Completion;
  /** Set for a user event, and for a command that had to wait for one. */
  gate: Gate | null = null;

  /** Programs leak many events. So a command's event holds no other object, and is not registered for finalization. */
  constructor(
    readonly context: Context,
    readonly queue: Queue | null,
    readonly commandType: number,
  ) {
    const completion = queue ? new Completion(queue.failures) : new Completion(null, CL.SUBMITTED);
    super(Event.kind, completion, queue ? noParents : [context], queue ? 'manual' : 'collected');
    this.completion = completion;
  }

  /** Whether it waits for a user event that has not been set. */
  get gated(): boolean {
    return this.gate?.closed ?? false;
  }

  status(): number {
    const status = this.completion.status();
    if (status <= CL.COMPLETE) this.context.mirrors?.update();
    return status;
  }

  /** Only if it is not gated. */
  wait(): void {
    this.completion.backend?.wait();
  }

  /** Resolves with the final status. */
  async settled(): Promise<number> {
    this.hold();
    try {
      if (this.gate) await this.gate.opened();
      await this.completion.settled();
      if (isSliceOver()) await nextTurn();
      return this.status();
    } finally {
      this.drop();
    }
  }

  /** Calls back later, with `status` once that has been reached, or with the error that the command ended in. */
  async notify(status: number, callback: (handle: EventHandle, status: number) => void): Promise<void> {
    this.hold();
    const current = await (status === CL.SUBMITTED ? this.submitted() : this.settled());
    this.callBack((handle) => callback(handle, current < 0 ? current : status));
    this.drop();
  }

  private async submitted(): Promise<number> {
    if (this.queue) await this.gate?.opened();
    return this.status();
  }
}

export class UserEvent extends Event {
  constructor(context: Context) {
    super(context, null, CL.COMMAND_USER);
    this.gate = new Gate();
  }

  setStatus(status: number): void {
    if (status < 0)
      this.end(new Failure(new CLError(status, `a user event was set to ${status}`), 'cancellation'));
    else this.end(null);
  }

  end(failure: Failure | null): void {
    this.completion.end(failure);
    this.gate!.open();
  }

  protected override onLastRelease(): void {
    if (!this.gated) return;
    const error = new CLError('CL_INVALID_EVENT', 'a user event was released before its status was set');
    this.end(new Failure(error, 'error'));
  }
}
