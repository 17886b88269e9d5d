// JavaScript's numbers are IEEE 754 doubles, so it gives the right answer to the bit.
import { describe, expect, test } from 'vitest';
import { isNvidia } from '../support/drivers.mjs';
import { hasDoubles, isNative, mismatches, opened, seededRandom } from './built-ins/harness.mjs';

const random = seededRandom(754);
const below = (limit) => Math.floor(random() * limit);
const pick = (values) => values[below(values.length)];
const fromBits = (bits) => new Float64Array(BigUint64Array.of(bits).buffer)[0];
const bitsOf = (value) => new BigUint64Array(Float64Array.of(value).buffer)[0];

/** Long runs of ones and zeros make the ties, carries and cancellations that uniform bits never do. */
function randomDouble(field) {
  const ones = () => (1n << BigInt(below(53))) - 1n;
  const uniform = (BigInt(below(2 ** 26)) << 26n) | BigInt(below(2 ** 26));
  const fraction = pick([
    uniform,
    uniform,
    ones(),
    ones() ^ ones(),
    ones() ^ ones() ^ ones(),
    uniform & ~ones(),
  ]);
  return fromBits((BigInt(below(2)) << 63n) | (BigInt(Math.min(Math.max(field, 0), 2046)) << 52n) | fraction);
}

const randomField = () => pick([below(2047), 1023, 1023, 0, 511, 1535, 2046, 897, 1150]) + below(120) - 60;
const edges = [
  0,
  5e-324,
  2 ** -1022,
  0.5,
  1,
  1.5,
  2.5,
  2 ** 52 - 0.5,
  2 ** 52 + 1,
  Number.MAX_VALUE,
  Infinity,
  NaN,
];
const specials = edges.flatMap((value) => [value, -value]);
const pairs = [
  ...specials.flatMap((x) => specials.map((y) => [x, y])),
  ...Array.from({ length: 20_000 }, () => {
    const field = randomField();
    return [
      randomDouble(field),
      randomDouble(pick([field, field + below(5) - 2, field - below(70), randomField()])),
    ];
  }),
];

/** In units of 2^-1074. */
function toInteger(value) {
  const bits = bitsOf(Math.abs(value));
  const size = bits >> 52n ? (BigInt.asUintN(52, bits) | (1n << 52n)) << ((bits >> 52n) - 1n) : bits;
  return value < 0 ? -size : size;
}

function exactFma(x, y, z) {
  if (!Number.isFinite(x) || !Number.isFinite(y) || x === 0 || y === 0) return x * y + z;
  if (!Number.isFinite(z)) return z;
  const sum = toInteger(x) * toInteger(y) + (toInteger(z) << 1074n);
  const size = sum < 0n ? -sum : sum;
  const dropped = BigInt(Math.max(size.toString(2).length - 53, 1074));
  const kept = (size + (1n << (dropped - 1n)) - 1n + ((size >> dropped) & 1n)) >> dropped;
  return (sum < 0n ? -1 : 1) * Number(kept) * 2 ** (Number(dropped) - 2148);
}

const nearestEven = (x) => (Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x));

describe.skipIf(!hasDoubles)('doubles', () => {
  test('arithmetic is correctly rounded, with denormals', () => {
    expect(
      mismatches('double', pairs, 'double', [
        ['x + y', (x, y) => x + y],
        ['x - y', (x, y) => x - y],
        ['x * y', (x, y) => x * y],
        ['x / y', (x, y) => x / y],
        ['sqrt(x)', Math.sqrt],
        ['sqrt(x * x)', (x) => Math.sqrt(x * x)],
        ['x * y / y', (x, y) => (x * y) / y],
        ['floor(x)', Math.floor],
        ['ceil(x)', Math.ceil],
        ['trunc(x)', Math.trunc],
        ['rint(x)', nearestEven],
        [
          '(x < y) + 2 * (x <= y) + 4 * (x == y) + 8 * (x != y)',
          (x, y) => (x < y) + 2 * (x <= y) + 4 * (x === y) + 8 * (x !== y),
        ],
      ]),
    ).toEqual([]);
  });

  test('fma rounds once', () => {
    const triples = pairs.map(([x, y]) => {
      const field = Number(bitsOf(Math.abs(x * y)) >> 52n);
      return [
        x,
        y,
        pick([-x * y, randomDouble(field), randomDouble(field + below(240) - 120), pick(specials)]),
      ];
    });
    expect(mismatches('double', triples, 'double', [['fma(x, y, z)', exactFma]])).toEqual([]);
  });

  test('conversions round to the nearest even, or to whole numbers toward zero', () => {
    const within = (limit) => (x) => (Math.abs(x) < limit ? Math.trunc(x) + 0 : undefined);
    const unlessFlushed = (x) => (x !== 0 && Math.abs(x) < 2 ** -126 ? undefined : Math.fround(x));
    expect(
      mismatches('double', pairs, 'double', [
        ['(float)x', unlessFlushed],
        ['convert_int_sat(x)', within(2 ** 31)],
        ['convert_long_sat(x)', within(2 ** 63)],
        ['convert_ulong_sat(fabs(x))', (x) => within(2 ** 64)(Math.abs(x))],
        ['as_long(x)', (x) => (Number.isNaN(x) ? undefined : Number(BigInt.asIntN(64, bitsOf(x))))],
        ['as_ulong(x) << 11', (x) => Number(BigInt.asUintN(64, bitsOf(x) << 11n))],
        ['as_int2(x).x', (x) => Number(BigInt.asIntN(32, bitsOf(x)))],
        ['as_uint2(x).x', (x) => Number(BigInt.asUintN(32, bitsOf(x)))],
      ]),
    ).toEqual([]);
  });

  // Clang refuses these calls as ambiguous. C's <tgmath.h> takes the wider type.
  test.skipIf(isNative)('a double beside a float in a call keeps its digits', () => {
    const rows = [0.1, 1 + 2 ** -40, 1e300, -1e-300].map((x) => [x, 2 ** -30]);
    expect(
      mismatches('double', rows, 'double', [
        ['fmax(x, (float)y)', (x, y) => Math.max(x, y)],
        ['fmin(0.5f, -x * 0.5)', (x) => Math.min(0.5, -x / 2)],
        ['clamp(fabs(x), 0.0f, 2.0f)', (x) => Math.min(Math.abs(x), 2)],
        ['fdim((double)(float)(y + 1), (float)y)', (_, y) => 1 - y],
        ['fmax((double2)(x, y), 0.0f).x', (x) => Math.max(x, 0)],
      ]),
    ).toEqual([]);
  });

  test('a literal without a suffix is a double, also beside a float', () => {
    const near = (value) => [-1, 0, 1].map((step) => Math.fround(value * (1 + step * 2 ** -23)));
    const floats = [0, -0, 3e38, -3e38, Infinity, NaN, ...[0.1, -0.1, 0.7, 0.5].flatMap(near)];
    const values = [...floats, ...Array.from({ length: 40 }, () => randomDouble(1000 + below(46)))];
    const rows = values.flatMap((x) => values.map((y) => [Math.fround(x), Math.fround(y)]));
    const expressions = [
      ...['x * 0.5', 'x * 0.1', '3.0 * x', '1.0 - x', 'x + 0.1', 'x / 4.0', '-(x * 1.5)'],
      // NVIDIA's driver divides in float here, and not to the nearest.
      ...(isNvidia(opened) ? [] : ['x / 3.0']),
      ...['x * 2.0 + y', 'y - 0.25 * x', 'x < y ? x : 0.1', 'x < 0.5', 'x * 0.5 < y'],
      ...['<', '<=', '>', '>=', '==', '!='].flatMap((test) =>
        ['0.1', '-0.1', '0.7'].flatMap((limit) => [`x ${test} ${limit}`, `${limit} ${test} x`]),
      ),
    ];
    const cases = expressions.map((text) => [text, new Function('x', 'y', `return +(${text});`)]);
    expect(mismatches('float', rows, 'float', cases)).toEqual([]);
  });
});
