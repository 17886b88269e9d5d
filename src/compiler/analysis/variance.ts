/** What differs between work-items that one invocation runs together, and which statements they can run in step. */

import { isReturn } from '../ir/inline';
import type { Block, Expr, Local, Statement } from '../ir/ir';
import {
  blocksOf,
  countStatements,
  forEachExpr,
  forEachStatement,
  jumpsOut,
  operandsOf,
  targetsOf,
} from '../ir/walk';

export const isPrivate = (leaf: Expr): boolean =>
  leaf.kind === 'region' && leaf.region.kind === 'allocation' && leaf.region.space === 'private';

export class Variance {
  private readonly locals = new Set<Local>();
  /** The branches and loops in which the work-items may go different ways. */
  private readonly split = new Set<Statement>();

  /** @param differs Tells which ids differ. */
  constructor(
    body: Block,
    private readonly differs: (leaf: Expr) => boolean,
  ) {
    for (let known = -1; known < this.locals.size + this.split.size; ) {
      known = this.locals.size + this.split.size;
      this.survey(body);
    }
  }

  ofLocal(local: Local): boolean {
    return this.locals.has(local);
  }

  ofExpr(expr: Expr): boolean {
    let varies = false;
    forEachExpr(expr, (part) => {
      varies ||= part.kind === 'local' ? this.locals.has(part.local) : this.differs(part) || isPrivate(part);
    });
    return varies;
  }

  /** Whether each work-item needs its own copy of the statement. */
  ofStatement(statement: Statement): boolean {
    if (blocksOf(statement).length > 0) return this.split.has(statement);
    if (statement.kind === 'declare') return true;
    return (
      targetsOf(statement).some((target) => this.locals.has(target)) ||
      operandsOf(statement).some((operand) => this.ofExpr(operand))
    );
  }

  private survey(block: Block): void {
    for (const statement of block) {
      const blocks = blocksOf(statement);
      if (!this.split.has(statement)) for (const nested of blocks) this.survey(nested);
      const varies =
        operandsOf(statement).some((operand) => this.ofExpr(operand)) ||
        blocks.flat().some((inner) => this.split.has(inner) && jumpsAway(inner));
      if (!varies && !this.ofStatement(statement)) continue;
      if (blocks.length > 0) this.split.add(statement);
      forEachStatement([statement], (each) => {
        for (const target of targetsOf(each)) this.locals.add(target);
      });
    }
  }
}

const jumpsAway = (statement: Statement): boolean =>
  jumpsOut([statement], 'break') ||
  jumpsOut([statement], 'continue') ||
  countStatements([statement], isReturn) > 0;
