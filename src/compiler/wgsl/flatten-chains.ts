/**
 * Flattens long else-if chains, since WGSL allows statements to nest only 127 deep.
 *
 *   if (a) A else if (b) B else C   =>   open = true; if (a) { open = false; A }
 *                                        if (open) { if (b) { open = false; B } } if (open) C
 */
import { assign, constant, read } from '../ir/build';
import type { Block, Local, Statement } from '../ir/ir';
import { mapBlocks } from '../ir/walk';

const MAX_NESTED_LINKS = 8;

export function flattenChains(block: Block): Block {
  return block.flatMap((statement) => {
    // Each link is what computes a condition, and then the `if` that tests it.
    const links: { before: Block; test: Statement & { kind: 'if' } }[] = [];
    let rest: Block = [statement];
    for (let last = rest.at(-1); last?.kind === 'if'; last = rest.at(-1)) {
      links.push({ before: rest.slice(0, -1), test: last });
      rest = last.reject;
    }
    if (links.length <= MAX_NESTED_LINKS) return mapBlocks(statement, flattenChains);

    const open: Local = { name: 'undecided', type: 'bool' };
    const whileOpen = (accept: Block): Statement => ({
      kind: 'if',
      condition: read(open),
      accept,
      reject: [],
    });
    return [
      assign(open, constant('bool', 1)),
      ...links.map(({ before, test }) => {
        const accept = [assign(open, constant('bool', 0)), ...flattenChains(test.accept)];
        return whileOpen([...flattenChains(before), { ...test, accept, reject: [] }]);
      }),
      whileOpen(flattenChains(rest)),
    ];
  });
}
