// Each operation's WebAssembly, for one work-item and for four, against exact arithmetic on BigInts.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { arithmetic, bitsOf, comparisons, integers, nearest, wrap } from '../support/exact-arithmetic.mjs';
import { runnable } from '../support/run-wasm.mjs';
import { fromCompiler } from './passes/run-pass.mjs';

const { writeModule } = fromCompiler('back/wasm');
const { apply, argumentRegion, constant, convert, offset, operation, pointerTo, read, u32 } =
  fromCompiler('ir/build');
const { readScalar, writeScalar } = fromCompiler('ir/scalar');

const CASES = 256;
const CELL = 8;
const integerTypes = ['i8', 'u8', 'i16', 'u16', 'i32', 'u32', 'i64', 'u64'];
const isInteger = (type) => type[0] !== 'f';

describe.each([
  ['one lane', 'short', 1],
  ['four lanes', 'whole', 4],
])('in %s', (_, rows, lanes) => {
  /** @param operands A type for each that is loaded, or else a constant. */
  function results(op, type, operands, cases) {
    const item = { kind: 'launch', type: 'u32', value: 'globalId', dimension: 0 };
    const cell = (index) => ({
      pointer: offset(pointerTo(argumentRegion(index)), apply('mul', item, u32(CELL))),
      align: CELL,
      location: null,
      volatile: false,
    });
    const locals = operands.map((each) => (each.kind ? null : { name: 'x', type: each }));
    const loads = locals.flatMap((local, at) =>
      local ? { kind: 'load', targets: [local], ...cell(at + 1) } : [],
    );
    const value = operation(
      op,
      type,
      locals.map((local, at) => (local ? read(local) : operands[at])),
    );
    const stored = type === 'bool' ? convert('u8', value) : value;
    const body = [...loads, { kind: 'store', values: [stored], ...cell(0) }];
    const kernel = { optimise: true, signature: { parameters: Array(4).fill({ kind: 'buffer' }) } };
    const wasm = writeModule({ kernel, functions: [{ parameters: [], results: [], body }] }, { rows });
    expect(wasm.lanes).toBe(lanes);

    const arrays = [0, ...operands].map(() => new Uint8Array(CELL * cases.length));
    const held = (each, number) => (bitsOf(each) === 64 && isInteger(each) ? number : Number(number));
    for (const [row, values] of cases.entries()) {
      for (const [at, local] of locals.entries())
        if (local) writeScalar(arrays[at + 1], CELL * row, local.type, held(local.type, values[at]));
    }
    runnable(wasm, cases.length)(...arrays);
    const found = cases.map((_, row) => readScalar(arrays[0], CELL * row, stored.type));
    return isInteger(stored.type) ? found.map(BigInt) : found;
  }

  function agree(op, type, operands, reference, inputs) {
    const drawn =
      inputs ?? operands.map((each) => (each.kind ? fc.constant(BigInt(each.value)) : integers(each)));
    const cases = fc.sample(fc.tuple(...drawn), { seed: 5, numRuns: CASES });
    const exact = cases.map((values) => reference(...values));
    const expected = exact.map((each) =>
      type === 'bool' ? BigInt(each) : isInteger(type) ? wrap(type, BigInt(each)) : each,
    );
    expect(results(op, type, operands, cases), `${op} to ${type}`).toEqual(expected);
  }

  // As in WGSL, a division by zero gives the dividend.
  const exactly = { ...arithmetic, div: (a, b) => (b ? a / b : a) };

  describe.each(integerTypes)('%s', (type) => {
    test('arithmetic wraps', () => {
      for (const [op, exact] of Object.entries(exactly))
        agree(op, type, Array(exact.length).fill(type), exact);
    });

    test('with a constant', () => {
      for (const op of ['mul', 'div', 'rem'])
        for (const value of [2, 7, 64]) agree(op, type, [type, constant(type, value)], exactly[op]);
    });

    test('comparisons', () => {
      for (const [op, exact] of Object.entries(comparisons)) agree(op, 'bool', [type, type], exact);
    });

    test('shifts take the count modulo the width', () => {
      const width = BigInt(bitsOf(type));
      for (const [count, counts] of [
        ['u32', fc.bigInt(0n, 200n)],
        [u32(69), fc.constant(69n)],
      ]) {
        agree('shl', type, [type, count], (a, n) => a << (n % width), [integers(type), counts]);
        agree('shr', type, [type, count], (a, n) => a >> (n % width), [integers(type), counts]);
      }
    });

    test('conversions', () => {
      for (const to of integerTypes) agree('convert', to, [type], (a) => a);
      for (const float of ['f32', 'f64']) {
        agree('convert', float, [type], (a) => nearest(float, a, 0));
        const inRange = integers(type).map((a) => Math.fround(Number(a) * 0.999));
        agree('convert', type, [float], (a) => BigInt(Math.trunc(a)), [inRange]);
      }
    });
  });

  test.each([
    ['f32', Math.fround],
    ['f64', (value) => value],
  ])('%s rounds after each operation', (type, round) => {
    const floats = fc.oneof(
      fc.float(),
      fc.integer({ min: -99, max: 99 }).map((halves) => halves / 2),
    );
    const exact = {
      add: (a, b) => a + b,
      sub: (a, b) => a - b,
      mul: (a, b) => a * b,
      div: (a, b) => a / b,
      mad: (a, b, c) => round(a * b) + c,
      neg: (a) => -a,
      rsqrt: (a) => 1 / round(Math.sqrt(a)),
      ...Object.fromEntries(['abs', 'floor', 'ceil', 'trunc', 'sqrt'].map((name) => [name, Math[name]])),
    };
    for (const [op, of] of Object.entries(exact))
      agree(
        op,
        type,
        Array(of.length).fill(type),
        (...all) => round(of(...all)),
        Array(of.length).fill(floats),
      );
    for (const [op, of] of Object.entries(comparisons)) agree(op, 'bool', [type, type], of, [floats, floats]);
  });

  test('bit counts and high products', () => {
    const digits = (a) => a.toString(2).padStart(32, '0');
    agree('mulHi', 'u32', ['u32', 'u32'], (a, b) => (a * b) >> 32n);
    agree('popcount', 'u32', ['u32'], (a) => digits(a).replaceAll('0', '').length);
    agree('clz', 'u32', ['u32'], (a) => /^0*/.exec(digits(a))[0].length);
    agree('ctz', 'u32', ['u32'], (a) => /0*$/.exec(digits(a))[0].length);
  });

  test('a float that is out of range becomes the nearest word', () => {
    const outside = [[-1e10], [1e10], [NaN], [Infinity]];
    expect(results('convert', 'i32', ['f32'], outside).map(Number)).toEqual([
      -(2 ** 31),
      2 ** 31 - 1,
      0,
      2 ** 31 - 1,
    ]);
    expect(results('convert', 'u32', ['f32'], outside).map(Number)).toEqual([0, 2 ** 32 - 1, 0, 2 ** 32 - 1]);
  });
});
