/** Checks `printf` against its format, which must be known at build time. */
import type { Location } from '../diagnostics';
import type { Checker } from './checker';
import { coerce } from './conversions';
import { constantOf } from './fold';
import { quote } from './spelling';
import type { Expression, Printf } from './tree';
import { elements, intType, isFloating, type NumberType, numberType } from './types';

const conversionPattern = /%[-+ #0]*(\*|\d*)(?:\.(\*|\d*))?(?:v(\d+))?(hh|hl|h|ll?)?(.?)/gs;
const lengthSizes: Readonly<Record<string, number>> = { hh: 1, h: 2, hl: 4, l: 8, ll: 8 };

export function checkPrintf(checker: Checker, values: readonly Expression[], location: Location): Printf {
  const format = values[0] && stringOf(values[0]);
  if (format === undefined) checker.reject(location, "the format of 'printf' must be a string literal");
  const operands: Printf['operands'][number][] = [];
  for (const conversion of format.matchAll(conversionPattern)) {
    const [text, width, precision, , , letter] = conversion;
    if (text === '%%') continue;
    if (!/[diouxXfFeEgGaAcsp]/.test(letter!) || width === '*' || precision === '*') {
      checker.reject(values[0]!.location, `invalid conversion '${text}' in the format of 'printf'`);
    }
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
  return end < 0 ? undefined : Buffer.from(data!.bytes.subarray(0, end)).toString('latin1');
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
  const [text, , , vectorSize, length, letter] = conversion;
  const { location } = value;
  const mismatch = `format '${text}' does not match an argument of type ${quote(value.type)}`;
  const number = value.type.kind === 'pointer' ? coerce(value, checker.dialect.sizeType) : value;
  const { type } = number;
  const lanes = Number(vectorSize ?? 1);
  if (type.kind !== 'number' || type.lanes !== lanes) return checker.reject(location, mismatch);
  const wantsFloat = /[feag]/i.test(letter!);
  const size = elements[type.element].size;
  const fitsLength =
    lanes > 1
      ? !length || lengthSizes[length] === size
      : wantsFloat || (size === 8) === (length?.[0] === 'l');
  if (wantsFloat !== isFloating(type) || !(fitsLength || letter === 'p'))
    checker.diagnostics.warning(location, mismatch);
  if (wantsFloat === isFloating(type)) return lanes > 1 || size >= 4 ? number : coerce(number, widened(type));
  return coerce(number, numberType(wantsFloat ? 'float' : 'int', lanes));
}

const widened = (type: NumberType): NumberType => numberType(isFloating(type) ? 'float' : 'int');
