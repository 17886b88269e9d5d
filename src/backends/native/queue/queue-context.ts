import type { BackendContext } from '../../backend';
import type { DriverContext } from '../driver/driver-context';
import type { Pointer } from '../driver/functions';
import type { StagingPool } from '../memory/staging';
import type { WaitAvoidance } from '../quirks/nvidia-waits';
import type { Quirks } from '../quirks/quirks';
import type { FollowUps } from './follow-ups';
import type { LiveQueues } from './live-queues';
import type { EventPoller } from './poller';

/** What all queues of a thread share, whichever platform they are on: one host array may be used by any of them. */
export interface QueueServices {
  readonly followUps: FollowUps;
  readonly staging: StagingPool;
  readonly poller: EventPoller;
  readonly liveQueues: LiveQueues;
}

/** What a queue needs of its context. */
export interface QueueContext extends DriverContext, BackendContext {
  readonly quirks: Quirks;
  /** Only for a driver that `blocksBehindWork`. */
  readonly avoidance: WaitAvoidance | null;
  readonly thread: QueueServices;
  readonly mayHaveChildKernels: boolean;
  /** Released queues stay here until their commands have run. */
  readonly queues: Set<{ afterSubmittedWork(action: () => void): void }>;
  /** The address of a host array, if it is a view of this context's shared virtual memory. */
  svmAddressOf(host: Uint8Array): Pointer | undefined;
}
