/**
 * Makes sure that no failure goes unheard. In OpenCL, the commands after a failed one in an in-order queue still
 * succeed, on whatever it left behind. Here a failure spoils every submission of the context from the failed one up
 * to the moment when an `await` reports it.
 */
import { CLError } from '../../common/error';
import type { Context } from '../../objects/context';
import type { Event } from '../../objects/event';
import { errorCodes } from '../../spec/errors';
import { ComputeError } from './errors';
import { Backlog, type Failure, type Lane, Outcome } from './outcome';

/** The numbers of the submissions that a failure spoils. `to` is infinite until it has been reported. */
interface Spoilage {
  from: number;
  to: number;
  failure: Failure;
}

const SMALLEST_SWEEP = 1024;
const insistent = new Set<Ledger>();
const ledgers = new WeakMap<Context, Ledger>();

export class Ledger {
  private submitted = 0;
  private readonly backlogs = new Map<Lane, Backlog>();
  private openCount = 0;
  private sweepAt = SMALLEST_SWEEP;
  private readonly askers: Outcome[] = [];
  private quietening: Promise<void> | null = null;
  private unreported: Spoilage | null = null;
  /** In the order of their `to`. */
  private readonly spoilages: Spoilage[] = [];

  static of(context: Context): Ledger {
    if (!ledgers.has(context)) ledgers.set(context, new Ledger());
    return ledgers.get(context)!;
  }

  begin(lane: Lane): Outcome {
    return new Outcome(++this.submitted, lane);
  }

  /** Once its commands are enqueued. */
  add(outcome: Outcome): void {
    if (!this.backlogs.has(outcome.lane)) this.backlogs.set(outcome.lane, new Backlog());
    this.backlogs.get(outcome.lane)!.add(outcome);
    if (++this.openCount < this.sweepAt) return;
    this.sweepAll();
    this.sweepAt = Math.max(SMALLEST_SWEEP, 2 * this.openCount);
  }

  /** Resolves when the submission has completed, and rejects if it failed or is spoilt. */
  async settle(outcome: Outcome): Promise<void> {
    await outcome.last.settled();
    const { number } = outcome;
    if (!(await this.spoilerOf(outcome)) && !outcome.failure) return;
    if (this.isUnreported(number)) await this.quieten();
    if (this.isUnreported(number)) this.markReported();
    const own = outcome.failure;
    throw (own && !isSecondHand(own) ? own : (this.spoilagesAround(number)[0]?.failure ?? own!)).error;
  }

  /** The first failure that spoils a submission, as far as the commands have ended. Asking reports nothing. */
  async spoilerOf(outcome: Outcome): Promise<Failure | undefined> {
    // Those who ask at the same time share one sweep, or a thousand of them would each look at all the others.
    this.askers.push(outcome);
    await null;
    if (this.askers.length > 0) this.sweepFor(this.askers.splice(0));
    return this.spoilagesAround(outcome.number)[0]?.failure;
  }

  /** What a host task throws must not vanish if nothing is awaited after it, so it then ends like an unhandled rejection. */
  insistOnReport(): void {
    if (insistent.size === 0) process.once('beforeExit', Ledger.throwUnreported);
    insistent.add(this);
  }

  private static throwUnreported(): void {
    const all = [...insistent];
    insistent.clear();
    for (const ledger of all) {
      ledger.sweepAll();
      if (ledger.unreported) throw ledger.unreported.failure.error;
    }
  }

  private isUnreported(number: number): boolean {
    return this.unreported !== null && this.unreported.from <= number;
  }

  private markReported(): void {
    this.unreported!.to = this.submitted;
    this.unreported = null;
    if (insistent.delete(this) && insistent.size === 0) process.off('beforeExit', Ledger.throwUnreported);
  }

  /** A failed command can end before those that it waited for. They must not race with the program's recovery. */
  private quieten(): Promise<void> {
    this.quietening ??= Promise.all(this.runningEvents().map((event) => event.settled())).then(() => {
      this.quietening = null;
      this.sweepAll();
    });
    return this.quietening;
  }

  private spoilagesAround(number: number): Spoilage[] {
    const before = this.spoilages.findLastIndex(({ to }) => to < number);
    return this.spoilages.slice(before + 1).filter(({ from }) => from <= number);
  }

  private runningEvents(): Event[] {
    const open = [...this.backlogs.values()].flatMap((backlog) => [...backlog]);
    return open.flatMap(({ events }) => events.filter((event) => !event.gated));
  }

  private sweepAll(): void {
    this.sweep(Infinity, () => false);
  }

  /** Behind a running command, one of an in-order queue can only have failed at second hand, which spoils no more. */
  private sweepFor(askers: readonly Outcome[]): void {
    const upTo = askers.reduce((most, { number }) => Math.max(most, number), 0);
    const lanes = new Set(askers.map(({ lane }) => lane));
    this.sweep(upTo, (lane) => lane !== null && !lanes.has(lane));
  }

  private sweep(upTo: number, stopsAtRunning: (lane: Lane) => boolean): void {
    const failed: Outcome[] = [];
    for (const [lane, backlog] of this.backlogs) {
      for (const outcome of backlog.takeEnded(upTo, stopsAtRunning(lane))) {
        this.openCount--;
        if (outcome.last.status() < 0) failed.push(outcome);
      }
      if (backlog.isEmpty) this.backlogs.delete(lane);
    }
    for (const outcome of failed.sort((a, b) => a.number - b.number)) this.noteFailure(outcome);
  }

  private noteFailure(outcome: Outcome): void {
    const { number } = outcome;
    const failed = firstFailure(outcome.events);
    outcome.failure ??= failed;
    const { failure } = outcome;
    const isEcho = this.spoilagesAround(number).some(
      (known) => isSecondHand(failure) || known.failure === failure,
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
