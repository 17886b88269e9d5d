/** Cuts a kernel into the statements that a group runs as one, and the stretches between them that each work-item runs. */
import type { Block, Statement } from '../../ir/ir';
import { blocksOf, isJump } from '../../ir/walk';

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
