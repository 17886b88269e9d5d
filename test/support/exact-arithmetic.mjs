// The integer operations of the intermediate form on BigInts, and seeded inputs for them.
import fc from 'fast-check';

export const bitsOf = (type) => Number(type.slice(1));
export const wrap = (type, value) => BigInt[type[0] === 'i' ? 'asIntN' : 'asUintN'](bitsOf(type), value);

/** Any magnitude, and often next to a power of two. */
export const integers = (type) =>
  fc
    .tuple(
      fc.oneof(fc.bigInt(-(2n ** 64n), 2n ** 64n), fc.constantFrom(2n ** 64n, -(2n ** 64n))),
      fc.bigInt(0n, 64n),
      fc.bigInt(-1n, 1n),
    )
    .map(([value, shift, nudge]) => wrap(type, (value >> shift) + nudge));

export const arithmetic = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  mul: (a, b) => a * b,
  div: (a, b) => (b ? a / b : 0n),
  rem: (a, b) => (b ? a % b : 0n),
  and: (a, b) => a & b,
  or: (a, b) => a | b,
  xor: (a, b) => a ^ b,
  min: (a, b) => (a < b ? a : b),
  max: (a, b) => (a > b ? a : b),
  neg: (a) => -a,
  not: (a) => ~a,
};
export const comparisons = {
  eq: (a, b) => a === b,
  ne: (a, b) => a !== b,
  lt: (a, b) => a < b,
  le: (a, b) => a <= b,
};

/** `integer` times 2^`exponent`, rounded to the nearest float of the type, ties to even. */
export function nearest(type, integer, exponent) {
  if (integer < 0n) return -nearest(type, -integer, exponent);
  const [precision, tiniest] = type === 'f32' ? [24, -149] : [53, -1074];
  const place = Math.max(exponent + integer.toString(2).length - precision, tiniest, exponent);
  const unit = 2n ** BigInt(place - exponent);
  const [down, twiceRest] = [integer / unit, 2n * (integer % unit)];
  const kept = twiceRest > unit || (twiceRest === unit && down % 2n) ? down + 1n : down;
  const value = Number(kept) * 2 ** (place >> 1) * 2 ** (place - (place >> 1));
  return type === 'f32' ? Math.fround(value) : value;
}
