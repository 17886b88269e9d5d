/**
 * Writes float arithmetic so that it keeps its IEEE meaning.
 *
 * Drivers treat WGSL's floats as reals: they turn `(1 + x) - x` into 1, `x * 0` into 0, `x * tiny * tiny` into 0 and
 * `x != x` into false. So, unless the build options relax math, a sum is an `fma` with a 1 that is only known at run
 * time, a product is one with such a -0, and zeros, infinities and NaNs are read at run time too. On a GPU none of that
 * costs an instruction.
 */
import type { Expr, Op, Operation } from '../../ir/ir';
import { bare, floatLiteral } from './scalars';
import type { Shader } from './shader';

const SMALLEST_NORMAL = 2 ** -126;
const LITERAL_ZERO = '0f';

const functions: Partial<Record<Operation, string>> = {
  mad: 'fma',
  rint: 'round',
  rsqrt: 'inverseSqrt',
  nativeSin: 'sin',
  nativeCos: 'cos',
  nativeExp2: 'exp2',
  nativeLog2: 'log2',
};

/** Where a driver that knew the operands, or both factors, would round otherwise than the device. */
const FOLDING_DIFFERS = new Set<Operation>([
  'mad',
  'fma',
  'div',
  'sqrt',
  'rsqrt',
  'nativeDiv',
  'nativeSin',
  'nativeCos',
  'nativeExp2',
  'nativeLog2',
]);

export function floatConstant(value: number, { kernel, parameters }: Shader): string {
  const isOrdinary = Number.isFinite(value) && Math.abs(value) >= SMALLEST_NORMAL;
  const isFreeZero = Object.is(value, 0) && kernel.finiteMath && kernel.unsafeMath;
  return isOrdinary || isFreeZero ? floatLiteral(value) : parameters.opaque(value);
}

/**
 * Hides where a float came from. A driver that saw the integer to be zero would fold a NaN out of its products, and one
 * that saw it come from a float would truncate that in place, keeping the sign of -0.5.
 * @param make Gives the WGSL of the float, from that of the integer.
 */
export function floatFromInteger(
  { op, operands: [integer] }: Op,
  code: string,
  make: (code: string) => string,
  shader: Shader,
): string {
  const { kernel, parameters } = shader;
  if ((kernel.finiteMath && kernel.unsafeMath) || shader.isUnknown(integer!)) return make(code);
  // A sum could change the bits of a NaN or a denormal.
  if (op === 'bitcast') return make(`(${code} | ${parameters.opaqueBits(0, integer!.type)})`);
  return `(${make(code)} + ${parameters.opaque(0)})`;
}

/** @param write Writes an operand. */
export function floatOperation(
  { op, type, operands, frozen }: Op,
  write: (operand: Expr) => string,
  shader: Shader,
): string {
  const { kernel, helpers, parameters } = shader;
  const isZero = (operand: Expr): boolean => operand.kind === 'constant' && operand.value === 0;
  const codes = operands.map((operand) =>
    type === 'bool' && isZero(operand) ? LITERAL_ZERO : write(operand),
  );
  // Keeps a result from being regrouped with what uses it, as in `x / tiny / huge` and `sqrt(x) * sqrt(x)`.
  const sealed = (code: string): string => `(${code} + ${parameters.opaque(-0)})`;
  const folds = !kernel.unsafeMath && FOLDING_DIFFERS.has(op);
  if (folds && operands.slice(0, 2).every(shader.mayBeKnown)) codes[0] = sealed(codes[0]!);
  else if (operands.every((operand) => operand.kind === 'constant'))
    codes[0] = helpers.call('at_run_time_f32', codes[0]!);
  // A driver would invert such a divisor exactly, and the device does so roughly.
  const isLiteralDivisor = operands[1]?.kind === 'constant' && frozen !== 1;
  if (folds && op === 'nativeDiv' && !isLiteralDivisor && shader.mayBeKnown(operands[1]!))
    codes[1] = sealed(codes[1]!);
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
      return kernel.unsafeMath ? `(${a} * ${b})` : `fma(${bare(a)}, ${bare(b)}, ${parameters.opaque(-0)})`;
    case 'neg':
      return `(-${a})`;
    case 'nativeDiv':
      return `(${a} / ${b})`;
    case 'div':
      if (kernel.unsafeMath) return `(${a} / ${b})`;
      if (isLiteralDivisor && isModest(operands[1]!)) return sealed(`${a} / ${b}`);
      return helpers.call('divide', a, b, parameters.opaque(-0), parameters.opaque(0));
    case 'sqrt':
    case 'rsqrt': {
      const root = `${functions[op] ?? op}(${bare(a)})`;
      return kernel.unsafeMath ? root : sealed(root);
    }
    case 'eq':
    case 'ne':
    case 'lt':
    case 'le':
      return comparison(op, a, b, operands[0]!.kind === 'constant', shader);
    default:
      return `${functions[op] ?? op}(${codes.map(bare).join(', ')})`;
  }
}

/** Whether a divisor is a constant that stays in range if a driver inverts it. */
function isModest(divisor: Expr): boolean {
  return divisor.kind === 'constant' && Math.abs(Math.log2(Math.abs(Number(divisor.value)))) <= 32;
}

function comparison(
  op: 'eq' | 'ne' | 'lt' | 'le',
  a: string,
  b: string,
  isConstantFirst: boolean,
  shader: Shader,
): string {
  let [left, right] = [a, b];
  // A driver makes `a < b ? a : b` a minimum, which drops a NaN, unless it cannot see that the operands are the same.
  // A constant is the cheaper one to disguise, and a literal zero already differs from the zero that a result would be.
  if (!shader.kernel.finiteMath && a !== LITERAL_ZERO && b !== LITERAL_ZERO) {
    const one = shader.parameters.opaque(1);
    if (isConstantFirst) left = `(${a} * ${one})`;
    else right = `(${b} * ${one})`;
  }
  // WGSL's own != is false for a NaN.
  if (op === 'ne') return `(!(${left} == ${right}))`;
  return `(${left} ${{ eq: '==', lt: '<', le: '<=' }[op]} ${right})`;
}
