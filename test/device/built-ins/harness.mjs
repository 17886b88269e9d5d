// Evaluates OpenCL C expressions on the device under test.

import cl from 'strictcl';
import { arrayTypes } from '../../../harness/array-types.mjs';
import { buildProgram, openDevice, runKernel } from '../../../harness/opencl.mjs';

export { seededRandom } from '../../../harness/math/inputs.mjs';
export const opened = openDevice();
export const hasDoubles = cl.getDeviceInfo(opened.device, cl.DEVICE_EXTENSIONS).includes('cl_khr_fp64');
export const isNative = process.env.STRICTCL_TEST_SETUP === 'native';
/** PoCL confirms the expected values. Other drivers are spared the cases that NVIDIA's is known to get wrong. */
export const isVendorDriver =
  isNative && cl.getPlatformInfo(opened.platform, cl.PLATFORM_NAME) !== 'Portable Computing Language';

/** Builds the source and runs its kernel `test`. */
export function run(source, args, range, options) {
  const program = buildProgram(opened, source, options);
  runKernel(opened, program, 'test', args, range);
  cl.releaseProgram(program);
}

/**
 * Evaluates each `[expression, expected]` for each row of operands x, y and z, and describes the first wrong result of
 * each. Results are converted to `resultType`; an expected value of undefined accepts anything.
 */
export function mismatches(type, rows, resultType, cases, options) {
  const operands = [...'xyz'].slice(0, rows[0].length);
  const results = new arrayTypes[resultType](rows.length * cases.length);
  const source = `kernel void test(global ${resultType} *results, global const ${type} *operands) {
    size_t i = get_global_id(0);
    ${operands.map((name, at) => `${type} ${name} = operands[i * ${operands.length} + ${at}];`).join('\n')}
    ${cases.map(([expression], at) => `results[i * ${cases.length} + ${at}] = ${expression};`).join('\n')}
  }`;
  const stored = (name, values) => arrayTypes[name].from(values, name.endsWith('long') ? BigInt : Number);
  run(source, [results, stored(type, rows.flat())], [rows.length], options);

  return cases.flatMap(([expression, expected], column) => {
    for (const [at, row] of rows.entries()) {
      const [actual, wanted] = [results[at * cases.length + column], expected(...row)];
      if (wanted === undefined || Object.is(actual, stored(resultType, [wanted])[0])) continue;
      return [`${expression} of ${type} ${row.join(', ')} gave ${actual} for ${wanted}`];
    }
    return [];
  });
}

export const integerTypes = Object.keys(arrayTypes)
  .slice(0, 8)
  .map((name) => {
    const bits = BigInt(arrayTypes[name].BYTES_PER_ELEMENT * 8);
    const min = name.startsWith('u') ? 0n : -(1n << (bits - 1n));
    const max = min + (1n << bits) - 1n;
    const wrap = (value) => ((value - min) & (max - min)) + min;
    return {
      name,
      bits,
      min,
      max,
      wrap,
      saturate: (value) => (value < min ? min : value > max ? max : value),
    };
  });

/** These take long over each program and only give a second opinion, for which a few types and shapes are enough. */
export const isSecondOpinion = isNative || process.env.STRICTCL_TEST_SETUP === 'lavapipe';
export const testedIntegerTypes = integerTypes.filter(
  ({ name }) => !isSecondOpinion || /^(char|uint|long)$/.test(name),
);

/** An integer of the type, with a random number of significant bits. */
export function randomInteger(type, random) {
  const word = () => BigInt(Math.floor(random() * 2 ** 32));
  const magnitude = ((word() << 32n) | word()) >> (63n - (word() % type.bits));
  return type.wrap(random() < 0.5 ? magnitude : -magnitude);
}
