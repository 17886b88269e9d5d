// Builds the C programs that are run under `strictcl run`.
import { spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);

/** The script of the `strictcl` command. */
export const command = require.resolve(`../${require('../package.json').bin.strictcl}`);

/** Returns null, or why the program could not be built. */
export function buildClient(source, program, flags = []) {
  const words = ['-O1', '-pthread', ...flags, source, '-o', program, '-l:libOpenCL.so.1'];
  const { status, error, stderr } = spawnSync('cc', words, { encoding: 'utf8' });
  if (status === 0) return null;
  return `${source} needs a C compiler and OpenCL's headers ("npm run drivers"): ${error?.message ?? stderr}`;
}
