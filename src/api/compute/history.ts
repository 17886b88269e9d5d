/** Derives the order: a command follows the earlier ones that touch the same bytes, if either of the two writes. */

import type { Queue } from '../../objects/command-queue';
import type { Event } from '../../objects/event';

/** Stands for an in-order queue, whose commands need not wait for each other. Null for an out-of-order queue. */
export type Lane = object | null;

export function laneOf(queue: Queue): Lane {
  return queue.outOfOrder ? null : queue;
}

/** Some bytes of an allocation, and whether a command writes them. */
export interface Span {
  readonly start: number;
  readonly end: number;
  readonly writes: boolean;
}

interface Use {
  start: number;
  end: number;
  /** The last event of the submission. */
  by: Event;
  readonly lane: Lane;
  readonly writes: boolean;
}

/** Past this many uses, the next command waits for them all, so that a submission's cost stays bounded. */
const MOST_USES = 256;
const everything: Span = { start: 0, end: Infinity, writes: true };

/** The uses of one allocation that a new command may have to wait for. */
export class History {
  private uses: Use[] = [];

  /** Adds to `waits` what the command must wait for. Returns the span to note once it is enqueued. */
  plan(wanted: Span, lane: Lane, waits: Event[]): Span {
    if (this.isOnlyUsedIn(lane)) return wanted;
    if (this.uses.length >= MOST_USES) for (const { by } of this.uses) by.completion.poll();
    this.uses = this.uses.filter(({ by }) => by.completion.isRunning);
    const span = this.uses.length >= MOST_USES ? everything : wanted;
    for (const use of this.uses) {
      const conflicts = (use.writes || span.writes) && use.start < span.end && span.start < use.end;
      if (conflicts && (!lane || use.lane !== lane)) waits.push(use.by);
    }
    return span;
  }

  note({ start, end, writes }: Span, by: Event, lane: Lane): void {
    if (start === end) return;
    if (writes && !this.isOnlyUsedIn(lane)) {
      this.uses = this.uses.filter((use) => use.start < start || use.end > end);
    }
    // A lane runs in order, so waiting for its latest read covers its earlier reads. The same holds for writes.
    const own = lane && this.uses.find((use) => use.lane === lane && use.writes === writes);
    if (!own) {
      this.uses.push({ start, end, by, lane, writes });
      return;
    }
    own.start = Math.min(own.start, start);
    own.end = Math.max(own.end, end);
    own.by = by;
  }

  private isOnlyUsedIn(lane: Lane): boolean {
    return lane !== null && this.uses.every((use) => use.lane === lane);
  }
}
