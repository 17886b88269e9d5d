import type { BackendPlatform } from '../backend';
import { NullContext } from './context';
import { NullDevice } from './device';
import type { PlatformProfile } from './profile';

export function nullPlatforms(platforms: readonly PlatformProfile[]): BackendPlatform[] {
  return platforms.map(({ info, devices }) => ({
    backend: 'null',
    info,
    devices: devices.map((profile) => new NullDevice(profile)),
    createContext: (chosen) => new NullContext(chosen as readonly NullDevice[]),
  }));
}
