import { expect, test } from 'vitest';
import { executable } from './execute.mjs';
import { printedFunction, RESOLVED } from './run-pass.mjs';

const passes = [...RESOLVED, 'join-returns'];
const calling = (body) =>
  `int f(int x) { ${body} } kernel void k(global int *p) { p[0] = f(p[0]); p[1] = f(p[1]); p[2] = f(p[2]); }`;
const returnsIn = (body) => printedFunction('f', calling(body), passes).match(/return/g).length;

test.each([
  ['if (x < 0) return 7; x *= 3; if (x > 9) return 8; return x;', [7, 6, 8]],
  ['if (x > 0) { if (x > 2) return 1; return 2; } return x - 1;', [-2, 2, 1]],
])('%s gets one return', (body, expected) => {
  expect(returnsIn(body)).toBe(1);
  expect(executable(calling(body), passes)(Int32Array.of(-1, 2, 4))).toEqual(expected);
});

test.each([
  'for (int i = 0; i < x; i++) if (i * i > x) return i; return 0;',
  'if (x > 0) { x *= x; if (x > 2) return 1; } return x;',
])('%s keeps its returns', (body) => {
  expect(returnsIn(body)).toBe(2);
});
