import { expect, test } from 'vitest';
import { logb, rint } from '../../../harness/math/reference.mjs';
import {
  hasDoubles,
  integerTypes,
  isVendorDriver,
  mismatches,
  randomInteger,
  run,
  seededRandom,
  testedIntegerTypes,
} from './harness.mjs';

const modes = { _rte: rint, _rtz: Math.trunc, _rtp: Math.ceil, _rtn: Math.floor };
const floatTypes = hasDoubles ? ['float', 'double'] : ['float'];

/** An integer rounded to `digits` bits. Two bits below the last place decide, as they do in hardware. */
function roundInteger(x, digits, round) {
  const sign = x < 0n ? -1n : 1n;
  const dropped = BigInt(Math.max(0, (sign * x).toString(2).length - digits));
  const even = ((sign * x) >> (dropped + 1n)) << (dropped + 1n);
  const quarters = (sign * x - even) << 2n;
  const rest = Number((quarters >> dropped) | BigInt(quarters % (1n << dropped) !== 0n)) / 4;
  return Number(sign * even + (BigInt(round(Number(sign) * rest)) << dropped));
}

test.each(testedIntegerTypes)('conversions from $name', (from) => {
  const random = seededRandom(3);
  const limits = integerTypes.flatMap(({ min, max }) => [min - 1n, min, max, max + 1n].map(from.wrap));
  const ties = [24n, 25n, 53n].flatMap((bit) => [1n, 2n, 3n].map((low) => from.wrap((1n << bit) + low)));
  const rows = [...limits, ...ties, ...Array.from({ length: 200 }, () => randomInteger(from, random))].map(
    (x) => [x],
  );
  const toIntegers = integerTypes.flatMap((to) => [
    [`convert_${to.name}(x)`, to.wrap],
    [`convert_${to.name}3_sat((${from.name}3)x).z`, to.saturate],
  ]);
  expect(mismatches(from.name, rows, 'long', toIntegers)).toEqual([]);

  if (from.bits < 32n) return;
  const toFloats = floatTypes.flatMap((to) =>
    Object.entries(modes).map(([mode, round]) => [
      `convert_${to}${mode}(x)`,
      (x) => roundInteger(x, to === 'float' ? 24 : 53, round),
    ]),
  );
  expect(mismatches(from.name, rows, floatTypes.at(-1), toFloats)).toEqual([]);
});

test.each(floatTypes)('conversions from %s to integers', (from) => {
  const limits = [7, 8, 15, 16, 31, 32, 63, 64].flatMap((bit) => [
    2 ** bit,
    2 ** bit - 0.5,
    2 ** bit * (1 - 2 ** -24),
  ]);
  const magnitudes = [0, 0.25, 0.5, 0.75, 1.5, 2.5, 1e30, Infinity, ...limits];
  // NVIDIA saturates a NaN to the lowest value, and not to 0.
  const rows = [isVendorDriver ? 0 : NaN, ...magnitudes.flatMap((x) => [x, -x])].map((x) => [
    from === 'float' ? Math.fround(x) : x,
  ]);
  const cases = integerTypes.flatMap((to) =>
    Object.entries({ '': Math.trunc, ...modes }).flatMap(([mode, round]) => {
      const whole = (x) => BigInt(round(Math.max(-1e30, Math.min(1e30, x || 0))));
      const inRange = (x) => (Number.isNaN(x) || to.saturate(whole(x)) !== whole(x) ? undefined : whole(x));
      return [
        [`convert_${to.name}_sat${mode}(x)`, (x) => to.saturate(whole(x))],
        [`convert_${to.name}${mode}(x)`, inRange],
      ];
    }),
  );
  expect(mismatches(from, rows, 'long', cases)).toEqual([]);
});

/** x rounded to a binary format, where a directed mode that rounds inward stops at the largest number. */
function roundToFormat(x, { digits, minExponent, largest }, round) {
  if (!Number.isFinite(x)) return x;
  const unit = 2 ** (Math.max(logb(x), minExponent) + 1 - digits);
  const rounded = round(x / unit) * unit;
  if (Math.abs(rounded) <= largest) return rounded;
  return Math.sign(x) * (round(Math.sign(x) * 0.75) === 0 ? largest : Infinity);
}

const around = (values) =>
  values.flatMap((x) => [1, -1, 1 + 2 ** -20, 1 - 2 ** -20, 1 + 2 ** -40].map((k) => x * k));

test.runIf(hasDoubles)('conversions from double to float', () => {
  const float = { digits: 24, minExponent: -126, largest: 2 ** 128 - 2 ** 104 };
  const rows = around([0, 1, 1 + 2 ** -24, 0.1, 1e-40, 1e-50, float.largest, 1e39, Infinity, NaN]).map(
    (x) => [x],
  );
  const cases = Object.entries(modes).map(([mode, round]) => [
    `convert_float${mode}(x)`,
    (x) => roundToFormat(x, float, round),
  ]);
  expect(mismatches('double', rows, 'float', cases)).toEqual([]);
});

function halfValue(bits) {
  const [field, fraction] = [(bits >> 10) & 31, bits & 1023];
  const magnitude =
    field === 31
      ? fraction
        ? NaN
        : Infinity
      : (fraction + (field ? 1024 : 0)) * 2 ** (Math.max(field, 1) - 25);
  return bits & 0x8000 ? -magnitude : magnitude;
}

test('vload_half reads every half', () => {
  const halves = Uint16Array.from({ length: 65536 }, (_, bits) => bits);
  const floats = new Float32Array(65536);
  const source = `kernel void test(global float *floats, global const half *halves) {
    size_t i = get_global_id(0);
    vstore8(vloada_half8(2 * i, halves), 2 * i, floats);
    vstore3(vloada_half3(4 * i + 2, halves), 0, floats + 16 * i + 8);
    floats[16 * i + 11] = vload_half(16 * i + 11, halves);
    vstore4(vload_half4(4 * i + 3, halves), 4 * i + 3, floats);
  }`;
  run(source, [floats, halves], [4096]);
  expect(halves.find((bits) => !Object.is(floats[bits], halfValue(bits)))).toBeUndefined();
});

test.each(floatTypes)('vstore_half rounds a %s in every mode', (type) => {
  const half = { digits: 11, minExponent: -14, largest: 65504 };
  const ties = [2 ** -25, 3 * 2 ** -25, 2 ** -14 - 2 ** -25, 1 + 2 ** -11, 1 + 3 * 2 ** -11, 65520];
  const values = around([0, 1e-30, 2 ** -24, 2 ** -14, 0.1, 1, 65504, 1e30, Infinity, NaN, ...ties]);
  const inputs = (type === 'float' ? Float32Array : Float64Array).from(values);
  const halves = new Uint16Array(inputs.length * 8);
  const source = `kernel void test(global half *halves, global const ${type} *inputs) {
    size_t i = get_global_id(0);
    vstore_half_rtz(inputs[i], 8 * i, halves);
    vstore_half_rtp(inputs[i], 8 * i + 1, halves);
    vstore_half2_rtn((${type}2)inputs[i], 4 * i + 1, halves);
    vstorea_half3((${type}3)inputs[i], 2 * i + 1, halves);
  }`;
  run(source, [halves, inputs], [inputs.length]);
  const rounds = [Math.trunc, Math.ceil, Math.floor, Math.floor, rint, rint, rint];
  const expected = [...inputs].flatMap((x) => rounds.map((round) => roundToFormat(x, half, round)));
  // Each eighth half is the padding of a half3.
  expect([...halves].filter((_, at) => at % 8 < 7).map(halfValue)).toEqual(expected);
});
