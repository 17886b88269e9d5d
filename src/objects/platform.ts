import type { BackendPlatform } from '../backends/backend';
import { startBackends } from '../backends/registry';
import { CL } from '../spec/constants';
import type { PlatformInfo } from '../spec/device-queries';
import type { ApiVersion } from '../spec/info-types';
import { Device } from './device';
import { extendedPlatformInfo } from './extensions';
import { CLObject } from './object';
import { parseApiVersion } from './version';

export class Platform extends CLObject<'platform'> {
  static readonly kind = { name: 'platform', label: 'CLPlatform', invalid: 'CL_INVALID_PLATFORM' } as const;
  readonly info: PlatformInfo;
  readonly version: ApiVersion;
  readonly devices: readonly Device[];

  constructor(readonly backend: BackendPlatform) {
    super(Platform.kind, null, [], 'permanent');
    this.info = extendedPlatformInfo(backend);
    this.version = parseApiVersion(backend.info.PLATFORM_VERSION);
    this.devices = backend.devices.map((device) => new Device(this, device, null));
  }

  /** Custom devices come only when asked for by name. The default device is the first that claims to be, or the first. */
  devicesOfType(type: number): Device[] {
    const isOf = (device: Device, bits: number) => (device.info.DEVICE_TYPE & bits) !== 0;
    const ordinary = this.devices.filter((device) => !isOf(device, CL.DEVICE_TYPE_CUSTOM));
    if (type === CL.DEVICE_TYPE_ALL) return ordinary;
    const preferred = ordinary.find((device) => isOf(device, CL.DEVICE_TYPE_DEFAULT)) ?? ordinary[0];
    return this.devices.filter(
      (device) =>
        isOf(device, type & ~CL.DEVICE_TYPE_DEFAULT) ||
        (type & CL.DEVICE_TYPE_DEFAULT && device === preferred),
    );
  }
}

let platforms: readonly Platform[] | undefined;

/** Starts the back ends on first use. Never empty. */
export function allPlatforms(): readonly Platform[] {
  platforms ??= startBackends().map((backend) => new Platform(backend));
  return platforms;
}
