// The runners of the suites must not pass while they check nothing.
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { worstResult } from '../harness/math/error.mjs';
import { scratchFolder } from '../harness/strictcl-command.mjs';
import { explain } from './peers/known-failures.mjs';

const { folder } = scratchFolder({
  'tests/cl/program/skipped.cl': '/*!\n[config]\nrequire_device_extensions: cl_no_such\n!*/',
  'generated_tests/cl/not-a-test.txt': '',
});
const piglit = fileURLToPath(new URL('./piglit/run.mjs', import.meta.url));

test.each([
  [['--smaple', '3'], /Unknown option '--smaple'.*--sample N/s],
  [['--sample', '0'], /--sample takes a whole number from 1 up, not "0"/],
  [['--setup', 'gpu'], /--setup takes one of .*webgpu, not "gpu"/],
  [['--setup', 'cpu', '--setup', 'null'], /--setup can be given only once/],
  [['skipped', 'skiped'], /No name holds "skiped"/],
  [['--setup', 'null'], /Nothing passed/],
])('with %j a run ends with status 2', (words, message) => {
  const { status, stderr } = spawnSync(process.execPath, [piglit, '--from', folder, ...words], {
    encoding: 'utf8',
  });
  expect(stderr).toMatch(message);
  expect(status).toBe(2);
});

test('a math function with no specified result is not within its bound', () => {
  const unspecified = { name: 'f', expected: () => undefined };
  expect(() => worstResult(unspecified, 'float', [[1]], [1], {})).toThrow(/No result of f/);
});

test("a known reason does not cover more of a peer's tests than have it", () => {
  const failure = () => ({
    title: '#enqueueFillBuffer works',
    detail: 'host holds 4 bytes, but 8 are needed',
  });
  const explained = (length) =>
    explain(Array.from({ length }, failure), 'node-opencl suite', {}).filter(
      ({ explanation }) => explanation,
    );
  expect([explained(16).length, explained(17).length]).toEqual([16, 0]);
});
