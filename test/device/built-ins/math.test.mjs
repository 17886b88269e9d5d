import cl from 'strictcl';
import { describe, expect, test } from 'vitest';
import { describeResult, worstResult } from '../../../harness/math/error.mjs';
import { evaluate } from '../../../harness/math/evaluate.mjs';
import { functions } from '../../../harness/math/functions.mjs';
import { inputsFor } from '../../../harness/math/inputs.mjs';
import { hasDoubles, isNative, opened } from './harness.mjs';

const { device } = opened;
const BATCH = 12;

function expectWithinBounds(type, chosen, { slack = () => 0, options } = {}) {
  const keepsDenormals =
    type === 'double' || (cl.getDeviceInfo(device, cl.DEVICE_SINGLE_FP_CONFIG) & cl.FP_DENORM) !== 0;
  const jobs = chosen.map((fn) => ({ fn, inputs: inputsFor(fn, type, 1000) }));
  const failures = evaluate(device, type, jobs, options).flatMap((results, at) => {
    const { fn, inputs } = jobs[at];
    const worst = worstResult(fn, type, inputs, results, { keepsDenormals });
    return worst.error > fn.bounds[type] + slack(fn) ? [`${fn.name}${describeResult(worst)}`] : [];
  });
  expect(failures).toEqual([]);
}

function inBatches(all) {
  const batch = (at) => all.slice(at * BATCH, (at + 1) * BATCH);
  return Array.from({ length: Math.ceil(all.length / BATCH) }, (_, at) => [
    `${batch(at)[0].name} to ${batch(at).at(-1).name}`,
    batch(at),
  ]);
}

// A driver's own accuracy is not ours to test.
describe.skipIf(isNative)('math functions meet their bounds and special cases', () => {
  test.each(inBatches(functions))('float: %s', (_, batch) => expectWithinBounds('float', batch));

  // The reference is a double too, and these lose bits in an exponential.
  const slack = ({ name, bounds }) => {
    if (['erfc', 'tgamma', 'rootn'].includes(name)) return 4000;
    return bounds.double > 0.5 ? 8 : 0;
  };
  // SwiftShader needs two minutes to compile them all, and lavapipe runs the same WGSL.
  const stride = process.env.STRICTCL_TEST_SETUP === 'swiftshader' ? 6 : 1;
  const doubles = functions.filter((fn) => !fn.hasFloatReference).filter((_, at) => at % stride === 0);
  test.runIf(hasDoubles).each(inBatches(doubles))('double: %s', (_, batch) =>
    expectWithinBounds('double', batch, { slack }),
  );
});

test.each(['', '-cl-fast-relaxed-math'])(
  'the cheap forms are near their functions, with options "%s"',
  (options) => {
    const xs = Float32Array.from({ length: 64 }, (_, at) => 0.06 + at / 70);
    const ys = xs.map((x) => 2.9 - 4 * x);
    const named = (name) => functions.find((fn) => fn.name === name);
    const twins = 'sin cos tan exp exp2 exp10 log log2 log10 powr sqrt rsqrt'.split(' ').map(named);
    const prefixed = (prefix) => [
      ...twins.map((fn) => ({ ...fn, call: prefix + fn.call })),
      { call: `${prefix}divide(x, y)`, expected: (x, y) => x / y },
      { call: `${prefix}recip(x)`, expected: (x) => 1 / x },
    ];
    const others = 'pow sinpi cospi sincos erf erfc tgamma sinh expm1 log1p asin round'.split(' ').map(named);
    const negativeBase = { call: 'pow(-x, 3.0f) + pown(-x, 5)', expected: (x) => -(x ** 3) - x ** 5 };
    const chosen = options
      ? [...twins, ...others, negativeBase]
      : [...prefixed('native_'), ...prefixed('half_')];

    const jobs = chosen.map((fn) => ({ fn, inputs: [xs, ys] }));
    for (const [at, results] of evaluate(device, 'float', jobs, options).entries()) {
      const error = (x, i) =>
        Math.abs(results[i] - chosen[at].expected(x, ys[i])) / Math.max(1, Math.abs(results[i]));
      expect(Math.max(...xs.map(error)), chosen[at].call).toBeLessThan(4e-3);
    }
  },
);
