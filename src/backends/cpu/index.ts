/** Kernels as checked JavaScript, on the calling thread. See docs/cpu.md. */

import { readVariable } from '../../host/environment';
import type { StartBackend } from '../backend';
import { cpuPlatforms } from './platform';

export const startCpu: StartBackend = () => cpuPlatforms(readVariable('STRICTCL_CHECK') ?? '');
