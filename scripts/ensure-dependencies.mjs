// Installs the locked dependencies if any is missing, so that `npm start` and `npm test` work in a fresh clone.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

const root = new URL('..', import.meta.url);
const { optionalDependencies, devDependencies } = JSON.parse(
  readFileSync(new URL('package.json', root), 'utf8'),
);
const missing = Object.keys({ ...optionalDependencies, ...devDependencies }).filter(
  (name) => !existsSync(new URL(`node_modules/${name}/package.json`, root)),
);

if (missing.length > 0) {
  console.error(`Running "npm ci", because these are not installed: ${missing.join(', ')}`);
  const { status } = spawnSync('npm ci --include=dev --include=optional --no-audit --no-fund', {
    cwd: root,
    shell: true,
    stdio: 'inherit',
  });
  process.exitCode = status ?? 1;
}
