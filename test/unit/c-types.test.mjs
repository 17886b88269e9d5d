import { spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';

const require = createRequire(import.meta.url);
const tsc = join(
  dirname(require.resolve('typescript/package.json')),
  require('typescript/package.json').bin.tsc,
);

test('the types of strictcl/c accept a right program and refuse wrong calls', () => {
  const options = ['--ignoreConfig', '--noEmit', '--strict', '--module', 'node20', '--types', 'node'];
  const result = spawnSync(process.execPath, [tsc, ...options, require.resolve('../types/c-api.mts')], {
    encoding: 'utf8',
  });
  expect(result).toMatchObject({ status: 0, stdout: '' });
});
