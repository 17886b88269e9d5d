/** Decides how each local of a function is declared. */
import { read } from '../ir/build';
import type { Block, Expr, IrFunction, Local, Loop, Statement } from '../ir/ir';
import { isOp } from '../ir/reduce';
import { blocksOf, forEachRead, operandsOf, targetsOf } from '../ir/walk';

interface Span {
  start: number;
  end: number;
}

interface Usage {
  readonly reads: number[];
  readonly writes: { readonly at: number; readonly block: Span }[];
}

/** A loop that WGSL's `for` can express. Dawn proves those finite, and adds a 64-bit counter to all others. */
export interface CountedLoop {
  readonly counter: Local;
  /** The counter itself, unless it visibly starts as a constant. */
  readonly first: Expr;
  readonly condition: Expr;
  readonly next: Expr;
}

export class Scopes {
  private readonly usages = new Map<Local, Usage>();
  private readonly loops = new Map<Loop, Span>();
  private position = 0;

  constructor(private readonly fn: IrFunction) {
    this.survey(fn.body);
  }

  isRead(local: Local): boolean {
    return this.usageOf(local).reads.length > 0;
  }

  isWritten(local: Local): boolean {
    return this.usageOf(local).writes.length > 0;
  }

  /** Whether its only assignment is in sight of every read. */
  isLet(local: Local): boolean {
    const { reads, writes } = this.usageOf(local);
    if (writes.length !== 1 || this.fn.parameters.includes(local)) return false;
    return reads.every((at) => at > writes[0]!.at && at <= writes[0]!.block.end);
  }

  get variables(): Local[] {
    return [...this.usages.keys()].filter(
      (local) => !this.isLet(local) && !this.fn.parameters.includes(local),
    );
  }

  /** The loop's parts, if its counter changes only in its step and means nothing once the loop is over. */
  counted(loop: Loop, enclosing: readonly Statement[]): CountedLoop | null {
    const [test, step] = [loop.body[0], loop.continuing[0]];
    if (loop.exitIf || loop.continuing.length !== 1 || step?.kind !== 'assign' || test?.kind !== 'if')
      return null;
    if (test.accept[0]?.kind !== 'break' || test.reject.length > 0 || !isOp(test.condition, 'not'))
      return null;
    const { start, end } = this.loops.get(loop)!;
    const { reads, writes } = this.usageOf(step.target);
    const isInside = (at: number): boolean => at >= start && at <= end;
    const startsAfresh = enclosing.some((statement) => targetsOf(statement).includes(step.target));
    if (!startsAfresh || !reads.every(isInside) || writes.filter(({ at }) => isInside(at)).length > 1)
      return null;
    const last = enclosing.at(-1)!;
    const isConstant =
      last.kind === 'assign' && last.target === step.target && last.value.kind === 'constant';
    const first = isConstant ? last.value : read(step.target);
    return { counter: step.target, first, condition: test.condition.operands[0]!, next: step.value };
  }

  private usageOf(local: Local): Usage {
    if (!this.usages.has(local)) this.usages.set(local, { reads: [], writes: [] });
    return this.usages.get(local)!;
  }

  private survey(block: Block, closing: readonly Expr[] = []): void {
    const span = { start: this.position, end: 0 };
    const noteReads = (operands: readonly Expr[]): void => {
      this.position++;
      for (const operand of operands)
        forEachRead(operand, (local) => this.usageOf(local).reads.push(this.position));
    };
    for (const statement of block) {
      if (statement.kind === 'loop') {
        const start = this.position + 1;
        this.survey(statement.body);
        this.survey(statement.continuing, operandsOf(statement));
        this.loops.set(statement, { start, end: this.position });
        continue;
      }
      noteReads(operandsOf(statement));
      for (const target of targetsOf(statement))
        this.usageOf(target).writes.push({ at: this.position, block: span });
      for (const nested of blocksOf(statement)) this.survey(nested);
    }
    noteReads(closing);
    span.end = this.position;
  }
}
