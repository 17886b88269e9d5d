import { spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

const require = createRequire(import.meta.url);
const tsc = join(
  dirname(require.resolve('typescript/package.json')),
  require('typescript/package.json').bin.tsc,
);

/** What a strict `tsc` prints for these files and options. */
export function typeErrors(cwd, ...args) {
  const options = ['--ignoreConfig', '--noEmit', '--strict', '--skipLibCheck', '--module', 'node20'];
  const { stdout, stderr, error } = spawnSync(process.execPath, [tsc, ...options, ...args], {
    cwd,
    encoding: 'utf8',
  });
  if (error) throw error;
  return stdout + stderr;
}
