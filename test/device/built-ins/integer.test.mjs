import { expect, test } from 'vitest';
import { isIntel } from '../../support/drivers.mjs';
import {
  isVendorDriver,
  mismatches,
  opened,
  randomInteger,
  seededRandom,
  testedIntegerTypes,
} from './harness.mjs';

const abs = (x) => (x < 0n ? -x : x);
const min = (x, y) => (x < y ? x : y);
const max = (x, y) => (x > y ? x : y);

function casesFor({ name, bits, wrap, saturate }) {
  const unsigned = (x) => BigInt.asUintN(Number(bits), x);
  const digits = (x) => unsigned(x).toString(2).padStart(Number(bits), '0');
  const rotated = (x, count) => wrap((unsigned(x) << count) | (unsigned(x) >> (bits - count)));
  // NVIDIA overflows in mad_sat(LONG_MIN, -1, 0), and Intel in mad_sat(1u, 1u, UINT_MAX).
  const overflows = (isVendorDriver && name === 'long') || (isIntel(opened) && name === 'uint');
  const low = name.replace(/^u?/, 'u');
  return [
    ['abs(x)', abs],
    ['abs_diff(x, y)', (x, y) => abs(x - y)],
    ['add_sat(x, y)', (x, y) => saturate(x + y)],
    ['sub_sat(x, y)', (x, y) => saturate(x - y)],
    ['hadd(x, y)', (x, y) => (x + y) >> 1n],
    ['rhadd(x, y)', (x, y) => (x + y + 1n) >> 1n],
    ['min(x, y)', min],
    ['max(x, y)', max],
    ['clamp(x, y, z)', (x, y, z) => (y > z ? undefined : min(max(x, y), z))],
    ['clz(x)', (x) => /^0*/.exec(digits(x))[0].length],
    ['popcount(x)', (x) => digits(x).replaceAll('0', '').length],
    ['mul_hi(x, y)', (x, y) => (x * y) >> bits],
    ['mad_hi(x, y, z)', (x, y, z) => wrap(((x * y) >> bits) + z)],
    ['mad_sat(x, y, z)', (x, y, z) => (overflows ? undefined : saturate(x * y + z))],
    ['rotate(x, y)', (x, y) => rotated(x, unsigned(y) % bits)],
    ['bitselect(x, y, z)', (x, y, z) => (x & ~z) | (y & z)],
    ['select(x, y, z)', (x, y, z) => (z ? y : x)],
    [`select((${name}2)x, (${name}2)y, (${name}2)z).y`, (x, y, z) => (digits(z)[0] === '1' ? y : x)],
    [`max((${name}3)(z, z, x), y).z`, max],
    ...(bits < 64n ? [[`upsample(x, (${low})y)`, (x, y) => (x << bits) | unsigned(y)]] : []),
    ...(bits === 32n ? [['mad24(x >> 8, y >> 8, z)', (x, y, z) => wrap((x >> 8n) * (y >> 8n) + z)]] : []),
  ];
}

test.each(testedIntegerTypes)('integer functions of $name', (type) => {
  const edges = [type.min, type.min + 1n, type.wrap(-1n), 0n, 1n, 2n, type.max - 1n, type.max];
  const random = seededRandom(7);
  const rows = [
    ...edges.flatMap((x) => edges.flatMap((y) => edges.map((z) => [x, y, z]))),
    ...Array.from({ length: 300 }, () => [0, 1, 2].map(() => randomInteger(type, random))),
  ];
  expect(mismatches(type.name, rows, 'long', casesFor(type))).toEqual([]);
});
