/**
 * Keeps SwiftShader from compiling for ever. Its time doubles with each two-way branch in a row within a loop, and
 * does not with branches that have no `else`. So a kernel with too many of the first gets only the second.
 *
 * Leaves: the same effects in the same order, and long switches as they are.
 *
 *   if (c) A; else B;   =>   taken = c; if (taken) A; if (!taken) B;
 */
import { apply, assign, compare, constant, onlyIf, read, u32 } from '../ir/build';
import type { Block, Expr, IrFunction, Local, Statement, Switch } from '../ir/ir';
import type { Pass } from '../ir/pass';
import {
  blocksOf,
  countStatements,
  jumpsOut,
  reachableFrom,
  rewriteFunctions,
  rewriteStatements,
} from '../ir/walk';

/** Of a switch that is taken apart. */
const MAX_VALUES = 8;

export const limitForks: Pass = {
  name: 'limit-forks',
  isFor: ({ maxForksInLoop }) => maxForksInLoop !== null,
  run: (entry, { capabilities }) =>
    hasLoopOver(capabilities.maxForksInLoop!, entry)
      ? rewriteFunctions(entry, ({ body }) => rewriteStatements(body, withoutFork))
      : entry,
};

/** Calls count with all that they lead to, as the driver inlines them. */
function hasLoopOver(limit: number, entry: IrFunction): boolean {
  const ofFunctions = new Map<IrFunction, number>();
  const inRow = (block: Block): number => block.reduce((sum, each) => sum + forksOf(each), 0);
  const forksOf = (statement: Statement): number => {
    if (statement.kind === 'call') return ofFunctions.get(statement.callee)!;
    const ways = blocksOf(statement).filter((block) => block.length > 0);
    if (statement.kind === 'loop') return inRow(ways.flat());
    return Math.log2(ways.length || 1) + ways.reduce((most, way) => Math.max(most, inRow(way)), 0);
  };
  return reachableFrom(entry).some((fn) => {
    ofFunctions.set(fn, inRow(fn.body));
    return countStatements(fn.body, (each) => each.kind === 'loop' && forksOf(each) > limit) > 0;
  });
}

function withoutFork(statement: Statement): Statement | Block {
  if (statement.kind === 'switch') return asIfs(statement);
  if (statement.kind !== 'if' || statement.reject.length === 0) return statement;
  const taken: Local = { name: 'taken', type: 'bool' };
  return [
    assign(taken, statement.condition),
    onlyIf(read(taken), statement.accept),
    onlyIf(apply('not', read(taken)), statement.reject),
  ];
}

function asIfs(statement: Switch): Statement | Block {
  const { selector, cases, otherwise } = statement;
  const values = cases.flatMap((each) => each.values);
  if (values.length === 0 || values.length > MAX_VALUES) return statement;
  const chosen: Local = { name: 'chosen', type: selector.type };
  const isAmong = (list: readonly number[]): Expr =>
    list.reduce<Expr>(
      (any, value) => apply('or', any, compare('eq', read(chosen), constant(selector.type, value))),
      constant('bool', 0),
    );
  const body = [
    assign(chosen, selector),
    ...cases.map((each) => onlyIf(isAmong(each.values), each.body)),
    onlyIf(apply('not', isAmong(values)), otherwise),
  ];
  return jumpsOut(body, 'break') ? { ...statement, selector: u32(0), cases: [], otherwise: body } : body;
}
