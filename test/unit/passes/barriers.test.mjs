import { expect, test } from 'vitest';
import { CHECKED, functionsAfter, kernel, printed, RESOLVED, repeated } from './run-pass.mjs';

const PASSES = [...RESOLVED, 'barriers'];

test.each([
  ['a bound from an argument', 'for (int i = 0; i < a; i++) barrier(0);', false],
  ['a bound that the group loads', 'for (int i = 0; i < p[get_group_id(0)]; i++) barrier(0);', false],
  ['a return by the whole group', 'if (get_group_id(0) > a) return; barrier(0);', false],
  ['a return after the last barrier', 'barrier(0); if (get_local_id(0)) return; *p = 1;', false],
  [
    'a counter that the work-items leave behind',
    'int i = 0; for (; i < get_local_id(0); i++) p[i] = 0; for (i = 0; i < a; i++) barrier(0);',
    false,
  ],
  ['a return by some', 'if (get_global_id(0) > a) return; barrier(0);', true],
  ['a bound that each loads', 'for (int i = 0; i < p[get_local_id(0)]; i++) barrier(0);', true],
  ['a flag that some set', 'int flag = 0; if (get_local_id(0)) flag = 1; if (flag) barrier(0);', true],
  ['a count of rounds that differs', 'int i = 0; while (i < get_local_id(0)) i++; if (i) barrier(0);', true],
  ['a break by some', 'for (int i = 0; i < a; i++) { barrier(0); if (get_local_id(0) == i) break; }', true],
])('work-items publish their flags only where they might disagree: %s', (_, statements, publishes) => {
  expect(printed(kernel(statements), PASSES, CHECKED).includes('local lanes')).toBe(publishes);
});

const tree = (depth) => `void f0(global int *p) { if (*p == 1) return; barrier(0); }
  ${repeated(depth, (at) => `void f${at + 1}(global int *p) { if (*p == 2) return; f${at}(p); f${at}(p); }`)}
  ${kernel(`f${depth}(p);`)}`;

test('functions with barriers are written out, up to a limit', () => {
  expect(functionsAfter(tree(3), PASSES, CHECKED)).toHaveLength(1);
  expect(() => functionsAfter(tree(30), PASSES, CHECKED)).toThrow('more than 1000000 operations');
});
