import { expect, test } from 'vitest';
import { executable } from './execute.mjs';
import { printedFunction, RESOLVED } from './run-pass.mjs';

const passes = [...RESOLVED, 'share-loads'];
const sourceOf = (statements) => `
  int steps(int x) { int n = 0; for (; x > 1; x >>= 1) if (++n > 9) return 0; return n; }
  int bump(global int *p, int by) { for (int i = 0; i < by; i++) if (++*p > 99) return 0; return *p; }
  kernel void k(global int *p, global const int *q) { int i = p[7]; ${statements} }`;
const countIn = (statements, pattern) =>
  printedFunction('k', sourceOf(statements), passes).match(pattern).length;
const LOADS = /load .*&(arg1|tile)/g;

test.each([
  ['*p = q[i + 1] * q[1 + i];', 1],
  ['*p = q[4 * i + 2] + 3 * q[4 * i] + 5 * q[4 * (i + 1) - 1];', 1],
  ['*p = q[4 * i + 2] + q[4 * i + 3] + q[4 * i + 4];', 3],
  ['*p = q[i] + q[i + 1] + q[i + 2] + q[i + 3];', 4],
  ['if (p[1]) *p = q[i]; p[2] = q[i];', 2],
  ['*p = q[i]; if (p[1]) i++; p[2] = q[i];', 2],
  ['*p = q[i]; for (int n = p[1]; n > 0; n--) p[2] += q[i++];', 2],
  ['*p = *(volatile global int *)q + *(volatile global int *)q;', 2],
])('%s has %i loads, and the same results', (statements, count) => {
  expect(countIn(statements, LOADS)).toBe(count);
  const resultsOf = (chosen) =>
    executable(sourceOf(statements), chosen)(
      Int32Array.of(0, 2, 0, 0, 0, 0, 0, 1),
      Int32Array.from({ length: 12 }, (_, at) => 7 ** at),
    );
  expect(resultsOf(passes)).toEqual(resultsOf(RESOLVED));
});

test.each([
  ['', 1],
  ['tile[p[3]] = 1;', 2],
  ['barrier(CLK_LOCAL_MEM_FENCE);', 2],
  ['for (int n = p[1]; n > 0; n--) { p[2] += tile[i]; tile[n] = n; }', 3],
])('local memory, around "%s", is loaded %i times', (between, count) => {
  expect(countIn(`local int tile[8]; tile[i] = 2; *p = tile[i]; ${between} p[1] = tile[i];`, LOADS)).toBe(
    count,
  );
});

test('a buffer that is written is loaded each time', () => {
  expect(countIn('p[0] = p[i]; p[1] = p[i];', /load/g)).toBe(3);
});

test('only a call without effects is shared', () => {
  expect(countIn('*p = steps(i + 9) + steps(9 + i);', /steps/g)).toBe(1);
  expect(countIn('p[1] = bump(p, i) + bump(p, i);', /bump/g)).toBe(2);
});
