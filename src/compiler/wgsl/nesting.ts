/**
 * Keeps statements and expressions shallow, since WGSL lets ifs nest about 60 deep and expressions about 120.
 *
 * Needs:  to run last, as `optimise` would put the expressions together again.
 * Leaves: loops and switches nested as they were. Dawn refuses more than about 60 of those.
 *
 *   if (a) { A; if (b) B }   =>   p = a; if (p) A; q = p & b; if (q) B;
 */
import { apply, assign, read } from '../ir/build';
import type { Block, Expr, Local, Statement } from '../ir/ir';
import { blocksOf, mapBlocks, mapOperands, rewriteStatements } from '../ir/walk';

/** An `if` with more levels of statements than this is taken apart. */
const MAX_HEIGHT = 12;
const MAX_EXPRESSION_DEPTH = 14;

export function limitNesting(body: Block): Block {
  return rewriteStatements(flatten(body, null), (statement) => {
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

function isTallerThan(height: number, statement: Statement): boolean {
  return blocksOf(statement).some(
    (block) => height === 0 || block.some((nested) => isTallerThan(height - 1, nested)),
  );
}

/** Statements that run the block if `guard` holds. Conditions are pure, so they are computed even if it does not. */
function flatten(block: Block, guard: Expr | null): Block {
  const parts: Block[] = [];
  let run: Statement[] = [];
  const endRun = (): void => {
    parts.push(guard && run.length > 0 ? [{ kind: 'if', condition: guard, accept: run, reject: [] }] : run);
    run = [];
  };
  const addBranch = (condition: Expr, branch: Block): Expr => {
    const taken: Local = { name: 'taken', type: 'bool' };
    parts.push(
      [assign(taken, guard ? apply('and', guard, condition) : condition)],
      flatten(branch, read(taken)),
    );
    return read(taken);
  };
  for (const statement of block) {
    if (statement.kind === 'if' && isTallerThan(MAX_HEIGHT, statement)) {
      endRun();
      const accepted = addBranch(statement.condition, statement.accept);
      if (statement.reject.length > 0) addBranch(apply('not', accepted), statement.reject);
    } else {
      run.push(mapBlocks(statement, (nested) => flatten(nested, null)));
    }
  }
  endRun();
  return parts.flat();
}
