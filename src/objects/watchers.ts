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

/**
 * Set before any object is made, by STRICTCL_LEAKS and STRICTCL_TRACE. While commands are watched, each has an event
 * with device times, whether or not the user asked for either.
 */
export const watchers: { ownership: OwnershipWatcher | null; commands: CommandWatcher | null } = {
  ownership: null,
  commands: null,
};
