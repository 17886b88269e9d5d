/**
 * Makes plain accesses of atomic operations on private memory, which a generic pointer can lead to. No other work-item
 * sees that memory, and WGSL has no atomics there.
 *
 * Needs:  resolved pointers.
 *
 *   old = atomic add [&mine], x;   =>   loaded = load [&mine]; store [&mine] = add(loaded, x); old = loaded;
 */
import { apply, assign, compare, placeOf, read, select } from '../ir/build';
import type { Atomic, Block, Expr } from '../ir/ir';
import type { Pass } from '../ir/pass';
import { rewriteFunctions, rewriteStatements } from '../ir/walk';

export const lowerPrivateAtomics: Pass = {
  name: 'private-atomics',
  run: (entry) =>
    rewriteFunctions(entry, ({ body }) =>
      rewriteStatements(body, (statement) => {
        if (statement.kind !== 'atomic') return statement;
        const { region } = placeOf(statement.pointer);
        return region.kind === 'allocation' && region.space === 'private' ? plainly(statement) : statement;
      }),
    ),
};

/** What an atomic operation leaves in memory. */
export function valueAfter({ op, operands }: Atomic, old: Expr): Expr {
  const [first, second] = operands as [Expr, Expr];
  if (op === 'compareExchange') return select(compare('eq', old, first), second, old);
  return op === 'exchange' ? first : apply(op, old, first);
}

function plainly(atomic: Atomic): Block {
  const { target, operands, pointer, align, location, isStore } = atomic;
  const access = { pointer, align, location, volatile: false };
  if (isStore) return [{ kind: 'store', ...access, values: operands }];
  const loaded = { name: 'loaded', type: target.type };
  return [
    { kind: 'load', ...access, targets: [loaded] },
    { kind: 'store', ...access, values: [valueAfter(atomic, read(loaded))] },
    assign(target, read(loaded)),
  ];
}
