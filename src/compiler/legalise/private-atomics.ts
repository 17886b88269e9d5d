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

function plainly({ op, target, operands, pointer, align, location, isStore }: Atomic): Block {
  const access = { pointer, align, location, volatile: false };
  const [first, second] = operands as [Expr, Expr];
  if (isStore) return [{ kind: 'store', ...access, values: [first] }];
  const loaded = { name: 'loaded', type: target.type };
  const old = read(loaded);
  let value = first;
  if (op === 'compareExchange') value = select(compare('eq', old, first), second, old);
  else if (op !== 'exchange') value = apply(op, old, first);
  return [
    { kind: 'load', ...access, targets: [loaded] },
    { kind: 'store', ...access, values: [value] },
    assign(target, old),
  ];
}
