import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { arithmetic, comparisons, integers, nearest, wrap } from '../../support/exact-arithmetic.mjs';
import { executable } from './execute.mjs';
import { CHECKED, fromCompiler, printed, printedFunction, RESOLVED } from './run-pass.mjs';

const { argumentRegion, operation, pointerTo, read, u32 } = fromCompiler('ir/build');

const passes = [...RESOLVED, 'lower-longs'];

test('a sum carries from the low word into the high one', () => {
  expect(printed('kernel void k(global long *p, long a) { *p += a; }', passes)).toMatchInlineSnapshot(`
    fn k() {
      t_low: u32, t_high: u32 = load [&arg0], align 8
      t: u32 = add(t_low, arg1)
      store u32 [&arg0] = t, add(add(t_high, arg1@4), convert.u32(lt(t, t_low))), align 8
    }
  `);
});

test('parameters and results become two words each', () => {
  const source = 'long f(long x, int y) { return x; } kernel void k(global long *p) { *p = f(1, 2); }';
  expect(printedFunction('f', source, ['resolve-pointers', 'lower-longs'])).toMatchInlineSnapshot(`
    fn f(x_low: u32, x_high: u32, y: i32) -> u32, u32 {
      return x_low, x_high
    }
  `);
});

test('a target with longs keeps them', () => {
  const source = 'kernel void k(global long *p) { p[0] *= p[1]; }';
  expect(printed(source, passes, { capabilities: { longs: true } })).toBe(printed(source, RESOLVED));
});

test("an assignment does not overwrite a word that its other word reads, and a loop's test is redone", () => {
  const source = `kernel void k(global ulong *p) {
    ulong x = p[0], y = p[1], z = p[2];
    x = x << 32; y = y >> 32;
    do z += z; while (z + 1 < 0x500000000);
    p[0] = x; p[1] = y; p[2] = z;
  }`;
  const values = BigUint64Array.of(0x1_0000_0002n, 0x3_0000_0004n, 1n);
  expect(executable(source, ['resolve-pointers', 'lower-longs'], CHECKED)(values)).toEqual([
    2n << 32n,
    3n,
    8n << 32n,
  ]);
});

const arrays = {
  i8: Int8Array,
  u8: Uint8Array,
  i16: Int16Array,
  u16: Uint16Array,
  i32: Int32Array,
  u32: Uint32Array,
  i64: BigInt64Array,
  u64: BigUint64Array,
  f32: Float32Array,
};
const arrayOf = (type, value) => arrays[type].of(/[iu]64/.test(type) ? BigInt(value) : Number(value));

/** Lowers and runs one operation alone. Its operands are loaded, unless `fixed` has constants for them. */
function lowered(op, type, operandTypes, fixed = []) {
  const locals = operandTypes.map((each) => ({ name: 'operand', type: each }));
  const access = (index) => ({ pointer: pointerTo(argumentRegion(index)), align: 1, location: null });
  const value = operation(
    op,
    type,
    locals.map((local, at) => fixed[at] ?? read(local)),
  );
  const stored = type === 'bool' ? operation('convert', 'i32', [value]) : value;
  const body = [
    ...locals.map((local, at) => ({ kind: 'load', ...access(at + 1), targets: [local] })),
    { kind: 'store', ...access(0), values: [stored] },
  ];
  const makeBody = { name: 'make-body', run: (entry) => ({ ...entry, body }) };
  const source = 'kernel void k(global char *out, global char *a, global char *b) {}';
  const launch = executable(source, [makeBody, 'lower-longs'], CHECKED);
  return (...values) =>
    launch(arrayOf(stored.type, 0), ...operandTypes.map((each, at) => arrayOf(each, values[at])))[0];
}

function agree(op, type, operandTypes, reference, inputs = operandTypes.map(integers), fixed = []) {
  const compute = lowered(op, type, operandTypes, fixed);
  fc.assert(
    fc.property(...inputs, (...values) => {
      const exact = reference(...values);
      const expected =
        type === 'bool'
          ? Number(exact)
          : arrayOf(type, typeof exact === 'bigint' ? wrap(type, exact) : exact)[0];
      return Object.is(compute(...values), expected);
    }),
    { seed: 5, numRuns: 300 },
  );
}

describe.each(['i64', 'u64'])('%s against BigInt', (type) => {
  test.each(Object.keys(arithmetic))('%s', (op) => {
    const exact = arithmetic[op];
    const second = op === 'div' || op === 'rem' ? integers(type).filter(Boolean) : integers(type);
    agree(op, type, Array(exact.length).fill(type), exact, [integers(type), second].slice(0, exact.length));
  });

  test.each(Object.keys(comparisons))('%s', (op) => {
    agree(op, 'bool', [type, type], comparisons[op]);
    // Operands that share one word or both.
    const near = fc.constantFrom(0n, 1n, 1n << 31n, 1n << 32n, wrap(type, 1n << 63n));
    agree(op, 'bool', [type, type], comparisons[op], [near, near]);
  });

  test.each([
    ['shl', (a, n) => a << (n % 64n)],
    ['shr', (a, n) => a >> (n % 64n)],
  ])('%s takes its count modulo 64', (op, exact) => {
    agree(op, type, [type, 'u32'], exact, [integers(type), fc.bigInt(0n, 200n)]);
    for (const count of [1, 31, 32, 33, 63, 64])
      agree(op, type, [type, 'u32'], exact, [integers(type), fc.constant(BigInt(count))], [null, u32(count)]);
  });

  test.each(['i8', 'u8', 'i16', 'u16', 'i32', 'u32', 'i64', 'u64'])('conversions to and from %s', (other) => {
    agree('convert', other, [type], (a) => a);
    agree('convert', type, [other], (a) => a);
  });

  describe('f32', () => {
    const float = 'f32';

    test('is the nearest to the integer', () => {
      agree('convert', float, [type], (a) => nearest(float, a, 0));
    });

    test('is truncated, and saturates', () => {
      const [lowest, highest] = type === 'i64' ? [-(2n ** 63n), 2n ** 63n - 1n] : [0n, 2n ** 64n - 1n];
      const saturated = (a) => (a <= lowest ? lowest : a >= highest ? highest : BigInt(Math.trunc(a) || 0));
      const scaled = fc.tuple(integers('i64'), fc.constantFrom(0.001, 0.999, 1, 2, 4));
      const floats = fc.oneof(
        { weight: 9, arbitrary: scaled.map(([a, factor]) => arrayOf(float, Number(a) * factor)[0]) },
        fc.constantFrom(NaN, Infinity, -Infinity, 2 ** 63, -(2 ** 63), 2 ** 64),
      );
      agree('convert', type, [float], saturated, [floats]);
    });
  });
});

test('a long just past a tie between floats rounds up', () => {
  const convert = lowered('convert', 'f32', ['i64']);
  expect(convert(2n ** 62n + 2n ** 38n + 1n)).toBe(2 ** 62 + 2 ** 39);
  expect(convert(-(2n ** 62n + 2n ** 38n + 1n))).toBe(-(2 ** 62 + 2 ** 39));
});

test('each lane of an argument has its own words', () => {
  expect(printed('kernel void k(global long *p, long2 a) { *p = a.y; }', passes)).toContain(
    '= arg1@8, arg1@12,',
  );
});
