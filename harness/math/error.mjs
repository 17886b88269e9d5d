// The error of a result in units of the last place, as the OpenCL C specification defines it.
import { precisions } from './inputs.mjs';
import { copysign, isNegative, ldexp, logb } from './reference.mjs';

/** Infinite for a wrong NaN, infinity or sign of zero. */
function ulpError(actual, expected, type, eitherZero) {
  const { digits, minExponent, maxExponent } = precisions[type];
  if (!Number.isFinite(expected) || Number.isNaN(actual)) return Object.is(actual, expected) ? 0 : Infinity;
  if (actual === 0 && expected === 0)
    return eitherZero || isNegative(actual) === isNegative(expected) ? 0 : Infinity;

  const exponent = Math.min(Math.max(logb(expected), minExponent), maxExponent);
  const inUlps = (x) => ldexp(x, digits - 1 - exponent);
  if (Number.isFinite(actual)) return Math.abs(inUlps(actual) - inUlps(expected));
  // An overflow stands for any number from the first power of two that is out of range.
  return Math.max(0, ldexp(1, maxExponent + digits - exponent) - Math.sign(actual) * inUlps(expected));
}

/** Every way in which a device that flushes denormals may read the operands. */
function readingsOf(operands, smallest) {
  const choices = (x) => (x !== 0 && Math.abs(x) < smallest ? [x, copysign(0, x), -copysign(0, x)] : [x]);
  return operands.reduce(
    (partial, x) => partial.flatMap((row) => choices(x).map((y) => row.concat(y))),
    [[]],
  );
}

function flushedError(fn, operands, actual, type) {
  const smallest = 2 ** precisions[type].minExponent;
  const errors = readingsOf(operands, smallest).map((reading) => {
    const expected = fn.expected(...reading);
    const mayFlush = expected !== 0 && Math.abs(expected) < smallest * (1 + 2 ** -21);
    if (expected === undefined || (mayFlush && actual === 0)) return 0;
    const readFlushed = operands.some((x, at) => !Object.is(x, reading[at]));
    return ulpError(actual, expected, type, fn.eitherZero || readFlushed);
  });
  return Math.min(...errors);
}

/**
 * The worst of the results, as `{ error, operands, actual, expected }`.
 *
 * @param references The right results, in place of `fn.expected`.
 */
export function worstResult(fn, type, inputs, results, { keepsDenormals, references }) {
  let worst = { error: -1 };
  results.forEach((actual, at) => {
    const operands = inputs.map((column) => column[at]);
    const specified = fn.expected(...operands);
    if (specified === undefined) return;
    // PoCL gets the signs of some zeros wrong.
    const isSpecifiedZero = specified === 0 && references?.[at] === 0;
    const expected = references && !isSpecifiedZero ? references[at] : specified;
    let error = ulpError(actual, expected, type, fn.eitherZero);
    if (error > worst.error && !keepsDenormals) error = flushedError(fn, operands, actual, type);
    if (Number.isNaN(error)) error = Infinity;
    if (error > worst.error) worst = { error, operands, actual, expected };
  });
  if (worst.error < 0) throw new Error(`No result of ${fn.name} could be compared.`);
  return worst;
}

export function describeResult({ operands, actual, expected }) {
  const show = (x) => (Object.is(x, -0) ? '-0' : String(x));
  return `(${operands.map(show).join(', ')}) gave ${show(actual)} for ${show(expected)}`;
}
