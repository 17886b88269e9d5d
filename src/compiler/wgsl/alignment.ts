/**
 * Works out what power of two divides a byte offset. The source may promise less than is true: `vload4(i, floats)`
 * promises 4 but is a multiple of 16, and so can be one wide access.
 *
 * Gives: for each local, what holds for all of its assignments. Parameters and loaded values count as odd.
 */
import type { Expr, IrFunction, Local } from '../ir/ir';
import { isInteger } from '../ir/scalar';
import { forEachStatement, targetsOf } from '../ir/walk';

/** Every region starts at a multiple of this, and no access is wider. */
export const MAX_ALIGNMENT = 16;

export function alignmentsIn(fn: IrFunction): (bytes: Expr) => number {
  // Starts from the best case and lowers it until nothing changes, which is what lets `p += 16` in a loop keep its 16.
  const locals = new Map<Local, number>(fn.parameters.map((parameter) => [parameter, 1]));
  const alignmentOf = (expr: Expr): number => {
    if (!isInteger(expr.type)) return 1;
    if (expr.kind === 'local') return locals.get(expr.local) ?? MAX_ALIGNMENT;
    if (expr.kind === 'constant') {
      const low = Number(BigInt(expr.value) & BigInt(MAX_ALIGNMENT - 1));
      return low & -low || MAX_ALIGNMENT;
    }
    if (expr.kind !== 'op') return 1;
    const [a, b, c] = expr.operands as [Expr, Expr, Expr];
    switch (expr.op) {
      case 'convert':
      case 'neg':
        return alignmentOf(a);
      case 'add':
      case 'sub':
      case 'or':
      case 'min':
      case 'max':
        return Math.min(alignmentOf(a), alignmentOf(b));
      case 'select':
        return Math.min(alignmentOf(b), alignmentOf(c));
      case 'and':
        return Math.max(alignmentOf(a), alignmentOf(b));
      case 'mul':
        return Math.min(alignmentOf(a) * alignmentOf(b), MAX_ALIGNMENT);
      case 'shl':
        return Math.min(
          alignmentOf(a) << (b.kind === 'constant' ? Math.min(Number(b.value) & 7, 4) : 0),
          MAX_ALIGNMENT,
        );
      default:
        return 1;
    }
  };

  for (let changed = true; changed; ) {
    changed = false;
    forEachStatement(fn.body, (statement) => {
      for (const target of targetsOf(statement)) {
        const alignment = statement.kind === 'assign' ? alignmentOf(statement.value) : 1;
        if (alignment >= (locals.get(target) ?? MAX_ALIGNMENT)) continue;
        locals.set(target, alignment);
        changed = true;
      }
    });
  }
  return alignmentOf;
}
