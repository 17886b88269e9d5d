import { CLError } from '../../../common/error';
import type { Pointer } from '../driver/functions';
import type { Staging, StagingPool } from '../memory/staging';
import type { NativeEvent } from './event';
import type { QueueContext } from './queue-context';
import type { Transfer } from './transfers';

/**
 * Transfers by way of a copy, which is filled now for a write, and delivered afterwards for a read.
 * @param enqueue Hands the driver the command for the copy at this address, without blocking.
 */
export function stageTransfer(
  context: QueueContext,
  { region, isRead }: Transfer,
  enqueue: (address: Pointer) => NativeEvent,
): NativeEvent {
  const { followUps } = context.thread;
  followUps.makeRoomFor(region.size);
  const [pool, staging] = takeStaging(context, region.size);
  let event: NativeEvent;
  try {
    if (!isRead) staging.pack(region);
    event = enqueue(staging.address);
  } catch (error) {
    pool.giveBack(staging);
    throw error;
  }
  const run = () => {
    if (isRead && !event.failure()) staging.unpack(region);
    event.target = null;
    pool.giveBack(staging);
  };
  event.fallible = true;
  if (isRead) event.target = region;
  followUps.add({ event, target: isRead ? region.host : null, stagedBytes: region.size, run });
  return event;
}

function takeStaging({ avoidance, thread }: QueueContext, size: number): [StagingPool, Staging] {
  for (const pool of avoidance ? [avoidance.pinned, thread.staging] : [thread.staging]) {
    const staging = pool.take(size);
    if (staging) return [pool, staging];
  }
  const reason = `A non-blocking transfer needs a copy of its ${size} bytes, and there is no memory for one.`;
  throw new CLError('CL_OUT_OF_HOST_MEMORY', reason);
}
