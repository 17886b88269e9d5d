/**
 * Box and Muller's transform in fixed point. Devices differ in the last bits of `log`, `sqrt` and `cos`, and in whether
 * they fuse a product with a sum, so only integers give the same numbers everywhere.
 */

/** As fractions of 2^64. */
const LN_2 = 0xb17217f7d1cf79abn;
const QUARTER_PI = 0xc90fdaa22168c234n;

const factorial = (n: number): bigint => (n < 2 ? 1n : BigInt(n) * factorial(n - 1));

/** @param bits Those of an `Element`: 32 or 64. A `Word` of as many is a fraction from 0 up to 1. */
export function boxMullerSource(bits: number): string {
  const isFloat = bits === 32;
  const literal = (fraction: bigint) => `${fraction >> BigInt(64 - bits)}${isFloat ? 'u' : 'ul'}`;
  /** Defines the function 1/d(0) ± x/d(1) + x²/d(2) ± ... */
  const series = (name: string, sign: string, terms: number, divisor: (k: number) => bigint) => `
constant Word ${name}_terms[] = { ${Array.from({ length: terms }, (_, k) => literal(2n ** 64n / divisor(k)))} };
Word ${name}(Word x) {
  Word sum = 0;
  for (int k = ${terms - 1}; k >= 0; k--) sum = ${name}_terms[k] ${sign} mul_hi(x, sum);
  return sum;
}`;
  const [logTerms, sineTerms, mantissa] = isFloat ? [22, 5, 24] : [50, 8, 53];
  return `
typedef ${isFloat ? 'uint' : 'ulong'} Word;
${series('log_series', '+', logTerms, (k) => BigInt(k + 2))}
${series('cos_series', '-', sineTerms, (k) => factorial(2 * k + 2))}
${series('sin_series', '-', sineTerms, (k) => factorial(2 * k + 3))}

// Drops the bits that an Element cannot hold first, since devices round a conversion differently.
Element scaled(Word fraction, int exponent) {
  int dropped = max(0, ${bits - mantissa} - (int)clz(fraction));
  return ldexp((Element)(fraction >> dropped), exponent + dropped - ${bits});
}

void box_muller(Word u, Word turn, Element *pair) {
  // With u = (1 - y) / 2^n, -ln u = n ln 2 + y + y^2 / 2 + ...
  Word n = clz(u | 1), y = -((u | 1) << n);
  Word logarithm = y + mul_hi(y, mul_hi(y, log_series(y)));

  // -2 ln u = square * 4^exponent, with square from 1/4 up to 1.
  Word square = (n > 0 ? n * (${literal(LN_2)} >> 7) + (logarithm >> 7) : logarithm >> 1) | 1;
  int pairs = (int)clz(square) / 2, exponent = (n > 0 ? 4 : 1) - pairs;
  square <<= 2 * pairs;
  Word radius = 0;
  for (int bit = ${bits - 1}; bit >= ${bits - mantissa - 3}; bit--) {
    Word tried = radius | (Word)1 << bit;
    if (mul_hi(tried, tried) <= square) radius = tried;
  }

  // The top three bits of the turn mirror an angle of the first octant into the others.
  Word angle = mul_hi(turn << 3, ${literal(QUARTER_PI)}), z = mul_hi(angle, angle);
  Element wide = scaled(radius - mul_hi(radius, mul_hi(z, cos_series(z))), exponent);
  Element narrow = scaled(mul_hi(radius, angle - mul_hi(angle, mul_hi(z, sin_series(z)))), exponent);
  uint mirrors = turn >> ${bits - 3};
  Element first = mirrors & 1 ? narrow : wide, second = mirrors & 1 ? wide : narrow;
  pair[0] = mirrors & 2 ? -first : first;
  pair[1] = mirrors & 4 ? -second : second;
}
`;
}
