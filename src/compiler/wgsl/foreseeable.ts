/**
 * Finds the integers whose values a driver may work out, though they are no constants here: a loop counter once the
 * driver unrolls the loop, a truth value, an element of a private table. As a float, such a value could be a zero that
 * the driver sees, and its product with a NaN or an infinity would then become 0.
 */
import { placeOf } from '../ir/build';
import type { Expr, IrFunction, Local } from '../ir/ir';
import { isFloat } from '../ir/scalar';
import { forEachStatement } from '../ir/walk';

export function foreseeableIn(functions: readonly IrFunction[]): (integer: Expr) => boolean {
  /** The locals that get such a value somewhere, and the functions that return one. */
  const sources = new Set<Local | IrFunction>();
  const isForeseeable = (expr: Expr): boolean => {
    if (isFloat(expr.type)) return false;
    if (expr.kind === 'constant' || expr.type === 'bool') return true;
    if (expr.kind === 'local') return sources.has(expr.local);
    if (expr.kind !== 'op') return false;
    if (expr.op === 'mul' || expr.op === 'and') {
      // One zero is enough, but a constant operand is none: it would have been folded.
      return expr.operands.some((operand) => operand.kind !== 'constant' && isForeseeable(operand));
    }
    return expr.operands.every(isForeseeable);
  };

  // Results pass up a chain of calls in one sweep, and operands down it in the sweep back.
  const sweeps = [...functions, ...functions.toReversed()];
  for (let known = -1; sources.size > known; ) {
    known = sources.size;
    for (const fn of sweeps) {
      forEachStatement(fn.body, (statement) => {
        if (statement.kind === 'assign') {
          if (isForeseeable(statement.value)) sources.add(statement.target);
        } else if (statement.kind === 'load') {
          const { region } = placeOf(statement.pointer);
          if (region.kind === 'allocation' && region.space === 'private')
            for (const target of statement.targets) sources.add(target);
        } else if (statement.kind === 'return') {
          if (statement.values.some(isForeseeable)) sources.add(fn);
        } else if (statement.kind === 'call') {
          const { callee, operands, targets } = statement;
          for (const [at, operand] of operands.entries())
            if (isForeseeable(operand)) sources.add(callee.parameters[at]!);
          if (sources.has(callee)) for (const target of targets) sources.add(target);
        }
      });
    }
  }
  return isForeseeable;
}
