import { C_HEAP, StagingPool } from './memory/staging';
import { TrustedBinaries } from './programs/binary-trial';
import { BackgroundCompiler } from './programs/compiler-call';
import { FollowUps } from './queue/follow-ups';
import { LiveQueues } from './queue/live-queues';
import { EventPoller } from './queue/poller';

/** All the state that this back end's platforms share. A thread starts the back end once, and so has one of these. */
export class ThreadState {
  readonly followUps = new FollowUps();
  readonly staging = new StagingPool(C_HEAP);
  readonly poller = new EventPoller();
  readonly liveQueues = new LiveQueues();
  readonly compiler = new BackgroundCompiler();
  readonly trustedBinaries = new TrustedBinaries();
}
