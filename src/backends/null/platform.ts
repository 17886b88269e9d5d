import type { BackendPlatform } from '../backend';
import { NullContext } from './context';
import { NullDevice } from './device';
import { parseProfile, readProfile } from './profile';

export function nullPlatforms(profilePath: string | undefined): BackendPlatform[] {
  const platforms = profilePath ? readProfile(profilePath) : parseProfile({ devices: [{}] });
  return platforms.map(({ info, devices }) => ({
    backend: 'null',
    info,
    devices: devices.map((profile) => new NullDevice(profile)),
    createContext: (chosen) => new NullContext(chosen as readonly NullDevice[]),
  }));
}
