/**
 * Moves a value that is assigned once and read once into its reader, which rebuilds the source's expressions and lets
 * identities such as `(a < b ? 1 : 0) != 0` fold.
 *
 * Leaves: all other statements in their places. A value moves only within a straight run of statements,
 *         and never past an assignment to a local that it reads.
 *
 *   t = a * b; x = t + c;   =>   x = a * b + c;
 */
import type { Block, Expr, IrFunction, Local, Statement } from '../ir/ir';
import type { FunctionPass } from '../ir/pass';
import {
  blocksOf,
  forEachRead,
  forEachStatement,
  mapBlocks,
  mapLeaves,
  mapOperands,
  operandsOf,
  targetsOf,
} from '../ir/walk';

/** Keeps expressions readable, and well inside the nesting that WGSL allows. */
const MAX_DEPTH = 10;

const depthOf = (expr: Expr): number =>
  expr.kind === 'op' ? 1 + Math.max(...expr.operands.map(depthOf)) : 0;

export const mergeTemporaries: FunctionPass = { name: 'merge-temporaries', run: merged };

function merged(fn: IrFunction): Block {
  const reads = new Map<Local, number>();
  const writes = new Map(fn.parameters.map((parameter) => [parameter, 1]));
  const count = (counts: Map<Local, number>, local: Local) => counts.set(local, (counts.get(local) ?? 0) + 1);
  forEachStatement(fn.body, (statement) => {
    for (const operand of operandsOf(statement)) forEachRead(operand, (local) => count(reads, local));
    for (const target of targetsOf(statement)) count(writes, target);
  });

  const mergeBlock = (block: Block): Block => {
    const output: (Statement | null)[] = [];
    const movable = new Map<Local, { value: Expr; at: number }>();
    const lastWrite = new Map<Local, number>();
    const take = (leaf: Expr): Expr => {
      const definition = leaf.kind === 'local' && movable.get(leaf.local);
      if (!definition) return leaf;
      let stale = false;
      forEachRead(definition.value, (local) => {
        stale ||= (lastWrite.get(local) ?? -1) >= definition.at;
      });
      if (stale) return leaf;
      output[definition.at] = null;
      return definition.value;
    };

    for (const original of block) {
      // A loop's condition is read again on each round, so nothing moves into it.
      const statement =
        original.kind === 'loop' ? original : mapOperands(original, (expr) => mapLeaves(expr, take));
      if (blocksOf(statement).length > 0) movable.clear();
      for (const target of targetsOf(statement)) lastWrite.set(target, output.length);
      if (
        statement.kind === 'assign' &&
        reads.get(statement.target) === 1 &&
        writes.get(statement.target) === 1
      ) {
        if (depthOf(statement.value) < MAX_DEPTH)
          movable.set(statement.target, { value: statement.value, at: output.length });
      }
      output.push(mapBlocks(statement, mergeBlock));
    }
    return output.filter((statement) => statement !== null);
  };
  return mergeBlock(fn.body);
}
