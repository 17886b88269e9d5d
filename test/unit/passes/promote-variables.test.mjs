import { expect, test } from 'vitest';
import { executable } from './execute.mjs';
import { CHECKED, printed, RESOLVED } from './run-pass.mjs';

const PASSES = [...RESOLVED, 'unroll', 'insert-checks', 'expand-copies', 'promote-variables'];
const sourceOf = (statements) => `kernel void k(global int *p) { ${statements} }`;

test.each([
  [
    'an array in an unrolled loop',
    'int a[3]; for (int i = 0; i < 3; i++) a[i] = p[0] * i; p[0] = a[1] + a[2];',
    9,
    true,
  ],
  ['doubles that start as zeros', 'double a[3] = {0}; a[1] = p[0]; p[0] = a[0] + a[1];', 3, true],
  ['a union of one size', 'union { float f; int i; } u; u.f = p[0]; p[0] = u.i;', 0x4040_0000, true],
  ['a union of two sizes', 'union { char c[4]; int i; } u; u.i = p[0] << 8; p[0] = u.c[1];', 3, false],
  [
    'a byte cleared within a word',
    'union { char c[4]; int i; } u; u.i = 257 * p[0]; u.c[0] = 0; p[0] = u.i;',
    768,
    false,
  ],
  ['an index that varies', 'int a[4] = {4, 5, 6, 7}; p[0] = a[p[0]];', 7, false],
])('%s', (_, statements, result, isPromoted) => {
  expect(/store \w+ \[(offset\()?&[au]\b/.test(printed(sourceOf(statements), PASSES, CHECKED))).toBe(
    !isPromoted,
  );
  expect(executable(sourceOf(statements), PASSES, CHECKED)(Int32Array.of(3))).toEqual([result]);
});

test('an access past the end is still reported', () => {
  const source = sourceOf('int a[2]; for (int i = 0; i <= 2; i++) a[i] = p[0]; p[0] = a[0];');
  expect(() => executable(source, PASSES, CHECKED)(Int32Array.of(3))).toThrow('A bad write');
});

test('a constant NaN stays one on its way through a promoted variable', () => {
  const source = 'kernel void k(global float *p) { float a[2] = { NAN, 1 }; p[0] = a[0]; }';
  expect(executable(source, PASSES, CHECKED)(Float32Array.of(3))).toEqual([Number.NaN]);
});
