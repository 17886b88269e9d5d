import { expect, test } from 'vitest';
import { executable } from './execute.mjs';
import { CHECKED, RESOLVED } from './run-pass.mjs';

const run = (statements, values) =>
  executable(`kernel void k(global int *p) { ${statements} }`, [...RESOLVED, 'stray-reads'], {
    ...CHECKED,
    launch: { strayReadsGiveZero: true },
  })(Int32Array.from(values));

test('a read on either side of a buffer or an array gives zero', () => {
  expect(
    run('int a[2] = {5, 6}; p[0] = p[p[0]] + 1; p[1] = p[p[1]] + 2; p[2] = a[p[2]] + 3;', [3, -1, 2]),
  ).toEqual([1, 2, 3]);
});

test('a vector or a struct keeps what lies inside', () => {
  expect(run('vstore4(vload4(0, p + 2), 0, p);', [1, 2, 3, 4])).toEqual([3, 4, 0, 0]);
  expect(
    run('struct S { int x[3]; } s = *(global struct S *)(p - 1); p[0] = s.x[0]; p[1] = s.x[2];', [7, 8]),
  ).toEqual([0, 8]);
});

test('a write is still a fault', () => {
  expect(() => run('p[p[0]] = 1;', [1])).toThrow('A bad write');
});
