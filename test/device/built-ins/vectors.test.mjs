// The relational, common, geometric and shuffle families, and the vector forms of math functions.
import { expect, test } from 'vitest';
import { chunks } from '../../../harness/pool.mjs';
import { isIntel } from '../../support/drivers.mjs';
import { hasDoubles, isVendorDriver, mismatches, opened, run } from './harness.mjs';

const floatTypes = hasDoubles ? ['float', 'double'] : ['float'];
const isSoft = process.env.STRICTCL_BACKEND === 'webgpu';
const specials = [NaN, Infinity, -Infinity, 0, -0, 1, -2.5];
const pairs = specials.flatMap((x) => specials.map((y) => [x, y]));

test.each(floatTypes)('a test of %s gives 1 as a scalar and -1 in a vector', (type) => {
  const tests = {
    'isequal(x, y)': (x, y) => x === y,
    'isnotequal(x, y)': (x, y) => x !== y,
    'isgreater(x, y)': (x, y) => x > y,
    'isgreaterequal(x, y)': (x, y) => x >= y,
    'isless(x, y)': (x, y) => x < y,
    'islessequal(x, y)': (x, y) => x <= y,
    'islessgreater(x, y)': (x, y) => x < y || x > y,
    'isordered(x, y)': (x, y) => !Number.isNaN(x) && !Number.isNaN(y),
    'isunordered(x, y)': (x, y) => Number.isNaN(x) || Number.isNaN(y),
    'isnan(x)': Number.isNaN,
    'isinf(x)': (x) => Math.abs(x) === Infinity,
    'isfinite(x)': Number.isFinite,
    'isnormal(x)': (x) => Number.isFinite(x) && x !== 0,
    'signbit(x)': (x) => 1 / x < 0 || x < 0,
  };
  const cases = Object.entries(tests).flatMap(([call, holds]) => [
    [call, holds],
    [`${call.replace(/\b[xy]\b/g, `(${type}3)$&`)}.z`, (x, y) => -holds(x, y)],
  ]);
  cases.push([`any(isnan((${type}2)(x, y)))`, tests['isunordered(x, y)']]);
  cases.push([`all(isfinite((${type}2)(x, y)))`, (x, y) => Number.isFinite(x + y)]);
  expect(mismatches(type, pairs, 'int', cases)).toEqual([]);
});

/** Each has its value to six digits. `one` is only known at run time. */
const expressions = [
  ['clamp(one * NAN, (T)2, (T)3)', 2],
  ['clamp((T4)(0, 1, 5, 9) * one, (T)2, (T)7).s3', 7],
  ['mix((T2)(0, 10), (T2)(0, 20), one / 4).y', 12.5],
  ['step(one, (T2)(0, 1)).y + 2 * step(2 * one, one)', 1],
  ['smoothstep((T)0, 4 * one, (T2)(9, 1)).y', 0.15625],
  ['fmax((T8)NAN, one).s7', 1],
  ['ldexp((T16)one, 5).sf', 32],
  ['pown((T2)(2, -3) * one, (int2)(2, 3)).y', -27],
  ['(fract((T3)(0, 0, -1.25f) * one, &t3).z, t3.z)', -2],
  ['(modf((T3)(0, 0, -1.25f) * one, &t3).z, t3.z)', -1],
  ['(sincos((T3)(9, one, 9), &t3), t3.y)', Math.cos(1)],
  ['(frexp((T3)(0, 40, 0) * one, &i3), i3.y)', 6],
  ['(remquo((T3)(one * 1001), (T3)(1, -10, 2), &i3), i3.y % 128)', -100],
  ['(remquo((T3)(one * 1003), (T3)(1, -10, 2), &i3), i3.z % 128)', 502 % 128],
  ['lgamma_r((T3)(-0.5f * one), &i3).x * i3.x', -Math.log(2 * Math.sqrt(Math.PI))],
  ['lgamma(100 * one)', 359.1342053695754],
  ['lgamma(1.75f * one)', -0.08440112102048555],
  ['lgamma(-10.5f * one)', -15.147270590717842],
  ['ilogb(one - 1) == FP_ILOGB0', 1],
  ['dot((T4)(1, 2, 3, 4) * one, (T4)(5, 6, 7, 8))', 70],
  ['dot(cross((T3)(1, 2, 3) * one, (T3)(4, 5, 7)), (T3)(100, 10, 1))', -53],
  ['cross((T4)one, (T4)(4, 5, 7, 9)).w', 0],
  ['length((T3)(2, 3, 6) * one)', 7],
  ['length((T2)(3e30f, 4e30f) * one)', 5e30],
  ['length((T2)(3e-30f, 4e-30f) * one)', 5e-30],
  ['distance((T4)(2, 3, 6, 1), (T4)(0, 0, 0, one))', 7],
  ['normalize((T2)(3, 4) * one).y', 0.8],
  ['normalize((T2)(3e30f, -4e30f) * one).y', -0.8],
  ['normalize((T2)(3e-30f, 4e-30f) * one).x', 0.6],
  // NVIDIA gives NaN.
  ...(isVendorDriver ? [] : [['normalize((T3)(5, INFINITY, -INFINITY) * one).z', -Math.SQRT1_2]]),
  // So does Intel here.
  ...(isIntel(opened) ? [] : [['normalize((T3)(one - 1)).x', 0]]),
  ['normalize(-7 * one)', -1],
  ['round(1000 * fast_length((float2)(3, 4) * (float)one))', 5000],
  ['round(100 * fast_normalize((float2)(3, 4) * (float)one).x)', 60],
  ['sin((T)100) + cos((T)1e20f)', Math.sin(100) + Math.cos(Math.fround(1e20))],
  ['shuffle((T4)(10, 11, 12, 13), (U2)(0, 6) * (U)one).y', 12],
  ['shuffle((T16)((T8)1, 2, 3, 4, 5, 6, 7, 8, 9), (U8)(13 * one)).s7', 7],
  ['shuffle2((T2)(10, 11), (T2)(12, 13), (U4)(0, 1, 7, 2) * (U)one).z', 13],
];

/** Doubles that are built from integers make large code, which would take a software adapter too long in one piece. */
const groups = [
  ['float', expressions],
  ...(hasDoubles ? chunks(expressions, isSoft ? 2 : expressions.length) : []).map((part) => ['double', part]),
];

test.each(groups)('%s expressions have their values, part %$', (type, expressions) => {
  const names = { T: type, U: type === 'float' ? 'uint' : 'ulong' };
  const source = `kernel void test(global float *results) {
    T one = results[0];
    T3 t3;
    int3 i3;
    ${expressions.map(([expression], at) => `results[${at}] = ${expression};`).join('\n')}
  }`.replace(/\b[TU](?=\d*\b)/g, (name) => names[name]);
  const results = new Float32Array(expressions.length).fill(1);
  run(source, [results], [1]);
  const wrong = expressions.flatMap(([expression, value], at) =>
    Math.abs(results[at] - value) <= 2e-6 * Math.abs(value)
      ? []
      : [`${expression} gave ${results[at]} for ${value}`],
  );
  expect(wrong).toEqual([]);
});
