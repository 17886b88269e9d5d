/**
 * Finds the floats that must be held as their bits.
 *
 * Widening a float to a JavaScript number changes a signalling NaN, and kernels do carry integers and packed colours in
 * floats. So a float is held raw if it can get from memory or a bit cast to memory or a bit cast without arithmetic.
 */
import type { Expr, IrFunction, Local } from '../../ir/ir';
import { forEachExpr, forEachStatement, operandsOf } from '../../ir/walk';

/** The operands whose bits an expression passes on, at most with another sign. */
export function movedOperands(expr: Expr): readonly Expr[] {
  if (expr.kind !== 'op') return [];
  if (expr.op === 'select') return expr.operands.slice(1);
  return expr.op === 'neg' || expr.op === 'abs' ? expr.operands : [];
}

export const makesBits = (expr: Expr): boolean =>
  expr.kind === 'argument' || (expr.kind === 'op' && expr.op === 'bitcast');

/** Stands for all memory and bit casts. */
const BITS: Local = { name: 'bits', type: 'f32' };

/** @param resultsOf A local that stands for each result of a function. */
export function findRawFloats(
  functions: readonly IrFunction[],
  resultsOf: (fn: IrFunction) => readonly Local[],
): ReadonlySet<Local> {
  const forward = new Map<Local, Local[]>();
  const backward = new Map<Local, Local[]>();
  const link = (from: Local, to: Local): void => {
    if (to.type !== 'f32') return;
    (forward.get(from) ?? forward.set(from, []).get(from)!).push(to);
    (backward.get(to) ?? backward.set(to, []).get(to)!).push(from);
  };
  const move = (value: Expr, to: Local): void => {
    if (value.type !== 'f32') return;
    if (value.kind === 'local') link(value.local, to);
    else if (makesBits(value)) link(BITS, to);
    else for (const operand of movedOperands(value)) move(operand, to);
  };

  for (const fn of functions) {
    forEachStatement(fn.body, (statement) => {
      for (const operand of operandsOf(statement)) {
        forEachExpr(
          operand,
          (expr) => expr.kind === 'op' && makesBits(expr) && move(expr.operands[0]!, BITS),
        );
      }
      if (statement.kind === 'assign') move(statement.value, statement.target);
      else if (statement.kind === 'load') for (const target of statement.targets) link(BITS, target);
      else if (statement.kind === 'store') for (const value of statement.values) move(value, BITS);
      else if (statement.kind === 'return') {
        for (const [at, value] of statement.values.entries()) move(value, resultsOf(fn)[at]!);
      } else if (statement.kind === 'call') {
        const { callee, operands, targets } = statement;
        for (const [at, operand] of operands.entries()) move(operand, callee.parameters[at]!);
        for (const [at, target] of targets.entries()) link(resultsOf(callee)[at]!, target);
      }
    });
  }
  const needed = reachable(backward);
  return new Set([...reachable(forward)].filter((local) => needed.has(local)));
}

function reachable(edges: ReadonlyMap<Local, readonly Local[]>): Set<Local> {
  const found = new Set([BITS]);
  // Iterating a set also visits what is added meanwhile.
  for (const local of found) for (const next of edges.get(local) ?? []) found.add(next);
  return found;
}
