/** Finds the operands that the offset of a write may be computed from. A pointer that is stored counts as written through. */
import type { Expr, IrFunction, Local, Statement } from '../ir/ir';
import {
  forEachRead,
  forEachStatement,
  isMemoryStatement,
  mapOperands,
  operandsOf,
  reachableFrom,
  rewriteFunctions,
  rewriteStatements,
} from '../ir/walk';

/** Replaces each operand of each statement, knowing whether it leads to a write. */
export function rewriteOffsets(
  entry: IrFunction,
  replace: (operand: Expr, leadsToWrite: boolean, statement: Statement) => Expr,
): IrFunction {
  const written = writtenThrough(reachableFrom(entry));
  const leadsToWrite = (statement: Statement, at: number, fn: IrFunction): boolean => {
    if (isMemoryStatement(statement)) return statement.kind !== 'load';
    if (statement.kind === 'subGroup') return true;
    if (statement.kind === 'call') return written.has(statement.callee.parameters[at]!);
    return statement.kind === 'assign'
      ? written.has(statement.target)
      : statement.kind === 'return' && written.has(fn);
  };
  return rewriteFunctions(entry, (fn) =>
    rewriteStatements(fn.body, (statement) => {
      const original = operandsOf(statement);
      const operands = original.map((operand, at) =>
        replace(operand, leadsToWrite(statement, at, fn), statement),
      );
      let next = 0;
      return operands.every((operand, at) => operand === original[at])
        ? statement
        : mapOperands(statement, () => operands[next++]!);
    }),
  );
}

/** The locals, and the functions with results, that the pointer of some write is computed from. */
function writtenThrough(functions: readonly IrFunction[]): Set<Local | IrFunction> {
  const found = new Set<Local | IrFunction>();
  const sources = new Map<Local | IrFunction, (Local | IrFunction)[]>();
  const flow = (to: Local | IrFunction, from: Local | IrFunction): void => {
    if (!sources.has(to)) sources.set(to, []);
    sources.get(to)!.push(from);
  };
  for (const fn of functions) {
    forEachStatement(fn.body, (statement) => {
      if (isMemoryStatement(statement)) {
        const values =
          statement.kind === 'store' && statement.values[0]!.type === 'u32' ? statement.values : [];
        if (statement.kind !== 'load')
          for (const root of [statement.pointer, ...values]) forEachRead(root, (local) => found.add(local));
      } else if (statement.kind === 'subGroup') {
        // A shuffled word may be an address, as a stored one may.
        for (const operand of statement.operands) forEachRead(operand, (local) => found.add(local));
      } else if (statement.kind === 'assign') {
        forEachRead(statement.value, (local) => flow(statement.target, local));
      } else if (statement.kind === 'return') {
        for (const value of statement.values) forEachRead(value, (local) => flow(fn, local));
      } else if (statement.kind === 'call') {
        const { callee, operands, targets } = statement;
        for (const [at, operand] of operands.entries())
          forEachRead(operand, (local) => flow(callee.parameters[at]!, local));
        for (const target of targets) flow(target, callee);
      }
    });
  }
  // Iterating a set also visits what is added meanwhile.
  for (const each of found) for (const source of sources.get(each) ?? []) found.add(source);
  return found;
}
