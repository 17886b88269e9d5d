import { expect, test } from 'vitest';
import { kernel, printedBody, printedFunction } from './run-pass.mjs';

const propagated = (statements) => printedBody(statements, ['propagate']);
/** Without the assignments that the pass leaves for others to clear away. */
const tidied = (statements) =>
  printedBody(statements, ['propagate', 'remove-dead-code', 'merge-temporaries']);

test('constants and copies reach their readers', () => {
  expect(propagated('int x = 2, y = a; *p = x * 3 + y;')).toMatchInlineSnapshot(`
    fn k(p: ptr, a: i32, b: i32) {
      x: i32 = 2
      y: i32 = a
      store i32 [p] = add.nowrap(a, 6), align 4
    }
  `);
});

test('a copy keeps the value that its source had', () => {
  expect(tidied('int x = a; a = b; p[0] = x; p[1] = a;')).toMatchInlineSnapshot(`
    fn k(p: ptr, a: i32, b: i32) {
      x: i32 = a
      a: i32 = b
      store i32 [p] = x, align 4
      store i32 [offset(p, 4)] = b, align 4
    }
  `);
});

test('a constant condition or selector chooses its branch, and code after a jump goes', () => {
  expect(
    tidied(
      'int x = 2; if (x > 2) p[0] = 0; else p[0] = 1; switch (x) { case 2: p[1] = 2; break; default: p[1] = 3; } return; *p = 4;',
    ),
  ).toMatchInlineSnapshot(`
    fn k(p: ptr, a: i32, b: i32) {
      store i32 [p] = 1, align 4
      store i32 [offset(p, 4)] = 2, align 4
      return
    }
  `);
});

test('what a branch assigns is not known after it, unless the other branch has left', () => {
  expect(
    tidied('int x = 1, y = 1; if (a) p[0] = 0; else x = 2; if (b) { y = 2; return; } p[x] = y;'),
  ).toMatchInlineSnapshot(`
    fn k(p: ptr, a: i32, b: i32) {
      x: i32 = 1
      if ne(a, 0) {
        store i32 [p] = 0, align 4
      } else {
        x: i32 = 2
      }
      if ne(b, 0) {
        return
      }
      store i32 [offset(p, mul.nowrap(convert.u32(x), 4))] = 1, align 4
    }
  `);
});

test('what a loop or a switch assigns is not known in it or after it', () => {
  expect(
    tidied('int x = 0, y = 0; do p[0] = x++; while (a); switch (b) { case 1: y = 5; } p[1] = y;'),
  ).toMatchInlineSnapshot(`
    fn k(p: ptr, a: i32, b: i32) {
      x: i32 = 0
      y: i32 = 0
      loop {
        t: i32 = x
        x: i32 = add.nowrap(t, 1)
        store i32 [p] = t, align 4
      } until not(ne(a, 0))
      switch b {
        case 1 {
          y: i32 = 5
        }
      }
      store i32 [offset(p, 4)] = y, align 4
    }
  `);
});

test('a loop that runs once is its body, unless it is left early', () => {
  expect(tidied('do *p = 1; while (0);')).not.toContain('loop');
  expect(tidied('do { if (a) break; *p = 1; } while (0);')).toContain('loop');
  expect(tidied('do { if (a) continue; *p = 1; } while (0);')).toContain('loop');
});

test('a constant is read at compile time within its bounds, and other memory is never assumed', () => {
  const source = `constant int t[] = {7, 8}; ${kernel('int i = 1; p[0] = t[i]; p[1] = p[0]; p[2] = t[i + 1];')}`;
  expect(printedFunction('k', source, ['propagate', 'remove-dead-code'])).toMatchInlineSnapshot(`
    fn k(p: ptr, a: i32, b: i32) {
      store i32 [p] = 8, align 4
      t: i32 = load [p], align 4
      store i32 [offset(p, 4)] = t, align 4
      t.2: i32 = load [offset(&t, 8)], align 4
      store i32 [offset(p, 8)] = t.2, align 4
    }
  `);
});

test('what only the first branch assigns is not known after it either', () => {
  expect(tidied('int x = 1; if (a) x = 2; *p = x;')).toContain('store i32 [p] = x,');
});

test('a switch on a constant stays around a case that is left early', () => {
  expect(
    tidied('int x = 1; switch (x) { case 0: *p = 0; break; case 1: if (a) break; *p = 1; }'),
  ).toMatchInlineSnapshot(`
    fn k(p: ptr, a: i32, b: i32) {
      switch 1 {
        default {
          if ne(a, 0) {
            break
          }
          store i32 [p] = 1, align 4
        }
      }
    }
  `);
});

test("what only a loop's step assigns is not known in its body", () => {
  expect(tidied('for (int i = 0; a; i++) *p = i;')).toContain('store i32 [p] = i,');
});

test('a case above the largest int matches its unsigned selector', () => {
  expect(tidied('uint x = -1; switch (x) { case 0xffffffff: *p = 1; break; default: *p = 2; }')).toBe(
    tidied('*p = 1;'),
  );
});

test('each lane of a constant vector is read from its own place', () => {
  const source = `constant int2 t[] = {(int2)(7, 8)}; ${kernel('int i = 0; *(global int2 *)p = t[i];')}`;
  expect(printedFunction('k', source, ['propagate'])).toContain('store i32 [p] = 7, 8,');
});
