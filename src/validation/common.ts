/** Checks that several chapters share. */
import { CLError } from '../common/error';
import type { Context } from '../objects/context';
import type { Device } from '../objects/device';
import type { ErrorName } from '../spec/errors';

export function requireSameContext(
  context: Context,
  object: { readonly context: Context },
  name: string,
): void {
  if (object.context === context) return;
  throw new CLError('CL_INVALID_CONTEXT', `${name} belongs to another context`);
}

export function requireDeviceOf(
  owner: { readonly devices: readonly Device[] },
  ownerName: string,
  device: Device,
) {
  if (owner.devices.includes(device)) return;
  throw new CLError('CL_INVALID_DEVICE', `the device is not one of the devices of ${ownerName}`);
}

/** @param feature As in "no device of the context supports pipes". */
export function requireSupport(
  context: Context,
  feature: string,
  supports: (device: Device) => unknown,
): void {
  if (context.devices.some(supports)) return;
  throw new CLError('CL_INVALID_OPERATION', `no device of the context supports ${feature}`);
}

export function requireNotEmpty(
  list: readonly unknown[],
  name: string,
  status: ErrorName = 'CL_INVALID_VALUE',
) {
  if (list.length === 0) throw new CLError(status, `${name} is null or empty`);
}
