import { expect, test } from 'vitest';
import { executable } from './execute.mjs';
import { CHECKED, printed, RESOLVED } from './run-pass.mjs';

const PASSES = [...RESOLVED, 'expand-copies'];

test.each([
  ['char', 7],
  ['short', 5],
  ['int', 6],
  ['int', 1001],
  ['char', 1027],
])('a struct of %s[%i] is copied and cleared whole, and nothing else is', (type, length) => {
  const source = `struct S { ${type} x[${length}]; };
    kernel void k(global struct S *p) { struct S zero = {{0}}; p[1] = p[0]; p[2] = zero; }`;
  const Values = { char: Int8Array, short: Int16Array, int: Int32Array }[type];
  const given = Values.from({ length: 4 * length }, (_, at) => 1 + (at % 101));
  const [first, last] = [given.slice(0, length), given.slice(3 * length)];
  expect(printed(source, PASSES, CHECKED)).not.toMatch(/copy \d|clear \d/);
  expect(executable(source, PASSES, CHECKED)(given)).toEqual([
    ...first,
    ...first,
    ...new Values(length),
    ...last,
  ]);
});
