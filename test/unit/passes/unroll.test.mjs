import { expect, test } from 'vitest';
import { kernel, printed, printedBody, RESOLVED } from './run-pass.mjs';

const source = kernel('for (int i = 0; i < 8; i++) p[i] = a;');
const unrolled = (capabilities) => printed(source, [...RESOLVED, 'unroll'], { capabilities });

test('loops are written out, and what that leaves idle is cleared away', () => {
  expect(
    printedBody('for (int i = 0; i < 2; i++) p[i] = a;', [...RESOLVED, 'unroll']),
  ).toMatchInlineSnapshot(`
    fn k() {
      store i32 [&arg0] = arg1, align 4
      store i32 [offset(&arg0, 4)] = arg1, align 4
    }
  `);
});

test("loops stay if the result would exceed the driver's budget", () => {
  expect(unrolled({ inliningBudget: null })).not.toContain('loop');
  expect(unrolled({ inliningBudget: 7 })).toContain('loop');
});
