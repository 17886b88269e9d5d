import { floatToHalf } from '../../../common/half';
import type { Location, Refuse } from '../../diagnostics';
import {
  characterValue,
  type IntegerLiteral,
  readInteger,
  readQuoted,
  wideCharacterValue,
} from '../../lexical';
import type { Checker } from './checker';
import { roundToFloat } from './float-literal';
import { constantOf } from './fold';
import type { Expression, Variable } from './tree';
import { type Element, intType, numberType, qualify, type Type } from './types';

const floatLiteral =
  /^((?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?|0x(?:[\da-f]+(?:\.[\da-f]*)?|\.[\da-f]+)p[+-]?\d+)([fhl]?)$/;

const widths = { half: 16, float: 32, double: 64 } as const;

const refusing =
  (checker: Checker, location: Location): Refuse =>
  (reason) =>
    checker.reject(location, reason);

export function checkNumber(checker: Checker, text: string, location: Location): Expression {
  const integer = readInteger(text, refusing(checker, location));
  if (integer) return constantOf(numberType(elementOf(integer)), integer.value, location);
  const lower = text.toLowerCase();
  const float = floatLiteral.exec(lower);
  if (!float || !/[.ep]/.test(lower)) checker.reject(location, `invalid numeric constant '${text}'`);
  return checkFloat(checker, float[1]!, float[2]!, location);
}

/** The first type that holds the value, of those that its base and suffix allow. */
function elementOf({ value, isDecimal, suffix }: IntegerLiteral): Element {
  const [isUnsigned, isLong] = [suffix.includes('u'), suffix.includes('l')];
  if (!isLong && !isUnsigned && value < 2 ** 31) return 'int';
  if (!isLong && (isUnsigned || !isDecimal) && value < 2 ** 32) return 'uint';
  return !isUnsigned && value < 2 ** 63 ? 'long' : 'ulong';
}

function checkFloat(checker: Checker, digits: string, suffix: string, location: Location): Expression {
  const { hasDouble, hasHalf, options } = checker.dialect;
  if (suffix === 'h' && !hasHalf) checker.reject(location, 'half precision constant requires cl_khr_fp16');
  const isDouble = hasDouble && (checker.inLibrary || !options.singlePrecisionConstants);
  const element = suffix === 'h' ? 'half' : suffix !== 'f' && isDouble ? 'double' : 'float';
  const value = roundToFloat(digits, widths[element]);
  if (value === Infinity) {
    checker.diagnostics.warning(
      location,
      `magnitude of floating-point constant too large for type '${element}'`,
    );
  }
  return {
    ...constantOf(numberType(element), element === 'half' ? floatToHalf(value) : value, location),
    isLiteral: true,
  };
}

export function checkCharacter(
  checker: Checker,
  spelled: string,
  location: Location,
  isWide: boolean,
): Expression {
  const refuse = refusing(checker, location);
  if (isWide) return constantOf(intType, wideCharacterValue(spelled, refuse), location);
  const bytes = readQuoted(spelled, refuse);
  if (bytes.length > 1) checker.diagnostics.warning(location, 'multi-character character constant');
  return constantOf(intType, characterValue(bytes, refuse), location);
}

/** A string is a `constant` array without a name. */
export function checkString(
  checker: Checker,
  pieces: readonly string[],
  location: Location,
  isWide = false,
): Expression {
  const refuse = refusing(checker, location);
  const codes = [...pieces.flatMap((piece) => readQuoted(piece, refuse, isWide)), 0];
  const units = (isWide ? Int32Array : Uint8Array).from(codes);
  const array: Type = { kind: 'array', element: numberType(isWide ? 'int' : 'char'), length: codes.length };
  const variable: Variable = {
    kind: 'variable',
    name: 'string',
    location,
    type: qualify(array, { space: 'constant' }),
    align: units.BYTES_PER_ELEMENT,
    data: { bytes: new Uint8Array(units.buffer), pointers: new Map() },
  };
  return { kind: 'variable', type: variable.type, location, variable };
}
