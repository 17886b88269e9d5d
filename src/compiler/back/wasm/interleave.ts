/**
 * Gives each lane its own copy of every private variable. The copies are interleaved in cells as large as the largest
 * scalar that is accessed, so that the lanes of `a[i]` are one vector if they agree on `i`.
 *
 * Needs:  checks that are statements of their own, as they keep the source's offsets; no copies.
 *
 *   x = load [&a + i * 4];   =>   x = load [&a + i * 16 + lane * 4];
 */
import { roundUp } from '../../../common/size3';
import { apply, assign, offset, placeOf, pointerTo, read, u32 } from '../../ir/build';
import type { Allocation, Block, Expr, IrFunction, Load, Statement, Store } from '../../ir/ir';
import { sizeOf } from '../../ir/scalar';
import { forEachStatement, reachableFrom, rewriteFunctions, rewriteStatements } from '../../ir/walk';
import { LANES } from './lanes';

/** The first lane's local id is a multiple of the number of lanes. */
const LANE = apply('and', { kind: 'launch', type: 'u32', value: 'localId', dimension: 0 }, u32(LANES - 1));

export const isLane = (expr: Expr): boolean =>
  expr.kind === 'op' &&
  expr.op === 'and' &&
  expr.operands.every((operand, at) =>
    at === 0
      ? operand.kind === 'launch' && operand.value === 'localId' && operand.dimension === 0
      : operand.kind === 'constant' && operand.value === LANES - 1,
  );

function privateAccess(statement: Statement): { access: Load | Store; allocation: Allocation } | null {
  if (statement.kind !== 'load' && statement.kind !== 'store') return null;
  const { region } = placeOf(statement.pointer);
  const isPrivate = region.kind === 'allocation' && region.space === 'private';
  return isPrivate ? { access: statement, allocation: region } : null;
}

const scalarsOf = (access: Load | Store) => (access.kind === 'load' ? access.targets : access.values);

export function interleavePrivateMemory(entry: IrFunction): IrFunction {
  const cells = new Map<Allocation, number>();
  for (const { body } of reachableFrom(entry)) {
    forEachStatement(body, (statement) => {
      const { access, allocation } = privateAccess(statement) ?? {};
      if (!access || !allocation) return;
      const size = sizeOf(scalarsOf(access)[0]!.type);
      // A packed field may lie across any boundary, so the whole variable is one cell.
      const cell = access.align >= size ? size : Infinity;
      cells.set(allocation, Math.max(cells.get(allocation) ?? 0, cell));
    });
  }
  return rewriteFunctions(entry, ({ body }) =>
    rewriteStatements(body, (statement) => {
      const { access, allocation } = privateAccess(statement) ?? {};
      return access && allocation ? interleaved(access, allocation, cells.get(allocation)!) : statement;
    }),
  );
}

function interleaved(access: Load | Store, allocation: Allocation, cell: number): Block {
  const scalars = scalarsOf(access);
  const size = sizeOf(scalars[0]!.type);
  const at = (own: Expr, laneStride: number): Expr =>
    offset(pointerTo(allocation), apply('add', own, apply('mul', LANE, u32(laneStride))));
  const given = placeOf(access.pointer).bytes;
  if (cell === Infinity) return [{ ...access, pointer: at(given, roundUp(allocation.size, 16)) }];

  // A load may assign to what its offset reads.
  const first = { name: 'offset', type: 'u32' } as const;
  const isPinned = scalars.length > 1 && given.kind !== 'constant';
  const pieces = scalars.map((_, index): Statement => {
    const bytes = apply('add', isPinned ? read(first) : given, u32(index * size));
    const spread =
      size === cell
        ? apply('mul', bytes, u32(LANES))
        : apply('add', apply('mul', apply('and', bytes, u32(-cell)), u32(LANES - 1)), bytes);
    const place = { pointer: at(spread, cell), align: size };
    return access.kind === 'load'
      ? { ...access, ...place, targets: [access.targets[index]!] }
      : { ...access, ...place, values: [access.values[index]!] };
  });
  return isPinned ? [assign(first, given), ...pieces] : pieces;
}
