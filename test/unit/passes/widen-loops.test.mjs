import { expect, test } from 'vitest';
import { executable } from './execute.mjs';
import { printed, printedBody, RESOLVED } from './run-pass.mjs';

const passes = [...RESOLVED, 'widen-loops'];
const withTwo = (statements) => `kernel void k(global int *p, global int *q, int a) { ${statements} }`;

test('four rounds run at a time while four are left, and the loop does the rest', () => {
  expect(printedBody('for (int i = 0; i < a; i++) *p = i;', passes)).toMatchInlineSnapshot(`
    fn k() {
      i: i32 = 0
      rounds: u32 = select(lt(i, arg1), convert.u32(sub(arg1, i)), 0)
      turns: u32 = div(rounds, 4)
      loop {
        if not(lt(0, turns)) {
          break
        }
        store i32 [&arg0] = i, align 4
        i: i32 = add.nowrap(i, 1)
        store i32 [&arg0] = i, align 4
        i: i32 = add.nowrap(i, 1)
        store i32 [&arg0] = i, align 4
        i: i32 = add.nowrap(i, 1)
        store i32 [&arg0] = i, align 4
        i: i32 = add.nowrap(i, 1)
      } continuing {
        turns: u32 = sub(turns, 1)
      }
      turns.2: u32 = rem(rounds, 4)
      loop {
        if not(lt(0, turns.2)) {
          break
        }
        store i32 [&arg0] = i, align 4
        i: i32 = add.nowrap(i, 1)
      } continuing {
        turns.2: u32 = sub(turns.2, 1)
      }
    }
  `);
});

test.each([
  'for (int i = from; i < to; i++) p[n++] = i;',
  'for (int i = from; i <= to; i += 3) p[n++] = i;',
  'for (int i = from; i < to; i++) { p[n++] = i; to--; }',
  'for (int i = from; i < to; i++) { p[n++] = i; if (i & 2) i += 4; }',
  'for (int i = from; i < to; i++) { if (i == 5) break; p[n++] = i; }',
  'for (int i = from; i < to; i += n) p[n++] = i;',
  'for (uint i = from; i < to; i++) p[n++ & 15] = i;',
])('the same rounds run in %s', (loop) => {
  const source = `kernel void k(global int *p, global int *q) { int n = 0, from = q[0], to = q[1]; ${loop} }`;
  const [plain, widened] = [RESOLVED, passes].map((chosen) => executable(source, chosen));
  expect(printed(source, passes)).not.toBe(printed(source, RESOLVED));
  for (const from of [0, 1, 9]) {
    for (let to = 0; to < 16; to++) {
      const bounds = Int32Array.of(from, to);
      expect(widened(new Int32Array(16), bounds)).toEqual(plain(new Int32Array(16), bounds));
    }
  }
});

test.each([
  ['is never written', 'q[0]', [0, 1], true],
  ['is written', 'p[0]', [0, 1], false],
  ['may share bytes with one that is written', 'q[0]', [0, 0], false],
  ['is volatile', '*(volatile global int *)q', [0, 1], false],
  ['moves', 'q[i]', [0, 1], false],
])('a bound in memory that %s', (_, bound, bindings, isHoisted) => {
  const launch = { placements: bindings.map((binding) => ({ binding })) };
  const text = printed(withTwo(`for (int i = 0; i < ${bound}; i++) p[i] = 1;`), passes, { launch });
  expect(text.indexOf('load') < text.indexOf('loop')).toBe(isHoisted);
});

test.each([
  ['has a constant count', 'for (int i = 0; i < 1000; i++) *p = i;'],
  ['has a barrier', 'for (int i = 0; i < a; i++) barrier(CLK_LOCAL_MEM_FENCE);'],
  ['has a continue', 'for (int i = 0; i < a; i++) { if (p[i]) continue; p[i] = 1; }'],
  ['is large', `for (int i = 0; i < a; i++) { ${'p[i] = p[i + 1] * i;'.repeat(100)} }`],
])('a loop that %s stays', (_, statements) => {
  expect(printedBody(statements, passes)).toBe(printedBody(statements, RESOLVED));
});
