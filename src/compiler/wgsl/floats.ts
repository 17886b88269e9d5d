/**
 * Writes float arithmetic so that it keeps its IEEE meaning.
 *
 * Drivers treat WGSL's floats as reals: they turn `(1 + x) - x` into 1, `x * 0` into 0 and `x != x` into false. So,
 * unless the build options relax math, a sum is an `fma` with a 1 that is only known at run time, and zeros, infinities
 * and NaNs are read at run time too. On a GPU neither costs an instruction.
 */
import type { Expr, Op, Operation } from '../ir/ir';
import { bare, floatLiteral } from './scalars';
import type { Shader } from './shader';

const SMALLEST_NORMAL = 2 ** -126;

const functions: Partial<Record<Operation, string>> = {
  mad: 'fma',
  rint: 'round',
  rsqrt: 'inverseSqrt',
  nativeSin: 'sin',
  nativeCos: 'cos',
  nativeExp2: 'exp2',
  nativeLog2: 'log2',
};

export function floatConstant(value: number, { kernel, parameters }: Shader): string {
  const isOrdinary = Number.isFinite(value) && Math.abs(value) >= SMALLEST_NORMAL;
  const isFreeZero = Object.is(value, 0) && kernel.finiteMath && kernel.unsafeMath;
  return isOrdinary || isFreeZero ? floatLiteral(value) : parameters.opaque(value);
}

/** @param write Writes an operand. */
export function floatOperation(
  { op, type, operands }: Op,
  write: (operand: Expr) => string,
  shader: Shader,
): string {
  const { kernel, helpers, parameters } = shader;
  const isZero = (operand: Expr): boolean => operand.kind === 'constant' && operand.value === 0;
  const codes = operands.map((operand) => (type === 'bool' && isZero(operand) ? '0f' : write(operand)));
  if (operands.every((operand) => operand.kind === 'constant'))
    codes[0] = helpers.call('at_run_time_f32', codes[0]!);
  const [a, b] = codes as [string, string];
  // A driver would multiply a constant out, and could then cancel it. So could it `y * one` against `-y * one`.
  const guardedSum = (variable: string, sign: 1 | -1, other: string): string =>
    `fma(${bare(variable)}, ${parameters.opaque(sign)}, ${bare(other)})`;

  switch (op) {
    case 'add':
      if (kernel.unsafeMath) return `(${a} + ${b})`;
      return operands[0]!.kind === 'constant' ? guardedSum(b, 1, a) : guardedSum(a, 1, b);
    case 'sub':
      if (kernel.unsafeMath) return `(${a} - ${b})`;
      return operands[1]!.kind === 'constant' ? guardedSum(a, 1, `-${b}`) : guardedSum(b, -1, a);
    case 'mul':
      return `(${a} * ${b})`;
    case 'neg':
      return `(-${a})`;
    case 'nativeDiv':
      return `(${a} / ${b})`;
    case 'div': {
      const isModest =
        operands[1]!.kind === 'constant' && Math.abs(operands[1]!.value as number) <= 1 / SMALLEST_NORMAL;
      return kernel.unsafeMath || isModest ? `(${a} / ${b})` : helpers.call('divide', a, b);
    }
    case 'eq':
    case 'ne':
    case 'le': {
      const isSelfTest = a === b && !kernel.finiteMath;
      if (isSelfTest) return op === 'ne' ? helpers.call('is_nan', a) : `(!${helpers.call('is_nan', a)})`;
      // WGSL's own != is false for a NaN.
      return op === 'ne' ? `(!(${a} == ${b}))` : `(${a} ${op === 'eq' ? '==' : '<='} ${b})`;
    }
    case 'lt':
      return `(${a} < ${b})`;
    default:
      return `${functions[op] ?? op}(${codes.join(', ')})`;
  }
}
