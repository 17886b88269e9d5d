import { createRequire } from 'node:module';
import { expect, test } from 'vitest';

const { builtinLayouts, packValue } = createRequire(import.meta.url)(
  '../../dist/frontend/kernel-arguments/pack',
);
const hexOf = (layout, value) => Buffer.from(packValue(layout, value)).toString('hex');
const field = (name, offset, type) => ({ name, offset, layout: builtinLayouts.get(type) });

test.each([
  ['half', 1.5, '003e'],
  ['float', -2, '000000c0'],
  ['double', 1, '000000000000f03f'],
  ['uchar3', [1, 2, 255], '0102ff00'],
  ['short2', [-32768, 1n], '00800100'],
  ['uint', -1, 'ffffffff'],
  ['long', -(2 ** 53), '000000000000e0ff'],
  ['long', -3, 'fdffffffffffffff'],
  ['ulong', 2 ** 63 + 2 ** 31, '0000008000000080'],
  ['ulong', 2n ** 64n - 2n, 'feffffffffffffff'],
])('a %s is little-endian', (type, value, hex) => {
  expect(hexOf(builtinLayouts.get(type), value)).toBe(hex);
});

test.each([
  ['char', 128],
  ['uchar', -129],
  ['ushort', 65536],
  ['int', Number.NaN],
  ['ulong', 2 ** 64],
  ['float', 1n],
])('a %s cannot hold %s', (type, value) => {
  expect(() => packValue(builtinLayouts.get(type), value)).toThrow(/but is given/);
});

test('a union takes any one of its members', () => {
  const union = { kind: 'record', size: 4, fields: [field('real', 0, 'float'), field('bits', 0, 'uint')] };
  expect([hexOf(union, { real: 1 }), hexOf(union, { bits: 1 })]).toEqual(['0000803f', '01000000']);
  expect(() => packValue(union, {})).toThrow(/at \.real/);
});
