/**
 * Turns what kernels left in the printf region into the text that they printed.
 *
 * Word 0 counts the bytes claimed after it, which may pass the end. A record is the site's number plus 1 in a word,
 * then each lane of each operand: one word up to 4 bytes, else two, low first. A string that was not known at build
 * time has its length there, and its bytes after the last operand, padded to whole words.
 */
import { roundUp } from '../common/size3';
import { formatFloat } from './format-float';
import type { ConstantValue, IrModule, PrintfSite } from './ir/ir';
import { readScalar, sizeOf } from './ir/scalar';

export const PRINTF_BUFFER_SIZE = 2 ** 20;

const WORD = 4;

/** Flags, width, precision, lanes, length and letter. It also matches faulty ones, for the checker to refuse. */
export const CONVERSION = /%([-+ #0]*)(\*|\d*)(?:\.(\*|\d*))?(?:v(\d+))?(hh|hl|h|ll?|z|t)?(.?)/gs;
/** The bytes of the integer that each length names. Without one, and for `z` and `t`, that is a word. */
export const LENGTH_SIZES: Readonly<Record<string, number>> = { hh: 1, h: 2, hl: 4, l: 8, ll: 8 };
/** Of a width or a precision, as each call would otherwise print without bound. */
export const MAX_WIDTH = 9999;
export const isValidWidth = (digits = ''): boolean => Number(digits) <= MAX_WIDTH;
export const isValidLetter = (letter: string): boolean => /[diouxXfFeEgGaAcsp]/.test(letter);
/** Stands for the length of the string at a null pointer. */
export const NULL_LENGTH = 0xffff_ffff;
const NULL_TEXT = '(null)';
const RADIX: Record<string, number> = { o: 8, x: 16 };

type Value = ConstantValue | string;

interface Conversion {
  readonly flags: string;
  readonly width: number;
  readonly precision: number | undefined;
  readonly bits: number;
  /** The conversion's letter, in lower case. */
  readonly style: string;
}

const laneSize = ({ type }: PrintfSite['operands'][number]): number => Math.max(WORD, sizeOf(type));

export function printedBytes(
  module: Pick<IrModule, 'printfSites' | 'printfStrings'>,
  buffer: Uint8Array,
): Uint8Array {
  const claimedEnd = WORD + Number(readScalar(buffer, 0, 'u32'));
  const end = Math.min(claimedEnd, buffer.length);
  let text = '';
  let at = WORD;
  while (at + WORD <= end) {
    const site = module.printfSites[Number(readScalar(buffer, at, 'u32')) - 1];
    if (!site) break;
    const size = site.operands.reduce((total, operand) => total + operand.lanes * laneSize(operand), WORD);
    if (at + size > end) break;
    const operands: Value[][] = readOperands(site, buffer, at + WORD);
    at += size;
    site.operands.forEach(({ isText }, index) => {
      if (!isText) return;
      const length = Number(operands[index]![0]);
      const bytes = buffer.subarray(at, length === NULL_LENGTH ? at : at + length);
      operands[index] = [
        length === NULL_LENGTH ? NULL_TEXT : Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''),
      ];
      at += roundUp(bytes.length, WORD);
    });
    text +=
      site.format === null
        ? formatText(String(operands[0]![0]), operands.slice(1), [])
        : formatText(site.format, operands, module.printfStrings);
  }
  if (claimedEnd > PRINTF_BUFFER_SIZE)
    text += `\n[strictcl: the printf buffer of ${PRINTF_BUFFER_SIZE} bytes is full; the rest was dropped]\n`;
  return new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
}

function readOperands(site: PrintfSite, buffer: Uint8Array, start: number): ConstantValue[][] {
  let at = start;
  return site.operands.map((operand) =>
    Array.from({ length: operand.lanes }, () => {
      const value = readScalar(buffer, at, operand.type);
      at += laneSize(operand);
      return value;
    }),
  );
}

/** Text has one character per byte. A conversion that is faulty or has no operand prints as it is written. */
export function formatText(
  format: string,
  operands: readonly (readonly Value[])[],
  strings: readonly string[],
): string {
  let next = 0;
  return format.replace(CONVERSION, (written, flags, width, precision, _lanes, length, letter: string) => {
    if (letter === '%') return '%';
    if (!operands[next] || !isValidLetter(letter) || ![width, precision].every(isValidWidth)) return written;
    const conversion: Conversion = {
      flags,
      width: Number(width),
      precision: precision === undefined ? undefined : Number(precision),
      bits: 8 * (LENGTH_SIZES[length] ?? WORD),
      style: letter.toLowerCase(),
    };
    const text = operands[next++]!.map((lane) => formatValue(lane, conversion, strings)).join(',');
    return letter === conversion.style ? text : text.toUpperCase();
  });
}

function formatValue(value: Value, conversion: Conversion, strings: readonly string[]): string {
  const { style, precision } = conversion;
  if (typeof value === 'string') return pad('', value.slice(0, precision), conversion, false);
  if ('fega'.includes(style)) return formatReal(Number(value), conversion);
  if (style === 's')
    return pad('', (strings[Number(value)] ?? NULL_TEXT).slice(0, precision), conversion, false);
  const whole = typeof value === 'bigint' ? value : BigInt(Number.isFinite(value) ? Math.trunc(value) : 0);
  if (style === 'c') return pad('', String.fromCharCode(Number(whole & 255n)), conversion, false);
  if (style === 'p') return pad('0x', BigInt.asUintN(32, whole).toString(16), conversion, false);
  return formatInteger(whole, conversion);
}

function formatInteger(whole: bigint, conversion: Conversion): string {
  const { flags, precision, bits, style } = conversion;
  const isSigned = style === 'd' || style === 'i';
  const value = isSigned ? BigInt.asIntN(bits, whole) : BigInt.asUintN(bits, whole);
  const magnitude = value === 0n ? '' : (value < 0n ? -value : value).toString(RADIX[style] ?? 10);
  let digits = magnitude.padStart(precision ?? 1, '0');
  let prefix = isSigned ? signOf(value < 0n, flags) : '';
  if (flags.includes('#') && style === 'o' && digits[0] !== '0') digits = `0${digits}`;
  if (flags.includes('#') && style === 'x' && value !== 0n) prefix = '0x';
  return pad(prefix, digits, conversion, precision === undefined);
}

function formatReal(value: number, conversion: Conversion): string {
  const { flags, precision, style } = conversion;
  const sign = signOf(value < 0 || Object.is(value, -0), flags);
  if (!Number.isFinite(value)) return pad(sign, Number.isNaN(value) ? 'nan' : 'inf', conversion, false);
  const digits = formatFloat(Math.abs(value), style, precision, flags.includes('#'));
  return pad(style === 'a' ? `${sign}0x` : sign, digits, conversion, true);
}

function signOf(negative: boolean, flags: string): string {
  if (negative) return '-';
  return ['+', ' '].find((flag) => flags.includes(flag)) ?? '';
}

function pad(prefix: string, digits: string, { flags, width }: Conversion, zerosAllowed: boolean): string {
  if (flags.includes('-')) return (prefix + digits).padEnd(width);
  if (flags.includes('0') && zerosAllowed) return prefix + digits.padStart(width - prefix.length, '0');
  return (prefix + digits).padStart(width);
}
