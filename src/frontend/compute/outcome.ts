import type { Event } from '../../objects/event';
import { CL } from '../../spec/constants';

/** Stands for an in-order queue, whose commands need not wait for each other. Null for an out-of-order queue. */
export type Lane = object | null;

/** Boxed, since a host task may throw anything. */
export interface Failure {
  readonly error: unknown;
}

/** What becomes of one submission. */
export class Outcome {
  /** Of its commands, each of which waits for the one before. */
  readonly events: Event[] = [];
  failure: Failure | null = null;
  /** Whether a backlog has seen it end. */
  ended = false;
  /** Its backlog's link. */
  next: Outcome | null = null;

  constructor(
    readonly number: number,
    readonly lane: Lane,
  ) {}

  get last(): Event {
    return this.events[this.events.length - 1]!;
  }
}

/** The outcomes that have not been seen to end, in the order of their numbers. */
export class Backlog {
  private readonly head = new Outcome(0, null);
  private tail = this.head;

  get isEmpty(): boolean {
    return this.tail === this.head;
  }

  add(outcome: Outcome): void {
    this.tail.next = outcome;
    this.tail = outcome;
  }

  *[Symbol.iterator](): Iterator<Outcome> {
    for (let open = this.head.next; open; open = open.next) yield open;
  }

  /** Removes and returns those up to a number that have ended. */
  takeEnded(upTo: number, stopsAtRunning: boolean): Outcome[] {
    const ended: Outcome[] = [];
    let before = this.head;
    for (let open = before.next; open && open.number <= upTo; open = before.next) {
      if (open.last.status() > CL.COMPLETE) {
        if (stopsAtRunning) break;
        before = open;
        continue;
      }
      before.next = open.next;
      open.next = null;
      open.ended = true;
      if (this.tail === open) this.tail = before;
      ended.push(open);
    }
    return ended;
  }
}
