/** Devices that accept every valid call and run no kernel. See docs/validation-only.md. */

import { readVariable } from '../../host/environment';
import type { BackendPlatform } from '../backend';
import { nullPlatforms } from './platform';
import { parseProfile, readProfile } from './profile';

/** A `StartBackend`. A `profile` replaces STRICTCL_PROFILE: it is a name or a path too, or what the file would hold. */
export function startNull(profile?: unknown): BackendPlatform[] {
  if (typeof profile === 'string') return nullPlatforms(readProfile(profile, 'profile'));
  if (profile !== undefined) return nullPlatforms(parseProfile(profile));
  const source = readVariable('STRICTCL_PROFILE');
  return nullPlatforms(source ? readProfile(source) : parseProfile({ devices: [{}] }));
}
