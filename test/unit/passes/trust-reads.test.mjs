import { expect, test } from 'vitest';
import { CHECKED, printedBody, RESOLVED } from './run-pass.mjs';

const limitsIn = (statements, settings) =>
  printedBody(statements, RESOLVED, settings).match(/index\(/g)?.length ?? 0;

test.each([
  ['*p = p[(long)a * b];', 0],
  ['p[(uint)a] = 1;', 0],
  ['p[(long)a * b] = 1;', 1],
  ['(p + 8)[(uint)a] = 1;', 1],
  ['global int *q = p + (long)a * b; q[0] = 1; q[1] = 2;', 1],
  ['*(global int *global *)p = p + (long)a * b;', 1],
])('%s keeps %i limits, and its one where faults are reported', (statements, kept) => {
  expect([limitsIn(statements), limitsIn(statements, CHECKED)]).toEqual([kept, 1]);
});
