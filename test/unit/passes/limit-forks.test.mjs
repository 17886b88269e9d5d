import { expect, test } from 'vitest';
import { kernel, printed, printedBody, RESOLVED } from './run-pass.mjs';

const PASSES = [...RESOLVED, 'limit-forks'];
const upTo = (maxForksInLoop) => ({ capabilities: { maxForksInLoop } });
const FORKS =
  'if (p[0]) p[1] = a; else p[2] = b; switch (p[3]) { case 1: case 2: if (b) break; p[4] = 1; break; default: p[5] = 2; }';

test('a loop with too many forks gets ifs without an else', () => {
  expect(printedBody(`do { ${FORKS} } while (p[6]);`, PASSES, upTo(1))).toMatchInlineSnapshot(`
    fn k() {
      loop {
        t: i32 = load [&arg0], align 4
        taken: bool = ne(t, 0)
        if taken {
          store i32 [offset(&arg0, 4)] = arg1, align 4
        }
        if not(taken) {
          store i32 [offset(&arg0, 8)] = arg2, align 4
        }
        t.2: i32 = load [offset(&arg0, 12)], align 4
        switch 0 {
          default {
            chosen: i32 = t.2
            if or(eq(chosen, 1), eq(chosen, 2)) {
              if ne(arg2, 0) {
                break
              }
              store i32 [offset(&arg0, 16)] = 1, align 4
            }
            if not(or(eq(chosen, 1), eq(chosen, 2))) {
              store i32 [offset(&arg0, 20)] = 2, align 4
            }
          }
        }
      } continuing {
        t.3: i32 = load [offset(&arg0, 24)], align 4
      } until not(ne(t.3, 0))
    }
  `);
});

test('forks stay if they are few, or in no loop', () => {
  expect(printedBody(`do { ${FORKS} } while (p[6]);`, PASSES, upTo(2))).toContain('} else {');
  expect(printedBody(FORKS, PASSES, upTo(1))).toContain('} else {');
});

test('those in a callee count', () => {
  const source = `void f(global int *p, int a, int b) { ${FORKS} } ${kernel('while (p[6]) f(p, a, b);')}`;
  expect(printed(source, ['resolve-pointers', 'limit-forks'], upTo(1))).not.toContain('} else {');
});
