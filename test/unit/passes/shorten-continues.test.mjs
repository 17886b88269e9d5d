import { expect, test } from 'vitest';
import { printedBody } from './run-pass.mjs';

const around = (count, inner) =>
  `for (; a < 9; a++) { ${'switch (p[a]) { case 1: '.repeat(count)} ${inner} ${'} p[b]++;'.repeat(count)} }`;
const flagsIn = (text) =>
  printedBody(text, ['shorten-continues']).match(/skips\S*: bool = true/g)?.length ?? 0;

test('each switch but the outermost passes a continue on through a flag', () => {
  expect([1, 2, 3].map((count) => flagsIn(around(count, 'if (b) continue;')))).toEqual([0, 1, 2]);
});

test('a continue of a loop inside the switches stays', () => {
  expect(flagsIn(around(2, 'while (p[b]--) if (p[0]) continue; else p[1]++;'))).toBe(0);
});
