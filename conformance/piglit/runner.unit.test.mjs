// The runner must fail what is wrong, or its counts mean nothing.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { encode, findMismatch, parseType } from './values.mjs';

const EXACT = { amount: 0, inUlps: false };
const ONE_ULP = { amount: 1, inUlps: true };

test.each([
  ['float', '0x1.000002p0', '1', ONE_ULP, true],
  ['float', '0x1.000004p0', '1', ONE_ULP, false],
  ['float', '-0', '0', EXACT, true],
  ['float', '1', 'nan', ONE_ULP, false],
  ['float', 'nan', '1', ONE_ULP, false],
  ['float', '-inf', 'inf', ONE_ULP, false],
  ['float', '1.5', '1', { amount: 0.1, inUlps: false }, false],
  ['half', '0x1.008p0', '1', ONE_ULP, false],
  ['ulong', '0xffffffffffffffff', '-1', EXACT, true],
  ['ulong', '0xfffffffffffffffe', '-1', EXACT, false],
])('%s %s for %s', (typeName, actual, expected, tolerance, passes) => {
  const type = parseType(typeName);
  expect(findMismatch(encode(type, 1, [actual]), encode(type, 1, [expected]), type, tolerance) === null).toBe(
    passes,
  );
});

test('a wrong value, an unwritten output and a build error each cost only their own section', () => {
  const root = mkdtempSync(join(tmpdir(), 'strictcl-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const folder of ['tests/cl/program', 'generated_tests/cl'])
    mkdirSync(join(root, folder), { recursive: true });
  const bodies = { broken: 'nonsense', right: '*out = 0;', unwritten: '', wrong: '*out = 1;' };
  const configuration = '/*!\n[config]\nkernel_name: k\n[test]\narg_out: 0 buffer int[1] 0\n!*/';
  for (const [name, body] of Object.entries(bodies))
    writeFileSync(
      join(root, `tests/cl/program/${name}.cl`),
      `${configuration}\nkernel void k(global int *out) { ${body} }`,
    );

  const script = fileURLToPath(new URL('./run.mjs', import.meta.url));
  const words = [script, '--from', root, '--setup', 'cpu', '--jobs', '1'];
  const { status, stdout } = spawnSync(process.execPath, words, { encoding: 'utf8' });
  expect(stdout).toContain('broken.cl: CL_BUILD_PROGRAM_FAILURE');
  expect(stdout).toContain('wrong.cl: test 1: argument 0: int[0] is 1, not 0');
  expect(stdout).toContain('Sections: 1 of 4 pass');
  expect(status).toBe(1);
});
