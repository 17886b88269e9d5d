/** Devices that accept every valid call and run no kernel. See docs/validation-only.md. */

import { readVariable } from '../../host/environment';
import type { StartBackend } from '../backend';
import { nullPlatforms } from './platform';

export const startNull: StartBackend = () => nullPlatforms(readVariable('STRICTCL_PROFILE'));
