/** Derives dependencies: a command follows the earlier ones that touch the same bytes, if either of the two writes. */
import type { MemObject } from '../../objects/memory';
import type { Lane, Outcome } from './outcome';

/** A command's use of some bytes of a memory object. */
export interface Access {
  readonly history: History;
  readonly start: number;
  readonly end: number;
  readonly writes: boolean;
}

interface Use {
  start: number;
  end: number;
  by: Outcome;
  readonly writes: boolean;
}

/** Past this many uses, the next command waits for them all, so that a submission's cost stays bounded. */
const MOST_USES = 256;

const histories = new WeakMap<MemObject, History>();

/** The uses of one allocation that a new command may have to wait for. */
export class History {
  private uses: Use[] = [];

  /** Sub-buffers and images share the history of the object whose memory they share. */
  static of({ root }: MemObject): History {
    if (!histories.has(root)) histories.set(root, new History());
    return histories.get(root)!;
  }

  /** Adds to `waits` what the access must wait for. Returns the access to note once the command is enqueued. */
  plan(wanted: Access, lane: Lane, waits: Outcome[]): Access {
    if (this.isOnlyUsedIn(lane)) return wanted;
    this.uses = this.uses.filter((use) => !use.by.ended);
    const isCrowded = this.uses.length >= MOST_USES;
    const access = isCrowded ? { history: this, start: 0, end: Infinity, writes: true } : wanted;
    for (const use of this.uses) {
      const conflicts = (use.writes || access.writes) && use.start < access.end && access.start < use.end;
      if (conflicts && (!lane || use.by.lane !== lane)) waits.push(use.by);
    }
    return access;
  }

  note({ start, end, writes }: Access, by: Outcome): void {
    const { lane } = by;
    if (start === end) return;
    if (writes && !this.isOnlyUsedIn(lane)) {
      this.uses = this.uses.filter((use) => use.start < start || use.end > end);
    }
    // A lane's latest read stands for its earlier reads, and likewise its latest write.
    const own = lane && this.uses.find((use) => use.by.lane === lane && use.writes === writes);
    if (!own) {
      this.uses.push({ start, end, by, writes });
      return;
    }
    own.start = Math.min(own.start, start);
    own.end = Math.max(own.end, end);
    own.by = by;
  }

  private isOnlyUsedIn(lane: Lane): boolean {
    return lane !== null && this.uses.every((use) => use.by.lane === lane);
  }
}
