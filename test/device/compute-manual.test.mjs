// The samples and examples of strictcl/compute print what their comments say.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';

const root = new URL('../../', import.meta.url);
const textOf = (path) => readFileSync(new URL(path, root), 'utf8');
const samples = [...textOf('docs/compute.md').matchAll(/^```js\r?\n(.*?)^```/gms)].map(([, code]) => code);

test('the samples of docs/compute.md run, one after the other', () => {
  const script = samples.join('\n');
  const promised = [...script.matchAll(/console\.log\(.*\); \/\/ (.*)/g)].map(([, line]) => line);
  const printed = execFileSync(process.execPath, ['--input-type=module'], {
    cwd: fileURLToPath(root),
    env: { ...process.env, FORCE_COLOR: '0' },
    input: script,
    encoding: 'utf8',
    timeout: 100_000,
  });
  expect(promised.length).toBeGreaterThanOrEqual(samples.length);
  expect(printed.trimEnd().split('\n')).toEqual(promised);
});

test('the first of them is the vector add of the examples, in under ten lines', () => {
  expect(textOf('examples/compute-vector-add.mjs')).toBe(samples[0]);
  expect(samples[0].trimEnd().split('\n').length).toBeLessThan(10);
});
