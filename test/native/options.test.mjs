// Build options mean on a driver what they mean on the other back ends.
import { mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import cl from 'strictcl';
import { afterAll, describe, expect, test } from 'vitest';
import { poclVersion, standIn } from './stand-in.mjs';

const { build, run, context } = standIn();
const valueWith = (options, expression, before = '') =>
  run(
    cl.createKernel(
      build(`${before}\nkernel void k(global int *out) { *out = ${expression}; }`, options),
      'k',
    ),
  )[0];

test.each([
  ['-D S=\\"abc\\"', 'sizeof(S) * 1000 + S[1]', 4098],
  ['-D "S=\\"a b\\""', 'sizeof(S) * 1000 + S[1]', 4032],
  ['-D S="1 + 2" -Werror', 'S', 3],
])('%s defines its macro', (options, expression, value) => {
  expect(valueWith(options, expression)).toBe(value);
});

test.runIf(poclVersion).each([
  [`-D Q='"'`, 'Q', 34],
  ['-D A=1 -U A -D A=2 -Werror', 'A', 2],
  ['-D step=4 -D x=5 -Werror', 'step * x', 20],
  ['-D A=1', '__LINE__', 2],
])('on PoCL, with %s, %s is %i', (options, expression, value) => {
  expect(valueWith(options, expression)).toBe(value);
});

describe('an include folder with spaces', () => {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'strictcl-')));
  const folder = join(root, 'two words');
  mkdirSync(folder);
  writeFileSync(join(root, 'above.h'), '#define ABOVE 2');
  writeFileSync(join(folder, 'answer.h'), '#include "../above.h"\n#define ANSWER 40');
  writeFileSync(join(folder, 'broken.h'), 'broken;');
  afterAll(() => rmSync(root, { recursive: true }));

  test.each(
    [`-I "${folder}"`, `-I"${folder}"`, `-I "no such folder" -I "${folder}"`].map((each, at) => [at, each]),
  )('is searched, in spelling %i', (_, options) => {
    expect(valueWith(options, 'ANSWER + ABOVE', '#include "answer.h"')).toBe(42);
  });

  test('is searched by compileProgram', () => {
    const unit = cl.createProgramWithSource(
      context,
      '#include "answer.h"\nkernel void k(global int *o) { *o = ANSWER; }',
    );
    cl.compileProgram(unit, null, `-I "${folder}"`);
    expect(run(cl.createKernel(cl.linkProgram(context, null, '', [unit]), 'k'))).toEqual([40]);
  });

  test.runIf(poclVersion && process.platform === 'linux')('is named in the log, and not left open', () => {
    const openFiles = () => readdirSync('/proc/self/fd').length;
    const before = openFiles();
    expect(() => build('#include "broken.h"', `-I "${folder}"`)).toThrow(
      expect.objectContaining({ log: expect.stringContaining(join(folder, 'broken.h')) }),
    );
    expect(openFiles()).toBe(before);
  });
});
