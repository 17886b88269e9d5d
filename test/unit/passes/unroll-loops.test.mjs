import { expect, test } from 'vitest';
import { fromCompiler, printedBody, printedFunction, RESOLVED } from './run-pass.mjs';

const passes = [...RESOLVED, 'unroll-loops', 'remove-dead-code', 'merge-temporaries'];
const unrolled = (statements) => printedBody(statements, passes);

test('a loop with a constant count is written out', () => {
  expect(unrolled('int i; for (i = 0; i < 2; i++) p[i] = a; p[9] = i;')).toMatchInlineSnapshot(`
    fn k() {
      store i32 [&arg0] = arg1, align 4
      store i32 [offset(&arg0, 4)] = arg1, align 4
      store i32 [offset(&arg0, 36)] = 2, align 4
    }
  `);
});

test('so is one between two sums of the same int', () => {
  expect(unrolled('int c = *p; for (int x = c - 1; x <= c + 1; x++) *p = x;')).toMatchInlineSnapshot(`
    fn k() {
      c: i32 = load [&arg0], align 4
      x: i32 = sub.nowrap(c, 1)
      store i32 [&arg0] = x, align 4
      x.2: i32 = add.nowrap(x, 1)
      store i32 [&arg0] = x.2, align 4
      store i32 [&arg0] = add.nowrap(x.2, 1), align 4
    }
  `);
});

test('an early exit leaves a switch, after which the counter is not known', () => {
  expect(unrolled('int i; for (i = 0; i < 2; i++) if (p[i]) break; *p = i;')).toMatchInlineSnapshot(`
    fn k() {
      i: i32 = 0
      switch 0 {
        default {
          t: i32 = load [&arg0], align 4
          if ne(t, 0) {
            break
          }
          i: i32 = 1
          t.2: i32 = load [offset(&arg0, 4)], align 4
          if ne(t.2, 0) {
            break
          }
          i: i32 = 2
        }
      }
      store i32 [&arg0] = i, align 4
    }
  `);
});

test.each([
  ['has an unknown count', 'for (int i = 0; i < a; i++) p[i] = 0;'],
  [
    'runs between sums of different ints',
    'int c = p[0], d = p[1]; for (int x = c - 1; x <= d + 1; x++) *p = x;',
  ],
  ['runs between sums that may wrap', 'uint c = *p; for (uint x = c - 1; x <= c + 1; x++) *p = x;'],
  ['runs between ints whose sums may wrap', 'int c = *p; for (int x = c; x <= (char)(c + 1); x++) *p = x;'],
  ['is long', 'for (int i = 0; i < 1000; i++) p[i] = 0;'],
  ['has a continue', 'for (int i = 0; i < 2; i++) { if (p[i]) continue; p[i] = 1; }'],
  ['asks for it', '_Pragma("unroll 1") for (int i = 0; i < 2; i++) p[i] = 0;'],
])('a loop that %s stays', (_, statements) => {
  expect(unrolled(statements)).toContain('loop {');
});

test('a test for overflow is not decided', () => {
  expect(unrolled('int c = *p; for (int i = 0; i < 1; i++) if (c + 1 < c) *p = 1;')).toContain(
    'if lt(add.nowrap(c, 1), c)',
  );
});

test('sums decide a comparison only if they cannot wrap', () => {
  const { Sums } = fromCompiler('analysis/sums');
  const { apply, compare, constant, read, withoutWrap } = fromCompiler('ir/build');
  const x = read({ name: 'x', type: 'i32' });
  const decided = (sum) => new Sums().decide(compare('lt', x, sum));
  expect(decided(withoutWrap('add', x, constant('i32', 1)))).toEqual(constant('bool', 1));
  expect(decided(withoutWrap('sub', x, constant('i32', 1)))).toEqual(constant('bool', 0));
  expect(decided(apply('add', x, constant('i32', 1))).kind).toBe('op');
});

test('a loop that tests at its end is written out too', () => {
  expect(unrolled('int i = 0; do p[i] = a; while (++i < 2);')).toBe(unrolled('p[0] = a; p[1] = a;'));
});

test('a loop stays if its rounds would call too much code', () => {
  const source = `int mix(int x) { ${'x = x * x + (x >> 7);'.repeat(200)} return x; }
    kernel void k(global int *p) { for (int i = 0; i < 16; i++) p[i] = mix(p[i]); }`;
  expect(printedFunction('k', source, passes)).toContain('loop {');
});

test('a sum of a variable is not compared with what the variable holds later', () => {
  const statements =
    'int c = *p; if (a) c = 0; int end = c + 2; if (b) c = 9; for (int x = c; x < end; x++) *p = x;';
  expect(unrolled(statements)).toContain('loop {');
});
