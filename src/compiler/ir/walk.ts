/** Traversal of the intermediate form. Only this file knows where each statement keeps its parts. */
import { withOperands } from './build';
import type { Block, Expr, IrFunction, Local, MemoryStatement, Statement } from './ir';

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
  if (expr.kind === 'image') return replace({ ...expr, image: mapLeaves(expr.image, replace) });
  if (expr.kind !== 'op') return replace(expr);
  const operands = expr.operands.map((operand) => mapLeaves(operand, replace));
  const unchanged = operands.every((operand, at) => operand === expr.operands[at]);
  return unchanged ? expr : withOperands(expr, operands);
}

export function isMemoryStatement(statement: Statement): statement is MemoryStatement {
  return 'pointer' in statement;
}

/** The expressions of the statement itself, without those of its blocks. */
export function operandsOf(statement: Statement): readonly Expr[] {
  switch (statement.kind) {
    case 'assign':
      return [statement.value];
    case 'load':
    case 'clear':
      return [statement.pointer];
    case 'store':
      return [statement.pointer, ...statement.values];
    case 'copy':
      return [statement.pointer, statement.source];
    case 'atomic':
      return [statement.pointer, ...statement.operands];
    case 'call':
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
      return [];
  }
}

export function mapOperands<Kind extends Statement>(statement: Kind, replace: (expr: Expr) => Expr): Kind {
  switch (statement.kind) {
    case 'assign':
      return { ...statement, value: replace(statement.value) };
    case 'load':
    case 'clear':
      return { ...statement, pointer: replace(statement.pointer) };
    case 'store':
      return { ...statement, pointer: replace(statement.pointer), values: statement.values.map(replace) };
    case 'copy':
      return { ...statement, pointer: replace(statement.pointer), source: replace(statement.source) };
    case 'atomic':
      return { ...statement, pointer: replace(statement.pointer), operands: statement.operands.map(replace) };
    case 'call':
      return { ...statement, operands: statement.operands.map(replace) };
    case 'if':
      return { ...statement, condition: replace(statement.condition) };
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
  if ('target' in statement) return [statement.target];
  return 'targets' in statement ? statement.targets : [];
}

export function mapTargets<Kind extends Statement>(statement: Kind, replace: (local: Local) => Local): Kind {
  if ('target' in statement) return { ...statement, target: replace(statement.target) };
  return 'targets' in statement ? { ...statement, targets: statement.targets.map(replace) } : statement;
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
      return [];
  }
}

export function mapBlocks(statement: Statement, replace: (block: Block) => Block): Statement {
  switch (statement.kind) {
    case 'if':
      return { ...statement, accept: replace(statement.accept), reject: replace(statement.reject) };
    case 'loop':
      return { ...statement, body: replace(statement.body), continuing: replace(statement.continuing) };
    case 'switch':
      return {
        ...statement,
        cases: statement.cases.map((branch) => ({ ...branch, body: replace(branch.body) })),
        otherwise: replace(statement.otherwise),
      };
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

/** Replaces each statement, nested ones first, by any number of others. */
export function rewriteStatements(block: Block, replace: (statement: Statement) => Statement | Block): Block {
  return block.flatMap((statement) =>
    replace(mapBlocks(statement, (nested) => rewriteStatements(nested, replace))),
  );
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
    forEachStatement(fn.body, (statement) => statement.kind === 'call' && visit(statement.callee));
    found.add(fn);
  };
  visit(entry);
  return [...found];
}

/** Gives every reachable function a new body, and keeps calls pointing at the new functions. */
export function rewriteFunctions(entry: IrFunction, newBody: (fn: IrFunction) => Block): IrFunction {
  const rewritten = new Map<IrFunction, IrFunction>();
  const redirect = (statement: Statement): Statement =>
    statement.kind === 'call' ? { ...statement, callee: rewritten.get(statement.callee)! } : statement;
  for (const fn of reachableFrom(entry))
    rewritten.set(fn, { ...fn, body: rewriteStatements(newBody(fn), redirect) });
  return rewritten.get(entry)!;
}
