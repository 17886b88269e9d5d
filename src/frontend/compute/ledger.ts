/**
 * Makes sure that no failure goes unheard. In OpenCL, the commands after a failed one in an in-order queue still
 * succeed, on whatever it left behind. Here a failure spoils every submission of the context from the failed one up
 * to the moment when an `await` reports it.
 */
import { CLError } from '../../common/error';
import type { Context } from '../../objects/context';
import type { Event } from '../../objects/event';
import { CL } from '../../spec/constants';
import { errorCodes } from '../../spec/errors';
import { ComputeError } from './errors';

/** Boxed, since a host task may throw anything. */
export interface Failure {
  readonly error: unknown;
}

/** What becomes of one submission. */
export class Outcome {
  /** Of its commands, each of which waits for the one before. */
  readonly events: Event[] = [];
  failure: Failure | null = null;
  /** Whether the ledger has seen it end. */
  ended = false;
  /** The ledger's link between open outcomes. */
  next: Outcome | null = null;

  constructor(readonly number: number) {}

  get last(): Event {
    return this.events[this.events.length - 1]!;
  }
}

/** The numbers of the submissions that a failure spoils. `to` is infinite until it has been reported. */
interface Spoilage {
  from: number;
  to: number;
  failure: Failure;
}

const SMALLEST_SWEEP = 1024;
const ledgers = new WeakMap<Context, Ledger>();

export class Ledger {
  private submitted = 0;
  private readonly head = new Outcome(0);
  private tail = this.head;
  private openCount = 0;
  private sweepAt = SMALLEST_SWEEP;
  private unreported: Spoilage | null = null;
  private readonly spoilages: Spoilage[] = [];

  static of(context: Context): Ledger {
    if (!ledgers.has(context)) ledgers.set(context, new Ledger());
    return ledgers.get(context)!;
  }

  begin(): Outcome {
    return new Outcome(++this.submitted);
  }

  /** Once its commands are enqueued. */
  add(outcome: Outcome): void {
    this.tail.next = outcome;
    this.tail = outcome;
    if (++this.openCount < this.sweepAt) return;
    this.sweep(Infinity);
    this.sweepAt = Math.max(SMALLEST_SWEEP, 2 * this.openCount);
  }

  /** Resolves when the submission has completed, and rejects if it failed or is spoilt. */
  async settle(outcome: Outcome): Promise<void> {
    await outcome.last.settled();
    if (!this.spoilageOf(outcome) && !outcome.failure) return;
    // A failed command can end before those that it waited for. They must not race with the program's recovery.
    await Promise.all(this.runningEvents().map((event) => event.settled()));
    this.sweep(Infinity);
    const spoilage = this.spoilageOf(outcome);
    if (this.unreported && this.unreported.from <= outcome.number) {
      this.unreported.to = this.submitted;
      this.unreported = null;
    }
    const own = outcome.failure;
    throw (own && !isSecondHand(own) ? own : (spoilage?.failure ?? own!)).error;
  }

  /** The first failure that spoils a submission, as far as the commands have ended. Asking reports nothing. */
  spoilageOf({ number }: Outcome): Spoilage | undefined {
    this.sweep(number);
    return this.spoilages.find(({ from, to }) => from <= number && number <= to);
  }

  private runningEvents(): Event[] {
    const events: Event[] = [];
    for (let open = this.head.next; open; open = open.next) {
      for (const event of open.events) if (!event.gated) events.push(event);
    }
    return events;
  }

  private sweep(upTo: number): void {
    let before = this.head;
    for (let open = before.next; open && open.number <= upTo; open = before.next) {
      const status = open.last.status();
      if (status > CL.COMPLETE) {
        before = open;
        continue;
      }
      before.next = open.next;
      open.next = null;
      open.ended = true;
      if (this.tail === open) this.tail = before;
      this.openCount--;
      if (status < 0) this.noteFailure(open);
    }
  }

  private noteFailure(outcome: Outcome): void {
    const { number } = outcome;
    const failed = firstFailure(outcome.events);
    outcome.failure ??= failed;
    const { failure } = outcome;
    const isEcho = this.spoilages.some(
      (known) =>
        known.from <= number && number <= known.to && (isSecondHand(failure) || known.failure === failure),
    );
    if (isEcho) return;
    if (!this.unreported) {
      this.unreported = { from: number, to: Infinity, failure };
      this.spoilages.push(this.unreported);
    } else if (number < this.unreported.from) Object.assign(this.unreported, { from: number, failure });
  }
}

/** Asks every failed event, so that the queue's own blocking calls do not report it again. */
export function firstFailure(events: readonly Event[]): Failure {
  const causes = events
    .filter((event) => event.status() < 0)
    .map((event) => event.failure() ?? new CLError(event.status(), 'the driver gave no reason'));
  return { error: new ComputeError(causes[0]!) };
}

function isSecondHand({ error }: Failure): boolean {
  return (
    error instanceof ComputeError && error.code === errorCodes.CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST
  );
}
