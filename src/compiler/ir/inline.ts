/** Puts a callee's body in the place of a call, with fresh locals, and the call's location on what has none. */
import type { Location } from '../diagnostics';
import { assign, breakIf, constant, read, u32 } from './build';
import type { Block, Call, Expr, IrFunction, Local, Statement } from './ir';
import {
  codeSize,
  countStatements,
  mapBlocks,
  mapLeaves,
  mapOperands,
  mapTargets,
  reachableFrom,
  rewriteStatements,
} from './walk';

/**
 * Inlines the callees that are wanted, from the leaves up, however they return.
 * @param isWanted Is given a callee with its own calls inlined, and as it was.
 * @param onGrowth Is told how many statements and operations have been added so far.
 */
export function inlineWhere(
  entry: IrFunction,
  isWanted: (callee: IrFunction, original: IrFunction) => boolean,
  onGrowth?: (added: number) => void,
): IrFunction {
  const done = new Map<IrFunction, { fn: IrFunction; straight: IrFunction | null }>();
  let added = 0;
  for (const original of reachableFrom(entry)) {
    const body = rewriteStatements(original.body, (each) => {
      if (each.kind !== 'call') return each;
      const { fn, straight } = done.get(each.callee)!;
      if (!straight) return fn === each.callee ? each : { ...each, callee: fn };
      added += codeSize(straight.body);
      onGrowth?.(added);
      return inlined({ ...each, callee: straight });
    });
    const fn = body === original.body ? original : { ...original, body };
    done.set(original, {
      fn,
      straight: original !== entry && isWanted(fn, original) ? withOneReturn(fn) : null,
    });
  }
  return done.get(entry)!.fn;
}

export const isReturn = ({ kind }: Statement): boolean => kind === 'return';

const MAX_NESTED_RESTS = 6;

/** A body that returns only at its end, as what followed each early return is in an `else`. Null if that is not enough. */
export function withNestedRest({ body, results: types }: IrFunction): Block | null {
  const results = types.map((type): Local => ({ name: 'result', type }));
  const nest = (block: Block, depth: number): Block | null => {
    const at = block.findIndex((statement) => countStatements([statement], isReturn) > 0);
    if (at < 0) return block;
    const [before, statement, rest] = [block.slice(0, at), block[at]!, block.slice(at + 1)];
    if (statement.kind === 'return')
      return [...before, ...statement.values.map((value, index) => assign(results[index]!, value))];
    if (statement.kind !== 'if' || depth === MAX_NESTED_RESTS) return null;
    if (rest.length > 0 && !statement.accept.some(isReturn)) return null;
    const [accept, reject] = [statement.accept, [...statement.reject, ...rest]].map((each) =>
      nest(each, depth + 1),
    );
    return accept && reject ? [...before, { ...statement, accept, reject }] : null;
  };
  const returnsEarly = countStatements(body.slice(0, -1), isReturn) > 0;
  const nested = returnsEarly && nest(body, 0);
  return nested ? [...nested, { kind: 'return', values: results.map(read) }] : null;
}

/** At worst, each early return becomes a chain of breaks, out of a switch that is there to be left. */
export function withOneReturn(fn: IrFunction): IrFunction {
  const first = fn.body.findIndex((statement) => countStatements([statement], isReturn) > 0);
  if (first < 0 || isReturn(fn.body[first]!))
    return first < 0 ? fn : { ...fn, body: fn.body.slice(0, first + 1) };
  const nested = withNestedRest(fn);
  if (nested) return { ...fn, body: nested };
  const results = fn.results.map((type): Local => ({ name: 'result', type }));
  const returned: Local = { name: 'returned', type: 'bool' };
  const rewrite = (block: Block, isNested: boolean): Block =>
    block.flatMap((statement): Block => {
      if (statement.kind === 'return') {
        const values = statement.values.map((value, at) => assign(results[at]!, value));
        return [...values, ...(isNested ? [assign(returned, constant('bool', 1))] : []), { kind: 'break' }];
      }
      const isLeavable = statement.kind === 'loop' || statement.kind === 'switch';
      const rewritten = mapBlocks(statement, (nested) => rewrite(nested, isNested || isLeavable));
      return isLeavable && countStatements([statement], isReturn) > 0
        ? [rewritten, breakIf(read(returned))]
        : [rewritten];
    });
  const body: Block = [
    ...fn.body.slice(0, first),
    assign(returned, constant('bool', 0)),
    { kind: 'switch', selector: u32(0), cases: [], otherwise: rewrite(fn.body.slice(first), false) },
    { kind: 'return', values: results.map(read) },
  ];
  return { ...fn, body };
}

/** For a callee that returns only at its end. */
export function inlined({ callee, operands, targets, location }: Call): Block {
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
    ...(last?.kind === 'return' ? last.values.map((value, at) => assign(targets[at]!, value)) : []),
  ];
}

function located(statement: Statement, location: Location | null): Statement {
  return 'location' in statement && !statement.location ? { ...statement, location } : statement;
}
