/**
 * Finds the floats that a driver may come to know, as it inlines calls and unrolls loops. It would then fold what uses
 * them, and round otherwise than the device does: an `fma` twice, or a square root exactly.
 */
import { placeOf } from '../../ir/build';
import type { Expr, IrFunction, Local, Operation } from '../../ir/ir';
import { forEachStatement } from '../../ir/walk';

/** In operations and locals that are followed. */
const MAX_DEPTH = 64;
/** The others are written with a value that is only known at run time. */
const UNGUARDED = new Set<Operation>(['neg', 'abs', 'min', 'max', 'floor', 'ceil', 'trunc', 'rint']);

/** @param functions Callees before their callers. */
export function knownFloatsIn(functions: readonly IrFunction[]): (float: Expr) => boolean {
  /** All that is assigned to each. Null stands for a load from a private variable. */
  const sources = new Map<Local, (Expr | null)[]>();
  const results = new Map<IrFunction, (readonly Expr[])[]>();
  const note = (local: Local, source: Expr | null): void => {
    if (local.type !== 'f32') return;
    if (!sources.has(local)) sources.set(local, []);
    sources.get(local)!.push(source);
  };
  for (const fn of functions) {
    results.set(fn, []);
    forEachStatement(fn.body, (statement) => {
      if (statement.kind === 'assign') note(statement.target, statement.value);
      else if (statement.kind === 'return') results.get(fn)!.push(statement.values);
      else if (statement.kind === 'call') {
        const { callee, operands, targets } = statement;
        for (const [at, parameter] of callee.parameters.entries()) note(parameter, operands[at]!);
        for (const values of results.get(callee)!)
          for (const [at, target] of targets.entries()) note(target, values[at]!);
      } else if (statement.kind === 'load') {
        const { region } = placeOf(statement.pointer);
        if (region.kind === 'allocation' && region.space === 'private')
          for (const target of statement.targets) note(target, null);
      }
    });
  }

  const verdicts = new Map<Local, boolean>();
  const mayBeKnown = (expr: Expr | null, depth: number): boolean => {
    if (expr === null) return true;
    // Zeros, infinities and NaNs are read at run time.
    if (expr.kind === 'constant') return expr.value !== 0 && Number.isFinite(expr.value);
    if (depth === 0) return false;
    const follow = (each: Expr | null): boolean => mayBeKnown(each, depth - 1);
    if (expr.kind === 'op') {
      if (expr.op === 'select') return expr.operands.slice(1).some(follow);
      return UNGUARDED.has(expr.op) && expr.operands.every(follow);
    }
    if (expr.kind !== 'local') return false;
    if (!verdicts.has(expr.local)) {
      verdicts.set(expr.local, false);
      verdicts.set(expr.local, sources.get(expr.local)?.some(follow) ?? false);
    }
    return verdicts.get(expr.local)!;
  };
  return (float) => mayBeKnown(float, MAX_DEPTH);
}
