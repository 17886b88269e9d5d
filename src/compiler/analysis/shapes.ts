/** How a value changes from one work-item to the next, among some that run together. */
import type { Expr, Op } from '../ir/ir';
import { isOp } from '../ir/reduce';
import { isInteger, isWord, sizeOf } from '../ir/scalar';

export interface Shape {
  /** The difference between neighbours, modulo 2^32, or null if there is no telling. Only words have one other than 0. */
  readonly stride: number | null;
  /** If false, the stride is only likely, as that of a clamped coordinate. */
  readonly isExact: boolean;
}

export const UNIFORM: Shape = { stride: 0, isExact: true };
export const CONSECUTIVE: Shape = { stride: 1, isExact: true };
export const VARYING: Shape = { stride: null, isExact: false };

export const isUniform = ({ stride, isExact }: Shape): boolean => isExact && stride === 0;
export const loosened = ({ stride }: Shape): Shape => ({ stride, isExact: false });

/** For a value that has either shape. */
export function joined(a: Shape, b: Shape): Shape {
  if (a.stride === b.stride) return a.isExact ? b : a;
  return a.stride === 0 ? loosened(b) : b.stride === 0 ? loosened(a) : VARYING;
}

/** In bytes. */
const MAX_SATURATED_STRIDE = 2 ** 20;

const factorOf = (expr: Expr): number | null =>
  expr.kind === 'constant' ? Number(BigInt.asIntN(32, BigInt(expr.value))) : null;

export function shapeOfOperation(expr: Op, shapeOf: (operand: Expr) => Shape): Shape {
  const clamped = saturatedIndex(expr);
  const shapes = clamped ? [shapeOf(clamped), UNIFORM] : expr.operands.map(shapeOf);
  if (clamped && Math.abs((shapes[0]!.stride ?? 0) * factorOf(expr.operands[1]!)!) > MAX_SATURATED_STRIDE)
    return VARYING;
  if (shapes.every(isUniform)) return UNIFORM;
  if (expr.op === 'select') return loosened(joined(shapes[1]!, shapes[2]!));
  if (shapes.some(({ stride }) => stride === null)) return VARYING;
  if (shapes.every(({ stride }) => stride === 0)) return loosened(UNIFORM);
  if (!isInteger(expr.type) || sizeOf(expr.type) < 4) return VARYING;

  const [a, b] = shapes as [Shape, Shape];
  const second = expr.operands[1];
  const linear = (stride: number): Shape => ({
    stride: stride | 0,
    isExact: isWord(expr.type) && shapes.every(({ isExact }) => isExact),
  });
  const scaled = (factor: number | null): Shape =>
    factor === null ? VARYING : linear(Math.imul(a.stride!, factor));
  switch (expr.op) {
    case 'add':
      return linear(a.stride! + b.stride!);
    case 'sub':
      return linear(a.stride! - b.stride!);
    case 'convert':
      return scaled(1);
    case 'neg':
    case 'not':
      return scaled(-1);
    case 'mul':
      return scaled(factorOf(second!));
    case 'shl':
      return scaled(second!.kind === 'constant' ? 1 << Number(second!.value) : null);
    case 'min':
    case 'max':
    case 'index':
    case 'and':
    case 'or':
    case 'rem':
      return loosened(joined(a, b));
    case 'div':
    case 'shr':
      return b.stride === 0 ? loosened(b) : VARYING;
    default:
      return VARYING;
  }
}

/**
 * The index in a product that `saturate-offsets` has clamped. The clamp may count as keeping its shape: where it acts on
 * one work-item, the neighbours are as far out of bounds.
 */
function saturatedIndex({ op, noWrap, operands: [factor, stride] }: Op): Expr | null {
  if (op !== 'mul' || !noWrap || stride!.kind !== 'constant' || !isOp(factor!, 'convert')) return null;
  const most = Math.floor(2 ** 31 / Math.abs(Number(stride!.value) | 0));
  const within = (expr: Expr, name: 'min' | 'max', limit: number): Expr | null =>
    isOp(expr, name) && expr.type === 'i32' && factorOf(expr.operands[1]!) === limit
      ? expr.operands[0]!
      : null;
  const raised = within(factor.operands[0]!, 'min', most);
  return raised && within(raised, 'max', -most);
}
