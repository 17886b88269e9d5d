/**
 * The JavaScript for each operation.
 *
 * A value is a list of words, each a name or a literal, so that a template may repeat it. A bool is a boolean and a
 * float a number. An integer is an int32 (a u32 too, which keeps V8 from boxing it), and a 64-bit one is two, low first.
 */
import type { Operation, ScalarType } from '../../ir/ir';
import { isFloat, isLong, isSigned, sizeOf } from '../../ir/scalar';

export type Words = readonly string[];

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
  operands: readonly Words[],
  out: Output,
): Words {
  const [a, b = [], c = []] = operands as [Words, Words?, Words?];
  if (op === 'lowWord' || op === 'highWord')
    return [bitcast('u64', 'f64', a, out)[op === 'lowWord' ? 0 : 1]!];
  if (op === 'fromWords') return bitcast('f64', 'u64', [a[0]!, b[0]!], out);
  if (op === 'select') return b.map((word, at) => out.temporary(`${a[0]} ? ${word} : ${c[at]}`));
  if (op === 'convert') return convert(type, operandType, a, out);
  if (op === 'bitcast') return bitcast(type, operandType, a, out);
  const worksOn = type === 'bool' ? operandType : type;
  const code =
    comparison(op, worksOn, a[0]!, b[0]!) ??
    (type === 'bool' ? logical(op, a[0]!, b[0]!) : undefined) ??
    (isFloat(type) ? float(op, type, a[0]!, b[0]!, c[0]!) : wrap(type, integer(op, type, a[0]!, b[0]!)));
  return [out.temporary(code)];
}

const asNumber = (type: ScalarType, word: string): string => (type === 'u32' ? `(${word} >>> 0)` : word);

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

function convert(to: ScalarType, from: ScalarType, value: Words, out: Output): Words {
  const low = from === 'bool' ? out.temporary(`${value[0]} ? 1 : 0`) : value[0]!;
  if (isFloat(to)) return [out.temporary(toFloat(to, from, low, value[1]!))];
  if (isFloat(from)) return truncate(to, low, out);
  if (!isLong(to)) return [sizeOf(to) === 4 ? low : out.temporary(wrap(to, low))];
  return [low, value[1] ?? (isSigned(from) ? out.temporary(`${low} >> 31`) : '0')];
}

function toFloat(to: ScalarType, from: ScalarType, low: string, highWord: string): string {
  if (!isLong(from)) return to === 'f32' ? `fround(${asNumber(from, low)})` : asNumber(from, low);
  const high = isSigned(from) ? highWord : `(${highWord} >>> 0)`;
  return to === 'f32' ? `longToFloat(${low}, ${high})` : `${high} * 4294967296 + (${low} >>> 0)`;
}

/** Out of range this saturates, as constant folding and GPUs do. */
function truncate(to: ScalarType, value: string, out: Output): Words {
  const limit = 2n ** BigInt((isLong(to) ? 64 : 32) - Number(isSigned(to)));
  const largest = isSigned(to) ? 0x7fff_ffff : -1;
  const lowest = isSigned(to) ? -limit : 0n;
  const within = out.temporary(`${value} < ${lowest} ? ${lowest} : ${value}`);
  const saturated = (top: number, code: string): string => `${value} >= ${limit} ? ${top} : ${code} | 0`;
  if (!isLong(to)) return [out.temporary(wrap(to, saturated(largest, within)))];
  const high = `Math.floor(Math.trunc(${within}) / 4294967296)`;
  return [out.temporary(saturated(-1, within)), out.temporary(saturated(largest, high))];
}

export function bitcast(to: ScalarType, from: ScalarType, value: Words, out: Output): Words {
  if (isFloat(from)) {
    out.line(`${from === 'f32' ? 'asFloat' : 'asDouble'}[0] = ${value[0]};`);
    return (isLong(to) ? [0, 1] : [0]).map((at) => out.temporary(`asInts[${at}]`));
  }
  for (const [at, word] of value.entries()) out.line(`asInts[${at}] = ${word};`);
  return [out.temporary(to === 'f32' ? 'asFloat[0]' : 'asDouble[0]')];
}
