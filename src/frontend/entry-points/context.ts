import { CLError } from '../../common/error';
import { Context } from '../../objects/context';
import { Device } from '../../objects/device';
import type { ContextHandle, DeviceHandle, PlatformHandle } from '../../objects/handle';
import { contextInfo } from '../../objects/info/platform';
import { type Info, queryInfo } from '../../objects/info/table';
import { allPlatforms, Platform } from '../../objects/platform';
import { flagNames } from '../../spec/constant-names';
import { CL } from '../../spec/constants';
import { requireNotEmpty } from '../../validation/common';
import { validateContextDevices } from '../../validation/platform';
import { decodeDeviceType, decodeHandle, decodeHandles, releaseHandle } from '../decode/handles';
import {
  type Bool,
  decodeArray,
  decodeBool,
  decodeCallback,
  decodeOptionalCallback,
  decodeProperties,
  decodeUint,
  type Flags,
  type Nullable,
} from '../decode/values';

type ContextProperties = Nullable<readonly (Bool | PlatformHandle)[]>;
/** Never called: every failure is thrown by some call instead. */
type ErrorCallback = Nullable<(...args: never[]) => void>;

export function createContext(
  properties: ContextProperties,
  devices: readonly DeviceHandle[],
  callback?: ErrorCallback,
  userData?: unknown,
): ContextHandle {
  const { platform, list } = decodeContextProperties(properties);
  const members = decodeHandles(decodeArray(devices, 'devices'), Device, 'devices');
  requireNotEmpty(members, 'devices');
  decodeOptionalCallback(callback, userData);
  const owner = platform ?? members[0]!.platform;
  validateContextDevices(owner, members);
  return new Context(owner, [...new Set(members)], list).handle;
}

/** Without CL_CONTEXT_PLATFORM, takes the first platform that has such a device. */
export function createContextFromType(
  properties: ContextProperties,
  type: Flags,
  callback?: ErrorCallback,
  userData?: unknown,
): ContextHandle {
  const { platform, list } = decodeContextProperties(properties);
  const wanted = decodeDeviceType(type);
  decodeOptionalCallback(callback, userData);
  const owner = (platform ? [platform] : allPlatforms()).find(
    (each) => each.devicesOfType(wanted).length > 0,
  );
  if (!owner)
    throw new CLError(
      'CL_DEVICE_NOT_FOUND',
      `there is no device of type ${flagNames(wanted, /^DEVICE_TYPE_/)}`,
    );
  const members = owner.devicesOfType(wanted).filter((device) => device.info.DEVICE_AVAILABLE);
  if (members.length === 0)
    throw new CLError('CL_DEVICE_NOT_AVAILABLE', 'no device of this type is available');
  return new Context(owner, members, list).handle;
}

function decodeContextProperties(value: unknown): { platform: Platform | null; list: (number | Platform)[] } {
  const known = [CL.CONTEXT_PLATFORM, CL.CONTEXT_INTEROP_USER_SYNC];
  const properties = decodeProperties(value, known, 'CL_INVALID_PROPERTY');
  if (!properties) return { platform: null, list: [] };
  const list = [...properties].flatMap(([key, item]) => [
    key,
    key === CL.CONTEXT_PLATFORM
      ? decodeHandle(item, Platform, 'CL_CONTEXT_PLATFORM')
      : Number(decodeBool(item, 'CL_CONTEXT_INTEROP_USER_SYNC', 'CL_INVALID_PROPERTY')),
  ]);
  return { platform: list.find((item) => item instanceof Platform) ?? null, list: [...list, 0] };
}

export function retainContext(context: ContextHandle): void {
  decodeHandle(context, Context, 'context').retain();
}

export function releaseContext(context: ContextHandle): void {
  releaseHandle(context, Context, 'context');
}

export function getContextInfo(context: ContextHandle, param: number): Info<typeof contextInfo> {
  const subject = decodeHandle(context, Context, 'context');
  return queryInfo(contextInfo, subject, decodeUint(param, 'param'), subject.platform.version);
}

export function setContextDestructorCallback<Data>(
  context: ContextHandle,
  callback: (context: ContextHandle, userData: Data) => void,
  userData?: Data,
): void {
  const subject = decodeHandle(context, Context, 'context');
  decodeCallback(callback);
  subject.onDestroy((handle) => callback(handle, userData as Data));
}
