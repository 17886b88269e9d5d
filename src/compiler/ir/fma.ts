/**
 * Fused multiply-add, which JavaScript lacks. Rounding twice goes wrong only where the first rounding lands on a tie
 * of the second. Rounding the first to odd avoids that (Boldo and Melquiond).
 */
const double = new Float64Array(1);
const words = new Int32Array(double.buffer);
const bits = new BigUint64Array(double.buffer);

/** What rounding lost in `sum = a + b`. */
function sumError(a: number, b: number, sum: number): number {
  const bPart = sum - a;
  return a - (sum - bPart) + (b - bPart);
}

function addToOdd(a: number, b: number): number {
  const sum = a + b;
  const error = sumError(a, b, sum);
  double[0] = sum;
  if (error === 0 || words[0]! & 1 || !Number.isFinite(sum)) return sum;
  const step = error > 0 === sum > 0 ? 1 : -1;
  if (step < 0 && words[0] === 0) words[1]!--;
  words[0]! += step;
  return double[0];
}

/** The product of two floats is exact in a double. */
export function fmaFloat(a: number, b: number, c: number): number {
  double[0] = a * b + c;
  const mayBeTie = (words[0]! & 0x0fff_ffff) === 0;
  return Math.fround(mayBeTie ? addToOdd(a * b, c) : double[0]);
}

/** The upper 26 bits. */
function upperHalf(value: number): number {
  const scaled = value * (2 ** 27 + 1);
  return scaled - (scaled - value);
}

/** Whether no step of the error-free product can overflow or underflow. */
const isModerate = (value: number): boolean => Math.abs(value) < 2 ** 400 && Math.abs(value) > 2 ** -400;

export function fmaDouble(a: number, b: number, c: number): number {
  if (!isModerate(a) || !isModerate(b) || !(c === 0 || isModerate(c))) return fmaExtreme(a, b, c);
  const product = a * b;
  const aHigh = upperHalf(a);
  const bHigh = upperHalf(b);
  const aLow = a - aHigh;
  const bLow = b - bHigh;
  const productError = aHigh * bHigh - product + aHigh * bLow + aLow * bHigh + aLow * bLow;
  const sum = c + product;
  return sum + addToOdd(sumError(c, product, sum), productError);
}

function fmaExtreme(a: number, b: number, c: number): number {
  if (a === 0 || b === 0 || !Number.isFinite(a) || !Number.isFinite(b)) return a * b + c;
  if (c === 0) return a * b;
  if (!Number.isFinite(c)) return c;
  const [x, y, z] = [exactly(a), exactly(b), exactly(c)];
  const exponent = Math.min(x.exponent + y.exponent, z.exponent);
  const product = (x.integer * y.integer) << BigInt(x.exponent + y.exponent - exponent);
  return rounded(product + (z.integer << BigInt(z.exponent - exponent)), exponent);
}

/** The value is `integer` times two to the `exponent`. */
function exactly(value: number): { integer: bigint; exponent: number } {
  double[0] = Math.abs(value);
  const biased = words[1]! >>> 20;
  const magnitude = BigInt.asUintN(52, bits[0]!) + (biased > 0 ? 1n << 52n : 0n);
  return { integer: value < 0 ? -magnitude : magnitude, exponent: Math.max(biased, 1) - 1075 };
}

function rounded(integer: bigint, exponent: number): number {
  if (integer <= 0n) return integer === 0n ? 0 : -rounded(-integer, exponent);
  const lastPlace = Math.max(exponent + integer.toString(2).length - 53, -1074);
  const dropped = BigInt(lastPlace - exponent);
  let kept = integer >> dropped;
  if (dropped > 0n) {
    const rest = integer - (kept << dropped);
    const half = 1n << (dropped - 1n);
    if (rest > half || (rest === half && kept & 1n)) kept++;
  }
  if (lastPlace > 971) return Infinity;
  // The leading bit adds one to the exponent field, and so does a carry out of the rounding.
  bits[0] = (BigInt(lastPlace + 1074) << 52n) + kept;
  return double[0]!;
}
