// The numbers in piglit's test files: how they are spelled, stored and compared.
import { arrayTypes } from '../../harness/array-types.mjs';

const ARRAYS = { ...arrayTypes, half: Uint16Array };

/** The fraction bits and the least normal exponent. */
const FLOATS = { half: [10, -14], float: [23, -126], double: [52, -1022] };
const ANY_VALUE_ULPS = 2 ** 24;
/** Positive and negative: `signbit` tells them apart. */
const NOT_A_NUMBER = new Float64Array(BigUint64Array.of(0x7ff8n << 48n, 0xfff8n << 48n).buffer);

/** `slots` is the lanes with the padding of a 3-vector. */
export function parseType(text) {
  const [, scalar, lanes = '1'] = /^([a-z]+)(2|3|4|8|16)?$/.exec(text) ?? [];
  if (!Object.hasOwn(ARRAYS, scalar)) throw new Error(`unknown type "${text}"`);
  const slots = lanes === '3' ? 4 : Number(lanes);
  return { name: text, scalar, lanes: Number(lanes), slots, size: slots * ARRAYS[scalar].BYTES_PER_ELEMENT };
}

const isFloat = ({ scalar }) => scalar in FLOATS;

export function parseReal(text) {
  const sign = text.startsWith('-') ? -1 : 1;
  const magnitude = text.replace(/^[-+]/, '').toLowerCase();
  if (magnitude === 'nan') return NOT_A_NUMBER[sign < 0 ? 1 : 0];
  if (/^inf(inity)?$/.test(magnitude)) return sign * Number.POSITIVE_INFINITY;
  const [hex, whole, fraction = '', power = '0'] =
    /^0x([\da-f]*)(?:\.([\da-f]*))?(?:p([-+]?\d+))?$/.exec(magnitude) ?? [];
  const value = hex
    ? (Number(`0x${whole}${fraction}`) / 16 ** fraction.length) * 2 ** Number(power)
    : Number(magnitude);
  if (Number.isNaN(value)) throw new Error(`"${text}" is not a number`);
  return sign * value;
}

function parseInteger(text) {
  const magnitude = BigInt(text.replace(/^[-+]/, ''));
  return text.startsWith('-') ? -magnitude : magnitude;
}

function exponentOf(magnitude, least) {
  const guess = Math.floor(Math.log2(magnitude));
  return Math.max(least, 2 ** guess > magnitude ? guess - 1 : guess);
}

/** Rounds toward zero, as piglit does. */
function halfBits(value) {
  const sign = value < 0 || Object.is(value, -0) ? 0x8000 : 0;
  const magnitude = Math.abs(value);
  if (Number.isNaN(value)) return 0x7e00;
  if (magnitude >= 65536) return sign | 0x7c00;
  const exponent = exponentOf(magnitude, -14);
  return sign | ((exponent + 14) * 1024 + Math.floor(magnitude * 2 ** (10 - exponent)));
}

function halfValue(bits) {
  const [exponent, fraction] = [(bits >> 10) & 31, bits & 1023];
  const sign = bits & 0x8000 ? -1 : 1;
  if (exponent === 31) return fraction ? Number.NaN : sign * Number.POSITIVE_INFINITY;
  return sign * (exponent ? 1024 + fraction : fraction) * 2 ** (Math.max(exponent, 1) - 25);
}

function storedValue(word, type) {
  if (type.scalar === 'half') return halfBits(parseReal(word));
  if (isFloat(type)) return parseReal(word);
  return type.scalar.endsWith('long') ? parseInteger(word) : Number(BigInt.asIntN(32, parseInteger(word)));
}

/** The bytes of `length` elements, with `words` cycled over their lanes. */
export function encode(type, length, words) {
  const values = words.map((word) => storedValue(word, type));
  const array = new ARRAYS[type.scalar](length * type.slots);
  for (let at = 0; at < length * type.lanes; at++)
    array[Math.floor(at / type.lanes) * type.slots + (at % type.lanes)] = values[at % values.length];
  return new Uint8Array(array.buffer);
}

/** Stricter than piglit's own runner: a NaN or an infinity must be met exactly, and absolute tolerances count. */
function agrees(actual, expected, type, { amount, inUlps }) {
  if (!isFloat(type)) return (actual > expected ? actual - expected : expected - actual) <= amount;
  if (inUlps && amount >= ANY_VALUE_ULPS) return true;
  if (!Number.isFinite(expected)) return Object.is(actual, expected);
  const [fractionBits, least] = FLOATS[type.scalar];
  const unit = inUlps ? 2 ** (exponentOf(Math.abs(expected), least) - fractionBits) : 1;
  return Math.abs(actual - expected) <= amount * unit;
}

/** Describes the first lane that is wrong, or gives null. */
export function findMismatch(actualBytes, expectedBytes, type, tolerance) {
  const [actual, expected] = [actualBytes, expectedBytes].map((bytes) => {
    const array = new ARRAYS[type.scalar](bytes.buffer);
    return type.scalar === 'half' ? Array.from(array, halfValue) : array;
  });
  const at = expected.findIndex(
    (value, slot) => slot % type.slots < type.lanes && !agrees(actual[slot], value, type, tolerance),
  );
  if (at < 0) return null;
  const place = `[${Math.floor(at / type.slots)}]${type.lanes > 1 ? `.s${(at % type.slots).toString(16)}` : ''}`;
  const allowed = tolerance.amount ? ` within ${tolerance.amount}${tolerance.inUlps ? ' ulp' : ''}` : '';
  return `${type.name}${place} is ${actual[at]}, not ${expected[at]}${allowed}`;
}
