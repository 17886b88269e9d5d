/** What the passes that unroll loops share. */
import { breakIf, placeOf } from '../ir/build';
import type { Block, IrFunction, Loop, Statement } from '../ir/ir';
import { codeSize, countStatements, forEachStatement, isMemoryStatement, jumpsOut } from '../ir/walk';

/** A round of the loop as straight code that leaves by `break`; null if the loop is not to be unrolled. */
export function oneRound(loop: Loop): Block | null {
  if (loop.unroll === 1 || jumpsOut(loop.body, 'continue')) return null;
  return [...loop.body, ...loop.continuing, ...(loop.exitIf ? [breakIf(loop.exitIf)] : [])];
}

/** A larger array stays in memory, however it is indexed. */
const MAX_BYTES_IN_REGISTERS = 1024;

function accessesPrivateArray(statement: Statement): boolean {
  if (!isMemoryStatement(statement)) return false;
  const { region, bytes } = placeOf(statement.pointer);
  if (region.kind !== 'allocation' || region.space !== 'private') return false;
  return region.size <= MAX_BYTES_IN_REGISTERS && bytes.kind !== 'constant';
}

/** How many statements a loop with resolved pointers may become. A small private array gains most: it moves into registers. */
export function unrollingBudget(loop: Loop): number {
  return loop.unroll || countStatements(loop.body, accessesPrivateArray) > 0 ? 1024 : 512;
}

/**
 * How much code an unrolled loop may call, in statements and operations. Drivers inline every call, and take minutes
 * over a hash function that is repeated for each byte of its input.
 */
export const CALLED_CODE_BUDGET = 4096;

const inlinedSizes = new WeakMap<IrFunction, number>();

export function inlinedSize(fn: IrFunction): number {
  let size = inlinedSizes.get(fn);
  if (size !== undefined) return size;
  size = codeSize(fn.body);
  forEachStatement(fn.body, (statement) => {
    if (statement.kind === 'call') size! += inlinedSize(statement.callee);
  });
  inlinedSizes.set(fn, size);
  return size;
}
