import type { EventTimes } from '../../backends/backend';
import { CLError } from '../../common/error';
import { CL } from '../../spec/constants';
import type { Queue } from '../command-queue';
import type { Event } from '../event';
import type { InfoTable } from './table';

export const queueInfo = {
  QUEUE_CONTEXT: { type: 'handle', since: '1.0', read: (queue) => queue.context },
  QUEUE_DEVICE: { type: 'handle', since: '1.0', read: (queue) => queue.device },
  QUEUE_REFERENCE_COUNT: { type: 'uint', since: '1.0', read: (queue) => queue.referenceCount },
  QUEUE_PROPERTIES: { type: 'bitfield', since: '1.0', read: (queue) => queue.settings.properties },
  QUEUE_PROPERTIES_ARRAY: { type: 'properties', since: '3.0', read: (queue) => queue.settings.propertyList },
  QUEUE_SIZE: { type: 'uint', since: '2.0', read: deviceQueueSize },
  QUEUE_DEVICE_DEFAULT: {
    type: 'handle',
    since: '2.1',
    read: (queue) => queue.context.defaultDeviceQueue(queue.device),
  },
} as const satisfies InfoTable<Queue>;

export const eventInfo = {
  EVENT_COMMAND_QUEUE: { type: 'handle', since: '1.0', read: (event) => event.queue },
  EVENT_CONTEXT: { type: 'handle', since: '1.1', read: (event) => event.context },
  EVENT_COMMAND_TYPE: { type: 'uint', since: '1.0', read: (event) => event.commandType },
  EVENT_COMMAND_EXECUTION_STATUS: { type: 'int', since: '1.0', read: (event) => event.status() },
  EVENT_REFERENCE_COUNT: { type: 'uint', since: '1.0', read: (event) => event.referenceCount },
} as const satisfies InfoTable<Event>;

export const profilingInfo = {
  PROFILING_COMMAND_QUEUED: { type: 'ulong', since: '1.0', read: (event) => timesOf(event).queued },
  PROFILING_COMMAND_SUBMIT: { type: 'ulong', since: '1.0', read: (event) => timesOf(event).submitted },
  PROFILING_COMMAND_START: { type: 'ulong', since: '1.0', read: (event) => timesOf(event).started },
  PROFILING_COMMAND_END: { type: 'ulong', since: '1.0', read: (event) => timesOf(event).ended },
  PROFILING_COMMAND_COMPLETE: { type: 'ulong', since: '2.0', read: (event) => timesOf(event).completed },
} as const satisfies InfoTable<Event>;

function deviceQueueSize(queue: Queue): number {
  if (queue.settings.size !== null) return queue.settings.size;
  throw new CLError('CL_INVALID_COMMAND_QUEUE', 'only a queue on the device has a CL_QUEUE_SIZE');
}

function timesOf(event: Event): EventTimes {
  const refuse = (reason: string) => new CLError('CL_PROFILING_INFO_NOT_AVAILABLE', reason);
  if (!event.queue) throw refuse('a user event has no times');
  if (!event.queue.profiling) throw refuse("the event's queue was made without CL_QUEUE_PROFILING_ENABLE");
  if (event.status() !== CL.COMPLETE) throw refuse("the event's command has not completed");
  const times = event.completion.times!;
  if (times instanceof CLError) throw times;
  return times;
}
