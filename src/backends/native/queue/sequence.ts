import type { Command } from '../../command';
import { type NativeEvent, NO_EVENTS } from './event';
import type { NativeQueue } from './queue';

const ONLY_A_MARKER: readonly Command[] = [{ kind: 'marker' }];

/** Submits commands to run one after the other. The last one's event stands for them all. */
export function submitSequence(
  queue: NativeQueue,
  given: readonly Command[],
  waitFor: readonly NativeEvent[],
  wantEvent: boolean,
): NativeEvent | null {
  const commands = given.length > 0 ? given : ONLY_A_MARKER;
  const last = commands.length - 1;
  const first = queue.submit(commands[0]!, waitFor, false, wantEvent || (last > 0 && !queue.inOrder));
  if (last === 0) return first;
  const fallible: NativeEvent[] = [];
  let latest = first;
  latest?.hold();
  try {
    for (let at = 1; at <= last; at++) {
      const before = latest;
      if (before?.fallible) fallible.push(before);
      const needsEvent = at < last ? !queue.inOrder : wantEvent || fallible.length > 0;
      try {
        latest = queue.submit(commands[at]!, queue.inOrder ? NO_EVENTS : [before!], false, needsEvent);
      } finally {
        before?.release();
      }
    }
    latest?.standFor(first, fallible);
    return latest;
  } finally {
    first?.release();
  }
}
