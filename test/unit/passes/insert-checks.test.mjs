import { expect, test } from 'vitest';
import { CHECKED, printedBody, RESOLVED } from './run-pass.mjs';

const checksIn = (statements, settings) =>
  printedBody(statements, [...RESOLVED, 'insert-checks'], { ...CHECKED, ...settings }).match(/check .*/g) ??
  [];

test('a copy is checked at its source first', () => {
  const checks = checksIn('struct S { int x[5]; } global *s = (global struct S *)p; s[a] = s[b];');
  expect(checks.map((check) => check.split(' [')[0])).toEqual([
    'check copyFrom of 20 bytes',
    'check copyTo of 20 bytes',
  ]);
});

test('alignment is only tested where the offset does not show it', () => {
  expect(checksIn('p[a] = 1;')[0]).not.toContain('align');
  expect(checksIn('*(global int *)((global char *)p + a) = 1;')[0]).toContain('align 4');
});

test('a constant offset needs a check only if it lies outside its variable', () => {
  expect(checksIn('local int x[4]; x[3] = a;')).toEqual([]);
  expect(checksIn('local int x[4]; local int *q = x + 2; q[2] = a;')).toHaveLength(1);
});

test('what the back end monitors is left to it', () => {
  const statements = 'local int x[4]; x[a] = p[b];';
  const counts = [undefined, 'host', 'all'].map(
    (monitored) => checksIn(statements, { launch: { monitored } }).length,
  );
  expect(counts).toEqual([2, 1, 0]);
});
