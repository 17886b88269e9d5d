import type { BackendPlatform } from '../backends/backend';
import { findInBackends, selectionInForce, startBackends } from '../backends/registry';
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

const byBackend = new WeakMap<BackendPlatform, Platform>();
let chosenByEnvironment: readonly Platform[] | undefined;
let chosenInCode: readonly Platform[] | null = null;

/** A device has one handle, however its back end was chosen. */
function platformOf(backend: BackendPlatform): Platform {
  if (!byBackend.has(backend)) byBackend.set(backend, new Platform(backend));
  return byBackend.get(backend)!;
}

/** Starts the back ends on first use. Never empty, and the same list for as long as the choice holds. */
export function allPlatforms(): readonly Platform[] {
  if (chosenInCode) return chosenInCode;
  const selection = selectionInForce();
  chosenByEnvironment ??= startBackends(selection).map(platformOf);
  return chosenByEnvironment;
}

/** Null goes back to the environment's choice. Objects of other platforms go on working. */
export function replacePlatforms(backends: readonly BackendPlatform[] | null): void {
  chosenInCode = backends?.map(platformOf) ?? null;
}

/** As `findInBackends`. This reaches further than `allPlatforms`, which stops at the first back end that starts. */
export function findAmongAllowed<Found>(
  reasons: string[],
  pick: (platforms: readonly Platform[]) => Found | undefined,
): Found | undefined {
  if (!chosenInCode) return findInBackends(reasons, (backends) => pick(backends.map(platformOf)));
  for (const name of new Set(chosenInCode.map(({ backend }) => backend.backend))) {
    const found = pick(chosenInCode.filter(({ backend }) => backend.backend === name));
    if (found !== undefined) return found;
  }
  return undefined;
}
