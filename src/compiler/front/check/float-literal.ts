import { floatToHalf, halfToFloat } from '../../../common/half';

const formats = {
  16: { precision: 11, lowestExponent: -24, round: (value: number) => halfToFloat(floatToHalf(value)) },
  32: { precision: 24, lowestExponent: -149, round: Math.fround },
  64: { precision: 53, lowestExponent: -1074, round: Number },
};

type Width = keyof typeof formats;

/** Past this many binary places, a literal is zero or infinite in every format. */
const MAX_EXPONENT = 1200;

/** The float nearest to a decimal or hexadecimal literal. Going through a double would round twice. */
export function roundToFloat(literal: string, bits: Width): number {
  const isHex = literal.startsWith('0x');
  if (!isHex && (bits === 64 || (bits === 32 && !mayRoundTwice(Number(literal)))))
    return formats[bits].round(Number(literal));
  const [mantissa = '', exponent = '0'] = isHex ? literal.slice(2).split('p') : literal.split('e');
  const [whole = '', fraction = ''] = mantissa.split('.');
  const digits = BigInt(`${isHex ? '0x' : ''}${whole}${fraction}`);
  const power = Number(exponent) - fraction.length * (isHex ? 4 : 1);
  if (digits === 0n || (isHex && bitLength(digits) + power < -MAX_EXPONENT)) return 0;
  if (power > MAX_EXPONENT) return Infinity;
  const scale = (isHex ? 2n : 10n) ** BigInt(Math.abs(power));
  return power < 0 ? roundRatio(digits, scale, bits) : roundRatio(digits * scale, 1n, bits);
}

/** Only a double that lies halfway between two floats can, and that takes at most 25 bits. */
function mayRoundTwice(value: number): boolean {
  if (value === 0 || value === Infinity || Math.fround(value) === value) return false;
  return (new BigUint64Array(Float64Array.of(value).buffer)[0]! & 0xfff_ffffn) === 0n;
}

const bitLength = (value: bigint): number => value.toString(2).length;

function roundRatio(numerator: bigint, denominator: bigint, bits: Width): number {
  const { precision, lowestExponent, round } = formats[bits];
  const scaled = (exponent: number): [bigint, bigint] =>
    exponent < 0
      ? [numerator << BigInt(-exponent), denominator]
      : [numerator, denominator << BigInt(exponent)];
  const estimate = bitLength(numerator) - bitLength(denominator) - precision;
  const [trialTop, trialBottom] = scaled(estimate);
  const exponent = Math.max(estimate + bitLength(trialTop / trialBottom) - precision, lowestExponent);
  const [top, bottom] = scaled(exponent);
  const [quotient, twiceRest] = [top / bottom, 2n * (top % bottom)];
  const roundsUp = twiceRest > bottom || (twiceRest === bottom && quotient % 2n === 1n);
  return round(Number(quotient + (roundsUp ? 1n : 0n)) * 2 ** exponent);
}
