// Writes src/compiler/library/cl/series.cl, the polynomials of the math library.
//
// Each is the Chebyshev interpolant of a function that is computed here to 600 bits, which is within a bit of the
// best polynomial of its degree.
import { writeFileSync } from 'node:fs';

const BITS = 600n;
const ONE = 1n << BITS;
const mul = (a, b) => (a * b) / ONE;
const div = (a, b) => (a * ONE) / b;
const fixed = (number) => BigInt(Math.round(number * 2 ** 200)) << (BITS - 200n);
const toNumber = (value) => Number(value) / Number(ONE);

/** The sum of a series, from its first term and the step from term k - 1 to term k. */
function sum(first, next, weigh = (term) => term) {
  let total = 0n;
  for (let term = first, k = 0n; term !== 0n; term = next(term, ++k)) total += weigh(term, k);
  return total;
}

function sqrt(x) {
  let root = fixed(Math.sqrt(toNumber(x)));
  for (let round = 0; round < 5; round++) root = (root + div(x, root)) / 2n;
  return root;
}

const overOdd = (term, k) => term / (2n * k + 1n);
const exp = (x) => sum(ONE, (term, k) => mul(term, x) / k);
// These take z = x * x and give f(x) / x; a negative z gives the hyperbolic twin.
const sinc = (z) => sum(ONE, (term, k) => -mul(term, z) / (2n * k * (2n * k + 1n)));
const atanc = (z) =>
  sum(div(ONE, ONE + z), (term, k) => (div(mul(term, z), ONE + z) * 2n * k) / (2n * k + 1n));
const asinc = (z) => sum(ONE, (term, k) => (mul(term, z) * (2n * k - 1n)) / (2n * k), overOdd);
const cosOfRoot = (z) => sum(ONE, (term, k) => -mul(term, z) / (2n * k * (2n * k - 1n)));
const tanc = (z) => div(sinc(z), cosOfRoot(z));
const PI = 4n * atanc(ONE);
const erfOverX = (z) => div(2n * sum(ONE, (term, k) => -mul(term, z) / k, overOdd), sqrt(PI));

function log(x) {
  const octaves = BigInt(x.toString(2).length) - BITS - 1n;
  const twiceAtanh = (s) => 2n * mul(s, atanc(-mul(s, s)));
  const significand = x >> octaves;
  return octaves * twiceAtanh(ONE / 3n) + twiceAtanh(div(significand - ONE, significand + ONE));
}

/** erfc(x) * exp(x * x): by its continued fraction, where that converges fast. */
function scaledErfc(x) {
  if (x < 6n * ONE) return mul(ONE - mul(x, erfOverX(mul(x, x))), exp(mul(x, x)));
  let tail = x;
  for (let k = 300n; k > 0n; k--) tail = x + div((k * ONE) / 2n, tail);
  return div(ONE, mul(tail, sqrt(PI)));
}

/** From the lower incomplete gamma function, at a limit so high that the upper one is negligible. */
function logGamma(x) {
  const limit = 200n * ONE + 4n * x;
  const series = sum(div(ONE, x), (term, k) => div(mul(term, limit), x + k * ONE));
  return mul(x, log(limit)) - limit + log(series);
}

/** What Stirling's formula leaves out of log(gamma(x)), times x. */
function stirlingRest(x) {
  return mul(logGamma(x) - mul(x - ONE / 2n, log(x)) + x - log(2n * PI) / 2n, x);
}

/** (f(x) - 1) / x */
const afterOne = (f) => (x) => div(f(x) - ONE, x);
const logRest = afterOne((x) => div(log(ONE + x), x));
const LOG_RANGE = [Math.SQRT1_2 - 1, Math.SQRT2 - 1];
const QUARTER_PI_SQUARED = [0, 0.63];

/** Name, meaning, function, range, and the number of coefficients for each type. */
const series = [
  ['exp', '(exp(x) - 1 - x) / x^2', afterOne(afterOne(exp)), [-0.35, 0.351], { float: 5, double: 11 }],
  ['expm1', '(exp(x) - 1 - x) / x^2', afterOne(afterOne(exp)), [-0.35, 0.7], { float: 6, double: 12 }],
  ['log', '(log(1 + x) - x) / x^2', logRest, LOG_RANGE, { float: 9, double: 21 }],
  ['log1p', '(log(1 + x) - x) / x^2', logRest, [-0.25, 0.5], { float: 10, double: 22 }],
  [
    'atanh',
    '(atanh(s) - s - s^3 / 3) / s^5 at x = s^2',
    (z) => div(afterOne((y) => atanc(-y))(z) - ONE / 3n, z),
    [0, 0.0295],
    { float: 3, double: 8 },
  ],
  ['sin', '(sin(s) - s) / s^3 at x = s^2', afterOne(sinc), QUARTER_PI_SQUARED, { float: 3, double: 7 }],
  ['cos', '(cos(s) - 1) / s^2 at x = s^2', afterOne(cosOfRoot), QUARTER_PI_SQUARED, { float: 4, double: 7 }],
  ['tan', '(tan(s) - s) / s^3 at x = s^2', afterOne(tanc), QUARTER_PI_SQUARED, { float: 7 }],
  ['asin', '(asin(s) - s) / s^3 at x = s^2', afterOne(asinc), [0, 0.33], { float: 6, double: 15 }],
  ['atan', '(atan(s) - s) / s^3 at x = s^2', afterOne(atanc), [0, 1], { float: 9, double: 21 }],
  ['sinh', '(sinh(s) - s) / s^3 at x = s^2', afterOne((z) => sinc(-z)), [0, 1], { float: 4, double: 7 }],
  ['tanh', '(tanh(s) - s) / s^3 at x = s^2', afterOne((z) => tanc(-z)), [0, 0.4], { float: 5, double: 12 }],
  ['erf', 'erf(s) / s at x = s^2', erfOverX, [0, 1], { float: 6, double: 12 }],
  [
    'erf_tail',
    'log2(erfc(1 + x))',
    (x) => div(log(scaledErfc(ONE + x)) - mul(ONE + x, ONE + x), log(2n * ONE)),
    [0, 3],
    { float: 8 },
  ],
  [
    'erfc',
    'erfc(s) exp(s^2) (1 + 2s) at x = (s - 3) / (s + 3)',
    (t) => {
      const s = div(3n * (ONE + t), ONE - t);
      return mul(scaledErfc(s), ONE + 2n * s);
    },
    [-0.72, 0.81],
    { float: 10, double: 22 },
  ],
  [
    'gamma',
    '(1 / gamma(1 + x) - 1) / x',
    afterOne((x) => exp(-logGamma(ONE + x))),
    [-0.5, 0.501],
    { float: 8, double: 15 },
  ],
  [
    'stirling',
    "s times the error of Stirling's formula for log(gamma(s)) at x = 1 / s^2",
    (z) => stirlingRest(div(ONE, sqrt(z))),
    [1e-5, 1 / 64],
    { float: 2, double: 7 },
  ],
];

function chebyshevNodes([low, high], count) {
  const angle = (k) => (Math.PI * (k + 0.5)) / count;
  return Array.from({ length: count }, (_, k) => fixed((low + high + (high - low) * Math.cos(angle(k))) / 2));
}

/** The coefficients, lowest first, of the polynomial through f at the nodes. */
function interpolate(f, nodes) {
  const differences = nodes.map(f);
  for (let order = 1; order < nodes.length; order++) {
    for (let k = nodes.length - 1; k >= order; k--) {
      differences[k] = div(differences[k] - differences[k - 1], nodes[k] - nodes[k - order]);
    }
  }
  // Multiplies out Newton's form.
  for (let node = nodes.length - 2; node >= 0; node--) {
    for (let k = node; k < nodes.length - 1; k++) differences[k] -= mul(nodes[node], differences[k + 1]);
  }
  return differences;
}

function fit(f, range, count, type) {
  const coefficients = interpolate(f, chebyshevNodes(range, count)).map(toNumber);
  return type === 'float' ? coefficients.map(Math.fround) : coefficients;
}

function literal(number, type) {
  const digits = [6, 7, 8, 9].find((count) => Math.fround(Number(number.toPrecision(count))) === number);
  return type === 'float' ? number.toExponential(digits - 1) : number.toExponential();
}

function definition(name, coefficients, type) {
  const [highest, ...lower] = coefficients.map((number) => literal(number, type)).reverse();
  const steps = lower.map((coefficient) => `  p = __op_mad(p, x, ${coefficient});\n`).join('');
  return `${type} __${name}_series(${type} x) {\n  ${type} p = ${highest};\n${steps}  return p;\n}\n`;
}

/** An operation on soft doubles is large, and drivers would take seconds over a copy of it for each term. */
function asLoop(name, coefficients) {
  const [table, { length }] = [`__${name}_terms_series`, coefficients];
  return `constant double ${table}[${length}] = {${coefficients.map((number) => literal(number, 'double')).join(', ')}};
@if softDoubles
double __${name}_series(double x) {
  double p = ${table}[${length - 1}];
  __attribute__((opencl_unroll_hint(1)))
  for (int k = ${length - 2}; k >= 0; k--) p = __op_mad(p, x, ${table}[k]);
  return p;
}

`;
}

function worstError(f, range, coefficients) {
  const errorAt = (x) => f(x) - coefficients.reduceRight((p, number) => mul(p, x) + fixed(number), 0n);
  return Math.max(...chebyshevNodes(range, 60).map((x) => Math.abs(toNumber(errorAt(x)))));
}

const paragraphs = series.map(([name, meaning, f, range, counts]) => {
  const definitions = Object.entries(counts).map(([type, count]) => {
    const coefficients = fit(f, range, count, type);
    console.log(`${name} ${type}: error 2^${Math.log2(worstError(f, range, coefficients)).toFixed(1)}`);
    return (type === 'double' ? asLoop(name, coefficients) : '') + definition(name, coefficients, type);
  });
  const [low, high] = range.map((limit) => Number(limit.toPrecision(3)));
  return `// ${meaning}, for x from ${low} to ${high}\n${definitions.join('')}`;
});

/** By Machin's formula, since the largest doubles need more bits than the series above are summed with. */
function twoOverPi(count, wordBits) {
  const bits = BigInt(count * wordBits);
  const one = 1n << (bits + 64n);
  const arccot = (x) => sum(one / x, (term) => -term / (x * x), overOdd);
  const digits = (((2n * one) << bits) / (16n * arccot(5n) - 4n * arccot(239n))).toString(16);
  return ['0', ...digits.match(new RegExp(`.{${wordBits / 4}}`, 'g')).map((word) => `0x${word}`)];
}

const windows = [0, 1, 2, 3, 4].map(
  (first) =>
    `(uint4)(${twoOverPi(7, 32)
      .slice(first, first + 4)
      .join(', ')})`,
);
const table = `// The bits of 2 / pi, after a word of zeros. For floats, the four words that start at each word.
constant uint4 __two_over_pi_series[5] = {${windows.join(', ')}};
constant ulong __long_two_over_pi_series[20] = {${twoOverPi(19, 64).join(', ')}};\n`;

writeFileSync(
  new URL('../src/compiler/library/cl/series.cl', import.meta.url),
  ['// Made by scripts/fit-series.mjs.\n', ...paragraphs, table].join('\n'),
);
