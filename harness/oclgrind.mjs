// Runs the native back end on Oclgrind, an OpenCL simulator that also checks kernels.
import { existsSync } from 'node:fs';

const library = process.env.OCLGRIND_ICD ?? '/usr/lib/oclgrind/liboclgrind-rt-icd.so';

export const oclgrindMissing = existsSync(library)
  ? null
  : `There is no ${library}. Install Debian's oclgrind, or set OCLGRIND_ICD.`;

/** The environments in which each tool makes the given optional checks. */
export function checkerEnvironments({ races = false, uninit = false }) {
  return {
    cpu: { STRICTCL_BACKEND: 'cpu', STRICTCL_CHECK: [races ? 'races' : '', uninit ? 'uninit' : ''].join() },
    oclgrind: {
      STRICTCL_BACKEND: 'native',
      OCL_ICD_VENDORS: library,
      OCLGRIND_DATA_RACES: races ? '1' : '0',
      OCLGRIND_UNINITIALIZED: uninit ? '1' : '0',
    },
  };
}
