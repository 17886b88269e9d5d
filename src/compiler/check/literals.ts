import type { Location } from '../diagnostics';
import type { Checker } from './checker';
import { roundToFloat } from './float-literal';
import { constantOf } from './fold';
import type { Expression, Variable } from './tree';
import { type Element, elements, intType, numberType, qualify, type Type } from './types';

const integerLiteral = /^(0x[\da-f]+|0b[01]+|\d+)(u?(?:ll?)?|ll?u)$/;
const floatLiteral =
  /^((?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?|0x(?:[\da-f]+\.?[\da-f]*|\.[\da-f]+)p[+-]?\d+)([fhl]?)$/;

export function checkNumber(checker: Checker, text: string, location: Location): Expression {
  const lower = text.toLowerCase();
  const integer = integerLiteral.exec(lower);
  if (integer) return checkInteger(checker, integer[1]!, integer[2]!, location);
  const float = floatLiteral.exec(lower);
  if (!float || !/[.ep]/.test(lower)) checker.reject(location, `invalid numeric constant '${text}'`);
  return checkFloat(checker, float[1]!, float[2]!, location);
}

function checkInteger(checker: Checker, digits: string, suffix: string, location: Location): Expression {
  const isOctal = /^0\d/.test(digits);
  if (isOctal && /[89]/.test(digits)) checker.reject(location, `invalid digit in octal constant '${digits}'`);
  const value = BigInt(isOctal ? `0o${digits}` : digits);
  const isDecimal = digits[0] !== '0';
  const candidates: Element[] =
    isDecimal && !suffix ? ['int', 'long', 'ulong'] : ['int', 'uint', 'long', 'ulong'];
  const element = candidates.find((name) => {
    const [isUnsigned, bits] = [name[0] === 'u', 8 * elements[name].size];
    if ((suffix.includes('u') && !isUnsigned) || (suffix.includes('l') && bits < 64)) return false;
    return value >> BigInt(isUnsigned ? bits : bits - 1) === 0n;
  });
  if (!element)
    checker.reject(location, 'integer literal is too large to be represented in any integer type');
  return constantOf(numberType(element), value, location);
}

function checkFloat(checker: Checker, digits: string, suffix: string, location: Location): Expression {
  const { hasDouble, hasHalf, options } = checker.dialect;
  if (suffix === 'h' && !hasHalf) checker.reject(location, 'half precision constant requires cl_khr_fp16');
  const isDouble = hasDouble && (checker.inLibrary || !options.singlePrecisionConstants);
  const element = suffix === 'h' ? 'half' : suffix !== 'f' && isDouble ? 'double' : 'float';
  const value = roundToFloat(digits, element === 'double' ? 64 : 32);
  if (value === Infinity) {
    checker.diagnostics.warning(
      location,
      `magnitude of floating-point constant too large for type '${element}'`,
    );
  }
  return constantOf(numberType(element), value, location);
}

const escapes: Readonly<Record<string, number>> = { a: 7, b: 8, t: 9, n: 10, v: 11, f: 12, r: 13, e: 27 };
const stringPart = /\\([0-7]{1,3})|\\x([\da-fA-F]+)|\\(?:u([\da-fA-F]{4})|U([\da-fA-F]{8}))|\\(.)|[^\\]+/gsu;

/** The bytes between the quotes, in UTF-8. */
function decode(checker: Checker, spelled: string, location: Location): Buffer {
  if (!/^(u8)?["']/.test(spelled)) checker.reject(location, 'wide characters are not supported in OpenCL');
  const parts = [...spelled.slice(spelled[0] === 'u' ? 3 : 1, -1).matchAll(stringPart)];
  const pieces = parts.map(([text, octal, hex, shortCode, longCode, letter]) => {
    if (letter) return escapes[letter] ? Buffer.of(escapes[letter]) : Buffer.from(letter);
    const digits = octal ?? hex ?? shortCode ?? longCode;
    if (!digits) return Buffer.from(text);
    const value = Number.parseInt(digits, octal ? 8 : 16);
    if (value > (octal || hex ? 0xff : 0x10_ffff))
      checker.reject(location, `escape sequence ${text} out of range`);
    return octal || hex ? Buffer.of(value) : Buffer.from(String.fromCodePoint(value));
  });
  return Buffer.concat(pieces);
}

export function checkCharacter(checker: Checker, spelled: string, location: Location): Expression {
  const bytes = decode(checker, spelled, location);
  if (bytes.length === 0) checker.reject(location, 'empty character constant');
  if (bytes.length === 1) return constantOf(intType, bytes.readInt8(), location);
  checker.diagnostics.warning(location, 'multi-character character constant');
  const packed = bytes.reduce((value, byte) => (value << 8) | byte, 0);
  return constantOf(intType, packed, location);
}

/** A string is a `constant` array without a name. */
export function checkString(checker: Checker, pieces: readonly string[], location: Location): Expression {
  const bytes = Buffer.concat([...pieces.map((piece) => decode(checker, piece, location)), Buffer.of(0)]);
  const array: Type = { kind: 'array', element: numberType('char'), length: bytes.length };
  const variable: Variable = {
    kind: 'variable',
    name: 'string',
    location,
    type: qualify(array, { space: 'constant' }),
    align: 1,
    data: { bytes: new Uint8Array(bytes), pointers: [] },
  };
  return { kind: 'variable', type: variable.type, location, variable };
}
