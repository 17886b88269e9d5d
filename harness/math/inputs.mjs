// Seeded inputs for a math function: its edge cases in every combination, then several kinds of random number.
import { Chance } from '../chance.mjs';

export const precisions = {
  float: { Array: Float32Array, digits: 24, minExponent: -126, maxExponent: 127 },
  double: { Array: Float64Array, digits: 53, minExponent: -1022, maxExponent: 1023 },
};

export const operandsOf = ({ call }) => call.match(/\b[xyzn]\b/g);

/** Uniform in [0, 1), with 53 bits. */
export function seededRandom(seed) {
  const chance = new Chance(seed);
  return () => (chance.word() >>> 5) * 2 ** -27 + (chance.word() >>> 6) * 2 ** -53;
}

function edgesOf({ digits, minExponent, maxExponent }, operandCount) {
  const epsilon = 2 ** (1 - digits);
  const extremes = [0, Infinity, 1, 2 ** minExponent, (2 - epsilon) * 2 ** maxExponent];
  const denormals = [epsilon * 2 ** minExponent, 0.75 * 2 ** minExponent];
  const ordinary = [
    0.3894895613193512,
    0.5,
    1.5,
    2,
    2.5,
    3,
    10,
    1 + epsilon,
    1 - epsilon / 2,
    0.5 - epsilon / 4,
  ];
  const large = [2 ** (digits - 1) + 1, 2 ** (digits - 2) + 0.5, 2 ** digits, 2 ** 31];
  const nearestToRightAngles = [252.89820861816406, 16367173 * 2 ** 72];
  const all = [...extremes, ...denormals, ...ordinary, ...large, ...nearestToRightAngles];
  const magnitudes = operandCount > 2 ? extremes : all;
  return [NaN, ...magnitudes.flatMap((x) => [x, -x])];
}

const INT_EDGES = [0, 1, 2, 3, 4, 127, 128, 150, 1024, 2 ** 24 + 1, 2 ** 31 - 1].flatMap((n) => [n, -n]);

/** Each kind draws all the operands of one input. */
function kindsOf(fn, type, random) {
  const { digits, minExponent, maxExponent } = precisions[type];
  const span = (type === 'double' && fn.doubleSpan) || fn.span;
  const between = (low, high) => low + (high - low) * random();
  const signed = (x) => (random() < 0.5 ? -x : x);
  const octaves = (low, high) => signed(between(1, 2) * 2 ** Math.floor(between(low, high)));
  const each = (draw) => () => [draw(), draw(), draw(), Math.round(octaves(0, random() < 0.8 ? 7 : 30))];
  const kinds = [
    each(() => octaves(minExponent - digits, maxExponent + 1)),
    each(() => octaves(-12, 20)),
    each(() => between(-span, span)),
    each(() => between(-2, 2)),
    each(() => signed(1) + octaves(-digits, 0)),
    each(() => Math.round(between(-span, span) * 2) / 2 + (random() < 0.3 ? 0 : octaves(-digits, -4))),
  ];
  if (fn.isPeriodic) kinds.push(each(() => (Math.round(octaves(0, 17)) * Math.PI) / 2));
  if (fn.isPower) {
    // Powers that only just stay in range magnify the logarithm's error most.
    kinds.push(() => {
      const x = between(0.5, 2);
      return [x, between(minExponent, maxExponent) / Math.log2(x)];
    });
  }
  if (operandsOf(fn).includes('z')) {
    kinds.push(() => {
      const [x, y] = precisions[type].Array.of(octaves(-9, 9), octaves(-9, 9));
      return [x, y, -x * y * (1 + octaves(-digits - 4, -8))];
    });
  }
  return kinds;
}

/** One typed array for each operand, with `count` random inputs after the edge cases. */
export function inputsFor(fn, type, count) {
  const operands = operandsOf(fn);
  const edges = edgesOf(precisions[type], operands.length);
  const rows = operands.reduce(
    (partial, name) => partial.flatMap((row) => (name === 'n' ? INT_EDGES : edges).map((x) => row.concat(x))),
    [[]],
  );
  const kinds = kindsOf(fn, type, seededRandom(1));
  for (let at = 0; at < count; at++) {
    const drawn = kinds[at % kinds.length]();
    rows.push(operands.map((name) => drawn['xyzn'.indexOf(name)]));
  }
  const arrayOf = (name) => (name === 'n' ? Int32Array : precisions[type].Array);
  return operands.map((name, column) => arrayOf(name).from(rows, (row) => row[column]));
}
