/**
 * The files of this folder turn the arguments of a command into valid `Work`, and submit nothing. That lets an enqueue
 * call and a recording call share every check.
 */

import { endOf, type Footprint } from '../../backends/formats/footprint';
import type { Queue } from '../../objects/command-queue';
import type { QueueHandle } from '../../objects/handle';
import { ForeignPointer, type HostMemory } from '../../objects/queue/foreign-memory';
import type { DeviceSide } from '../../objects/queue/foreign-transfers';
import { type AnyWork, hostViewsOf, type QueueCommand, type Work } from '../../objects/queue/work';
import { requireAttached, requireHostBytes, ShortHostError } from '../../validation/transfer';
import { decodeHostQueue, decodeWaitList, type Enqueued, type WaitList } from '../decode/handles';
import type { Bool } from '../decode/values';
import { type EntryPointName, parametersOf, positionOf } from '../prototypes';

/** Work whose call has a blocking flag. */
export interface Transfer extends AnyWork {
  readonly blocking?: Bool;
}

/** @param footprint The bytes of `host` that the transfer covers. */
export function transferCommand(transfer: DeviceSide, host: HostMemory, footprint: Footprint): QueueCommand {
  if (ForeignPointer.is(host)) return { kind: 'foreignTransfer', transfer, pointer: host, footprint };
  return Object.assign(transfer, { host: requireHostBytes(host, endOf(footprint), 'host') });
}

/** Takes the arguments between the queue and the wait list. */
export type BuildWork<Args extends unknown[], Built = Work> = (queue: Queue, ...args: Args) => Built;

/** Makes the enqueue call of a command. */
export function enqueued<Args extends unknown[]>(
  entryPoint: EntryPointName,
  build: BuildWork<Args, Transfer>,
): (queue: QueueHandle, ...args: [...Args, waitList?: WaitList, wantEvent?: Bool]) => Enqueued {
  const [, ...afterQueue] = parametersOf(entryPoint, 'js');
  const waitListAt = positionOf(afterQueue, 'event_wait_list');
  const wantEventAt = positionOf(afterQueue, 'event');
  return (queue: QueueHandle, ...args: unknown[]): Enqueued => {
    const target = decodeHostQueue(queue);
    let work: Transfer;
    try {
      work = build(target, ...(args as Args));
    } catch (error) {
      if (error instanceof ShortHostError) decodeWaitList(args[waitListAt], target.context);
      throw error;
    }
    const waitList = decodeWaitList(args[waitListAt], target.context);
    // A getter in the wait list may have detached the host memory since `build` checked it.
    requireAttached(hostViewsOf(work.command), 'the command');
    return target.enqueue(work, waitList, work.blocking, args[wantEventAt]);
  };
}
