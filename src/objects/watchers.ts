import type { Queue } from './command-queue';
import type { Event } from './event';
import type { CLObject } from './object';
import type { AnyWork } from './queue/work';

export interface OwnershipWatcher {
  /** The user has got a first reference. */
  acquired(object: CLObject): void;
  /** The user has given up the last. */
  released(object: CLObject): void;
}

export interface CommandWatcher {
  /** @param since `performance.now()` from before the command was submitted. */
  enqueued(event: Event, work: AnyWork, since: number): void;
}

/** Null costs nothing. STRICTCL_LEAKS, STRICTCL_TRACE and a sandbox set them. */
export const watchers: {
  ownership: OwnershipWatcher | null;
  /** Set before any object is made. Each command then has an event with device times, asked for or not. */
  commands: CommandWatcher | null;
  /** Sees all work that a queue has accepted, and changes nothing about it. */
  launches: ((queue: Queue, work: AnyWork) => void) | null;
} = { ownership: null, commands: null, launches: null };
