/**
 * Keeps user events from the back ends. A command that depends on an unset one, by its wait list, its place in an
 * in-order queue or a barrier, is held here with its objects, and is submitted or failed when the last is set.
 */
import type { BackendEvent } from '../backends/backend';
import { CLError } from '../common/error';
import { CL } from '../spec/constants';
import { type Event, UserEvent } from './event';
import { Gate } from './gate';
import type { CLObject } from './object';
import type { Queue } from './queue';
import { hostViewsOf, marker, type Work } from './work';

const noEvents: readonly BackendEvent[] = [];

export class Scheduler {
  /** The held commands that no other held command of this queue is sure to follow. */
  private readonly frontier = new Set<Gate>();
  /** The held command that all later ones follow: the last of an in-order queue, or else the last barrier. */
  private fence: Gate | null = null;
  /** The first failure of a held command that the user has not heard of. */
  private untold: CLError | null = null;

  constructor(private readonly queue: Queue) {}

  /** Whether any command is held. */
  get isHolding(): boolean {
    return this.frontier.size > 0;
  }

  schedule(work: Work, waitList: readonly Event[], blocking: boolean, event: Event | null): void {
    if (this.frontier.size > 0 || (waitList.length > 0 && waitList.some(isGated))) {
      const gates = this.gatesBefore(work, waitList);
      if (gates.length > 0) {
        if (blocking) throw endlessWait('this blocking command');
        this.hold(work, waitList, event, gates);
        return;
      }
    }
    if (blocking) this.tell();
    this.submit(work, waitList, blocking, event);
  }

  finish(): void {
    if (this.frontier.size > 0) throw endlessWait('a command in the queue');
    this.queue.backend.finish();
    this.tell();
  }

  /** Covers the commands enqueued so far. */
  async finishAsync(): Promise<void> {
    const event = this.queue.enqueueWithEvent(marker, [], false);
    this.queue.hold();
    try {
      const status = await event.settled();
      // A finish would block on later commands, but only it can tell why a driver failed the marker.
      if (status < 0) this.queue.backend.finish();
      else this.queue.backend.throwUntoldFailure();
      this.tell();
    } finally {
      event.release();
      this.queue.drop();
    }
  }

  forget(failure: CLError): void {
    if (this.untold === failure) this.untold = null;
  }

  private tell(): void {
    const failure = this.untold;
    if (!failure) return;
    this.untold = null;
    throw failure;
  }

  private gatesBefore(work: Work, waitList: readonly Event[]): Gate[] {
    if (waitsForAll(work, waitList)) return [...this.frontier];
    const gates = waitList.filter(isGated).map((event) => event.gate!);
    if (this.fence?.closed) gates.push(this.fence);
    return gates;
  }

  private hold(work: Work, waitList: readonly Event[], event: Event | null, before: readonly Gate[]): void {
    const gate = new Gate();
    const kept: CLObject[] = [...work.uses, ...waitList, ...(event ? [event] : []), this.queue];
    const hostViews = hostViewsOf(work.command).filter((view) => view.length > 0);
    for (const object of kept) object.hold();
    if (event) event.gate = gate;
    this.frontier.add(gate);
    if (!this.queue.outOfOrder || work.type === CL.COMMAND_BARRIER) this.fence = gate;

    let remaining = before.length;
    const proceed = (): void => {
      if (--remaining > 0) return;
      this.submitHeld(work, waitList, event, hostViews);
      this.frontier.delete(gate);
      for (const object of kept) object.drop();
      gate.open();
    };
    for (const earlier of before) {
      this.frontier.delete(earlier);
      earlier.whenOpen(proceed);
    }
  }

  private submitHeld(
    work: Work,
    waitList: readonly Event[],
    event: Event | null,
    hostViews: Uint8Array[],
  ): void {
    try {
      if (hostViews.some((view) => view.length === 0)) {
        throw new CLError(
          'CL_INVALID_VALUE',
          'the host memory of a command was detached or shrunk while the command waited for a user event',
        );
      }
      this.submit(work, waitList, false, event);
      this.queue.backend.flush();
    } catch (error) {
      const failure = error instanceof CLError ? error : new CLError('CL_OUT_OF_RESOURCES', String(error));
      event?.completion.end(failure.code, failure);
      this.untold ??= failure;
    }
  }

  private submit(work: Work, waitList: readonly Event[], blocking: boolean, event: Event | null): void {
    let waitFor = noEvents;
    if (waitList.length > 0) {
      const refused = waitList.find((earlier) => earlier.completion.refused);
      if (refused) {
        this.refuse(refused, blocking, event);
        return;
      }
      waitFor = waitList.flatMap((earlier) => earlier.completion.backend ?? []);
    }
    const { command } = work;
    const { backend, context, timed } = this.queue;
    const submitted =
      typeof command === 'function'
        ? command(backend, waitFor, blocking, event !== null)
        : backend.submit(command, waitFor, blocking, event !== null);
    if (!event) return;
    event.completion.follow(submitted!, timed);
    context.completions.add(event.completion);
  }

  private refuse(failed: Event, blocking: boolean, event: Event | null): void {
    const failure = failureAfter(failed.completion.failure()!);
    if (blocking) throw failure;
    event?.completion.end(failure.code, failure);
    if (failed instanceof UserEvent && failed.abandoned) this.untold ??= failure;
  }
}

function isGated(event: Event): boolean {
  return event.gated;
}

function waitsForAll(work: Work, waitList: readonly Event[]): boolean {
  return waitList.length === 0 && (work.type === CL.COMMAND_MARKER || work.type === CL.COMMAND_BARRIER);
}

/** The failure of whatever waited for a command that failed with `cause`. */
export function failureAfter(cause: CLError): CLError {
  if (cause.codeName === 'CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST') return cause;
  return new CLError(
    'CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST',
    `an awaited event failed with status ${cause.code}: ${cause.reason}`,
  );
}

export function endlessWait(subject: string): CLError {
  return new CLError(
    'CL_INVALID_OPERATION',
    `${subject} depends on a user event that has not been set, and nothing can set it while this call blocks. ` +
      'Set its status first, or use finishAsync or waitForEventsAsync.',
  );
}
