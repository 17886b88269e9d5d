// Math functions that JavaScript lacks, in double precision, with the special cases of C99 and OpenCL C.

export const isNegative = (x) => x < 0 || Object.is(x, -0);
export const copysign = (x, y) => (isNegative(y) ? -Math.abs(x) : Math.abs(x));
const isOdd = (n) => Math.abs(n % 2) === 1;

export function rint(x) {
  const rounded = Math.round(x);
  return copysign(rounded - x === 0.5 && isOdd(rounded) ? rounded - 1 : rounded, x);
}

/** In steps, because 2 ** n alone may be out of range. Only the last step rounds. */
export function ldexp(x, n) {
  if (Math.abs(n) <= 1000) return x * 2 ** n;
  const step = 1000 * Math.sign(n);
  return ldexp(x, Math.max(-3000, Math.min(3000, n)) - step) * 2 ** step;
}

export function logb(x) {
  const estimate = Math.floor(Math.log2(Math.abs(x)));
  return Number.isFinite(estimate) && Math.abs(x) < 2 ** estimate ? estimate - 1 : estimate;
}

export function remainder(x, y) {
  const [rest, size] = [Math.abs(x % (2 * y)), Math.abs(y)];
  const [once, isOddQuotient] = rest >= size ? [rest - size, true] : [rest, false];
  const result = 2 * once > size || (2 * once === size && isOddQuotient) ? once - size : once;
  return isNegative(x) ? -result : result;
}

/** Rounds the sum to odd, so that rounding it again to a float is right. The product of floats is exact. */
export function floatFma(a, b, c) {
  const [product, sum] = [a * b, a * b + c];
  const addend = sum - product;
  const lost = product - (sum - addend) + (c - addend);
  return Math.fround(lost && Number.isFinite(sum) ? nudgeIfShort(sum, lost) : sum);
}

function nudgeIfShort(sum, lost) {
  const isShort = ldexp(sum, 24 - logb(sum)) % 1 === 0;
  return isShort ? sum + copysign(sum * Number.EPSILON, lost) : sum;
}

export function sinpi(x) {
  if (Number.isInteger(x)) return copysign(0, x);
  return (isOdd(rint(x)) ? -1 : 1) * Math.sin(Math.PI * (x - rint(x)));
}

export function cospi(x) {
  const distance = 0.5 - Math.abs(x - rint(x));
  return distance === 0 ? 0 : (isOdd(rint(x)) ? -1 : 1) * Math.sin(Math.PI * distance);
}

export const pow = (x, y) => (x === 1 || (x === -1 && Math.abs(y) === Infinity) ? 1 : x ** y);

export function powr(x, y) {
  const isUndefined = x < 0 || Number.isNaN(x) || (y === 0 && (x === 0 || x === Infinity));
  return isUndefined ? NaN : Math.abs(x) ** y;
}

export function rootn(x, n) {
  if (n === 0 || (x < 0 && !isOdd(n))) return NaN;
  const root = Math.abs(x) ** (1 / n);
  return isOdd(n) ? copysign(root, x) : root;
}

export function erf(x) {
  if (!(Math.abs(x) < 1.5)) return copysign(1 - erfc(Math.abs(x)), x);
  let series = 1;
  for (let k = 40; k > 0; k--) series = 1 + (series * 2 * x * x) / (2 * k + 1);
  return (2 / Math.sqrt(Math.PI)) * Math.exp(-x * x) * series * x;
}

export function erfc(x) {
  if (x < 0) return 2 - erfc(-x);
  if (x < 1.5) return 1 - erf(x);
  let fraction = x;
  for (let k = 150; k > 0; k--) fraction = x + k / 2 / fraction;
  return Math.exp(-x * x) / Math.sqrt(Math.PI) / fraction;
}

const isPole = (x) => x <= 0 && Math.floor(x) === x;

export function lgamma(x) {
  if (isPole(x) || x === Infinity) return Infinity;
  if (x < 0) return Math.log(Math.PI) - Math.log(Math.abs(sinpi(x))) - lgamma(1 - x);
  if (x === 1 || x === 2) return 0;
  if (x < 20) return lgamma(x + 20) - Math.log(risingFactorial(x, 20));
  const z = 1 / (x * x);
  const rest = (1 / 12 - z * (1 / 360 - z * (1 / 1260 - z * (1 / 1680 - z / 1188)))) / x;
  return (x - 0.5) * (Math.log(x) - 1) + (Math.log(2 * Math.PI) - 1) / 2 + rest;
}

function risingFactorial(x, count) {
  let product = 1;
  for (let k = 0; k < count; k++) product *= x + k;
  return product;
}

export function tgamma(x) {
  if (x === 0) return 1 / x;
  return isPole(x) ? NaN : (x < 0 && isOdd(Math.floor(x)) ? -1 : 1) * Math.exp(lgamma(x));
}
