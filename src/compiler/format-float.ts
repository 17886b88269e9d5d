/** C's `%f`, `%e`, `%g` and `%a`. JavaScript's own formatting rounds ties up and stops at 100 digits, so is no use. */

/** The value is `mantissa * 2 ** exponent`. */
function decompose(value: number): { mantissa: bigint; exponent: number } {
  const bits = new BigUint64Array(Float64Array.of(value).buffer)[0]!;
  const biased = Number(bits >> 52n);
  const fraction = BigInt.asUintN(52, bits);
  return { mantissa: biased === 0 ? fraction : fraction | (1n << 52n), exponent: Math.max(biased, 1) - 1075 };
}

function divideToEven(numerator: bigint, denominator: bigint): bigint {
  const quotient = numerator / denominator;
  const excess = 2n * (numerator % denominator) - denominator;
  return excess > 0n || (excess === 0n && quotient % 2n === 1n) ? quotient + 1n : quotient;
}

/** `value * 10 ** power`, rounded to a whole number. */
function scaledDigits(value: number, power: number): string {
  const { mantissa, exponent } = decompose(value);
  const factor = (twos: number, tens: number) =>
    2n ** BigInt(Math.max(twos, 0)) * 10n ** BigInt(Math.max(tens, 0));
  return String(divideToEven(mantissa * factor(exponent, power), factor(-exponent, -power)));
}

function withPoint(digits: string, decimals: number, keepPoint: boolean): string {
  const padded = digits.padStart(decimals + 1, '0');
  const split = padded.length - decimals;
  return decimals > 0 || keepPoint ? `${padded.slice(0, split)}.${padded.slice(split)}` : padded;
}

const signed = (exponent: number, width: number): string =>
  (exponent < 0 ? '-' : '+') + String(Math.abs(exponent)).padStart(width, '0');

/** The power of ten of the first digit, after rounding to `decimals` more. */
function decimalExponent(value: number, decimals: number): number {
  if (value === 0) return 0;
  let exponent = Math.floor(Math.log10(value)) - 1;
  while (scaledDigits(value, decimals - exponent).length > decimals + 1) exponent++;
  return exponent;
}

function fixed(value: number, decimals: number, keepPoint: boolean): string {
  return withPoint(scaledDigits(value, decimals), decimals, keepPoint);
}

function scientific(value: number, decimals: number, keepPoint: boolean): string {
  const exponent = decimalExponent(value, decimals);
  return `${withPoint(scaledDigits(value, decimals - exponent), decimals, keepPoint)}e${signed(exponent, 2)}`;
}

function general(value: number, precision: number, keepZeros: boolean): string {
  const decimals = Math.max(precision, 1) - 1;
  const exponent = decimalExponent(value, decimals);
  const text =
    exponent >= -4 && exponent <= decimals
      ? fixed(value, decimals - exponent, keepZeros)
      : scientific(value, decimals, keepZeros);
  return keepZeros || !text.includes('.') ? text : text.replace(/\.?0*(?=e|$)/, '');
}

function hexadecimal(value: number, precision: number | undefined, keepPoint: boolean): string {
  const { mantissa, exponent } = decompose(value);
  const decimals = precision ?? mantissa.toString(16).padStart(14, '0').slice(1).replace(/0+$/, '').length;
  const digits = divideToEven(mantissa << BigInt(4 * decimals), 1n << 52n).toString(16);
  return `${withPoint(digits, decimals, keepPoint)}p${signed(value === 0 ? 0 : exponent + 52, 1)}`;
}

/** A finite value that is not negative, in lower case and without `0x`. `alternate` is the `#` flag. */
export function formatFloat(
  value: number,
  style: string,
  precision: number | undefined,
  alternate: boolean,
): string {
  if (style === 'a') return hexadecimal(value, precision, alternate);
  const format = style === 'f' ? fixed : style === 'e' ? scientific : general;
  return format(value, precision ?? 6, alternate);
}
