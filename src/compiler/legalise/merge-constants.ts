/**
 * Puts the constants of a kernel that has many into one allocation. A pointer into any of them, as from a table of
 * strings, is then an offset, and needs no branch for each.
 *
 * The same is done to a program's `sharedConstants`, which then lie alike for all its kernels.
 *
 * Leaves: no bounds between the constants. So for a target that reports faults, only shared ones are merged.
 *
 *   p = c ? "yes" : "no";   =>   p = constants + (c ? 0 : 16);
 */
import { roundUp } from '../../common/size3';
import { offset, pointerTo, u32 } from '../ir/build';
import type { Allocation, ConstantContents, Expr, IrFunction, Region } from '../ir/ir';
import type { Pass } from '../ir/pass';
import { forEachExpr, forEachStatement, operandsOf, reachableFrom, substituteLeaves } from '../ir/walk';

const MAX_SEPARATE_CONSTANTS = 5;
const LEAST_ALIGNMENT = 16;

export const mergeConstants: Pass = {
  name: 'merge-constants',
  run(entry, context) {
    const { sharedConstants } = context.kernel;
    if (sharedConstants.length > 0) {
      const merged = merge(entry, sharedConstants);
      context.sharedPool = merged.pool;
      return merged.entry;
    }
    const constants = context.capabilities.reportsFaults ? [] : [...constantsOf(entry)];
    return constants.length > MAX_SEPARATE_CONSTANTS ? merge(entry, constants).entry : entry;
  },
};

function merge(entry: IrFunction, constants: readonly Allocation[]): { entry: IrFunction; pool: Allocation } {
  const starts = new Map<Region, number>();
  let [size, align] = [0, LEAST_ALIGNMENT];
  for (const constant of constants) {
    const start = roundUp(size, Math.max(constant.align, LEAST_ALIGNMENT));
    starts.set(constant, start);
    size = start + Math.max(constant.size, 1);
    align = Math.max(align, constant.align);
  }
  const contents = { bytes: new Uint8Array(size), pointers: [] as ConstantContents['pointers'][number][] };
  const merged: Allocation = {
    kind: 'allocation',
    name: 'constants',
    space: 'constant',
    size,
    align,
    contents,
  };
  for (const constant of constants) {
    const start = starts.get(constant)!;
    contents.bytes.set(constant.contents!.bytes, start);
    for (const { at, target, offset } of constant.contents!.pointers)
      contents.pointers.push({ at: start + at, target: merged, offset: starts.get(target)! + offset });
  }

  const move = (leaf: Expr): Expr =>
    leaf.kind === 'region' && starts.has(leaf.region)
      ? offset(pointerTo(merged), u32(starts.get(leaf.region)!))
      : leaf;
  return { entry: substituteLeaves(entry, move), pool: merged };
}

function constantsOf(entry: IrFunction): Set<Allocation> {
  const constants = new Set<Allocation>();
  const note = (expr: Expr): void => {
    if (expr.kind === 'region' && expr.region.kind === 'allocation' && expr.region.contents)
      constants.add(expr.region);
  };
  for (const { body } of reachableFrom(entry)) {
    forEachStatement(body, (statement) => {
      for (const operand of operandsOf(statement)) forEachExpr(operand, note);
    });
  }
  // Iterating a set also visits what is added meanwhile.
  for (const { contents } of constants) for (const { target } of contents!.pointers) constants.add(target);
  return constants;
}
