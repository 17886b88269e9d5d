/** Decides where and how each local of a function is declared. */
import type { Assign, Block, Expr, IrFunction, Local, Loop, Statement } from '../../ir/ir';
import { blocksOf, forEachRead, operandsOf, targetsOf } from '../../ir/walk';

/** Statements are numbered in the order of the text, and a span holds those of a block or a loop. */
interface Span {
  start: number;
  end: number;
}

interface Write {
  readonly at: number;
  readonly block: Span;
  readonly statement: Statement;
}

interface Usage {
  readonly reads: number[];
  readonly writes: Write[];
}

export class Scopes {
  private readonly usages = new Map<Local, Usage>();
  private readonly loops = new Map<Loop, Span & { readonly block: Span }>();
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

  /** The keyword with which the first assignment declares the local, if that is in sight of every use. */
  keywordOf(local: Local): 'let' | 'var' | null {
    const { reads, writes } = this.usageOf(local);
    const [first, ...others] = writes;
    if (!first || this.fn.parameters.includes(local)) return null;
    const isInSight = (at: number): boolean => at > first.at && at <= first.block.end;
    if (!reads.every(isInSight) || !others.every(({ at }) => isInSight(at))) return null;
    return others.length > 0 ? 'var' : 'let';
  }

  /** The locals to declare at the top of the function. */
  get hoisted(): Local[] {
    return [...this.usages.keys()].filter(
      (local) => !this.keywordOf(local) && !this.fn.parameters.includes(local),
    );
  }

  /**
   * The assignment that starts `counter`, if it can move into the header of the loop that steps it. Dawn only proves a
   * loop finite that declares its own counter and has a constant bound, and adds a 64-bit counter to all others.
   */
  startOf(counter: Local, loop: Loop): Assign | undefined {
    const { start, end, block } = this.loops.get(loop)!;
    const { reads, writes } = this.usageOf(counter);
    const [first] = writes as [Write];
    if (writes.length !== 2 || first.block !== block || first.at >= start || !this.keywordOf(counter))
      return undefined;
    if (first.statement.kind !== 'assign' || !reads.every((at) => at >= start && at <= end)) return undefined;
    let isFixed = true;
    forEachRead(first.statement.value, (local) => {
      isFixed &&= !this.isWritten(local) || this.keywordOf(local) === 'let';
    });
    return isFixed || first.at + 1 === start ? first.statement : undefined;
  }

  private usageOf(local: Local): Usage {
    if (!this.usages.has(local)) this.usages.set(local, { reads: [], writes: [] });
    return this.usages.get(local)!;
  }

  /** @param closing What is read at the block's end. */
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
        this.loops.set(statement, { start, end: this.position, block: span });
        continue;
      }
      noteReads(operandsOf(statement));
      for (const target of targetsOf(statement))
        this.usageOf(target).writes.push({ at: this.position, block: span, statement });
      for (const nested of blocksOf(statement)) this.survey(nested);
    }
    noteReads(closing);
    span.end = this.position;
  }
}
