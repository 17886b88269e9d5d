import { expect, test } from 'vitest';
import { kernel, printed, printedFunction } from './run-pass.mjs';

const passes = ['enter-kernel', 'simplify'];

test('what is inlined in one round decides the calls of the next', () => {
  const source = `int one() { return 1; }
    int pick(int which, int x) { if (which) return x * x; return 0; }
    ${kernel('int idle = a + b; *p = pick(one(), a) + b;')}`;
  expect(printed(source, passes)).toMatchInlineSnapshot(`
    fn k() {
      store i32 [&arg0] = add.nowrap(mul(arg1, arg1), arg2), align 4
    }
  `);
});

test('a callee that stays is simplified too, and no loop is unrolled', () => {
  const source = `int f(int x) { int two = 2; for (int i = 0; i < two; i++) if (x == i) return two; return 0; } ${kernel('*p = f(a);')}`;
  expect(printedFunction('f', source, passes)).toMatchInlineSnapshot(`
    fn f(x: i32) -> i32 {
      i: i32 = 0
      loop {
        if not(lt(i, 2)) {
          break
        }
        if eq(x, i) {
          return 2
        }
      } continuing {
        i: i32 = add.nowrap(i, 1)
      }
      return 0
    }
  `);
});
