/** What this folder needs of the objects that use it. It imports none of their classes. */
import type { BackendQueue } from '../../backends/backend';
import type { Completion } from './completion';
import type { FailureRecord } from './failures';
import type { Gate } from './gate';
import type { MirrorSet } from './mirror-set';
import type { RoomWaiters } from './room';

/** An object that implicit references keep alive. */
export interface Holdable {
  hold(): void;
  drop(): void;
}

export interface ScheduledEvent extends Holdable {
  readonly completion: Completion;
  gate: Gate | null;
  readonly gated: boolean;
}

export interface ScheduledQueue extends Holdable {
  readonly backend: BackendQueue;
  readonly context: { readonly mirrors: MirrorSet | null; readonly roomWaiters: RoomWaiters };
  readonly failures: FailureRecord;
  readonly outOfOrder: boolean;
  readonly timed: boolean;
}
