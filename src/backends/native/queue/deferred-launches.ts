import type { Launch } from '../../command';
import { behindUserEvent } from '../quirks/nvidia-waits/user-event';
import { type NativeEvent, NO_EVENTS } from './event';
import type { NativeQueue } from './queue';

/** What a launch that waits in the driver counts for against the bound on bytes in flight. */
const LAUNCH_BYTES = 16 << 10;

/**
 * Leaves two or more launches on an in-order queue for the driver's own thread to submit. If that refuses one, it fails
 * the later ones too, so the last event stands for all.
 */
export function deferLaunches(
  queue: NativeQueue,
  launches: readonly Launch[],
  waitFor: readonly NativeEvent[],
): NativeEvent {
  const stagedBytes = launches.length * LAUNCH_BYTES;
  queue.followUps.makeRoomFor(stagedBytes);
  const event = behindUserEvent(queue.context, queue, () => {
    const first = queue.launch(launches[0]!, waitFor, true)!;
    try {
      for (let at = 1; at < launches.length - 1; at++) queue.launch(launches[at]!, NO_EVENTS, false);
      const last = queue.launch(launches.at(-1)!, NO_EVENTS, true)!;
      last.standFor(first, NO_EVENTS);
      return last;
    } finally {
      first.release();
      queue.ensureFlushed();
    }
  });
  event.fallible = true;
  queue.followUps.add({ event, target: null, stagedBytes, run() {} });
  return event;
}
