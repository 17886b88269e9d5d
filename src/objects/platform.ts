import type { BackendPlatform } from '../backends/backend';
import { startBackends } from '../backends/registry';
import type { ApiVersion } from '../spec/info-types';
import { Device } from './device';
import { CLObject } from './object';
import { parseApiVersion } from './version';

export class Platform extends CLObject<'platform'> {
  static readonly kind = { name: 'platform', label: 'CLPlatform', invalid: 'CL_INVALID_PLATFORM' } as const;
  readonly version: ApiVersion;
  readonly devices: readonly Device[];

  constructor(readonly backend: BackendPlatform) {
    super(Platform.kind, null, [], 'permanent');
    this.version = parseApiVersion(backend.info.PLATFORM_VERSION);
    this.devices = backend.devices.map((device) => new Device(this, device, null));
  }
}

let platforms: readonly Platform[] | undefined;

/** Starts the back ends on first use. Never empty. */
export function allPlatforms(): readonly Platform[] {
  platforms ??= startBackends().map((backend) => new Platform(backend));
  return platforms;
}
