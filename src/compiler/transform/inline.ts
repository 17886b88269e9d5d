/**
 * Puts the body of each small callee in the place of its call.
 *
 * Leaves: fresh locals for each call, and the call's location on the library's statements, which have none. A callee
 *         that returns from anywhere but its end stays a call.
 *
 *   y = twice(a);   =>   x = a; y = x + x;
 */
import type { Location } from '../diagnostics';
import { assign, read } from '../ir/build';
import type { Block, Call, Expr, IrFunction, Local, Statement } from '../ir/ir';
import type { FunctionPass } from '../ir/pass';
import {
  codeSize,
  countStatements,
  mapBlocks,
  mapLeaves,
  mapOperands,
  mapTargets,
  rewriteStatements,
} from '../ir/walk';

/** In statements and operations. */
const MAX_INLINED_SIZE = 48;

export const inlineCalls: FunctionPass = {
  name: 'inline-calls',
  run: ({ body }) =>
    rewriteStatements(body, (each) =>
      each.kind === 'call' && isWorthInlining(each.callee) ? inlined(each) : each,
    ),
};

const verdicts = new WeakMap<IrFunction, boolean>();

function isWorthInlining(fn: IrFunction): boolean {
  if (!verdicts.has(fn)) verdicts.set(fn, isSmallAndStraight(fn));
  return verdicts.get(fn)!;
}

function isSmallAndStraight({ body }: IrFunction): boolean {
  const returns = countStatements(body, (statement) => statement.kind === 'return');
  if (returns > (body.at(-1)?.kind === 'return' ? 1 : 0)) return false;
  return codeSize(body) <= MAX_INLINED_SIZE;
}

function inlined({ callee, operands, targets, location }: Call): Block {
  const copies = new Map<Local, Local>();
  const copyOf = (local: Local): Local => {
    if (!copies.has(local)) copies.set(local, { name: local.name, type: local.type });
    return copies.get(local)!;
  };
  const copyExpr = (expr: Expr): Expr =>
    mapLeaves(expr, (leaf) => (leaf.kind === 'local' ? read(copyOf(leaf.local)) : leaf));
  const copyBlock = (block: Block): Block =>
    block.map((statement) =>
      located(mapBlocks(mapTargets(mapOperands(statement, copyExpr), copyOf), copyBlock), location),
    );

  const body = copyBlock(callee.body);
  const last = body.at(-1);
  return [
    ...callee.parameters.map((parameter, at) => assign(copyOf(parameter), operands[at]!)),
    ...(last?.kind === 'return' ? body.slice(0, -1) : body),
    ...(last?.kind === 'return' ? targets.map((target, at) => assign(target, last.values[at]!)) : []),
  ];
}

function located(statement: Statement, location: Location | null): Statement {
  return 'location' in statement && !statement.location ? { ...statement, location } : statement;
}
