// Each operation's JavaScript against exact arithmetic on BigInts.
import { createRequire } from 'node:module';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { arithmetic, bitsOf, comparisons, integers, nearest, wrap } from '../support/exact-arithmetic.mjs';

const require = createRequire(import.meta.url);
const { emitOperation } = require('../../dist/compiler/back/js/operations');
const { helpers } = require('../../dist/compiler/back/js/helpers');

const settings = { seed: 5, numRuns: 300 };
const integerTypes = ['i8', 'u8', 'i16', 'u16', 'i32', 'u32'];

/** Generated code holds every integer as an int32. */
const held = (value) => (typeof value === 'bigint' ? Number(BigInt.asIntN(32, value)) : value);

/** A function from the operands' values to the result. */
function compile(op, type, operandTypes) {
  const lines = [];
  const out = {
    line: (code) => lines.push(code),
    temporary: (code) => `t${lines.push(`const t${lines.length + 1} = ${code};`)}`,
  };
  const names = operandTypes.map((_, at) => `a${at}`);
  const result = emitOperation(op, type, operandTypes.at(-1), names, out);
  const scope = { ...helpers, imul: Math.imul, fround: Math.fround };
  const run = new Function(...Object.keys(scope), ...names, `${lines.join('\n')} return ${result};`);
  return (...values) => run(...Object.values(scope), ...values.map(held));
}

function agree(op, type, operandTypes, reference, inputs = operandTypes.map(integers)) {
  const run = compile(op, type, operandTypes);
  fc.assert(
    fc.property(...inputs, (...values) => {
      const exact = reference(...values);
      return Object.is(run(...values), held(typeof exact === 'bigint' ? wrap(type, exact) : exact));
    }),
    settings,
  );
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

test('a float that is out of range becomes the nearest word', () => {
  const outside = [-1e10, 1e10, NaN];
  expect(outside.map((value) => compile('convert', 'i32', ['f32'])(value))).toEqual([
    -(2 ** 31),
    2 ** 31 - 1,
    0,
  ]);
  expect(outside.map((value) => compile('convert', 'u32', ['f32'])(value) >>> 0)).toEqual([
    0,
    2 ** 32 - 1,
    0,
  ]);
});

test('bit casts, and the words of a double', () => {
  expect(compile('bitcast', 'u32', ['f32'])(1.5)).toBe(0x3fc0_0000);
  expect(compile('bitcast', 'f32', ['u32'])(0xc000_0000n)).toBe(-2);
  expect(compile('lowWord', 'u32', ['f64'])(Math.PI)).toBe(0x5444_2d18);
  expect(compile('highWord', 'u32', ['f64'])(Math.PI)).toBe(0x4009_21fb);
  expect(compile('fromWords', 'f64', ['u32', 'u32'])(0x5444_2d18n, 0x4009_21fbn)).toBe(Math.PI);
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
        const found = fma(nearest(type, a, ea), nearest(type, b, eb), nearest(type, c, ec));
        return Object.is(found, nearest(type, exact, exact ? least : 0));
      },
    );
    fc.assert(property, { seed: 5, numRuns: 20_000 });
  });

  test('follows IEEE 754 on zeros and infinities', () => {
    const large = 2 ** (highest + 20);
    expect(fma(0, Infinity, 1)).toBe(NaN);
    expect(fma(large, large, -Infinity)).toBe(-Infinity);
    expect(fma(-0, 1, -0)).toBe(-0);
    expect(fma(2, 3, -6)).toBe(0);
    expect(fma(2 ** lowest, -(2 ** lowest), 0)).toBe(-0);
  });
});
