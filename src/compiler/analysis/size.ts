import type { Block, IrFunction } from '../ir/ir';
import { codeSize, forEachStatement } from '../ir/walk';

const sizes = new WeakMap<IrFunction, number>();

/** In statements and operations, once a driver has inlined every call. */
export function inlinedSize(fn: IrFunction): number {
  if (!sizes.has(fn)) sizes.set(fn, inlinedSizeOf(fn.body));
  return sizes.get(fn)!;
}

export function inlinedSizeOf(block: Block): number {
  let size = codeSize(block);
  forEachStatement(block, (statement) => {
    if (statement.kind === 'call') size += inlinedSize(statement.callee);
  });
  return size;
}
