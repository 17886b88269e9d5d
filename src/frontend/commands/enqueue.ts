/**
 * The files of this folder turn the arguments of a command into valid `Work`, and submit nothing. An enqueue call and
 * a recording can so share every check.
 */
import type { Command } from '../../backends/command';
import type { Queue } from '../../objects/queue';
import type { Work } from '../../objects/work';
import { ShortHostError } from '../../validation/transfer';
import { decodeHostQueue, decodeWaitList, type Enqueued } from '../decode/handles';

/** Arguments as the user gave them. */
export type Given<Names extends string> = Readonly<Record<Names, unknown>>;

/** Stands for a command of no bytes. It is valid and has an event, but drivers refuse it. */
export const emptyCommand: Command = { kind: 'marker' };

export function enqueue(
  queue: unknown,
  build: (queue: Queue) => Work,
  waitList: unknown,
  wantEvent: unknown,
  blocking: unknown = false,
): Enqueued {
  const target = decodeHostQueue(queue);
  let work: Work;
  try {
    work = build(target);
  } catch (error) {
    if (error instanceof ShortHostError) decodeWaitList(waitList, target.context);
    throw error;
  }
  return target.enqueue(work, decodeWaitList(waitList, target.context), blocking, wantEvent);
}
