// Runs the native back end on Oclgrind, an OpenCL simulator that also checks kernels.
import { existsSync } from 'node:fs';

const library = process.env.OCLGRIND_ICD ?? '/usr/lib/oclgrind/liboclgrind-rt-icd.so';

export const oclgrindMissing = existsSync(library)
  ? null
  : `There is no ${library}. Install Debian's oclgrind, or set OCLGRIND_ICD.`;

/** @param checks For STRICTCL_CHECK: none, `races` or `all`. Gives the environment in which each tool makes them. */
export function checkerEnvironments(checks) {
  return {
    cpu: { STRICTCL_BACKEND: 'cpu', STRICTCL_CHECK: checks },
    oclgrind: {
      STRICTCL_BACKEND: 'native',
      OCL_ICD_VENDORS: library,
      OCLGRIND_DATA_RACES: checks ? '1' : '0',
      OCLGRIND_UNINITIALIZED: checks === 'all' ? '1' : '0',
    },
  };
}
