/**
 * Removes `goto`, which the IR lacks.
 *
 * A jump puts its label's number in a variable. While that is set, statements are skipped, loops are left, and
 * whatever holds the label is entered, until the label clears it. A backward jump gets a loop around its span.
 *
 * Needs:   labels and jumps as the markers below. No jump enters a `continuing` block or leaves one, and only a
 *          switch without cases is entered.
 * Leaves:  plain IR. Nothing is copied, so it grows by a constant for each statement.
 *
 *   if (c) goto L; a(); L: b();   =>   if (c) to = 1; if (to == 0) a(); if (to == 1) to = 0; b();
 */
import { apply, assign, compare, read, select, u32 } from '../../ir/build';
import type { Block, Constant, Expr, Local, Statement } from '../../ir/ir';
import { blocksOf, forEachStatement } from '../../ir/walk';

const gotoTarget: Local = { name: 'goto', type: 'u32' };
const labelTarget: Local = { name: 'label', type: 'u32' };

export const gotoMarker = (label: number): Statement => assign(gotoTarget, u32(label));
export const labelMarker = (label: number): Statement => assign(labelTarget, u32(label));
export const isGoto = (statement: Statement): boolean =>
  statement.kind === 'assign' && statement.target === gotoTarget;
const isLabel = (statement: Statement): boolean =>
  statement.kind === 'assign' && statement.target === labelTarget;
const markedLabel = (marker: Statement): number =>
  ((marker as { value: Expr }).value as Constant).value as number;

/** Labels are numbered from 1 in the order of the source, so those inside any statement form a range. */
interface Summary {
  readonly first: number;
  readonly last: number;
  /** The labels of the jumps that reach the end of the statement or block, even if they are inside it. */
  readonly exits: ReadonlySet<number>;
}

const plain: Summary = { first: Infinity, last: 0, exits: new Set() };

/** The jumps that would wrongly bind to a loop made here. They leave it with a code, and are repeated after it. */
interface Traps {
  readonly break: Set<TrappedJump> | null;
  readonly continue: Set<TrappedJump> | null;
}

type TrappedJump = 'break' | 'continue';
const trapCodes = { break: 0x7fff_fffe, continue: 0x7fff_ffff };
const noTraps: Traps = { break: null, continue: null };

const when = (condition: Expr, accept: Block): Statement => ({ kind: 'if', condition, accept, reject: [] });

export function removeGotos(body: Block): Block {
  return new GotoRemover(body).rewriteFunction();
}

class GotoRemover {
  private readonly pending: Local = { name: 'jump', type: 'u32' };
  private readonly numbers = new Map<number, number>();
  private readonly summaries = new Map<Statement | Block, Summary>();

  constructor(private readonly body: Block) {
    forEachStatement(body, (statement) => {
      if (isLabel(statement)) this.numbers.set(markedLabel(statement), this.numbers.size + 1);
    });
  }

  rewriteFunction(): Block {
    return [this.setPending(0), ...this.rewriteBlock(this.body, [], noTraps)];
  }

  private numberIn(marker: Statement): number {
    return this.numbers.get(markedLabel(marker))!;
  }

  private summarise(statement: Statement): Summary {
    if (isGoto(statement)) return { ...plain, exits: new Set([this.numberIn(statement)]) };
    if (isLabel(statement))
      return { ...plain, first: this.numberIn(statement), last: this.numberIn(statement) };
    const blocks = blocksOf(statement);
    if (blocks.length === 0) return plain;
    return this.remember(statement, () => merge(blocks.map((block) => this.summariseBlock(block))));
  }

  private summariseBlock(block: Block): Summary {
    return this.remember(block, () => {
      const { first, last, exits } = merge(block.map((statement) => this.summarise(statement)));
      return { first, last, exits: new Set([...exits].filter((label) => label < first || label > last)) };
    });
  }

  private remember(key: Statement | Block, compute: () => Summary): Summary {
    if (!this.summaries.has(key)) this.summaries.set(key, compute());
    return this.summaries.get(key)!;
  }

  private setPending(value: number): Statement {
    return assign(this.pending, u32(value));
  }

  private isPending(first: number, last = first): Expr {
    if (first === last) return compare('eq', read(this.pending), u32(first));
    return compare('le', apply('sub', read(this.pending), u32(first)), u32(last - first));
  }

  /** `entries` are the labels inside the block that may be pending when it starts. */
  private rewriteBlock(block: Block, entries: readonly number[], traps: Traps): Statement[] {
    const steps: Step[] = block.map((statement) => ({
      statement,
      ...this.summarise(statement),
      entries: [],
    }));
    const holders = new Map<number, number>();
    steps.forEach(({ first, last }, at) => {
      for (let label = first; label <= last; label++) holders.set(label, at);
    });
    const targets = new Set([...entries, ...steps.flatMap(({ exits }) => [...exits])]);
    for (const label of targets) steps[holders.get(label) ?? -1]?.entries.push(label);

    const output = new Sequence(this.isPending(0), holders);
    output.expect(entries, -1);
    let at = 0;
    for (const [start, end] of backwardSpans(steps, holders)) {
      for (; at < start; at++) this.rewriteStep(output, steps[at]!, at, traps);
      this.rewriteSpan(output, steps.slice(start, end + 1), at, traps);
      at = end + 1;
    }
    for (; at < steps.length; at++) this.rewriteStep(output, steps[at]!, at, traps);
    return output.statements;
  }

  private rewriteStep(output: Sequence, step: Step, at: number, traps: Traps): void {
    const { statement, entries, first, last, exits } = step;
    if (isLabel(statement)) {
      if (entries.length > 0) output.addAlways(when(this.isPending(first), [this.setPending(0)]));
    } else if (entries.length === 0) output.addUnlessJumping(this.rewriteStatement(statement, [], traps), at);
    else {
      const isReached = apply('or', this.isPending(0), this.isPending(first, last));
      output.addAlways(when(isReached, this.rewriteStatement(statement, entries, traps)));
    }
    output.expect(exits, at);
  }

  /** The loop repeats while a label inside it is pending. */
  private rewriteSpan(output: Sequence, steps: readonly Step[], start: number, outer: Traps): void {
    const trapped = new Set<TrappedJump>();
    const inner = output.nested();
    inner.expect(
      steps.flatMap(({ entries }) => entries),
      -1,
    );
    steps.forEach((step, at) => {
      this.rewriteStep(inner, step, start + at, { break: trapped, continue: trapped });
    });
    const { first, last, exits } = merge(steps);
    const exitIf = apply('not', this.isPending(first, last));
    const loop: Statement = { kind: 'loop', body: inner.statements, continuing: [], exitIf };
    output.addAlways(when(apply('or', this.isPending(0), this.isPending(first, last)), [loop]));
    for (const kind of trapped) {
      const jump = [this.setPending(0), ...this.rewriteStatement({ kind }, [], outer)];
      output.addAlways(when(this.isPending(trapCodes[kind]), jump));
    }
    const leaving = [...exits].filter((label) => label < first || label > last);
    output.expect(leaving, start + steps.length - 1);
  }

  private rewriteStatement(statement: Statement, entries: readonly number[], traps: Traps): Statement[] {
    const rewrite = (block: Block, inner: Traps): Statement[] => {
      const { first, last } = this.summariseBlock(block);
      const own = entries.filter((label) => label >= first && label <= last);
      return this.rewriteBlock(block, own, inner);
    };
    switch (statement.kind) {
      case 'break':
      case 'continue': {
        const trap = traps[statement.kind]?.add(statement.kind);
        return trap ? [this.setPending(trapCodes[statement.kind]), statement] : [statement];
      }
      case 'if': {
        const { accept, reject } = statement;
        const condition =
          entries.length > 0 ? this.conditionOnEntry(statement.condition, accept) : statement.condition;
        return [{ kind: 'if', condition, accept: rewrite(accept, traps), reject: rewrite(reject, traps) }];
      }
      case 'loop': {
        const body = rewrite(statement.body, noTraps);
        if (this.summarise(statement).exits.size > 0)
          body.push(when(apply('not', this.isPending(0)), [{ kind: 'break' }]));
        return [{ ...statement, body, continuing: rewrite(statement.continuing, noTraps) }];
      }
      case 'switch': {
        const inner = { ...traps, break: null };
        const cases = statement.cases.map(({ values, body }) => ({ values, body: rewrite(body, inner) }));
        return [{ ...statement, cases, otherwise: rewrite(statement.otherwise, inner) }];
      }
      default:
        return [isGoto(statement) ? this.setPending(this.numberIn(statement)) : statement];
    }
  }

  private conditionOnEntry(condition: Expr, accept: Block): Expr {
    const { first, last } = this.summariseBlock(accept);
    if (last === 0) return apply('and', this.isPending(0), condition);
    return select(this.isPending(0), condition, this.isPending(first, last));
  }
}

interface Step extends Summary {
  readonly statement: Statement;
  /** The labels inside it that may be pending when it is reached. */
  readonly entries: number[];
}

function merge(parts: readonly Summary[]): Summary {
  const exits = new Set<number>();
  let { first, last } = plain;
  for (const part of parts) {
    first = Math.min(first, part.first);
    last = Math.max(last, part.last);
    for (const label of part.exits) exits.add(label);
  }
  return { first, last, exits };
}

/** The first and last positions of the steps that each backward jump spans, with those that overlap joined. */
function backwardSpans(steps: readonly Step[], holders: ReadonlyMap<number, number>): [number, number][] {
  const spans: [number, number][] = [];
  steps.forEach(({ exits }, end) => {
    let start = [...exits].reduce(
      (lowest, label) => Math.min(lowest, holders.get(label) ?? Infinity),
      Infinity,
    );
    if (start > end) return;
    while (spans.length > 0 && spans.at(-1)![1] >= start) start = Math.min(start, spans.pop()![0]);
    spans.push([start, end]);
  });
  return spans;
}

/** A block being written, which guards the statements that a jump may have to skip. */
class Sequence {
  readonly statements: Statement[] = [];
  /** The position of the furthest step that a pending jump may be heading for. */
  private furthest = -1;
  /** The body of the last guard, while more statements may join it. */
  private guarded: Statement[] | null = null;

  constructor(
    private readonly isIdle: Expr,
    private readonly holders: ReadonlyMap<number, number>,
  ) {}

  nested(): Sequence {
    return new Sequence(this.isIdle, this.holders);
  }

  /** After the step at `position`, a jump to any of `labels` may be pending. */
  expect(labels: Iterable<number>, position: number): void {
    for (const label of labels) {
      const holder = this.holders.get(label) ?? -1;
      this.furthest = Math.max(this.furthest, holder > position ? holder : Infinity);
      this.guarded = null;
    }
  }

  addAlways(statement: Statement): void {
    this.guarded = null;
    this.statements.push(statement);
  }

  addUnlessJumping(statements: readonly Statement[], position: number): void {
    if (position <= this.furthest && !this.guarded) {
      this.guarded = [];
      this.statements.push(when(this.isIdle, this.guarded));
    }
    (this.guarded ?? this.statements).push(...statements);
  }
}
