/** What the passes that unroll loops share. */
import { breakIf, placeOf } from '../ir/build';
import type { Block, Loop, Statement } from '../ir/ir';
import { countStatements, isMemoryStatement, jumpsOut } from '../ir/walk';

/** A round of the loop as straight code that leaves by `break`; null if the loop is not to be unrolled. */
export function oneRound(loop: Loop): Block | null {
  if (loop.unroll === 1 || jumpsOut(loop.body, 'continue')) return null;
  return [...loop.body, ...loop.continuing, ...(loop.exitIf ? [breakIf(loop.exitIf)] : [])];
}

function accessesPrivateArray(statement: Statement): boolean {
  if (!isMemoryStatement(statement)) return false;
  const { region, bytes } = placeOf(statement.pointer);
  return region.kind === 'allocation' && region.space === 'private' && bytes.kind !== 'constant';
}

/** How many statements a loop with resolved pointers may become. A private array gains most: it moves into registers. */
export function unrollingBudget(loop: Loop): number {
  return loop.unroll || countStatements(loop.body, accessesPrivateArray) > 0 ? 1024 : 512;
}
