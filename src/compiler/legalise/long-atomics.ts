/**
 * Makes each atomic operation on a long four on its words. They stay atomics, so that the race check knows them as such.
 *
 * Needs:  resolved pointers, and a target on which no other work-item runs between two statements.
 *
 *   old = atomic add [p], x;   =>   old = both words of [p]; atomic exchange each word of [p] with that of old + x;
 */
import { apply, assign, convert, offset, read, u32 } from '../ir/build';
import type { Atomic, Block, Expr, Local } from '../ir/ir';
import type { Pass } from '../ir/pass';
import { isLong } from '../ir/scalar';
import { rewriteFunctions, rewriteStatements } from '../ir/walk';
import { valueAfter } from './private-atomics';

export const splitLongAtomics: Pass = {
  name: 'long-atomics',
  isFor: ({ longs, isSerial }) => !longs && isSerial,
  run: (entry) =>
    rewriteFunctions(entry, ({ body }) =>
      rewriteStatements(body, (each) =>
        each.kind === 'atomic' && isLong(each.target.type) ? inWords(each) : each,
      ),
    ),
};

function inWords(atomic: Atomic): Block {
  const { target, pointer, align, location, isStore } = atomic;
  const onWord = (at: number, op: Atomic['op'], operand: Expr): Atomic => ({
    kind: 'atomic',
    op,
    target: { name: 'word', type: 'u32' },
    operands: [operand],
    pointer: offset(pointer, u32(4 * at)),
    align: at === 0 ? align : 4,
    location,
    isStore: op === 'exchange',
  });
  const [old, value] = ['old', 'new'].map((name): Local => ({ name, type: target.type })) as [Local, Local];
  const writes = [0, 1].map((at) =>
    onWord(at, 'exchange', convert('u32', apply('shr', read(value), u32(32 * at)))),
  );
  if (isStore) return [assign(value, atomic.operands[0]!), ...writes];

  const reads = [0, 1].map((at) => onWord(at, 'or', u32(0)));
  const [low, high] = reads.map((each) => convert(target.type, read(each.target))) as [Expr, Expr];
  return [
    ...reads,
    assign(old, apply('or', low, apply('shl', high, u32(32)))),
    assign(value, valueAfter(atomic, read(old))),
    ...writes,
    assign(target, read(old)),
  ];
}
