/** Decoders from handles to the objects behind them. */
import { CLError } from '../../common/error';
import { Queue } from '../../objects/command-queue';
import type { Context } from '../../objects/context';
import { Device } from '../../objects/device';
import { Event } from '../../objects/event';
import { type EventHandle, objectOfHandle } from '../../objects/handle';
import type { CLObject, ObjectClass } from '../../objects/object';
import { ForeignPointer } from '../../objects/queue/foreign-memory';
import { CL } from '../../spec/constants';
import type { ErrorName } from '../../spec/errors';
import { requireDeviceOf, requireSameContext } from '../../validation/common';
import { ArgumentTypeError, withArticle } from './argument-error';
import { decodeArray, decodeFlags, decodeList, isNull, type Nullable } from './values';

export type WaitList = Nullable<readonly EventHandle[]>;
/** What an enqueue call returns: an event, if it was asked for one. */
export type Enqueued = EventHandle | undefined;

/** @param status Defaults to that of the kind. */
export function decodeHandle<T extends CLObject>(
  value: unknown,
  type: ObjectClass<T>,
  name: string,
  status?: ErrorName,
): T {
  const object = objectOfHandle(value);
  const { kind } = type;
  if (object?.kind !== kind) {
    if (ForeignPointer.is(value)) {
      const reason = `${name} is ${value}, which has been released or never was ${withArticle(kind.name)}`;
      throw new CLError(status ?? kind.invalid, reason);
    }
    throw new ArgumentTypeError(status ?? kind.invalid, name, 'handle', value, withArticle(kind.name));
  }
  if (object.usable) return object as T;
  throw new CLError(status ?? kind.invalid, `${name} is ${withArticle(kind.name)} that has been released`);
}

/** NULL counts as empty. */
export function decodeHandles<T extends CLObject>(
  value: unknown,
  type: ObjectClass<T>,
  name: string,
  status?: ErrorName,
): T[] {
  return decodeList(value, name, (item, itemName) => decodeHandle(item, type, itemName, status));
}

/** The whole of a `clRelease*` call. */
export function releaseHandle<T extends CLObject>(value: unknown, type: ObjectClass<T>, name: string): void {
  const object = objectOfHandle(value);
  if (object?.kind === type.kind && object.releasable) {
    object.release();
    return;
  }
  decodeHandle(value, type, name);
  throw new CLError(type.kind.invalid, `${name} has no reference left to release`);
}

/** NULL counts as empty. */
export function decodeDevicesOf(
  owner: { readonly devices: readonly Device[] },
  ownerName: string,
  value: unknown,
): Device[] {
  const devices = decodeHandles(value, Device, 'devices');
  for (const device of devices) requireDeviceOf(owner, ownerName, device);
  return devices;
}

const DEVICE_TYPES =
  CL.DEVICE_TYPE_DEFAULT |
  CL.DEVICE_TYPE_CPU |
  CL.DEVICE_TYPE_GPU |
  CL.DEVICE_TYPE_ACCELERATOR |
  CL.DEVICE_TYPE_CUSTOM;

/** JavaScript's bit operators turn CL_DEVICE_TYPE_ALL into -1, and so does C's `int`, in which OpenCV keeps it. */
const SPELLINGS_OF_ALL: readonly unknown[] = [
  CL.DEVICE_TYPE_ALL,
  BigInt(CL.DEVICE_TYPE_ALL),
  -1,
  2n ** 64n - 1n,
];

export function decodeDeviceType(value: unknown): number {
  if (SPELLINGS_OF_ALL.includes(value)) return CL.DEVICE_TYPE_ALL;
  const type = decodeFlags(value, 'type', DEVICE_TYPES, 'CL_INVALID_DEVICE_TYPE');
  if (type === 0) throw new CLError('CL_INVALID_DEVICE_TYPE', 'type names no type of device');
  return type;
}

/** A queue that the host may enqueue on. */
export function decodeHostQueue(value: unknown): Queue {
  const queue = decodeHandle(value, Queue, 'queue');
  if (!queue.onDevice) return queue;
  throw new CLError('CL_INVALID_COMMAND_QUEUE', 'queue is a queue on the device, which only kernels can use');
}

const noEvents: readonly Event[] = [];

export function decodeWaitList(value: unknown, context: Context): readonly Event[] {
  if (isNull(value) || decodeArray(value, 'waitList', 'CL_INVALID_EVENT_WAIT_LIST').length === 0)
    return noEvents;
  return decodeList(value, 'waitList', (item, name) => {
    const event = decodeHandle(item, Event, name, 'CL_INVALID_EVENT_WAIT_LIST');
    requireSameContext(context, event, name);
    return event;
  });
}
