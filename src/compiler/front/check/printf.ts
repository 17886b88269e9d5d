/** Checks `printf` against its format, which must be known at build time. */
import type { Location } from '../../diagnostics';
import { CONVERSION, LENGTH_SIZES } from '../../printf';
import type { Checker } from './checker';
import { coerce } from './conversions';
import { constantOf } from './fold';
import { quote } from './spelling';
import type { Expression, Printf } from './tree';
import { elements, intType, isFloating, type NumberType, numberType } from './types';

/** Of a width or a precision, as each call would otherwise print without bound. */
const MAX_WIDTH = 9999;

export function checkPrintf(checker: Checker, values: readonly Expression[], location: Location): Printf {
  const format = values[0] && stringOf(values[0]);
  if (format === undefined) checker.reject(location, "the format of 'printf' must be a string literal");
  const operands: Printf['operands'][number][] = [];
  for (const conversion of format.matchAll(CONVERSION)) {
    const [text, , width, precision, , , letter] = conversion;
    if (text === '%%') continue;
    const where = `'${text}' in the format of 'printf'`;
    if (!/[diouxXfFeEgGaAcsp]/.test(letter!))
      checker.reject(values[0]!.location, `invalid conversion ${where}`);
    if (![width, precision].every((digits = '') => Number(digits) <= MAX_WIDTH))
      checker.reject(
        values[0]!.location,
        `the width and precision of ${where} must be numbers up to ${MAX_WIDTH}`,
      );
    const value = values[operands.length + 1];
    if (!value)
      checker.reject(location, `more '%' conversions than data arguments: none is left for '${text}'`);
    operands.push(
      letter === 's'
        ? checkStringOperand(checker, value)
        : { value: checkOperand(checker, conversion, value) },
    );
  }
  const unused = values.slice(operands.length + 1);
  const call: Printf = { kind: 'printf', type: intType, location, format, operands };
  if (unused.length === 0) return call;
  checker.diagnostics.warning(unused[0]!.location, 'data argument not used by format string');
  return { ...call, unused };
}

/** The text of a string literal, or of a constant that was initialised with one: a character for each byte. */
function stringOf(value: Expression): string | undefined {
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

/** Replaces each literal by its position in `strings`. */
function checkStringOperand(checker: Checker, operand: Expression): Printf['operands'][number] {
  const strings: string[] = [];
  const number = (value: Expression): Expression => {
    if (value.kind === 'conditional') {
      return { ...value, type: intType, accept: number(value.accept), reject: number(value.reject) };
    }
    const text =
      stringOf(value) ?? checker.reject(value.location, "the argument for '%s' must be a string literal");
    return constantOf(intType, strings.push(text) - 1, value.location);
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
