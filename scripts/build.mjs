// Builds dist/: the CommonJS code, the files that it reads at run time, and the ES-module wrappers.
import { spawnSync } from 'node:child_process';
import { cpSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const require = createRequire(import.meta.url);
const tsc = join(
  dirname(require.resolve('typescript/package.json')),
  require('typescript/package.json').bin.tsc,
);

const { status } = spawnSync(process.execPath, [tsc, '-p', root], { stdio: 'inherit' });
cpSync(join(root, 'src'), join(root, 'dist'), {
  recursive: true,
  filter: (path) => statSync(path).isDirectory() || /\.(cl|h|wgsl)$/.test(path),
});
process.exitCode = status ?? 1;
