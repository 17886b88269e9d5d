import { createRequire } from 'node:module';
import fc from 'fast-check';
import { expect, test } from 'vitest';

const { decodeInfo, encodeInfo } = createRequire(import.meta.url)('../../dist/backends/formats/info-codec');

test.each([
  ['bool', true, [1, 0, 0, 0]],
  ['uint', 0xfffffffe, [254, 255, 255, 255]],
  ['size', 2 ** 32 + 2, [2, 0, 0, 0, 1, 0, 0, 0]],
  ['ulong', 2 ** 64, Array(8).fill(255)],
  ['string', 'aé', [97, 0xc3, 0xa9, 0]],
  ['intptr[]', [-1], Array(8).fill(255)],
  ['nameVersion[]', [{ name: 'a', version: 3 << 22 }], [0, 0, 0xc0, 0, 97, ...Array(63).fill(0)]],
])('a %s has the layout of its C type', (type, value, bytes) => {
  expect([...encodeInfo(type, value)]).toEqual(bytes);
  expect(decodeInfo(type, Uint8Array.from(bytes))).toEqual(value);
});

test('lists of sizes survive the round trip, from any offset', () => {
  const property = fc.property(fc.array(fc.maxSafeNat()), fc.nat(7), (sizes, offset) => {
    const shifted = Uint8Array.of(...Array(offset).fill(9), ...encodeInfo('size[]', sizes)).subarray(offset);
    expect(decodeInfo('size[]', shifted)).toEqual(sizes);
  });
  fc.assert(property, { seed: 1 });
});

test('an answer that is too narrow or missing still decodes', () => {
  expect(decodeInfo('ulong', Uint8Array.of(7, 0, 0, 0))).toBe(7);
  expect(decodeInfo('string', Uint8Array.of(97))).toBe('a');
  expect(['bool', 'uint', 'string', 'size[]'].map((type) => decodeInfo(type, new Uint8Array()))).toEqual([
    false,
    0,
    '',
    [],
  ]);
});
