/**
 * The JavaScript for each operation.
 *
 * A value is a name or a literal, so that a template may repeat it. A bool is a boolean and a float a number. An integer
 * is an int32, even a u32, which keeps V8 from boxing it.
 */
import type { Operation, ScalarType } from '../../ir/ir';
import { isFloat, isSigned, sizeOf } from '../../ir/scalar';

export interface Output {
  line(code: string): void;
  /** Computes `code` into a new temporary, and returns its name. */
  temporary(code: string): string;
}

/** @param operandType The type of the last operand. */
export function emitOperation(
  op: Operation,
  type: ScalarType,
  operandType: ScalarType,
  operands: readonly string[],
  out: Output,
): string {
  const [a, b, c] = operands as [string, string, string];
  switch (op) {
    case 'select':
      return out.temporary(`${a} ? ${b} : ${c}`);
    case 'convert':
      return convert(type, operandType, a, out);
    case 'bitcast':
      return bitcast(type, operandType, a, out);
    case 'lowWord':
    case 'highWord':
      out.line(`asDouble[0] = ${a};`);
      return out.temporary(`asInts[${op === 'lowWord' ? 0 : 1}]`);
    case 'fromWords':
      out.line(`asInts[0] = ${a}; asInts[1] = ${b};`);
      return out.temporary('asDouble[0]');
  }
  const worksOn = type === 'bool' ? operandType : type;
  return out.temporary(
    comparison(op, worksOn, a, b) ??
      (type === 'bool' ? logical(op, a, b) : undefined) ??
      (isFloat(type) ? float(op, type, a, b, c) : wrap(type, integer(op, type, a, b))),
  );
}

const asNumber = (type: ScalarType, value: string): string => (type === 'u32' ? `(${value} >>> 0)` : value);

function wrap(type: ScalarType, code: string): string {
  const spare = 32 - 8 * sizeOf(type);
  if (spare === 0) return `(${code}) | 0`;
  return isSigned(type) ? `(${code}) << ${spare} >> ${spare}` : `(${code}) & ${-1 >>> spare}`;
}

function comparison(op: Operation, type: ScalarType, a: string, b: string): string | undefined {
  const [x, y] = [asNumber(type, a), asNumber(type, b)];
  switch (op) {
    case 'eq':
      return `${a} === ${b}`;
    case 'ne':
      return `${a} !== ${b}`;
    case 'lt':
      return `${x} < ${y}`;
    case 'le':
      return `${x} <= ${y}`;
    case 'min':
      return `${y} < ${x} ? ${b} : ${a}`;
    case 'max':
      return `${y} > ${x} ? ${b} : ${a}`;
    default:
      return undefined;
  }
}

function logical(op: Operation, a: string, b: string): string {
  if (op === 'not') return `!${a}`;
  return `${a} ${op === 'and' ? '&&' : op === 'or' ? '||' : '!=='} ${b}`;
}

const operators: Partial<Record<Operation, string>> = {
  add: '+',
  sub: '-',
  mul: '*',
  div: '/',
  nativeDiv: '/',
  rem: '%',
  and: '&',
  or: '|',
  xor: '^',
};

function integer(op: Operation, type: ScalarType, a: string, b: string): string {
  const count = sizeOf(type) === 4 ? b : `(${b} & ${8 * sizeOf(type) - 1})`;
  switch (op) {
    case 'mul':
      return `imul(${a}, ${b})`;
    case 'div':
    case 'rem':
      return `${asNumber(type, a)} ${operators[op]} ${asNumber(type, b)}`;
    case 'neg':
      return `0 - ${a}`;
    case 'not':
      return `~${a}`;
    case 'shl':
      return `${a} << ${count}`;
    case 'shr':
      return `${a} ${isSigned(type) ? '>>' : '>>>'} ${count}`;
    case 'mulHi':
      return `mulHi(${a}, ${b})`;
    case 'clz':
      return `Math.clz32(${a})`;
    case 'ctz':
      return `32 - Math.clz32(~${a} & (${a} - 1))`;
    case 'popcount':
      return `popcount(${a})`;
    default:
      return binary(op, a, b);
  }
}

function binary(op: Operation, a: string, b: string): string {
  if (!operators[op]) throw new Error(`The operation ${op} does not take this type.`);
  return `${a} ${operators[op]} ${b}`;
}

const mathFunctions: Partial<Record<Operation, string>> = {
  sqrt: 'sqrt',
  nativeSin: 'sin',
  nativeCos: 'cos',
  nativeExp: 'exp',
  nativeLog: 'log',
  nativeLog2: 'log2',
};

/** A double has over twice a float's bits, so rounding a sum, product, quotient or root twice does no harm. */
function float(op: Operation, type: ScalarType, a: string, b: string, c: string): string {
  const round = (code: string): string => (type === 'f32' ? `fround(${code})` : code);
  switch (op) {
    case 'neg':
      return `-${a}`;
    case 'abs':
    case 'floor':
    case 'ceil':
    case 'trunc':
      return `Math.${op}(${a})`;
    case 'rint':
      return `rint(${a})`;
    case 'mad':
      return round(`${round(`${a} * ${b}`)} + ${c}`);
    case 'fma':
      return `${type === 'f32' ? 'fmaFloat' : 'fmaDouble'}(${a}, ${b}, ${c})`;
    case 'rsqrt':
      return round(`1 / Math.sqrt(${a})`);
    case 'nativeExp2':
      // Math.exp is several times faster, and the product's error is far below a float's.
      return round(type === 'f32' ? `Math.exp(${a} * Math.LN2)` : `2 ** ${a}`);
    default:
      return round(mathFunctions[op] ? `Math.${mathFunctions[op]}(${a})` : binary(op, a, b));
  }
}

function convert(to: ScalarType, from: ScalarType, given: string, out: Output): string {
  const value = from === 'bool' ? out.temporary(`${given} ? 1 : 0`) : given;
  if (isFloat(to))
    return out.temporary(to === 'f32' ? `fround(${asNumber(from, value)})` : asNumber(from, value));
  if (isFloat(from)) return truncate(to, value, out);
  return sizeOf(to) === 4 ? value : out.temporary(wrap(to, value));
}

/** Out of a word's range this saturates, as constant folding and GPUs do. */
function truncate(to: ScalarType, value: string, out: Output): string {
  const [lowest, limit] = isSigned(to) ? [-(2 ** 31), 2 ** 31] : [0, 2 ** 32];
  const within = out.temporary(`${value} < ${lowest} ? ${lowest} : ${value}`);
  return out.temporary(wrap(to, `${value} >= ${limit} ? ${(limit - 1) | 0} : ${within} | 0`));
}

/** Between a float and a word. Casts between integers have become conversions. */
export function bitcast(to: ScalarType, from: ScalarType, value: string, out: Output): string {
  const cellOf = (type: ScalarType): string => (isFloat(type) ? 'asFloat[0]' : 'asInts[0]');
  out.line(`${cellOf(from)} = ${value};`);
  return out.temporary(cellOf(to));
}
