import type { Block, IrFunction } from '../ir/ir';
import { codeSize, countStatements, forEachStatement, reachableFrom } from '../ir/walk';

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

/** Roughly how many operations one call does, and whether it could be any number more. */
export function costOf(entry: IrFunction): { operations: number; hasLoops: boolean } {
  const hasLoop = ({ body }: IrFunction): boolean => countStatements(body, ({ kind }) => kind === 'loop') > 0;
  return { operations: inlinedSize(entry), hasLoops: reachableFrom(entry).some(hasLoop) };
}
