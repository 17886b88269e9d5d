/** Decides whether work-items run four at a time. */
import { accessedRegions, allocationsIn } from '../../analysis/usage';
import { placeOf, printfRegion } from '../../ir/build';
import type { Block, IrFunction, IrKernel, Local, Statement } from '../../ir/ir';
import { codeSize, countStatements, forEachRead, forEachStatement, operandsOf } from '../../ir/walk';
import type { WasmVariant } from './interface';
import { LANES } from './lanes';

/** In statements and operations. V8 would take longer over the vectors than they save. */
const MAX_SIZE = 100_000;
/** For each work-item. Four copies of more would not stay in the cache. */
const MAX_PRIVATE_MEMORY = 2 ** 16;

/** @param functions Callees before their callers. */
export function lanesFor(functions: readonly IrFunction[], kernel: IrKernel, variant: WasmVariant): number {
  if (!kernel.optimise || variant.monitored || variant.rows === 'short') return 1;
  const regions = accessedRegions(functions);
  const isTooLarge =
    functions.reduce((sum, { body }) => sum + codeSize(body), 0) > MAX_SIZE ||
    allocationsIn(regions, 'private').reduce((sum, { size }) => sum + size, 0) > MAX_PRIVATE_MEMORY;
  // Lines are printed in the order of the work-items.
  return isTooLarge || regions.has(printfRegion) || maySpin(functions) ? 1 : LANES;
}

/** Whether a loop may wait for another work-item, as for a lock. One in the same vector would wait for the loop to end. */
function maySpin(functions: readonly IrFunction[]): boolean {
  const watchers = new Set<IrFunction>();
  for (const fn of functions) {
    const read = new Set<Local>();
    forEachStatement(fn.body, (statement) => {
      for (const operand of operandsOf(statement)) forEachRead(operand, (local) => read.add(local));
    });
    const watches = (statement: Statement): boolean => {
      if (statement.kind === 'call') return watchers.has(statement.callee);
      if (statement.kind === 'atomic') return read.has(statement.target);
      if (statement.kind !== 'load' || !statement.volatile) return false;
      const { region } = placeOf(statement.pointer);
      return region.kind !== 'allocation' || (region.space === 'local' && !region.isScratch);
    };
    const holdsWatch = (block: Block): boolean => countStatements(block, watches) > 0;
    if (!holdsWatch(fn.body)) continue;
    if (countStatements(fn.body, (each) => each.kind === 'loop' && holdsWatch([each])) > 0) return true;
    watchers.add(fn);
  }
  return false;
}
