/** Checks `printf`, against its format if that is known at build time. */
import type { Location } from '../../diagnostics';
import {
  CONVERSION,
  isValidLetter,
  isValidWidth,
  LENGTH_SIZES,
  MAX_WIDTH,
  PRINTF_BUFFER_SIZE,
} from '../../printf';
import type { Checker } from './checker';
import { coerce, promote } from './conversions';
import { constantOf } from './fold';
import { quote } from './spelling';
import type { Expression, Printf, PrintfOperand } from './tree';
import {
  type Element,
  elements,
  intType,
  isFloating,
  type NumberType,
  numberType,
  type PointerType,
  sameType,
} from './types';

export function checkPrintf(checker: Checker, values: readonly Expression[], location: Location): Printf {
  const format = values[0] && stringOf(values[0]);
  if (format === undefined) return checkWithUnknownFormat(checker, values, location);
  const operands: PrintfOperand[] = [];
  for (const conversion of format.matchAll(CONVERSION)) {
    const [text, , width, precision, , , letter] = conversion;
    if (text === '%%') continue;
    const where = `'${text}' in the format of 'printf'`;
    if (!isValidLetter(letter!)) checker.reject(values[0]!.location, `invalid conversion ${where}`);
    if (![width, precision].every(isValidWidth))
      checker.reject(
        values[0]!.location,
        `the width and precision of ${where} must be numbers up to ${MAX_WIDTH}`,
      );
    const value = values[operands.length + 1];
    if (!value)
      checker.reject(location, `more '%' conversions than data arguments: none is left for '${text}'`);
    operands.push(
      letter === 's'
        ? checkStringOperand(checker, value, precision)
        : { value: checkOperand(checker, conversion, value) },
    );
  }
  const unused = values.slice(operands.length + 1);
  const call: Printf = { kind: 'printf', type: intType, location, format, operands };
  if (unused.length === 0) return call;
  checker.diagnostics.warning(unused[0]!.location, 'data argument not used by format string');
  return { ...call, unused };
}

const isString = ({ type }: Expression): boolean =>
  type.kind === 'pointer' &&
  ['char', 'uchar'].some((element) => sameType(type.target, numberType(element as Element)));

const isConstantString = (value: Expression): boolean =>
  isString(value) && (value.type as PointerType).target.space === 'constant';

/** Each operand goes by its own type, and the host reads the format. */
function checkWithUnknownFormat(checker: Checker, values: readonly Expression[], location: Location): Printf {
  if (!values[0] || !isConstantString(values[0]))
    checker.reject(location, "the format of 'printf' must be a string in the constant address space");
  const operands = values.map((value): PrintfOperand => {
    const { type } = value;
    if (isConstantString(value)) return { value, maxLength: PRINTF_BUFFER_SIZE };
    if (isString(value))
      checker.reject(
        value.location,
        "a string outside the constant address space needs a literal format in 'printf'",
      );
    if (type.kind === 'pointer') return { value: coerce(value, checker.dialect.sizeType) };
    if (type.kind !== 'number') checker.reject(value.location, `'printf' cannot print ${quote(type)}`);
    return { value: promote(value) };
  });
  return { kind: 'printf', type: intType, location, format: null, operands };
}

/** The text of a string literal, or of a constant that was initialised with one: a character for each byte. */
export function stringOf(value: Expression): string | undefined {
  if (value.kind === 'convert') return value.left.type.kind === 'pointer' ? stringOf(value.left) : undefined;
  if ((value.kind !== 'address' && value.kind !== 'load') || value.object.kind !== 'variable')
    return undefined;
  const { type, data, pieces } = value.object.variable;
  if (value.kind === 'load') {
    const initial = (type.isConst || type.space === 'constant') && pieces?.[0]?.value;
    const source = initial && initial.kind === 'convert' ? initial.left : initial;
    return source && source.kind === 'address' ? stringOf(source) : undefined;
  }
  const end = data?.bytes.indexOf(0) ?? -1;
  return end < 0
    ? undefined
    : Array.from(data!.bytes.subarray(0, end), (byte) => String.fromCharCode(byte)).join('');
}

const choosesLiteral = (value: Expression): boolean =>
  value.kind === 'conditional'
    ? choosesLiteral(value.accept) && choosesLiteral(value.reject)
    : stringOf(value) !== undefined;

function checkStringOperand(
  checker: Checker,
  value: Expression,
  precision: string | undefined,
): PrintfOperand {
  if (choosesLiteral(value)) return numberLiterals(value);
  if (!isString(value))
    checker.reject(value.location, `the argument for '%s' must be a string, not ${quote(value.type)}`);
  return { value, maxLength: Number(precision ?? PRINTF_BUFFER_SIZE) };
}

/** Replaces each literal by its position in `strings`. */
function numberLiterals(operand: Expression): PrintfOperand {
  const strings: string[] = [];
  const number = (value: Expression): Expression => {
    if (value.kind === 'conditional') {
      return { ...value, type: intType, accept: number(value.accept), reject: number(value.reject) };
    }
    return constantOf(intType, strings.push(stringOf(value)!) - 1, value.location);
  };
  return { value: number(operand), strings };
}

function checkOperand(checker: Checker, conversion: RegExpExecArray, value: Expression): Expression {
  const [text, , , , vectorSize, length, letter] = conversion;
  const { location } = value;
  const mismatch = `format '${text}' does not match an argument of type ${quote(value.type)}`;
  const number = value.type.kind === 'pointer' ? coerce(value, checker.dialect.sizeType) : value;
  const { type } = number;
  const lanes = Number(vectorSize ?? 1);
  if (type.kind !== 'number' || type.lanes !== lanes) return checker.reject(location, mismatch);
  const wantsFloat = /[feag]/i.test(letter!);
  if (wantsFloat !== isFloating(type) || !(fitsLength(type, length) || letter === 'p'))
    checker.diagnostics.warning(location, mismatch);
  const isPromoted = type.element === 'half' || (lanes === 1 && elements[type.element].size < 4);
  if (wantsFloat === isFloating(type) && !isPromoted) return number;
  return coerce(number, numberType(wantsFloat ? 'float' : 'int', lanes));
}

function fitsLength(type: NumberType, length = ''): boolean {
  const { size } = elements[type.element];
  if (type.lanes > 1 && length) return LENGTH_SIZES[length] === size;
  // Portable kernels print a size_t with either length, as devices differ in its size.
  return isFloating(type) || Boolean(type.isAddressSized) || (size === 8) === (LENGTH_SIZES[length] === 8);
}
