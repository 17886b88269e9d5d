import { createRequire } from 'node:module';
import paths from 'node:path';
import { expect, test } from 'vitest';
import { build, target } from '../support/language-compiler.mjs';
import { preprocessed } from '../support/preprocessor.mjs';

const require = createRequire(import.meta.url);
const compiler = require('../../dist/compiler');
const { parseCompileOptions } = require('../../dist/compiler/options');

test('a diagnostic shows the includes that led to it, its line and a caret', () => {
  const { log } = preprocessed('\r\n#include "a.h"\r\n', {
    files: { 'a.h': '\ufeff\tx = @;\r\n#warning late' },
  });
  expect(log.split('\n')).toEqual([
    'In file included from <source>:2:',
    "a.h:1:6: error: unexpected character '@' (U+0040)",
    '\tx = @;',
    '\t    ^',
    'In file included from <source>:2:',
    'a.h:2:2: warning: late',
    '#warning late',
    ' ^',
    '1 warning and 1 error generated.',
    '',
  ]);
});

test('a fault in a macro is shown where the macro is used, by the numbering of #line', () => {
  const { log } = build('#define BAD missing\n#line 70 "k.cl"\nkernel void k() { BAD; }');
  expect(log).toMatch(/^k\.cl:70:19: error: .*missing/);
});

test('an enormous line and a flood of warnings leave the log short', () => {
  const { log } = preprocessed(
    `${'a '.repeat(50_000)}@${' b'.repeat(50_000)}\n${'#warning w\n'.repeat(5000)}`,
  );
  const [, line, caret] = log.split('\n');
  expect(line[caret.indexOf('^')]).toBe('@');
  expect(log.length).toBeLessThan(10_000);
  expect(log).toContain('5000 warnings and 1 error generated.');
});

test.each([
  ['', true, /warning: 'A' macro redefined.*note: /s],
  ['-w', true, /^$/],
  ['-Werror', false, /error: 'A' macro redefined \[-Werror\]/],
  ['-Werror -w', true, /^$/],
])('a warning under "%s"', (options, builds, log) => {
  const outcome = build('#define A 1\n#define A 2\nkernel void k() {}', options);
  expect(outcome.result !== null).toBe(builds);
  expect(outcome.log).toMatch(log);
});

test('a file that cannot be read is reported with the cause', () => {
  const read = () => {
    throw new Error('permission denied');
  };
  const { log } = compiler.build(
    { text: '#include "a.h"', files: { read, identify: paths.normalize, paths } },
    parseCompileOptions('', 'build'),
    target,
  );
  expect(log).toContain("<source>:1:10: error: cannot read 'a.h': permission denied");
});

test('an exception or a stack overflow inside the compiler becomes a diagnostic', () => {
  const overflow = () => overflow() + 1;
  const failing = (fault) => Object.defineProperty({ ...target }, 'extensions', { get: fault });
  expect(
    build(
      '',
      '',
      failing(() => null.field),
    ),
  ).toMatchObject({ result: null, log: expect.stringContaining('internal compiler error') });
  expect(build('', '', failing(overflow))).toMatchObject({
    result: null,
    log: expect.stringContaining('nests too deeply'),
  });
});
