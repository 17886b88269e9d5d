// The fused multiply-add that the library builds for WebAssembly, against exact arithmetic on BigInts.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { openDevice, runSource } from '../../harness/opencl.mjs';
import { nearest } from '../support/exact-arithmetic.mjs';

const opened = openDevice();

describe.each([
  ['f32', 'float', Float32Array, 24n, -149, 104],
  ['f64', 'double', Float64Array, 53n, -1074, 971],
])('fma of %s', (type, name, Floats, precision, lowest, highest) => {
  function fma(triples) {
    const source = `kernel void k(global ${name} *in, global ${name} *out) {
      size_t i = get_global_id(0);
      out[i] = fma(in[3 * i], in[3 * i + 1], in[3 * i + 2]);
    }`;
    const out = new Floats(triples.length);
    runSource(opened, { source, args: [Floats.from(triples.flat()), out], global: [out.length] });
    return [...out];
  }

  test('rounds once', () => {
    // Few set bits make ties common, and an addend near or far below the product decides them.
    const bit = fc.bigInt(0n, precision - 1n).map((at) => 1n << at);
    const sparse = fc.tuple(bit, bit, bit).map(([a, b, c]) => a | b | c);
    const signed = fc.tuple(fc.oneof(sparse, fc.bigInt(1n, 2n ** precision - 1n)), fc.constantFrom(1n, -1n));
    const integer = signed.map(([magnitude, sign]) => magnitude * sign);
    const exponent = fc.oneof(fc.integer({ min: -40, max: 10 }), fc.integer({ min: lowest, max: highest }));
    const apart = fc.integer({ min: -130, max: 110 });
    const drawn = fc.sample(fc.tuple(integer, exponent, integer, exponent, integer, apart), {
      seed: 5,
      numRuns: 20_000,
    });
    const cases = drawn.map(([a, ea, b, eb, c, gap]) => {
      const ec = Math.min(Math.max(ea + eb + gap, lowest), highest);
      const least = Math.min(ea + eb, ec);
      const exact = ((a * b) << BigInt(ea + eb - least)) + (c << BigInt(ec - least));
      const given = [nearest(type, a, ea), nearest(type, b, eb), nearest(type, c, ec)];
      return { given, rounded: nearest(type, exact, exact ? least : 0) };
    });
    const found = fma(cases.map(({ given }) => given));
    expect(cases.filter(({ rounded }, at) => !Object.is(found[at], rounded))).toEqual([]);
  });

  test('follows IEEE 754 on zeros and infinities', () => {
    const [large, tiny] = [2 ** (highest + 20), 2 ** lowest];
    const triples = [
      [0, Infinity, 1],
      [large, large, -Infinity],
      [-0, 1, -0],
      [2, 3, -6],
      [tiny, -tiny, 0],
    ];
    expect(fma(triples)).toEqual([NaN, -Infinity, -0, 0, -0]);
  });
});
