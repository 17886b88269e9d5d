import type { BackendDevice } from '../backends/backend';
import type { DeviceInfo } from '../spec/device-queries';
import type { ApiVersion } from '../spec/info-types';
import { CLObject } from './object';
import type { Platform } from './platform';
import { parseApiVersion } from './version';

export class Device extends CLObject<'device'> {
  static readonly kind = { name: 'device', label: 'CLDevice', invalid: 'CL_INVALID_DEVICE' } as const;
  readonly info: DeviceInfo;
  readonly version: ApiVersion;

  constructor(
    readonly platform: Platform,
    readonly backend: BackendDevice,
    readonly parent: Device | null,
  ) {
    super(
      Device.kind,
      { release: () => backend.release?.() },
      parent ? [parent] : [],
      parent ? 'collected' : 'permanent',
    );
    this.info = backend.info;
    this.version = parseApiVersion(backend.info.DEVICE_VERSION);
  }

  hasExtension(name: string): boolean {
    return this.info.DEVICE_EXTENSIONS.split(' ').includes(name);
  }
}
