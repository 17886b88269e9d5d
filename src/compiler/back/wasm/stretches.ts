/** Cuts a kernel into the statements that a group runs as one, and the stretches between them that each work-item runs. */
import { apply, constant, convert, u32 } from '../../ir/build';
import type { Block, Expr, Local, Statement } from '../../ir/ir';
import { isOp } from '../../ir/reduce';
import { isInteger, sizeOf } from '../../ir/scalar';
import { blocksOf, forEachStatement, isJump, targetsOf } from '../../ir/walk';

/**
 * The barriers, the statements around them, and the jumps out of those. A return after the last barrier only ends its
 * work-item.
 */
export function jointStatements(body: Block): ReadonlySet<Statement> {
  const joint = new Set<Statement>();
  const mark = (block: Block, isOne: (statement: Statement) => boolean): boolean => {
    let found = false;
    for (const statement of block) {
      const holdsOne = blocksOf(statement).filter((nested) => mark(nested, isOne)).length > 0;
      if (!holdsOne && !isOne(statement)) continue;
      joint.add(statement);
      found = true;
    }
    return found;
  };
  mark(body, ({ kind }) => kind === 'barrier');
  const head = body.slice(0, body.findLastIndex((statement) => joint.has(statement)) + 1);
  mark(head, ({ kind }) => kind === 'return');

  type Leaves = Readonly<Record<'break' | 'continue', boolean>>;
  const markJumps = (block: Block, leaves: Leaves): boolean => {
    let found = false;
    for (const statement of block) {
      const { kind } = statement;
      const isJoint = joint.has(statement);
      const inner = kind === 'loop' ? { break: isJoint, continue: isJoint } : leaves;
      const escapes = isJump(statement)
        ? kind !== 'return' && leaves[kind as keyof Leaves]
        : blocksOf(statement).filter((nested) =>
            markJumps(nested, kind === 'switch' ? { ...leaves, break: isJoint } : inner),
          ).length > 0;
      if (escapes) joint.add(statement);
      found ||= escapes;
    }
    return found;
  };
  // A switch that a `continue` leaves is joint, and so then are its own breaks.
  for (let known = 0; known < joint.size; ) {
    known = joint.size;
    markJumps(head, { break: false, continue: false });
  }
  return joint;
}

/** The statements of a block of the group's after which a stretch may start or end. */
export function edgesIn(block: Block, joint: ReadonlySet<Statement>): Block {
  return block.filter((statement, at) => {
    const next = block[at + 1];
    return !next || joint.has(statement) || joint.has(next) || next.kind === 'if';
  });
}

/** A stretch that only the first work-items of each row have anything to do in, as in a tree reduction. */
export interface Guard {
  /** How many they are, as a word that is the same for the whole group. */
  readonly count: Expr;
  readonly body: Block;
}

/** @param definitions The value of each local that is assigned only once. */
export function guardOf(
  run: Block,
  definitions: ReadonlyMap<Local, Expr>,
  isShared: (expr: Expr) => boolean,
): Guard | null {
  const [only] = run;
  if (run.length > 1 || only?.kind !== 'if' || only.reject.length > 0 || only.condition.kind !== 'op')
    return null;
  const isId = (expr: Expr | undefined, depth = 0): boolean => {
    if (expr?.kind === 'local') return depth < 4 && isId(definitions.get(expr.local), depth + 1);
    if (expr && isOp(expr, 'convert'))
      return sizeOf(expr.type) === 4 && isInteger(expr.type) && isId(expr.operands[0], depth);
    return expr?.kind === 'launch' && expr.value === 'localId' && expr.dimension === 0;
  };
  const { op, operands } = only.condition;
  const [id, bound] = operands as [Expr, Expr];
  if (!isId(id)) return null;
  if (op === 'eq' && bound.kind === 'constant' && bound.value === 0)
    return { count: u32(1), body: only.accept };
  if (op !== 'lt' || !isShared(bound)) return null;
  return { count: convert('u32', apply('max', bound, constant(bound.type, 0))), body: only.accept };
}

export function definitionsIn(body: Block): Map<Local, Expr> {
  const [definitions, seen] = [new Map<Local, Expr>(), new Set<Local>()];
  forEachStatement(body, (statement) => {
    for (const target of targetsOf(statement)) {
      if (statement.kind === 'assign' && !seen.has(target)) definitions.set(target, statement.value);
      else definitions.delete(target);
      seen.add(target);
    }
  });
  return definitions;
}
