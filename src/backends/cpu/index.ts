/** Kernels as checked WebAssembly, on a pool of threads. See docs/cpu.md. */

import type { StartBackend } from '../backend';
import { readChecks } from '../translating/check-settings';
import { cpuPlatforms } from './platform';

export const startCpu: StartBackend = () => {
  if (typeof WebAssembly === 'undefined') throw new Error('it needs WebAssembly, which --jitless turns off');
  return cpuPlatforms(readChecks());
};
