/** Kernels as checked JavaScript, on the calling thread. See docs/cpu.md. */
import type { StartBackend } from '../backend';
import { cpuPlatforms } from './platform';

export const startCpu: StartBackend = () => cpuPlatforms(process.env.STRICTCL_CHECK ?? '');
