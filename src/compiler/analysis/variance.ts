/** What differs between work-items that one invocation runs together, and which statements they can run in step. */

import { isReturn } from '../ir/inline';
import type { Block, Expr, Local, Operation, Statement } from '../ir/ir';
import { isWord } from '../ir/scalar';
import { blocksOf, countStatements, forEachStatement, jumpsOut, operandsOf, targetsOf } from '../ir/walk';

export const isPrivate = (leaf: Expr): boolean =>
  leaf.kind === 'region' && leaf.region.kind === 'allocation' && leaf.region.space === 'private';

/** In the place of a count of common bits: the whole value is the same. */
const ALL = Number.POSITIVE_INFINITY;
/** A bit of the result depends on no higher bit of an operand. */
const UPWARD = new Set<Operation>(['add', 'sub', 'mul', 'neg', 'and', 'or', 'xor', 'not', 'convert']);

export class Variance {
  /** For each local that differs: how many of its low bits do not. */
  private readonly locals = new Map<Local, number>();
  /** The branches and loops in which the work-items may go different ways. */
  private readonly split = new Set<Statement>();
  private hasChanged = true;

  /**
   * @param differs Tells which ids differ.
   * @param step Divides their differences. So work-items that are 64 apart share `id & 63`, and all that follows from it.
   */
  constructor(
    body: Block,
    private readonly differs: (leaf: Expr) => boolean,
    private readonly step = 1,
  ) {
    while (this.hasChanged) {
      this.hasChanged = false;
      this.survey(body);
    }
  }

  ofLocal(local: Local): boolean {
    return this.locals.has(local);
  }

  ofExpr(expr: Expr): boolean {
    return this.commonBitsOf(expr) !== ALL;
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
      if (blocks.length > 0 && !this.split.has(statement)) {
        this.split.add(statement);
        this.hasChanged = true;
      }
      const bits = statement.kind === 'assign' ? this.commonBitsOf(statement.value) : 0;
      forEachStatement([statement], (each) => {
        for (const target of targetsOf(each)) this.limit(target, bits);
      });
    }
  }

  private limit(local: Local, commonBits: number): void {
    if (commonBits >= (this.locals.get(local) ?? ALL)) return;
    this.locals.set(local, commonBits);
    this.hasChanged = true;
  }

  private commonBitsOf(expr: Expr): number {
    if (expr.kind === 'local') return this.locals.get(expr.local) ?? ALL;
    if (expr.kind === 'image') return this.ofExpr(expr.image) ? 0 : ALL;
    if (expr.kind !== 'op')
      return this.differs(expr) ? 31 - Math.clz32(this.step & -this.step) : isPrivate(expr) ? 0 : ALL;
    const { op, type, operands } = expr;
    const bits = Math.min(...operands.map((operand) => this.commonBitsOf(operand)));
    if (bits === ALL) return ALL;
    if (!isWord(type) || !isWord(operands[0]!.type)) return 0;
    const given = operands[1]?.kind === 'constant' ? Number(operands[1].value) >>> 0 : Number.NaN;
    if (op === 'and' && given < 2 ** bits) return ALL;
    if (op === 'rem' && type === 'u32' && 2 ** bits % given === 0) return ALL;
    if (op === 'shr') return given < bits ? bits - given : 0;
    return UPWARD.has(op) || (op === 'shl' && given >= 0) ? bits : 0;
  }
}

const jumpsAway = (statement: Statement): boolean =>
  jumpsOut([statement], 'break') ||
  jumpsOut([statement], 'continue') ||
  countStatements([statement], isReturn) > 0;
