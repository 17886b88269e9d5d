/** Where in the memory a region's offsets lie. */
import { apply, convert, placeOf, u32, withOperands } from '../../ir/build';
import type { Expr, Op, Region } from '../../ir/ir';
import { isOp } from '../../ir/reduce';
import { type Address, type Code, i32, op } from './code';
import { Fixed } from './interface';
import type { Values } from './values';

export function isGroupMemory({ tables }: Values, region: Region): boolean {
  if (region.kind === 'allocation') return region.space !== 'constant';
  return region.kind === 'argument' && tables.kernel.signature.parameters[region.index]!.kind === 'local';
}

export function startOf(values: Values, region: Region): Address {
  const { tables } = values;
  const slot = tables.regions.numberOf(region);
  if (!isGroupMemory(values, region)) return { address: values.input({ kind: 'base', slot }), offset: 0 };
  if (region.kind === 'allocation') {
    const address = values.contextValue(region.space === 'local' ? 'scratch' : 'frame');
    return { address, offset: tables.offsetOf(region) };
  }
  const address = op('i32.add', values.contextValue('scratch'), values.input({ kind: 'base', slot }));
  return { address, offset: 0 };
}

/** The address of lane 0, for an offset whose shape is exact. It may be used more than once. */
export function addressOf(values: Values, region: Region, bytes: Expr): Address {
  const start = startOf(values, region);
  const { rest, constant } = withoutConstant(bytes);
  const folds = constant >= 0 && constant < Fixed.end / 2 && start.offset < Fixed.end / 2;
  // Lane 0 may be idle, and lie before a large variable.
  const [variable, offset] = folds
    ? [values.scalar(rest), start.offset + constant]
    : [op('i32.add', values.scalar(bytes), i32(start.offset)), 0];
  return { address: values.copy('i32', op('i32.add', start.address, variable)), offset };
}

/** The same sum as `addressOf` computes, so that V8 shares the work. */
export function offsetOf(values: Values, bytes: Expr): Code {
  const { rest, constant } = withoutConstant(bytes);
  return op('i32.add', values.scalar(rest), i32(constant));
}

/** Splits a word into a constant and the rest, which neighbouring accesses have in common. */
function withoutConstant(expr: Expr): { rest: Expr; constant: number } {
  const whole = { rest: convert('u32', expr), constant: 0 };
  if (expr.type !== 'u32' && expr.type !== 'i32') return whole;
  if (expr.kind === 'constant') return { rest: u32(0), constant: Number(expr.value) | 0 };
  if (expr.kind !== 'op') return whole;
  const [a, b] = expr.operands as [Expr, Expr];
  if (expr.op === 'convert') return withoutConstant(a);
  if (expr.op === 'add' || expr.op === 'sub') {
    const [x, y] = [withoutConstant(a), withoutConstant(b)];
    const constant = (expr.op === 'add' ? x.constant + y.constant : x.constant - y.constant) | 0;
    return x.constant || y.constant ? { rest: apply(expr.op, x.rest, y.rest), constant } : whole;
  }
  if (expr.op !== 'mul' || b.kind !== 'constant') return whole;
  const { rest, constant } = withoutConstant(a);
  if (constant === 0) return whole;
  return { rest: apply('mul', rest, convert('u32', b)), constant: Math.imul(constant, Number(b.value)) };
}

/**
 * The pointer's place, without the limits on its uint indices if the shape is then exact. That is only the same for the
 * lanes in which each of those `limited` indices is within its limit, which a check makes sure of.
 */
export function plainPlaceOf(values: Values, pointer: Expr): { region: Region; bytes: Expr; limited: Op[] } {
  const { region, bytes } = placeOf(pointer);
  const { shapeOf } = values.tables.divergence;
  const limited: Op[] = [];
  const strip = (expr: Expr): Expr => {
    if (isOp(expr, 'index')) {
      const word = convert('u32', expr.operands[0]!);
      const isUint = isOp(expr.operands[0]!, 'convert') && expr.operands[0].operands[0]!.type === 'u32';
      if (!isUint || shapeOf(word).stride !== 1) return expr;
      limited.push(expr);
      return word;
    }
    return isOp(expr, 'add') || isOp(expr, 'mul') ? withOperands(expr, expr.operands.map(strip)) : expr;
  };
  const plain = shapeOf(bytes).isExact ? bytes : strip(bytes);
  return shapeOf(plain).isExact ? { region, bytes: plain, limited } : { region, bytes, limited: [] };
}
