import { breakIf } from '../ir/build';
import type { Block, Loop } from '../ir/ir';
import { jumpsOut } from '../ir/walk';

/** A round of the loop as straight code that leaves by `break`; null if the loop is not to be unrolled. */
export function oneRound(loop: Loop): Block | null {
  if (loop.unroll === 1 || jumpsOut(loop.body, 'continue')) return null;
  return [...loop.body, ...loop.continuing, ...(loop.exitIf ? [breakIf(loop.exitIf)] : [])];
}
