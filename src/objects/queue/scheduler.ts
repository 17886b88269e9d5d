/**
 * Keeps user events from the back ends. A command that depends on an unset one, by its wait list, its place in an
 * in-order queue or a barrier, is held here with its objects, and is submitted or failed when the last is set.
 */
import { CLError } from '../../common/error';
import { CL } from '../../spec/constants';
import { Completion } from './completion';
import { Dispatcher } from './dispatcher';
import { Gate } from './gate';
import type { Holdable, ScheduledEvent, ScheduledQueue } from './participants';
import { type AnyWork, hostViewsOf, waitsForAll } from './work';

/** From a caller that tracks data dependencies itself. Its next command fails with these, not with its wait list. */
export interface Dataflow {
  /** Each is ordered before the command. */
  readonly inputs: readonly Completion[];
}

const noInputs: readonly Completion[] = [];

export class Scheduler {
  private readonly dispatcher: Dispatcher;
  /** The latest held commands. Waiting for these waits for every held command of the queue. */
  private readonly frontier = new Set<Gate>();
  /** The held command that all later ones follow: the last of an in-order queue, or else the last barrier. */
  private fence: Gate | null = null;
  private dataflow: Dataflow | null = null;

  constructor(private readonly queue: ScheduledQueue) {
    this.dispatcher = new Dispatcher(queue);
  }

  /** Whether any command is held. */
  get isHolding(): boolean {
    return this.frontier.size > 0;
  }

  /** Marks the commands that `enqueue` makes as `Completion.isolated`, with these inputs. Each must have an event. */
  withDataflow(dataflow: Dataflow, enqueue: () => void): void {
    this.dataflow = dataflow;
    try {
      enqueue();
    } finally {
      this.dataflow = null;
    }
  }

  schedule(
    work: AnyWork,
    waitList: readonly ScheduledEvent[],
    blocking: boolean,
    event: ScheduledEvent | null,
  ): void {
    const inputs = this.inputsOf(waitList, event);
    if (this.frontier.size > 0 || (waitList.length > 0 && waitList.some(isGated))) {
      const gates = this.gatesBefore(work, waitList);
      if (gates.length > 0) {
        if (blocking) throw endlessWait('this blocking command');
        this.hold(work, waitList, inputs, event, gates);
        return;
      }
    }
    const completion = event?.completion ?? null;
    if (blocking) this.dispatcher.run(work, waitList, inputs, completion);
    else this.dispatcher.submit(work, waitList, inputs, completion);
  }

  finish(): void {
    if (this.frontier.size > 0) throw endlessWait('a command in the queue');
    this.dispatcher.finish();
  }

  private inputsOf(waitList: readonly ScheduledEvent[], event: ScheduledEvent | null): readonly Completion[] {
    if (!this.dataflow)
      return waitList.length === 0 ? noInputs : waitList.map(({ completion }) => completion);
    event!.completion.isolated = true;
    return this.dataflow.inputs;
  }

  private gatesBefore(work: AnyWork, waitList: readonly ScheduledEvent[]): Gate[] {
    if (waitsForAll(work, waitList)) return [...this.frontier];
    const gates = waitList.filter(isGated).map((event) => event.gate!);
    if (this.fence?.closed) gates.push(this.fence);
    return gates;
  }

  private hold(
    work: AnyWork,
    waitList: readonly ScheduledEvent[],
    inputs: readonly Completion[],
    event: ScheduledEvent | null,
    before: readonly Gate[],
  ): void {
    const gate = new Gate();
    const completion = event?.completion ?? new Completion(this.queue.failures);
    const kept: Holdable[] = [...work.uses, ...waitList, ...(event ? [event] : []), this.queue];
    const hostViews = hostViewsOf(work.command).filter((view) => view.length > 0);
    const uncount = this.queue.context.roomWaiters.countHeld(
      hostViews.reduce((sum, view) => sum + view.length, 0),
    );
    for (const object of kept) object.hold();
    if (event) event.gate = gate;
    this.frontier.add(gate);
    if (!this.queue.outOfOrder || work.type === CL.COMMAND_BARRIER) this.fence = gate;

    let remaining = before.length;
    const proceed = (): void => {
      if (--remaining > 0) return;
      this.dispatcher.submitHeld(work, waitList, inputs, completion, hostViews);
      if (!event) completion.release();
      uncount();
      this.frontier.delete(gate);
      for (const object of kept) object.drop();
      gate.open();
    };
    for (const earlier of before) {
      this.frontier.delete(earlier);
      earlier.whenOpen(proceed);
    }
  }
}

function isGated(event: ScheduledEvent): boolean {
  return event.gated;
}

export function endlessWait(subject: string): CLError {
  return new CLError(
    'CL_INVALID_OPERATION',
    `${subject} depends on a user event that has not been set, and nothing can set it while this call blocks. ` +
      'Set its status first, or use finishAsync or waitForEventsAsync.',
  );
}
