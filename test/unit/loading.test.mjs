import { execFileSync, spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { fileURLToPath, pathToFileURL } from 'node:url';
import cl, { createBuffer } from 'strictcl';
import { expect, test } from 'vitest';

const require = createRequire(import.meta.url);
const { startBackends } = require('../../dist/backends/registry');
const root = fileURLToPath(new URL('../..', import.meta.url));
const runNode = (...args) => execFileSync(process.execPath, args, { cwd: root, encoding: 'utf8' });

test('require, the default import and named imports share one instance', () => {
  expect(require('strictcl').createBuffer).toBe(cl.createBuffer);
  expect(createBuffer).toBe(cl.createBuffer);
});

test('loading starts no back end and no compiler', () => {
  const loaded = runNode('-p', "require('strictcl'), Object.keys(require.cache).join('\\n')").split('\n');
  expect(
    loaded.filter((path) => /dist.backends.(native|webgpu|cpu|null)|dist.compiler|koffi/.test(path)),
  ).toEqual([]);
});

test('STRICTCL_BACKEND takes a list, and a mistyped name gets the valid ones', () => {
  expect(startBackends(' CPU, null,cpu,').map(({ backend }) => backend)).toEqual(['cpu', 'null']);
  expect(() => startBackends('cpu,wbgpu')).toThrow(
    /"wbgpu", but the back ends are native, webgpu, cpu, null/,
  );
});

test.each([
  [{ STRICTCL_CHECKS: 'races' }, /STRICTCL_CHECKS has no effect: the variables are .*STRICTCL_CHECK,/],
  [
    { STRICTCL_ADAPTER: 'intel' },
    /STRICTCL_ADAPTER has no effect on the cpu back end: set STRICTCL_BACKEND=webgpu/,
  ],
  [{ STRICTCL_CHECK: 'races', STRICTCL_ADAPTER: '' }, /^$/],
])('a variable that nothing reads draws a warning: %j', (variables, warning) => {
  const env = { STRICTCL_BACKEND: 'cpu', ...variables };
  const script = "require('strictcl').getPlatformIDs()";
  const { stderr } = spawnSync(process.execPath, ['-e', script], { cwd: root, env, encoding: 'utf8' });
  expect(stderr).toMatch(warning);
});

test('the types are exact, from both kinds of module', () => {
  const { bin } = require('typescript/package.json');
  const tsc = fileURLToPath(new URL(bin.tsc, pathToFileURL(require.resolve('typescript/package.json'))));
  expect(runNode(tsc, '-p', 'test/types')).toBe('');
});
