import { untilAborted } from '../../common/abort';
import { CLError } from '../../common/error';
import { Queue, type QueueSettings } from '../../objects/command-queue';
import { Context } from '../../objects/context';
import { Device } from '../../objects/device';
import type { ContextHandle, DeviceHandle, QueueHandle } from '../../objects/handle';
import { queueInfo } from '../../objects/info/queue';
import { type Info, queryInfo } from '../../objects/info/table';
import { foreign } from '../../objects/queue/foreign-host';
import { describeConstant } from '../../spec/constant-names';
import { CL } from '../../spec/constants';
import { requireDeviceOf } from '../../validation/common';
import {
  HOST_QUEUE_BITS,
  QUEUE_BITS,
  queueHintKeys,
  requireQueueOnDevice,
  requireReplaceableDefaultQueue,
  validateQueueHints,
  validateQueueProperties,
} from '../../validation/queue';
import { decodeHandle, decodeHostQueue, releaseHandle } from '../decode/handles';
import { decodeSignal, type WaitOptions } from '../decode/signal';
import {
  type Bool,
  decodeFlags,
  decodeProperties,
  decodeSize,
  decodeUint,
  type Flags,
  type Properties,
  propertyListOf,
  type Size,
} from '../decode/values';

export function createCommandQueue(
  context: ContextHandle,
  device: DeviceHandle,
  properties?: Flags,
): QueueHandle {
  const [owner, member] = decodeMember(context, device);
  const bits = decodeFlags(properties, 'properties', HOST_QUEUE_BITS);
  validateQueueProperties(member, bits, null);
  return new Queue(owner, member, { properties: bits, size: null, propertyList: [] }).handle;
}

export function createCommandQueueWithProperties(
  context: ContextHandle,
  device: DeviceHandle,
  properties?: Properties,
): QueueHandle {
  const [owner, member] = decodeMember(context, device);
  const hintKeys = queueHintKeys(member);
  const given = decodeProperties(
    properties,
    [CL.QUEUE_PROPERTIES, CL.QUEUE_SIZE, ...hintKeys],
    'CL_INVALID_VALUE',
  );
  const bits = decodeFlags(given?.get(CL.QUEUE_PROPERTIES), 'CL_QUEUE_PROPERTIES', QUEUE_BITS);
  const size = given?.has(CL.QUEUE_SIZE) ? decodeUint(given.get(CL.QUEUE_SIZE), 'CL_QUEUE_SIZE') : null;
  const hints = new Map(
    hintKeys
      .filter((key) => given?.has(key))
      .map((key) => [key, decodeUint(given?.get(key), describeConstant(key))]),
  );
  validateQueueHints(hints, bits);
  validateQueueProperties(member, bits, size);
  const settings: QueueSettings = {
    properties: bits,
    size: bits & CL.QUEUE_ON_DEVICE ? size || member.info.DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE : null,
    hints,
    propertyList: propertyListOf(given),
  };
  const isDefault = bits & CL.QUEUE_ON_DEVICE_DEFAULT;
  return (isDefault ? openDefaultQueue(owner, member, settings) : new Queue(owner, member, settings)).handle;
}

/** A device has one default queue in a context, and asking again retains it. */
function openDefaultQueue(context: Context, device: Device, settings: QueueSettings): Queue {
  const existing = context.defaultDeviceQueue(device);
  existing?.retain();
  const queue = existing ?? new Queue(context, device, settings);
  context.setDefaultDeviceQueue(queue);
  return queue;
}

function decodeMember(context: unknown, device: unknown): [Context, Device] {
  const owner = decodeHandle(context, Context, 'context');
  const member = decodeHandle(device, Device, 'device');
  requireDeviceOf(owner, 'the context', member);
  return [owner, member];
}

export function setDefaultDeviceCommandQueue(
  context: ContextHandle,
  device: DeviceHandle,
  queue: QueueHandle,
): void {
  const [owner, member] = decodeMember(context, device);
  requireReplaceableDefaultQueue(member);
  const chosen = decodeHandle(queue, Queue, 'queue');
  requireQueueOnDevice(owner, member, chosen);
  owner.backend.setDefaultDeviceQueue?.(member.backend, chosen.backend);
  owner.setDefaultDeviceQueue(chosen);
}

/** No device lets a queue change, so this only succeeds when nothing would. Returns the queue's properties. */
export function setCommandQueueProperty(queue: QueueHandle, properties: Flags, enable: Bool): number {
  const target = decodeHostQueue(queue);
  const bits = decodeFlags(properties, 'properties', HOST_QUEUE_BITS);
  const current = target.settings.properties;
  const wanted = enable ? current | bits : current & ~bits;
  validateQueueProperties(target.device, wanted, null);
  // C programs take one success to mean that the properties can change.
  if (wanted === current && !foreign.host) return current;
  throw new CLError('CL_INVALID_OPERATION', 'the properties of a queue cannot change: create another queue');
}

export function retainCommandQueue(queue: QueueHandle): void {
  decodeHandle(queue, Queue, 'queue').retain();
}

export function releaseCommandQueue(queue: QueueHandle): void {
  releaseHandle(queue, Queue, 'queue');
}

export function getCommandQueueInfo(queue: QueueHandle, param: number): Info<typeof queueInfo> {
  const subject = decodeHandle(queue, Queue, 'queue');
  return queryInfo(queueInfo, subject, decodeUint(param, 'param'), subject.context.platform.version);
}

export function flush(queue: QueueHandle): void {
  decodeHostQueue(queue).backend.flush();
}

export function finish(queue: QueueHandle): void {
  decodeHostQueue(queue).finish();
}

export function finishAsync(queue: QueueHandle, options?: WaitOptions): Promise<void> {
  return decodeHostQueue(queue).finishAsync(decodeSignal(options));
}

/** Resolves once transfers of so many bytes can be enqueued without blocking. */
export function waitForRoomAsync(queue: QueueHandle, bytes: Size, options?: WaitOptions): Promise<void> {
  const [target, size, signal] = [decodeHostQueue(queue), decodeSize(bytes, 'bytes'), decodeSignal(options)];
  return untilAborted(target.waitForRoom(size, signal), signal);
}
