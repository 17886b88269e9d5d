/** Traversal of the intermediate form. Only this file knows where each statement keeps its parts. */
import { withOperands } from './build';
import type { Block, Expr, IrFunction, Local, MemoryStatement, ScalarType, Statement } from './ir';

const NONE: readonly never[] = [];

/** Visits operands before the expression that holds them. */
export function forEachExpr(expr: Expr, visit: (expr: Expr) => void): void {
  if (expr.kind === 'op') for (const operand of expr.operands) forEachExpr(operand, visit);
  else if (expr.kind === 'image') forEachExpr(expr.image, visit);
  visit(expr);
}

export function forEachRead(expr: Expr, visit: (local: Local) => void): void {
  forEachExpr(expr, (part) => part.kind === 'local' && visit(part.local));
}

/** Replaces everything but operations, and folds what that makes foldable. */
export function mapLeaves(expr: Expr, replace: (leaf: Expr) => Expr): Expr {
  if (expr.kind === 'image') {
    const image = mapLeaves(expr.image, replace);
    return replace(image === expr.image ? expr : { ...expr, image });
  }
  if (expr.kind !== 'op') return replace(expr);
  let operands: Expr[] | null = null;
  for (let at = 0; at < expr.operands.length; at++) {
    const operand = mapLeaves(expr.operands[at]!, replace);
    if (operand === expr.operands[at]) continue;
    operands ??= expr.operands.slice();
    operands[at] = operand;
  }
  return operands ? withOperands(expr, operands) : expr;
}

export function isMemoryStatement(statement: Statement): statement is MemoryStatement {
  const { kind } = statement;
  return kind === 'load' || kind === 'store' || kind === 'copy' || kind === 'clear' || kind === 'atomic';
}

export const isJump = (statement: Statement | undefined): boolean =>
  statement?.kind === 'break' || statement?.kind === 'continue' || statement?.kind === 'return';

/** Whether it matters which other work-items reach the statement together with this one. */
export const isConvergent = ({ kind }: Statement): boolean => kind === 'barrier' || kind === 'subGroup';

/** The expressions of the statement itself, without those of its blocks. */
export function operandsOf(statement: Statement): readonly Expr[] {
  switch (statement.kind) {
    case 'assign':
      return [statement.value];
    case 'load':
    case 'clear':
    case 'check':
      return [statement.pointer];
    case 'store':
      return [statement.pointer, ...statement.values];
    case 'copy':
      return [statement.pointer, statement.source];
    case 'atomic':
      return [statement.pointer, ...statement.operands];
    case 'call':
    case 'builtIn':
    case 'notice':
    case 'subGroup':
      return statement.operands;
    case 'if':
      return [statement.condition];
    case 'switch':
      return [statement.selector];
    case 'loop':
      return statement.exitIf ? [statement.exitIf] : [];
    case 'return':
      return statement.values;
    case 'barrier':
    case 'fence':
      return [statement.flags];
    default:
      return NONE;
  }
}

/** The commonest statements are written out, as V8 is slow to spread objects of many shapes. */
export function mapOperands<Kind extends Statement>(statement: Kind, replace: (expr: Expr) => Expr): Kind {
  switch (statement.kind) {
    case 'assign':
      return { kind: 'assign', target: statement.target, value: replace(statement.value) } as Kind;
    case 'load':
    case 'clear':
    case 'check':
      return { ...statement, pointer: replace(statement.pointer) };
    case 'store':
      return { ...statement, pointer: replace(statement.pointer), values: statement.values.map(replace) };
    case 'copy':
      return { ...statement, pointer: replace(statement.pointer), source: replace(statement.source) };
    case 'atomic':
      return { ...statement, pointer: replace(statement.pointer), operands: statement.operands.map(replace) };
    case 'call':
    case 'builtIn':
    case 'notice':
    case 'subGroup':
      return { ...statement, operands: statement.operands.map(replace) };
    case 'if':
      return {
        kind: 'if',
        condition: replace(statement.condition),
        accept: statement.accept,
        reject: statement.reject,
      } as Kind;
    case 'switch':
      return { ...statement, selector: replace(statement.selector) };
    case 'loop':
      return { ...statement, exitIf: statement.exitIf && replace(statement.exitIf) };
    case 'return':
      return { ...statement, values: statement.values.map(replace) };
    case 'barrier':
    case 'fence':
      return { ...statement, flags: replace(statement.flags) };
    default:
      return statement;
  }
}

/** The locals that the statement itself assigns. */
export function targetsOf(statement: Statement): readonly Local[] {
  if (statement.kind === 'assign' || statement.kind === 'atomic') return [statement.target];
  const { kind } = statement;
  return kind === 'load' || kind === 'call' || kind === 'builtIn' || kind === 'notice' || kind === 'subGroup'
    ? statement.targets
    : NONE;
}

export function mapTargets<Kind extends Statement>(statement: Kind, replace: (local: Local) => Local): Kind {
  switch (statement.kind) {
    case 'assign':
      return { kind: 'assign', target: replace(statement.target), value: statement.value } as Kind;
    case 'atomic':
      return { ...statement, target: replace(statement.target) };
    case 'load':
    case 'call':
    case 'builtIn':
    case 'notice':
    case 'subGroup':
      return { ...statement, targets: statement.targets.map(replace) };
    default:
      return statement;
  }
}

export function blocksOf(statement: Statement): readonly Block[] {
  switch (statement.kind) {
    case 'if':
      return [statement.accept, statement.reject];
    case 'loop':
      return [statement.body, statement.continuing];
    case 'switch':
      return [...statement.cases.map((branch) => branch.body), statement.otherwise];
    default:
      return NONE;
  }
}

/** Gives the same statement if no block changes. */
export function mapBlocks(statement: Statement, replace: (block: Block) => Block): Statement {
  switch (statement.kind) {
    case 'if': {
      const [accept, reject] = [replace(statement.accept), replace(statement.reject)];
      return accept === statement.accept && reject === statement.reject
        ? statement
        : { kind: 'if', condition: statement.condition, accept, reject };
    }
    case 'loop': {
      const [body, continuing] = [replace(statement.body), replace(statement.continuing)];
      return body === statement.body && continuing === statement.continuing
        ? statement
        : { ...statement, body, continuing };
    }
    case 'switch': {
      const cases = statement.cases.map(({ values, body }) => ({ values, body: replace(body) }));
      const otherwise = replace(statement.otherwise);
      const isSame =
        otherwise === statement.otherwise &&
        cases.every(({ body }, at) => body === statement.cases[at]!.body);
      return isSame ? statement : { ...statement, cases, otherwise };
    }
    default:
      return statement;
  }
}

/** Visits each statement before those nested in it. */
export function forEachStatement(block: Block, visit: (statement: Statement) => void): void {
  for (const statement of block) {
    visit(statement);
    for (const nested of blocksOf(statement)) forEachStatement(nested, visit);
  }
}

/** Replaces each statement, nested ones first, by any number of others. Gives the same block if none changes. */
export function rewriteStatements(block: Block, replace: (statement: Statement) => Statement | Block): Block {
  const rewrite = (original: Block): Block => {
    let output: Statement[] | null = null;
    for (let at = 0; at < original.length; at++) {
      const replaced = replace(mapBlocks(original[at]!, rewrite));
      if (!output && replaced === original[at]) continue;
      output ??= original.slice(0, at);
      if ('kind' in replaced) output.push(replaced);
      else for (const statement of replaced) output.push(statement);
    }
    return output ?? original;
  };
  return rewrite(block);
}

/** Replaces each statement by one that may need others to run before its operands are read. */
export function expandStatements(
  block: Block,
  replace: (statement: Statement, before: Statement[]) => Statement,
): Block {
  return rewriteStatements(block, (statement) => {
    const before: Statement[] = [];
    const replaced = replace(statement, before);
    // A loop reads its operand at the end of each round.
    return replaced.kind === 'loop'
      ? { ...replaced, continuing: [...replaced.continuing, ...before] }
      : [...before, replaced];
  });
}

export function countStatements(
  block: Block,
  counts: (statement: Statement) => boolean = () => true,
): number {
  let count = 0;
  forEachStatement(block, (statement) => {
    if (counts(statement)) count++;
  });
  return count;
}

/** In statements and operations. */
export function codeSize(block: Block): number {
  let size = 0;
  forEachStatement(block, (statement) => {
    size++;
    for (const operand of operandsOf(statement)) forEachExpr(operand, (expr) => expr.kind === 'op' && size++);
  });
  return size;
}

/** Whether a value or a target in the function's own body has such a type. */
export function usesType({ body }: IrFunction, matches: (type: ScalarType) => boolean): boolean {
  let found = false;
  const note = ({ type }: Expr | Local): void => {
    found ||= matches(type);
  };
  forEachStatement(body, (statement) => {
    targetsOf(statement).forEach(note);
    for (const operand of operandsOf(statement)) forEachExpr(operand, note);
  });
  return found;
}

export function assignedIn(block: Block): Set<Local> {
  const assigned = new Set<Local>();
  forEachStatement(block, (statement) => {
    for (const target of targetsOf(statement)) assigned.add(target);
  });
  return assigned;
}

/** Whether a `break` or `continue` in the block belongs to a statement around the block. */
export function jumpsOut(block: Block, kind: 'break' | 'continue'): boolean {
  return block.some((statement) => {
    if (statement.kind === 'loop' || (statement.kind === 'switch' && kind === 'break')) return false;
    return statement.kind === kind || blocksOf(statement).some((nested) => jumpsOut(nested, kind));
  });
}

/** The entry and all that it calls, callees first. */
export function reachableFrom(entry: IrFunction): IrFunction[] {
  const found = new Set<IrFunction>();
  const visit = (fn: IrFunction): void => {
    if (found.has(fn)) return;
    calleesOf(fn).forEach(visit);
    found.add(fn);
  };
  visit(entry);
  return [...found];
}

const callees = new WeakMap<IrFunction, ReadonlySet<IrFunction>>();

function calleesOf(fn: IrFunction): ReadonlySet<IrFunction> {
  if (!callees.has(fn)) {
    const found = new Set<IrFunction>();
    forEachStatement(fn.body, (statement) => statement.kind === 'call' && found.add(statement.callee));
    callees.set(fn, found);
  }
  return callees.get(fn)!;
}

/**
 * Gives every reachable function a new body, and keeps calls pointing at the new functions. A function stays the same
 * object if nothing in it or below it changes.
 */
export function rewriteFunctions(
  entry: IrFunction,
  newBody: (fn: IrFunction) => Block,
  newSignature?: (fn: IrFunction) => Pick<IrFunction, 'parameters' | 'results'>,
): IrFunction {
  const changed = new Map<IrFunction, IrFunction>();
  const redirect = (statement: Statement): Statement =>
    statement.kind === 'call' && changed.has(statement.callee)
      ? { ...statement, callee: changed.get(statement.callee)! }
      : statement;
  for (const fn of reachableFrom(entry)) {
    const body = [...calleesOf(fn)].some((callee) => changed.has(callee))
      ? rewriteStatements(newBody(fn), redirect)
      : newBody(fn);
    if (body !== fn.body || newSignature) changed.set(fn, { ...fn, ...newSignature?.(fn), body });
  }
  return changed.get(entry) ?? entry;
}

/** `mapLeaves` on every expression of every reachable function. */
export function substituteLeaves(entry: IrFunction, replace: (leaf: Expr) => Expr): IrFunction {
  const substitute = (expr: Expr): Expr => mapLeaves(expr, replace);
  return rewriteFunctions(entry, ({ body }) =>
    rewriteStatements(body, (statement) =>
      operandsOf(statement).every((operand) => substitute(operand) === operand)
        ? statement
        : mapOperands(statement, substitute),
    ),
  );
}

/** How many statements of the blocks call each function. */
export function countCalls(blocks: readonly Block[]): Map<IrFunction, number> {
  const calls = new Map<IrFunction, number>();
  for (const block of blocks) {
    forEachStatement(block, (each) => {
      if (each.kind === 'call') calls.set(each.callee, (calls.get(each.callee) ?? 0) + 1);
    });
  }
  return calls;
}
