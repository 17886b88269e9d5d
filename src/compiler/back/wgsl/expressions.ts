/** Writes expressions. Each result can stand as an operand without further parentheses. */
import { placeOf } from '../../ir/build';
import type { ArgumentRegion, Expr, Op, Operation, ScalarType } from '../../ir/ir';
import { isSigned, sizeOf } from '../../ir/scalar';
import { notLowered } from '../not-lowered';
import { floatConstant, floatFromInteger, floatOperation } from './floats';
import { bare, integerLiteral, narrow, reinterpret, wgslType } from './scalars';
import type { Shader } from './shader';

const operators: Partial<Record<Operation, string>> = {
  add: '+',
  sub: '-',
  mul: '*',
  div: '/',
  rem: '%',
  and: '&',
  or: '|',
  xor: '^',
  eq: '==',
  ne: '!=',
  lt: '<',
  le: '<=',
};
const functions: Partial<Record<Operation, string>> = {
  min: 'min',
  max: 'max',
  popcount: 'countOneBits',
};

export function expression(expr: Expr, shader: Shader): string {
  // This refuses the types that WGSL lacks.
  wgslType(expr.type);
  switch (expr.kind) {
    case 'constant':
      if (expr.type === 'f32') return floatConstant(expr.value as number, shader);
      return expr.type === 'bool' ? String(expr.value === 1) : integerLiteral(expr.type, expr.value);
    case 'local':
      return shader.names.of(expr.local);
    case 'argument':
      return argument(expr.type, expr.index, expr.offset, shader);
    case 'launch':
      return shader.launch.read(expr.value, expr.dimension);
    case 'image': {
      const { index } = placeOf(expr.image).region as ArgumentRegion;
      return shader.parameters.word({ kind: 'image', index, property: expr.property });
    }
    case 'address':
    case 'size':
      return shader.parameters.word({ kind: expr.kind, index: expr.index });
    case 'op':
      return operation(expr, shader);
    case 'region':
      throw notLowered('WGSL', 'a pointer');
  }
}

function argument(type: ScalarType, index: number, offset: number, { parameters }: Shader): string {
  if (sizeOf(type) === 4) return parameters.argumentWord(index, offset, type);
  const word = parameters.argumentWord(index, offset, 'u32');
  if (type === 'bool') return `((${word} & 0xffu) != 0u)`;
  const shifted = offset % 4 > 0 ? `(${word} >> ${8 * (offset % 4)}u)` : word;
  return narrow(type, isSigned(type) ? `i32(${bare(shifted)})` : shifted);
}

function operation(expr: Op, shader: Shader): string {
  const { op, type, operands } = expr;
  const source = operands[0]!;
  if (op === 'bitcast' && source.kind === 'constant')
    return shader.parameters.opaqueBits(Number(source.value) >>> 0);
  if (source.type === 'f32' && op !== 'convert' && op !== 'bitcast') {
    return floatOperation(expr, (operand) => expression(operand, shader), shader);
  }
  const codes = operands.map((operand) => expression(operand, shader));
  const [a, b, c] = codes as [string, string, string];
  if (op === 'select') return `select(${c}, ${b}, ${bare(a)})`;
  if (op === 'bitcast' || op === 'convert') {
    const make = (code: string): string =>
      op === 'bitcast' ? reinterpret(type, source.type, code) : conversion(type, source.type, code, shader);
    return type === 'f32' ? floatFromInteger(expr, a, make, shader) : make(a);
  }
  if (source.type === 'bool' && op === 'not') return `(!${a})`;
  if (source.type === 'bool' && op === 'xor') return `(${a} != ${b})`;
  if (source.type === 'bool' && (op === 'lt' || op === 'le')) return `(u32(${a}) ${operators[op]} u32(${b}))`;
  return wordOperation(expr, codes, shader);
}

function wordOperation(
  { op, type, operands }: Op,
  codes: readonly string[],
  { helpers, parameters }: Shader,
): string {
  const [a, b] = codes as [string, string];
  const right = operands[1];
  switch (op) {
    case 'neg':
      return narrow(type, `(${integerLiteral(type, 0)} - ${a})`);
    case 'not':
      return narrow(type, `(~${a})`);
    case 'shl':
    case 'shr': {
      const last = 8 * sizeOf(type) - 1;
      // WGSL takes a count modulo 32 at run time, but refuses a literal that large.
      const count =
        right!.kind === 'constant' ? `${Number(right!.value) & last}u` : last < 31 ? `(${b} & ${last}u)` : b;
      return op === 'shl' ? narrow(type, `(${a} << ${count})`) : `(${a} >> ${count})`;
    }
    case 'div':
    case 'rem': {
      const byZero = right!.kind === 'constant' && right!.value === 0;
      return narrow(
        type,
        `(${a} ${operators[op]} ${byZero ? helpers.call(`at_run_time_${wgslType(type)}`, b) : b})`,
      );
    }
    case 'add':
    case 'sub':
    case 'mul':
      return narrow(type, `(${a} ${operators[op]} ${b})`);
    case 'widenHalf':
      return `bitcast<u32>(unpack2x16float(${bare(a)}).x)`;
    case 'narrowHalf':
      // A driver that saw the way back could skip the rounding.
      return `(pack2x16float(vec2f(bitcast<f32>(${bare(a)}), 0)) | ${parameters.opaqueBits(0, type)})`;
    case 'clz':
      return helpers.call('leading_zeros', a);
    case 'ctz':
      return helpers.call('trailing_zeros', a);
    case 'mulHi':
      return helpers.call('mul_hi', a, b);
    default:
      return operators[op] ? `(${a} ${operators[op]} ${b})` : `${functions[op]}(${codes.join(', ')})`;
  }
}

function conversion(to: ScalarType, from: ScalarType, code: string, { helpers, variant }: Shader): string {
  if (from === 'u32' && to === 'f32' && variant.software) return helpers.call('uint_to_float', code);
  const converted = wgslType(from) === wgslType(to) ? code : `${wgslType(to)}(${bare(code)})`;
  const fits = from === 'bool' || (sizeOf(from) < sizeOf(to) && (isSigned(to) || !isSigned(from)));
  return fits ? converted : narrow(to, converted);
}
