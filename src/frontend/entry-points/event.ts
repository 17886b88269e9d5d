import { untilAborted } from '../../common/abort';
import { CLError } from '../../common/error';
import { Context } from '../../objects/context';
import { Event, UserEvent } from '../../objects/event';
import type { ContextHandle, EventHandle, QueueHandle } from '../../objects/handle';
import { eventInfo, profilingInfo } from '../../objects/info/queue';
import { type Info, queryInfo } from '../../objects/info/table';
import { parkingFor } from '../../objects/queue/parking';
import { endlessWait } from '../../objects/queue/scheduler';
import { barrier, marker } from '../../objects/queue/work';
import { requireNotEmpty, requireSameContext } from '../../validation/common';
import { validateCallbackStatus, validateUserEventStatus } from '../../validation/event';
import { enqueued } from '../commands/enqueue';
import {
  decodeHandle,
  decodeHandles,
  decodeHostQueue,
  type Enqueued,
  releaseHandle,
} from '../decode/handles';
import { decodeSignal, type WaitOptions } from '../decode/signal';
import { type Bool, decodeArray, decodeCallback, decodeInteger, decodeUint } from '../decode/values';

export function createUserEvent(context: ContextHandle): EventHandle {
  return new UserEvent(decodeHandle(context, Context, 'context')).handle;
}

export function setUserEventStatus(event: EventHandle, status: number): void {
  const target = decodeHandle(event, Event, 'event');
  if (!(target instanceof UserEvent)) throw new CLError('CL_INVALID_EVENT', 'event is not a user event');
  const finalStatus = decodeInteger(status, 'status');
  validateUserEventStatus(target, finalStatus);
  target.setStatus(finalStatus);
}

export function waitForEvents(events: readonly EventHandle[]): void {
  const awaited = decodeEvents(events);
  const gated = awaited.findIndex((event) => event.gated);
  const parked = parkingFor(gated >= 0);
  if (parked) {
    parked.park(awaitAll(awaited));
    return;
  }
  if (gated >= 0) throw endlessWait(`the wait for events[${gated}]`);
  for (const event of awaited) event.wait();
  reportFailure(awaited);
}

export async function waitForEventsAsync(
  events: readonly EventHandle[],
  options?: WaitOptions,
): Promise<void> {
  await awaitAll(decodeEvents(events), decodeSignal(options));
}

async function awaitAll(awaited: readonly Event[], signal?: AbortSignal): Promise<void> {
  for (const event of awaited) event.hold();
  try {
    await untilAborted(Promise.all(awaited.map((event) => event.settled())), signal);
    reportFailure(awaited);
  } finally {
    for (const event of awaited) event.drop();
  }
}

function decodeEvents(events: unknown): Event[] {
  const decoded = decodeHandles(decodeArray(events, 'events'), Event, 'events');
  requireNotEmpty(decoded, 'events');
  for (const [at, event] of decoded.entries())
    requireSameContext(decoded[0]!.context, event, `events[${at}]`);
  return decoded;
}

function reportFailure(events: readonly Event[]): void {
  const failures = events.flatMap((event) => (event.status() < 0 ? [event.completion.failure!] : []));
  failures[0]?.markReported();
  if (failures[0]) throw failures[0].waitError;
}

export function getEventInfo(event: EventHandle, param: number): Info<typeof eventInfo> {
  const subject = decodeHandle(event, Event, 'event');
  return queryInfo(eventInfo, subject, decodeUint(param, 'param'), subject.context.platform.version);
}

export function getEventProfilingInfo(event: EventHandle, param: number): Info<typeof profilingInfo> {
  const subject = decodeHandle(event, Event, 'event');
  return queryInfo(profilingInfo, subject, decodeUint(param, 'param'), subject.context.platform.version);
}

export function setEventCallback<Data>(
  event: EventHandle,
  status: number,
  callback: (event: EventHandle, status: number, userData: Data) => void,
  userData?: Data,
): void {
  const target = decodeHandle(event, Event, 'event');
  const awaited = decodeUint(status, 'status');
  validateCallbackStatus(awaited);
  decodeCallback(callback);
  target.notify(awaited, (handle, reached) => callback(handle, reached, userData as Data));
}

export function retainEvent(event: EventHandle): void {
  decodeHandle(event, Event, 'event').retain();
}

export function releaseEvent(event: EventHandle): void {
  releaseHandle(event, Event, 'event');
}

export const enqueueMarkerWithWaitList = enqueued('clEnqueueMarkerWithWaitList', () => marker);
export const enqueueBarrierWithWaitList = enqueued('clEnqueueBarrierWithWaitList', () => barrier);

export function enqueueMarker(queue: QueueHandle, wantEvent?: Bool): Enqueued {
  return enqueueMarkerWithWaitList(queue, null, wantEvent);
}

export function enqueueBarrier(queue: QueueHandle): void {
  enqueueBarrierWithWaitList(queue);
}

export function enqueueWaitForEvents(queue: QueueHandle, events: readonly EventHandle[]): void {
  const target = decodeHostQueue(queue);
  const awaited = decodeEvents(events);
  requireSameContext(target.context, awaited[0]!, 'events[0]');
  target.enqueue(barrier, awaited, false, false);
}
