import { expect, test } from 'vitest';
import { executable } from './execute.mjs';
import { CHECKED, kernel, printedBody, run } from './run-pass.mjs';

const swept = (statements, settings) =>
  printedBody(statements, ['merge-temporaries', 'remove-dead-code'], settings);

test('unread and overwritten values go, with the loads and branches that only they need', () => {
  expect(swept('int x = p[1], y; if (a) x++; y = 1; y = 2; *p = y;')).toMatchInlineSnapshot(`
    fn k(p: ptr, a: i32, b: i32) {
      y: i32 = 2
      store i32 [p] = y, align 4
    }
  `);
});

test('an if whose first branch empties is turned round', () => {
  expect(swept('int x; if (a) x = 1; else *p = 2;')).toMatchInlineSnapshot(`
    fn k(p: ptr, a: i32, b: i32) {
      if not(ne(a, 0)) {
        store i32 [p] = 2, align 4
      }
    }
  `);
});

test('a value stays if a branch or an assignment may read it before it is overwritten', () => {
  expect(swept('int x = 1; if (a) *p = x; x = 2; x += b; *p = x;')).toMatchInlineSnapshot(`
    fn k(p: ptr, a: i32, b: i32) {
      x: i32 = 1
      if ne(a, 0) {
        store i32 [p] = x, align 4
      }
      x: i32 = 2
      x: i32 = add.nowrap(x, b)
      store i32 [p] = x, align 4
    }
  `);
});

test('a value that only the next round reads stays', () => {
  const source =
    'kernel void k(global int *p) { int last = 0; for (int i = 1; i < 3; i++) { p[i] = last; last = i; } }';
  expect(executable(source, ['remove-dead-code', 'resolve-pointers'])(new Int32Array(3))).toEqual([0, 0, 1]);
});

test.each([
  ['a volatile load', 'int x = *(volatile global int *)p;', 'volatile load'],
  ['an atomic', 'int x = atomic_inc(p);', 'call atomic_inc'],
  ['a loop that may never end', 'while (a) {}', 'loop'],
])('%s stays', (_, statements, kept) => {
  expect(swept(statements)).toContain(kept);
});

test('an unread load stays only where accesses are checked', () => {
  expect(swept('int x = *p;', CHECKED)).toContain('load');
  expect(swept('int x = *p;')).not.toContain('load');
});

test('an exchange is marked as a store only if nobody reads its result', () => {
  const source = kernel('atomic_xchg(p, 1); p[2] = atomic_xchg(p + 1, 1); atomic_add(p, 1);');
  const { body } = run(source, ['enter-kernel', 'inline-calls', 'remove-dead-code']).entry;
  expect(body.filter(({ kind }) => kind === 'atomic').map(({ isStore }) => Boolean(isStore))).toEqual([
    true,
    false,
    false,
  ]);
});

test('a load stays whole if one of its lanes is read', () => {
  expect(swept('int2 v = *(global int2 *)p; *p = v.y;')).toMatch(/i32, \S+ i32 = load/);
});
