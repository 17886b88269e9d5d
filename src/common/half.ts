/** IEEE 754 binary16, which Node 20 has no array type for. */

const INFINITY_BITS = 0x7c00;
const SMALLEST_EXPONENT = -14;

/** Rounds to the nearest, ties to even. */
export function floatToHalf(value: number): number {
  if (Number.isNaN(value)) return 0x7e00;
  const sign = value < 0 || Object.is(value, -0) ? 0x8000 : 0;
  const magnitude = Math.abs(value);
  if (magnitude >= 65520) return sign | INFINITY_BITS;
  let exponent = SMALLEST_EXPONENT;
  while (magnitude >= 2 ** (exponent + 1)) exponent++;
  // A significand that rounds up to 2048 carries into the exponent, as it should.
  const significand = roundToEven(magnitude * 2 ** (10 - exponent));
  return sign | (((exponent - SMALLEST_EXPONENT) << 10) + significand);
}

export function halfToFloat(bits: number): number {
  const sign = bits & 0x8000 ? -1 : 1;
  const exponent = (bits >> 10) & 0x1f;
  const fraction = bits & 0x3ff;
  if (exponent === 0x1f) return fraction === 0 ? sign * Infinity : NaN;
  return exponent === 0 ? sign * fraction * 2 ** -24 : sign * (1024 + fraction) * 2 ** (exponent - 25);
}

export function roundToEven(value: number): number {
  const floor = Math.floor(value);
  const rest = value - floor;
  return rest > 0.5 || (rest === 0.5 && floor % 2 !== 0) ? floor + 1 : floor;
}
