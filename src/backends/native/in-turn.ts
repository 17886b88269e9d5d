import type { Command } from '../command';
import { type NativeEvent, NO_EVENTS } from './event';
import type { NativeQueue } from './queue';

const ONLY_A_MARKER: readonly Command[] = [{ kind: 'marker' }];

/** Submits commands to run one after the other. The last one's event stands for them all. */
export function submitInTurn(
  queue: NativeQueue,
  given: readonly Command[],
  waitFor: readonly NativeEvent[],
  wantEvent: boolean,
): NativeEvent | null {
  const commands = given.length > 0 ? given : ONLY_A_MARKER;
  const last = commands.length - 1;
  const first = queue.submit(commands[0]!, waitFor, false, wantEvent || (last > 0 && !queue.inOrder));
  if (last === 0) return first;
  try {
    const event = queue.inOrder
      ? submitRestInOrder(queue, commands, waitFor.length > 0 ? first : null, wantEvent)
      : submitRestChained(queue, commands, first!, wantEvent);
    event?.startWith(first!);
    return event;
  } finally {
    first?.release();
  }
}

/** @param fallible An event whose failure the last command must take on, though the driver may not know of it. */
function submitRestInOrder(
  queue: NativeQueue,
  commands: readonly Command[],
  fallible: NativeEvent | null,
  wantEvent: boolean,
): NativeEvent | null {
  const last = commands.length - 1;
  for (let at = 1; at < last; at++) queue.submit(commands[at]!, NO_EVENTS, false, false);
  return queue.submit(commands[last]!, fallible ? [fallible] : NO_EVENTS, false, wantEvent);
}

function submitRestChained(
  queue: NativeQueue,
  commands: readonly Command[],
  first: NativeEvent,
  wantEvent: boolean,
): NativeEvent | null {
  let latest: NativeEvent | null = first;
  first.hold();
  for (let at = 1; at < commands.length; at++) {
    const before: NativeEvent = latest!;
    try {
      latest = queue.submit(commands[at]!, [before], false, wantEvent || at < commands.length - 1);
    } finally {
      before.release();
    }
  }
  return latest;
}
