/**
 * Removes assignments and loads whose values never reach an effect, and the branches that this empties.
 *
 * Needs:  nothing after a jump in a block, as `propagate` leaves it.
 * Leaves: every store, atomic, call and volatile load. Loops stay too, since one that never ends is an effect.
 *
 *   x = a[i]; y = 1; y = 2; b[i] = y;   =>   y = 2; b[i] = y;
 */
import { apply } from '../ir/build';
import type { Block, Local, Statement } from '../ir/ir';
import type { FunctionPass } from '../ir/pass';
import { blocksOf, forEachRead, forEachStatement, mapBlocks, operandsOf, targetsOf } from '../ir/walk';

export const removeDeadCode: FunctionPass = {
  name: 'remove-dead-code',
  run: ({ body }, { capabilities }) => withoutDeadCode(body, capabilities.reportsFaults),
};

/** @param keepLoads Whether a load counts as an effect, as it does where accesses are checked. */
function withoutDeadCode(body: Block, keepLoads: boolean): Block {
  const isPure = (statement: Statement): boolean =>
    statement.kind === 'assign' || (statement.kind === 'load' && !statement.volatile && !keepLoads);
  const needed = neededLocals(body, isPure);

  const sweep = (block: Block): Block => {
    const kept: Statement[] = [];
    // Locals that the straight run of statements below assigns before it reads them.
    const overwritten = new Set<Local>();
    for (const statement of block.toReversed()) {
      const targets = targetsOf(statement);
      if (isPure(statement) && targets.every((target) => overwritten.has(target) || !needed.has(target)))
        continue;
      if (blocksOf(statement).length > 0) overwritten.clear();
      for (const target of targets) overwritten.add(target);
      for (const operand of operandsOf(statement)) forEachRead(operand, (local) => overwritten.delete(local));
      const swept = withoutEmptyBranches(mapBlocks(statement, sweep));
      if (swept?.kind === 'atomic' && swept.op === 'exchange' && !needed.has(swept.target))
        kept.push({ ...swept, isStore: true });
      else if (swept) kept.push(swept);
    }
    return kept.reverse();
  };
  return sweep(body);
}

function neededLocals(body: Block, isPure: (statement: Statement) => boolean): Set<Local> {
  const needed = new Set<Local>();
  const definitions = new Map<Local, Statement[]>();
  const need = (statement: Statement): void => {
    for (const operand of operandsOf(statement)) forEachRead(operand, (local) => needed.add(local));
  };
  forEachStatement(body, (statement) => {
    if (!isPure(statement)) return need(statement);
    for (const target of targetsOf(statement)) {
      if (!definitions.has(target)) definitions.set(target, []);
      definitions.get(target)!.push(statement);
    }
  });
  // Iterating a set also visits what is added meanwhile.
  for (const local of needed) definitions.get(local)?.forEach(need);
  return needed;
}

function withoutEmptyBranches(statement: Statement): Statement | null {
  if (statement.kind !== 'if' || statement.accept.length > 0) return statement;
  if (statement.reject.length === 0) return null;
  return { kind: 'if', condition: apply('not', statement.condition), accept: statement.reject, reject: [] };
}
