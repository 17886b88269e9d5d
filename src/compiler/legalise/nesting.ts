/**
 * Keeps statements and expressions shallow, since WGSL lets ifs nest about 60 deep and expressions about 120.
 *
 * Needs:   to run last, as `simplify` would put the expressions together again.
 * Refuses: loops and switches that nest deeper than WGSL allows.
 *
 *   if (a) { A; if (b) B }   =>   p = a; if (p) A; q = p & b; if (q) B;
 */
import type { Location } from '../diagnostics';
import { apply, assign, read } from '../ir/build';
import type { Block, Expr, Local, Statement } from '../ir/ir';
import type { Pass } from '../ir/pass';
import { blocksOf, expandStatements, mapBlocks, mapOperands, rewriteFunctions } from '../ir/walk';
import { RefusalAt } from '../log';

/** An `if` with more levels of statements than this is taken apart. */
const MAX_HEIGHT = 12;
const MAX_EXPRESSION_DEPTH = 14;

/**
 * The levels of nesting that a statement takes, or 1 if it is not listed. Dawn counts one for a statement, one for its
 * block and one for a case. Stores and atomics take more because the emitter writes blocks around them.
 */
const levels: Partial<Record<Statement['kind'], number>> = { if: 2, loop: 2, switch: 3, store: 5, atomic: 7 };

export const limitNesting: Pass = {
  name: 'limit-nesting',
  isFor: ({ maxNesting }) => maxNesting !== null,
  run: (entry, { capabilities }) =>
    rewriteFunctions(entry, ({ body }) => limit(body, capabilities.maxNesting!, entry.name)),
};

function limit(body: Block, maxLevels: number, kernelName: string): Block {
  const flat = flatten(body, null);
  const tooDeep = findTooDeep(flat, maxLevels - 1, null);
  if (tooDeep !== undefined) {
    const reason =
      `kernel "${kernelName}" nests deeper than WebGPU's limit of ${maxLevels} levels, of which a loop takes 2 and ` +
      'a switch 3. Move the inner ones into a function.';
    throw new RefusalAt(tooDeep, reason);
  }
  return expandStatements(flat, (statement, before) =>
    mapOperands(statement, (expr) => splitDeep(expr, 0, before)),
  );
}

/** Undefined if the block is shallow enough. Else the location of the innermost loop or switch around the excess, if any. */
function findTooDeep(block: Block, levelsLeft: number, around: Location | null): Location | null | undefined {
  for (const statement of block) {
    const inner = levelsLeft - (levels[statement.kind] ?? 1);
    const location =
      ((statement.kind === 'loop' || statement.kind === 'switch') && statement.location) || around;
    if (inner < 0) return location;
    for (const [at, nested] of blocksOf(statement).entries()) {
      // A `continuing` block lies inside the loop's body.
      const found = findTooDeep(nested, statement.kind === 'loop' ? inner - at : inner, location);
      if (found !== undefined) return found;
    }
  }
  return undefined;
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
