/** Keeps statements and expressions shallow, since WGSL lets each nest only about 127 deep. */
import { assign, constant, read } from '../ir/build';
import type { Block, Expr, Local, Statement } from '../ir/ir';
import { mapBlocks, mapOperands, rewriteStatements } from '../ir/walk';

const MAX_NESTED_LINKS = 8;
const MAX_EXPRESSION_DEPTH = 14;

export function limitNesting(body: Block): Block {
  return rewriteStatements(flattenChains(body), (statement) => {
    const before: Statement[] = [];
    const shallow = mapOperands(statement, (expr) => splitDeep(expr, 0, before));
    return shallow.kind === 'loop'
      ? { ...shallow, continuing: [...shallow.continuing, ...before] }
      : [...before, shallow];
  });
}

function splitDeep(expr: Expr, depth: number, before: Statement[]): Expr {
  if (expr.kind !== 'op') return expr;
  if (depth < MAX_EXPRESSION_DEPTH) {
    return { ...expr, operands: expr.operands.map((operand) => splitDeep(operand, depth + 1, before)) };
  }
  const part: Local = { name: 'part', type: expr.type };
  before.push(assign(part, splitDeep(expr, 0, before)));
  return read(part);
}

/**
 *   if (a) A else if (b) B else C   =>   open = true; if (open) { if (a) { open = false; A } }
 *                                        if (open) { if (b) { open = false; B } } if (open) C
 */
function flattenChains(block: Block): Block {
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
