import type { NativeQueue } from './queue';

/** The queues of this thread that the user holds, or that still have work. */
export const liveQueues = new Set<NativeQueue>();
