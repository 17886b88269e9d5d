/**
 * Puts in the integer arguments and the sizes that a kernel keeps being launched with.
 *
 * Leaves: float operations `frozen`, so that they round as they do in the variant without these values.
 *
 *   for (i = 0; i < arg2; i++)   =>   for (i = 0; i < 7; i++)
 */
import { constant, placeOf, u32 } from '../ir/build';
import type { ArgumentRegion, Expr } from '../ir/ir';
import type { Pass } from '../ir/pass';
import { isInteger, sizeOf } from '../ir/scalar';
import { mapLeaves, mapOperands, rewriteFunctions, rewriteStatements } from '../ir/walk';
import type { Tuning } from '../specialisation';

export const fixValues: Pass = {
  name: 'fix-values',
  optional: true,
  run(entry, { specialisation }) {
    const fixed = (expr: Expr): Expr =>
      mapLeaves(frozen(expr), (leaf) => fixedValue(leaf, specialisation!.tuning!));
    return rewriteFunctions(entry, ({ body }) => rewriteStatements(body, (each) => mapOperands(each, fixed)));
  },
};

function frozen(expr: Expr): Expr {
  if (expr.kind !== 'op') return expr;
  const operands = expr.operands.map(frozen);
  const rounds = expr.type === 'f32' && operands[0]!.type === 'f32';
  const unknown = rounds ? operands.findLastIndex(({ kind }) => kind !== 'constant') : -1;
  return unknown < 0 ? { ...expr, operands } : { ...expr, operands, frozen: unknown };
}

function fixedValue(leaf: Expr, { globalSize, values, images }: Tuning): Expr {
  if (leaf.kind === 'launch' && leaf.value === 'globalSize') return u32(globalSize[leaf.dimension]);
  if (leaf.kind === 'image') {
    const value = images[(placeOf(leaf.image).region as ArgumentRegion).index]?.[leaf.property];
    return value === undefined ? leaf : u32(value);
  }
  const bytes = leaf.kind === 'argument' && isInteger(leaf.type) && values[leaf.index];
  if (!bytes) return leaf;
  const own = bytes.slice(leaf.offset, leaf.offset + sizeOf(leaf.type));
  return constant(
    leaf.type,
    own.reduceRight((high, byte) => (high << 8n) | BigInt(byte), 0n),
  );
}
