// The math functions, with the bounds of the specification's full profile.
import * as reference from './reference.mjs';

const { copysign, cospi, ldexp, logb, sinpi } = reference;
const overPi = (f) => (x, y) => f(x, y) / Math.PI;
const isOrdinary = (x) => Number.isFinite(x) && x !== 0;
const ignoringNaN = (f) => (x, y) => (Number.isNaN(x) ? y : Number.isNaN(y) ? x : f(x, y));
const [fmin, fmax] = [ignoringNaN(Math.min), ignoringNaN(Math.max)];
const byMagnitude = (pick) => (x, y) => {
  if (Math.abs(x) === Math.abs(y) || Number.isNaN(x) || Number.isNaN(y)) return pick(x, y);
  return pick(Math.abs(x), Math.abs(y)) === Math.abs(x) ? x : y;
};

/**
 * `call` is OpenCL C in x, y, z of the type T, the int n, and the outputs `other` (a T) and `whole` (an int).
 * `span` is how far from zero the function is most interesting. A bound of 0.5 means correctly rounded.
 */
function row(call, bound, expected, { doubleBound = bound, ...more } = {}) {
  const name = /\w+(?=\()/.exec(call)?.[0];
  return { name, call, bounds: { float: bound, double: doubleBound }, expected, span: 10, ...more };
}

const trigonometric = { span: 100, isPeriodic: true };
const eitherZero = { eitherZero: true };

export const functions = [
  row('x / y', 2.5, (x, y) => x / y, { name: 'x / y', doubleBound: 0.5 }),
  row('acos(x)', 4, Math.acos, { span: 1 }),
  row('acosh(x)', 4, Math.acosh),
  row('acospi(x)', 5, overPi(Math.acos), { span: 1 }),
  row('asin(x)', 4, Math.asin, { span: 1 }),
  row('asinh(x)', 4, Math.asinh),
  row('asinpi(x)', 5, overPi(Math.asin), { span: 1 }),
  row('atan(x)', 5, Math.atan),
  row('atan2(x, y)', 6, Math.atan2),
  row('atan2pi(x, y)', 6, overPi(Math.atan2)),
  row('atanh(x)', 5, Math.atanh, { span: 1 }),
  row('atanpi(x)', 5, overPi(Math.atan)),
  row('cbrt(x)', 2, Math.cbrt),
  row('ceil(x)', 0, Math.ceil),
  row('copysign(x, y)', 0, (x, y) => (Number.isNaN(y) ? undefined : copysign(x, y))),
  row('cos(x)', 4, Math.cos, trigonometric),
  row('cosh(x)', 4, Math.cosh, { span: 90, doubleSpan: 711 }),
  row('cospi(x)', 4, cospi),
  row('degrees(x)', 2, (x) => x * (180 / Math.PI)),
  row('erf(x)', 16, reference.erf, { span: 6 }),
  row('erfc(x)', 16, reference.erfc, { span: 11, doubleSpan: 28 }),
  row('exp(x)', 3, Math.exp, { span: 105, doubleSpan: 750 }),
  row('exp10(x)', 3, (x) => 10 ** x, { span: 46, doubleSpan: 325 }),
  row('exp2(x)', 3, (x) => 2 ** x, { span: 151, doubleSpan: 1080 }),
  row('expm1(x)', 3, Math.expm1, { span: 90, doubleSpan: 711 }),
  row('fabs(x)', 0, Math.abs),
  row('fdim(x, y)', 0.5, (x, y) => (x <= y ? 0 : x - y)),
  row('floor(x)', 0, Math.floor),
  row('fma(x, y, z)', 0, reference.floatFma, { hasFloatReference: true }),
  row('fmax(x, y)', 0, fmax, eitherZero),
  row('fmin(x, y)', 0, fmin, eitherZero),
  row('fmod(x, y)', 0, (x, y) => x % y),
  row('fract(x, &other)', 0, fract, { hasFloatReference: true }),
  row('(fract(x, &other), other)', 0, Math.floor, { name: 'fract, whole part' }),
  row('frexp(x, &whole)', 0, (x) => (isOrdinary(x) ? ldexp(x, -1 - logb(x)) : x)),
  row('(frexp(x, &whole), whole)', 0, (x) => (isOrdinary(x) ? logb(x) + 1 : 0), { name: 'frexp, exponent' }),
  row('hypot(x, y)', 4, Math.hypot),
  row('ilogb(x)', 0, (x) => (isOrdinary(x) ? logb(x) : undefined)),
  row('ldexp(x, n)', 0.5, ldexp),
  row('lgamma(x)', Infinity, reference.lgamma, { span: 40, eitherZero: true }),
  row('log(x)', 3, Math.log),
  row('log10(x)', 3, Math.log10),
  row('log1p(x)', 2, Math.log1p),
  row('log2(x)', 3, Math.log2),
  row('logb(x)', 0, logb),
  row('maxmag(x, y)', 0, byMagnitude(fmax), eitherZero),
  row('minmag(x, y)', 0, byMagnitude(fmin), eitherZero),
  row('modf(x, &other)', 0, (x) => (Math.abs(x) === Infinity ? copysign(0, x) : x % 1)),
  row('(modf(x, &other), other)', 0, Math.trunc, { name: 'modf, whole part' }),
  row('nextafter(x, y)', 0, nextFloat, { hasFloatReference: true }),
  row('pow(x, y)', 16, reference.pow, { span: 30, isPower: true }),
  row('pown(x, n)', 16, reference.pow),
  row('powr(x, y)', 16, reference.powr, { span: 30, isPower: true }),
  row('radians(x)', 2, (x) => x * (Math.PI / 180)),
  row('remainder(x, y)', 0, reference.remainder),
  row('remquo(x, y, &whole)', 0, reference.remainder),
  row('rint(x)', 0, reference.rint),
  row('rootn(x, n)', 16, reference.rootn),
  row('round(x)', 0, (x) => copysign(Math.round(Math.abs(x)), x)),
  row('rsqrt(x)', 2, (x) => 1 / Math.sqrt(x)),
  row('sign(x)', 0, (x) => (Number.isNaN(x) ? 0 : Math.sign(x))),
  row('sin(x)', 4, Math.sin, trigonometric),
  row('sincos(x, &other)', 4, Math.sin, trigonometric),
  row('(sincos(x, &other), other)', 4, Math.cos, { ...trigonometric, name: 'sincos, cosine' }),
  row('sinh(x)', 4, Math.sinh, { span: 90, doubleSpan: 711 }),
  row('sinpi(x)', 4, sinpi),
  row('sqrt(x)', 3, Math.sqrt, { doubleBound: 0.5 }),
  row('tan(x)', 5, Math.tan, trigonometric),
  row('tanh(x)', 5, Math.tanh),
  row('tanpi(x)', 6, (x) => sinpi(x) / cospi(x)),
  // Below -171, PoCL's double loses bits next to the poles, so it is no reference there.
  row('tgamma(x)', 16, reference.tgamma, { span: 43, doubleSpan: 170 }),
  row('trunc(x)', 0, Math.trunc),
];

function fract(x) {
  if (!isOrdinary(x)) return Number.isNaN(x) ? x : copysign(0, x);
  return Math.min(Math.fround(x - Math.floor(x)), 1 - 2 ** -24);
}

function nextFloat(x, y) {
  if (x === y || Number.isNaN(y)) return y;
  if (x === 0) return copysign(2 ** -149, y);
  const number = Float32Array.of(x);
  new Int32Array(number.buffer)[0] += y > x === x > 0 ? 1 : -1;
  return Number.isNaN(x) ? x : number[0];
}
