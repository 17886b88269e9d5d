import { expect, test } from 'vitest';
import { fromCompiler, printed, RESOLVED, run } from './run-pass.mjs';

const { holdsFor } = fromCompiler('size-bound');

const passes = [...RESOLVED, 'narrow-longs', 'simplify'];
const kernel = (statements) =>
  `kernel void k(global int *p, int width, ulong count) { size_t x = get_global_id(0), y = get_global_id(1); ${statements} }`;
const all = (size) => ({ launch: { sizes: () => size } });
const hasLongs = (statements, settings) =>
  /[iu]64|index\(/.test(printed(kernel(statements), passes, settings));

test('an index that fits a word is computed in one', () => {
  expect(printed(kernel('p[y * width + x] = 1;'), passes, all(100))).toMatchInlineSnapshot(`
    fn k() {
      store i32 [offset(&arg0, mul.nowrap(add(mul(globalId.y, convert.u32(arg1)), globalId.x), 4))] = 1, align 4
    }
  `);
});

test.each([
  'if (x < count) p[x] = x / width;',
  'for (size_t i = x; i < count; i += get_global_size(0)) p[i] = 1;',
  'for (size_t i = 0; i + 4 <= count; i += 4) { if (p[i]) continue; p[i + 3] = 1; }',
  'for (size_t gap = count / 2; gap > 0; gap >>= 1) p[x + gap] = 1;',
  'for (long i = width - 1; i >= 0; i--) p[i] = 1;',
  'p[(y - 1) * width + min(x + 1, count)] = (float)x;',
])('%s needs no longs in a small launch, and keeps them in a huge one', (statements) => {
  expect([hasLongs(statements, all(1000)), hasLongs(statements, all(2 ** 31))]).toEqual([false, true]);
});

test.each([
  'p[(size_t)(uint)p[0] * width] = 1;',
  '*p = (x - 1) / 3;',
  'size_t sum = 0; while (p[sum]) sum += width; *p = sum >> 32;',
  'for (size_t i = 0; i < count; i++) { i *= i; p[i] = 1; }',
])('%s keeps its longs', (statements) => {
  expect(hasLongs(statements, all(statements.includes('i *= i') ? 70_000 : 10))).toBe(true);
});

test('the bound holds up to the size at which the product needs more than a word', () => {
  const { sizeBound } = run(kernel('p[x * y] = 1;'), passes, all(10)).context;
  expect([46_000, 46_341].map((size) => holdsFor(sizeBound, () => size))).toEqual([true, false]);
});

test('without a launch, nothing is assumed', () => {
  expect(run(kernel('p[x * y] = 1;'), passes).context.sizeBound).toEqual([]);
  expect(hasLongs('p[x * y] = 1;')).toBe(true);
});
