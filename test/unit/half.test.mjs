import { createRequire } from 'node:module';
import { expect, test } from 'vitest';

const { floatToHalf, halfToFloat } = createRequire(import.meta.url)('../../dist/common/half');

test.each([
  [1, 0x3c00],
  [-0, 0x8000],
  [65504, 0x7bff],
  [2 ** -24, 0x0001],
  [2 ** -14, 0x0400],
  [-Infinity, 0xfc00],
  [Number.NaN, 0x7e00],
])('%d is the binary16 %i', (value, bits) => {
  expect(floatToHalf(value)).toBe(bits);
  expect(halfToFloat(bits)).toBe(value);
});

test('every finite half is exact, and a tie goes to the even neighbour', () => {
  const wrong = Array.from({ length: 0x7c00 }, (_, bits) => bits).filter((bits) => {
    const [low, high] = [halfToFloat(bits), Math.min(halfToFloat(bits + 1), 65536)];
    return floatToHalf(low) !== bits || floatToHalf((low + high) / 2) !== bits + (bits & 1);
  });
  expect(wrong).toEqual([]);
});
