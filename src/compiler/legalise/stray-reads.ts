/**
 * Makes a read outside its buffer or variable give zero, where the launch asks for that. A vector keeps the lanes that
 * lie inside.
 *
 * Needs:  resolved pointers.
 *
 *   x = load [&a + i];   =>   if (i and 4 bytes lie within a) x = load [&a + i]; else x = 0;
 */
import { isInternal, isMonitored } from '../analysis/accesses';
import { stopsAtFaults } from '../capabilities';
import { apply, assign, compare, constant, offset, placeOf, pointerTo, read, u32 } from '../ir/build';
import type { Block, Expr, Load, Local, Statement } from '../ir/ir';
import type { Pass } from '../ir/pass';
import { sizeOf } from '../ir/scalar';
import { rewriteFunctions, rewriteStatements } from '../ir/walk';
import { inPieces } from './expand-copies';

export const zeroStrayReads: Pass = {
  name: 'stray-reads',
  isFor: stopsAtFaults,
  run(entry, { kernel, specialisation }) {
    if (!specialisation?.strayReadsGiveZero) return entry;
    const limitOf = (pointer: Expr): Expr | null => {
      const { region } = placeOf(pointer);
      if (isInternal(region) || isMonitored(region, kernel, specialisation)) return null;
      if (region.kind === 'allocation') return u32(region.size);
      return region.kind === 'argument' ? { kind: 'size', type: 'u32', index: region.index } : null;
    };
    const rewrite = (statement: Statement): Statement | Block => {
      if (statement.kind === 'copy' && limitOf(statement.source))
        return rewriteStatements(inPieces(statement), rewrite);
      const limit = statement.kind === 'load' && limitOf(statement.pointer);
      return limit ? guarded(statement, limit) : statement;
    };
    return rewriteFunctions(entry, ({ body }) => rewriteStatements(body, rewrite));
  },
};

function guarded(load: Load, limit: Expr): Block {
  const { region, bytes } = placeOf(load.pointer);
  const { targets } = load;
  const size = sizeOf(targets[0]!.type);
  const start: Local = { name: 'offset', type: 'u32' };
  const within = (at: Expr, part: readonly Local[], align: number, reject: Block): Statement => ({
    kind: 'if',
    condition: apply(
      'and',
      compare('lt', at, limit),
      compare('le', apply('add', at, u32(part.length * size)), limit),
    ),
    accept: [{ ...load, pointer: offset(pointerTo(region), at), targets: part, align }],
    reject,
  });
  const zero = (target: Local): Block => [assign(target, constant(target.type, 0))];
  const singly = targets.map((target, at) =>
    within(apply('add', read(start), u32(at * size)), [target], Math.min(load.align, size), zero(target)),
  );
  const whole = targets.length > 1 ? [within(read(start), targets, load.align, singly)] : singly;
  return [assign(start, bytes), ...whole];
}
