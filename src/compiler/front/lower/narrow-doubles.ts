/**
 * Where doubles are built from integers, `x * 0.5` on a float would cost many times `x * 0.5f`. This does such operations
 * in float wherever the result is the same, and remarks on the literals for which it is not.
 *
 * A double has over twice the digits of a float. So the sum or product of two floats, rounded to a double and then to a
 * float, is the one that is rounded once. A quotient would be too, but a device's float division need not round correctly.
 */
import type { Diagnostics, Location } from '../../diagnostics';
import { apply, constant, convert, select } from '../../ir/build';
import type { Expr, Op } from '../../ir/ir';
import { isOp } from '../../ir/reduce';
import { floatBits, isInteger, sizeOf } from '../../ir/scalar';
import type { Binary, Expression } from '../check/tree';
import { scalarOf } from '../check/types';

const MAX_REMARKS = 10;
const REMARK =
  'this constant is a double, so the operations on it are done in double precision, which is slow on this device; ' +
  "write it with the suffix 'f', or build with -cl-single-precision-constant";

/** A device may flush the others. */
const isNormalFloat = (value: number): boolean => Math.abs(value) >= 2 ** -126 && Math.abs(value) < 2 ** 127;

/** The float that equals a double, if it always is one. */
function exactly(double: Expr): Expr | null {
  if (double.kind === 'constant') {
    const value = Number(double.value);
    const isFloat = Math.fround(value) === value && (value === 0 || Math.abs(value) >= 2 ** -126);
    return isFloat ? constant('f32', value) : null;
  }
  if (!isOp(double, 'convert')) return lanewise(double, exactly);
  const source = double.operands[0]!;
  const origin = isOp(source, 'convert') && source.type === 'i32' ? source.operands[0]! : source;
  const isSmall = (isInteger(origin.type) || origin.type === 'bool') && sizeOf(origin.type) < 4;
  return source.type === 'f32' || isSmall ? convert('f32', source) : null;
}

/** Negations and choices commute with rounding. */
function lanewise(double: Expr, narrow: (operand: Expr) => Expr | null): Expr | null {
  if (isOp(double, 'neg')) {
    const operand = narrow(double.operands[0]!);
    return operand && apply('neg', operand);
  }
  if (!isOp(double, 'select')) return null;
  const [accept, reject] = double.operands.slice(1).map(narrow);
  return accept && reject ? select(double.operands[0]!, accept, reject) : null;
}

const isPowerOfTwo = (factor: Expr): boolean =>
  factor.kind === 'constant' &&
  isNormalFloat(Number(factor.value)) &&
  floatBits(Number(factor.value)) << 9 === 0;

/** The nearest float on one side of a constant. */
function neighbour(double: Expr, side: 1 | -1): Expr | null {
  if (double.kind !== 'constant' || !isNormalFloat(Number(double.value) / 2)) return null;
  const value = Number(double.value);
  const step = (Math.fround(value) - value) * side < 0 ? side * Math.sign(value) : 0;
  return constant('f32', new Float32Array(Uint32Array.of(floatBits(value) + step).buffer)[0]!);
}

/** The side to which a constant on the right may move without changing the outcome for any float on the left. */
const harmlessSides: Readonly<Record<string, 1 | -1>> = { '<': 1, '>=': 1, '>': -1, '<=': -1 };

/** The constant through which an expression is a double, unless something in it is declared as one. */
function literalBehind(root: Expression): Location | null {
  const constants: Expression[] = [];
  const pending = [root];
  for (const node of pending) {
    if (node.type.kind !== 'number' || scalarOf(node.type) !== 'f64') continue;
    if (node.kind === 'constant') constants.push(node);
    else if (node.kind === 'binary') pending.push(node.left, node.right);
    else if (node.kind === 'unary') pending.push(node.operand);
    else if (node.kind === 'conditional') pending.push(node.accept, node.reject);
    else if (node.kind === 'call' && node.callee.kind === 'library') pending.push(...node.operands);
    else if (node.kind !== 'convert' || node.isCast) return null;
  }
  return (constants.find((node) => 'isLiteral' in node) ?? constants[0])?.location ?? null;
}

export class DoubleNarrowing {
  private readonly remarked = new Set<string>();

  constructor(
    private readonly fusedFma: boolean,
    private readonly diagnostics: Diagnostics,
  ) {}

  /** A lane of `source` that is about to become a float. */
  toFloat(double: Expr, source: Expression): Expr {
    const float = this.rounded(double);
    if (!float) this.remarkOn(source);
    return float ?? double;
  }

  /** The operands of a comparison of doubles. */
  compared({ operator, left, right }: Binary, a: Expr, b: Expr): [Expr, Expr] {
    const side = harmlessSides[operator];
    const first = exactly(a) ?? (side && neighbour(a, side === 1 ? -1 : 1));
    const second = exactly(b) ?? (side && neighbour(b, side));
    if (first && second) return [first, second];
    this.remarkOn({
      kind: 'binary',
      operator,
      left,
      right,
      type: left.type,
      location: left.location,
      contracts: false,
    });
    return [a, b];
  }

  /** For a double that is about to become another type. */
  remarkOn(source: Expression): void {
    const location = this.remarked.size < MAX_REMARKS && literalBehind(source);
    if (!location || this.remarked.has(`${location.offset} ${location.file.name}`)) return;
    this.remarked.add(`${location.offset} ${location.file.name}`);
    this.diagnostics.remark(location, REMARK);
  }

  /** The float nearest to a double. */
  private readonly rounded = (double: Expr): Expr | null => {
    if (double.kind === 'constant') return convert('f32', double);
    return (
      exactly(double) ??
      lanewise(double, this.rounded) ??
      (double.kind === 'op' ? this.inFloat(double) : null)
    );
  };

  private inFloat({ op, operands }: Op): Expr | null {
    if (!['add', 'sub', 'mul', 'div', 'mad'].includes(op)) return null;
    const floats = operands.map(exactly);
    if (floats.includes(null)) return null;
    const [a, b, c] = floats as [Expr, Expr, Expr];
    if (op === 'div') return isPowerOfTwo(b) ? apply('mul', a, apply('div', constant('f32', 1), b)) : null;
    if (op !== 'mad') return apply(op, a, b);
    // The product has no more digits than a float, and only `fma` keeps it from overflowing.
    return this.fusedFma && (isPowerOfTwo(a) || isPowerOfTwo(b)) ? apply('fma', a, b, c) : null;
  }
}
