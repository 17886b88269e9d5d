/** The platform layer: devices, their partitions, and contexts. */
import { CLError } from '../common/error';
import type { Device } from '../objects/device';
import type { Platform } from '../objects/platform';
import { CL } from '../spec/constants';

export function validateTimers(device: Device): void {
  if (device.platform.backend.info.PLATFORM_HOST_TIMER_RESOLUTION > 0 && device.backend.timers) return;
  throw new CLError('CL_INVALID_OPERATION', 'the platform cannot synchronise device and host timers');
}

/** @returns The partition as C spells it, with its closing 0. */
export function validatePartition(device: Device, properties: readonly number[]): number[] {
  const [scheme = 0, value = 0, next = 0] = properties;
  if (scheme === 0 || !device.info.DEVICE_PARTITION_PROPERTIES.includes(scheme)) {
    throw new CLError(
      'CL_INVALID_VALUE',
      `the device cannot be partitioned by the scheme 0x${scheme.toString(16)}`,
    );
  }
  if (scheme === CL.DEVICE_PARTITION_BY_COUNTS) {
    const end = [...properties, 0].indexOf(0);
    const counts = properties.slice(1, end);
    validateCounts(device, counts);
    return [scheme, ...counts, CL.DEVICE_PARTITION_BY_COUNTS_LIST_END, 0];
  }
  if (next !== 0) throw new CLError('CL_INVALID_VALUE', 'properties may name only one partition scheme');
  if (scheme === CL.DEVICE_PARTITION_EQUALLY) validateEqualShare(device, value);
  else validateAffinityDomain(device, value);
  return [scheme, value, 0];
}

function validateEqualShare(device: Device, units: number): void {
  const available = device.info.DEVICE_MAX_COMPUTE_UNITS;
  if (units <= 0) throw new CLError('CL_INVALID_VALUE', `a sub-device cannot have ${units} compute units`);
  if (units <= available) return;
  throw new CLError(
    'CL_DEVICE_PARTITION_FAILED',
    `a sub-device cannot have ${units} compute units, since the device has ${available}`,
  );
}

function validateCounts(device: Device, counts: readonly number[]): void {
  const { DEVICE_MAX_COMPUTE_UNITS: available, DEVICE_PARTITION_MAX_SUB_DEVICES: most } = device.info;
  const refuse = (reason: string) => new CLError('CL_INVALID_DEVICE_PARTITION_COUNT', reason);
  const total = counts.reduce((sum, count) => sum + count, 0);
  if (counts.length === 0) throw new CLError('CL_INVALID_VALUE', 'properties holds no counts');
  if (counts.length > most)
    throw refuse(`${counts.length} sub-devices are asked for, but the limit is ${most}`);
  if (counts.some((count) => count < 0)) throw refuse('a count of compute units is negative');
  if (total > available)
    throw refuse(`${total} compute units are asked for, but the device has ${available}`);
}

function validateAffinityDomain(device: Device, domain: number): void {
  const isOneBit =
    domain > 0 && domain <= CL.DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE && !(domain & (domain - 1));
  if (isOneBit && domain & device.info.DEVICE_PARTITION_AFFINITY_DOMAIN) return;
  throw new CLError('CL_INVALID_VALUE', `the device cannot be partitioned by the affinity domain ${domain}`);
}

export function validateContextDevices(platform: Platform, devices: readonly Device[]): void {
  for (const [at, device] of devices.entries()) {
    if (device.platform !== platform) {
      throw new CLError('CL_INVALID_DEVICE', `devices[${at}] belongs to another platform`);
    }
    if (!device.info.DEVICE_AVAILABLE) {
      throw new CLError('CL_DEVICE_NOT_AVAILABLE', `devices[${at}] is not available`);
    }
  }
}
