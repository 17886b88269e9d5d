// Each operation's JavaScript against exact arithmetic on BigInts.
import { createRequire } from 'node:module';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';

const require = createRequire(import.meta.url);
const { emitOperation } = require('../../dist/compiler/back/js/operations');
const { helpers } = require('../../dist/compiler/back/js/helpers');

const settings = { seed: 5, numRuns: 300 };
const integerTypes = ['i8', 'u8', 'i16', 'u16', 'i32', 'u32', 'i64', 'u64'];
const bitsOf = (type) => Number(type.slice(1));
const wrap = (type, value) => BigInt[type[0] === 'i' ? 'asIntN' : 'asUintN'](bitsOf(type), value);

function toWords(type, value) {
  if (typeof value !== 'bigint') return [value];
  return (bitsOf(type) === 64 ? [0n, 32n] : [0n]).map((shift) => Number(BigInt.asIntN(32, value >> shift)));
}

/** A function from the operands' values to the result's words. */
function compile(op, type, operandTypes) {
  const lines = [];
  const out = {
    line: (code) => lines.push(code),
    temporary: (code) => `t${lines.push(`const t${lines.length + 1} = ${code};`)}`,
  };
  const names = operandTypes.map((each, at) => (/^[iu]64/.test(each) ? [`a${at}`, `b${at}`] : [`a${at}`]));
  const words = emitOperation(op, type, operandTypes.at(-1), names, out);
  const scope = { ...helpers, imul: Math.imul, fround: Math.fround };
  const run = new Function(...Object.keys(scope), ...names.flat(), `${lines.join('\n')} return [${words}];`);
  return (...values) =>
    run(...Object.values(scope), ...values.flatMap((value, at) => toWords(operandTypes[at], value)));
}

/** Any magnitude, and often next to a power of two. */
const integers = (type) =>
  fc
    .tuple(
      fc.oneof(fc.bigInt(-(2n ** 64n), 2n ** 64n), fc.constantFrom(2n ** 64n, -(2n ** 64n))),
      fc.bigInt(0n, 64n),
      fc.bigInt(-1n, 1n),
    )
    .map(([value, shift, nudge]) => wrap(type, (value >> shift) + nudge));

const arithmetic = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  mul: (a, b) => a * b,
  div: (a, b) => (b ? a / b : 0n),
  rem: (a, b) => (b ? a % b : 0n),
  and: (a, b) => a & b,
  or: (a, b) => a | b,
  xor: (a, b) => a ^ b,
  min: (a, b) => (a < b ? a : b),
  max: (a, b) => (a > b ? a : b),
  neg: (a) => -a,
  not: (a) => ~a,
};
const comparisons = {
  eq: (a, b) => a === b,
  ne: (a, b) => a !== b,
  lt: (a, b) => a < b,
  le: (a, b) => a <= b,
};

function agree(op, type, operandTypes, reference, inputs = operandTypes.map(integers)) {
  const run = compile(op, type, operandTypes);
  fc.assert(
    fc.property(...inputs, (...values) => {
      const exact = reference(...values);
      const expected = toWords(type, typeof exact === 'bigint' ? wrap(type, exact) : exact);
      const found = run(...values);
      return expected.every((word, at) => Object.is(word, found[at]));
    }),
    settings,
  );
}

/** `integer` times 2^`exponent`, rounded to the nearest float of the type, ties to even. */
function nearest(type, integer, exponent) {
  if (integer < 0n) return -nearest(type, -integer, exponent);
  const [precision, tiniest] = type === 'f32' ? [24, -149] : [53, -1074];
  const place = Math.max(exponent + integer.toString(2).length - precision, tiniest, exponent);
  const unit = 2n ** BigInt(place - exponent);
  const [down, twiceRest] = [integer / unit, 2n * (integer % unit)];
  const kept = twiceRest > unit || (twiceRest === unit && down % 2n) ? down + 1n : down;
  const value = Number(kept) * 2 ** (place >> 1) * 2 ** (place - (place >> 1));
  return type === 'f32' ? Math.fround(value) : value;
}

describe.each(integerTypes)('%s', (type) => {
  test('arithmetic wraps', () => {
    for (const [op, exact] of Object.entries(arithmetic))
      agree(op, type, Array(exact.length).fill(type), exact);
  });

  test('comparisons', () => {
    for (const [op, exact] of Object.entries(comparisons)) agree(op, 'bool', [type, type], exact);
  });

  test('shifts take the count modulo the width', () => {
    const inputs = [integers(type), fc.bigInt(0n, 200n)];
    agree('shl', type, [type, 'u32'], (a, n) => a << (n % BigInt(bitsOf(type))), inputs);
    agree('shr', type, [type, 'u32'], (a, n) => a >> (n % BigInt(bitsOf(type))), inputs);
  });

  test('conversions', () => {
    for (const to of integerTypes) agree('convert', to, [type], (a) => a);
    for (const to of ['f32', 'f64']) agree('convert', to, [type], (a) => nearest(to, a, 0));
    const inRange = integers(type).map((a) => Number(a) * 0.999);
    agree('convert', type, ['f64'], (a) => BigInt(Math.trunc(a)), [inRange]);
  });
});

test('bit counts and high products', () => {
  const digits = (a) => a.toString(2).padStart(32, '0');
  agree('mulHi', 'u32', ['u32', 'u32'], (a, b) => (a * b) >> 32n);
  agree('popcount', 'u32', ['u32'], (a) => digits(a).replaceAll('0', '').length);
  agree('clz', 'u32', ['u32'], (a) => /^0*/.exec(digits(a))[0].length);
  agree('ctz', 'u32', ['u32'], (a) => /0*$/.exec(digits(a))[0].length);
});

test('a long just past a tie between floats rounds up', () => {
  expect(compile('convert', 'f32', ['i64'])(2n ** 62n + 2n ** 38n + 1n)).toEqual([2 ** 62 + 2 ** 39]);
  expect(compile('convert', 'f32', ['i64'])(-(2n ** 62n + 2n ** 38n + 1n))).toEqual([-(2 ** 62 + 2 ** 39)]);
});

describe.each([
  ['f32', 24n, -149, 104],
  ['f64', 53n, -1074, 971],
])('fma of %s', (type, precision, lowest, highest) => {
  const fma = compile('fma', type, [type, type, type]);

  test('rounds once', () => {
    // Few set bits make ties common, and an addend near or far below the product decides them.
    const bit = fc.bigInt(0n, precision - 1n).map((at) => 1n << at);
    const sparse = fc.tuple(bit, bit, bit).map(([a, b, c]) => a | b | c);
    const signed = fc.tuple(fc.oneof(sparse, fc.bigInt(1n, 2n ** precision - 1n)), fc.constantFrom(1n, -1n));
    const integer = signed.map(([magnitude, sign]) => magnitude * sign);
    const exponent = fc.oneof(fc.integer({ min: -40, max: 10 }), fc.integer({ min: lowest, max: highest }));
    const apart = fc.integer({ min: -130, max: 110 });
    const property = fc.property(
      integer,
      exponent,
      integer,
      exponent,
      integer,
      apart,
      (a, ea, b, eb, c, gap) => {
        const ec = Math.min(Math.max(ea + eb + gap, lowest), highest);
        const least = Math.min(ea + eb, ec);
        const exact = ((a * b) << BigInt(ea + eb - least)) + (c << BigInt(ec - least));
        const [found] = fma(nearest(type, a, ea), nearest(type, b, eb), nearest(type, c, ec));
        return Object.is(found, nearest(type, exact, exact ? least : 0));
      },
    );
    fc.assert(property, { seed: 5, numRuns: 20_000 });
  });

  test('follows IEEE 754 on zeros and infinities', () => {
    const large = 2 ** (highest + 20);
    expect(fma(0, Infinity, 1)).toEqual([NaN]);
    expect(fma(large, large, -Infinity)).toEqual([-Infinity]);
    expect(fma(-0, 1, -0)).toEqual([-0]);
    expect(fma(2, 3, -6)).toEqual([0]);
    expect(fma(2 ** lowest, -(2 ** lowest), 0)).toEqual([-0]);
  });
});
