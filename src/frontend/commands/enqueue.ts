/**
 * The files of this folder turn the arguments of a command into valid `Work`, and submit nothing. An enqueue call and
 * a recording so share every check, and one list of parameters.
 */

import type { QueueHandle } from '../../objects/handle';
import type { Queue } from '../../objects/queue/queue';
import { hostViewsOf, type Work } from '../../objects/queue/work';
import { requireAttached, ShortHostError } from '../../validation/transfer';
import { decodeHostQueue, decodeWaitList, type Enqueued, type WaitList } from '../decode/handles';
import type { Bool } from '../decode/values';

/** Work whose call has a blocking flag. */
export interface Transfer extends Work {
  readonly blocking?: Bool;
}

/** Takes the arguments between the queue and the wait list. Its `length` must count them all. */
export type BuildWork<Args extends unknown[]> = (queue: Queue, ...args: Args) => Transfer;

/** Makes the enqueue call of a command. */
export function enqueued<Args extends unknown[]>(
  build: BuildWork<Args>,
): (queue: QueueHandle, ...args: [...Args, waitList?: WaitList, wantEvent?: Bool]) => Enqueued {
  const count = build.length - 1;
  const call = (queue: QueueHandle, ...args: unknown[]): Enqueued => {
    const target = decodeHostQueue(queue);
    let work: Transfer;
    try {
      work = build(target, ...(args as Args));
    } catch (error) {
      if (error instanceof ShortHostError) decodeWaitList(args[count], target.context);
      throw error;
    }
    const waitList = decodeWaitList(args[count], target.context);
    // A getter in the wait list may have taken it away since it was checked.
    requireAttached(hostViewsOf(work.command), 'the command');
    return target.enqueue(work, waitList, work.blocking, args[count + 1]);
  };
  return Object.defineProperty(call, 'length', { value: build.length + 2 });
}
