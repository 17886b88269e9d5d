import { CLError } from '../../common/error';
import { Device } from '../../objects/device';
import { vendorInfoOf } from '../../objects/extensions';
import type { DeviceHandle, PlatformHandle } from '../../objects/handle';
import { dotProductInfo } from '../../objects/info/dot-product';
import { deviceInfo, platformInfo } from '../../objects/info/platform';
import { subGroupSizesInfo } from '../../objects/info/required-sub-group-size';
import { type Info, queryInfo } from '../../objects/info/table';
import { allPlatforms, Platform } from '../../objects/platform';
import { flagNames } from '../../spec/constant-names';
import { CL } from '../../spec/constants';
import { validatePartition, validateTimers } from '../../validation/platform';
import { decodeDeviceType, decodeHandle, releaseHandle } from '../decode/handles';
import { decodeArray, decodeInteger, decodeList, decodeUint, type Flags } from '../decode/values';

export function getPlatformIDs(): PlatformHandle[] {
  return allPlatforms().map((platform) => platform.handle);
}

export function getPlatformInfo(platform: PlatformHandle, param: number): Info<typeof platformInfo> {
  const subject = decodeHandle(platform, Platform, 'platform');
  return queryInfo(platformInfo, subject, decodeUint(param, 'param'), subject.version, (vendorParam) =>
    vendorInfoOf(subject.backend, vendorParam),
  );
}

export function getDeviceIDs(platform: PlatformHandle, type?: Flags): DeviceHandle[] {
  const owner = decodeHandle(platform, Platform, 'platform');
  const wanted = decodeDeviceType(type ?? CL.DEVICE_TYPE_ALL);
  const devices = owner.devicesOfType(wanted);
  if (devices.length > 0) return devices.map((device) => device.handle);
  throw new CLError(
    'CL_DEVICE_NOT_FOUND',
    `the platform has no device of type ${flagNames(wanted, /^DEVICE_TYPE_/)}`,
  );
}

export function getDeviceInfo(device: DeviceHandle, param: number): Info<typeof deviceInfo> {
  const subject = decodeHandle(device, Device, 'device');
  return queryInfo(
    deviceInfo,
    subject,
    decodeUint(param, 'param'),
    subject.version,
    (vendorParam) =>
      vendorInfoOf(subject.backend, vendorParam) ??
      dotProductInfo(subject.info, vendorParam) ??
      subGroupSizesInfo(subject, vendorParam),
  );
}

export function createSubDevices(device: DeviceHandle, properties: readonly number[]): DeviceHandle[] {
  const parent = decodeHandle(device, Device, 'device');
  const list = decodeList(decodeArray(properties, 'properties'), 'properties', decodeInteger);
  const partition = validatePartition(parent, list);
  const parts = parent.backend.partition?.(partition);
  if (!parts) throw new CLError('CL_DEVICE_PARTITION_FAILED', 'this back end cannot make sub-devices');
  return parts.map((part) => new Device(parent.platform, part, parent).handle);
}

/** Does nothing for a root device. */
export function retainDevice(device: DeviceHandle): void {
  decodeHandle(device, Device, 'device').retain();
}

/** Does nothing for a root device. */
export function releaseDevice(device: DeviceHandle): void {
  releaseHandle(device, Device, 'device');
}

/** Both in nanoseconds. */
export function getDeviceAndHostTimer(device: DeviceHandle): {
  deviceTimestamp: bigint;
  hostTimestamp: bigint;
} {
  const subject = decodeHandle(device, Device, 'device');
  validateTimers(subject);
  const timers = subject.backend.timers!();
  return { deviceTimestamp: timers.device, hostTimestamp: timers.host };
}

/** Nanoseconds. */
export function getHostTimer(device: DeviceHandle): bigint {
  return getDeviceAndHostTimer(device).hostTimestamp;
}

export function unloadPlatformCompiler(platform: PlatformHandle): void {
  decodeHandle(platform, Platform, 'platform').backend.unloadCompiler?.();
}

export function unloadCompiler(): void {
  for (const platform of allPlatforms()) platform.backend.unloadCompiler?.();
}
