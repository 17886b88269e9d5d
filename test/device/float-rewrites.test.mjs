// Identities of real numbers that do not hold for floats, and that a driver must be kept from using.
import { expect, test } from 'vitest';
import { openDevice, runSource } from '../../harness/opencl.mjs';
import { isIntel, isRusticl } from '../support/drivers.mjs';

const opened = openDevice();

/** What a driver's own compiler gets wrong, as docs/native.md says. */
const isDriversFault = (code) =>
  (isIntel(opened) && code === '1 / (float)(int)x') ||
  (isRusticl(opened) && code === 'x * as_float(bits ^ bits)');

test.for([
  ['1 / (float)(int)x', -0.5, Infinity],
  ['1 / (float)(uint)x', -0.5, Infinity],
  ['1 / (float)(short)x', -0.5, Infinity],
  ['1 / (float)(long)x', -0.5, Infinity],
  ['1 / convert_float(convert_int_rtp(x))', -0.5, Infinity],
  ['1 / convert_float4(convert_int4((float4)x)).z', -0, Infinity],
  ['x / 0x1p-30f / 0x1p30f', 1e30, Infinity],
  ['x / 3e-9f / 5e8f', 1e31, Infinity],
  ['x / 0x1p-30f * 0x1p-30f', 1e30, Infinity],
  ['x * 0x1p30f / 0x1p30f', 1e30, Infinity],
  ['sqrt(x) * sqrt(x)', -4, NaN],
  ['1 / rsqrt(x) / rsqrt(x)', -4, NaN],
  ['x * (float)((bits & 1) >> 1)', Infinity, NaN],
  ['x * as_float(bits ^ bits)', Infinity, NaN],
  ['x * as_float((bits & 1) >> 1)', Infinity, NaN],
])('%s with x = %d', ([code, x, value], { skip }) => {
  skip(isDriversFault(code));
  const out = Float32Array.of(7);
  const source = `kernel void run(global float *o, global const float *in) {
    float x = in[0];
    uint bits = as_uint(in[1]);
    o[0] = ${code};
  }`;
  runSource(opened, { source, args: [out, Float32Array.of(x, 3)], global: 1 });
  expect(out[0]).toBe(value);
});

test.each([
  'fma(7.0f, 0.1f, x)',
  'fma(x < 0 ? 7.0f : 3.0f, 0.1f, x)',
  'tenths(7.0f, x)',
  'fma(factors[(int)(x * 0.5f)], 0.1f, x)',
])('%s rounds once, though a driver can know both factors', (code) => {
  const source = `float tenths(float count, float x) { if (x > 5) return 0; return fma(count, 0.1f, x); }
    kernel void run(global float *o) { float x = o[0], factors[2] = {7, 3}; o[0] = ${code}; }`;
  const exact = 7 * Math.fround(0.1);
  const out = Float32Array.of(-exact);
  runSource(opened, { source, args: [out], global: 1 });
  expect(out[0]).toBe(exact - Math.fround(exact));
});
