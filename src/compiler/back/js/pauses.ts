/** Finds where a function can stop at a barrier, and which of its locals it needs when it goes on. */
import type { Block, IrFunction, Local, Loop, Statement } from '../../ir/ir';
import { blocksOf, forEachRead, operandsOf, targetsOf } from '../../ir/walk';

export interface Pauses {
  /** The barriers, the calls that can reach one, and the statements around them. */
  readonly statements: ReadonlySet<Statement>;
  /** For each such barrier or call, the locals whose values are read between it and the next. */
  readonly needed: ReadonlyMap<Statement, ReadonlySet<Local>>;
}

type Live = Set<Local>;
type Jumps = Readonly<Record<'break' | 'continue', ReadonlySet<Local>>>;

/** Null if the function reaches no barrier. */
export function findPauses(fn: IrFunction, calleePauses: (callee: IrFunction) => boolean): Pauses | null {
  const statements = new Set<Statement>();
  const mark = (block: Block): boolean => {
    for (const statement of block) {
      const pauses =
        statement.kind === 'barrier' || (statement.kind === 'call' && calleePauses(statement.callee));
      if (blocksOf(statement).map(mark).includes(true) || pauses) statements.add(statement);
    }
    return block.some((statement) => statements.has(statement));
  };
  if (!mark(fn.body)) return null;
  const liveness = new Liveness(statements);
  liveness.before(fn.body, new Set(), { break: new Set(), continue: new Set() }, true);
  return { statements, needed: liveness.needed };
}

/** A pause ends the life of every local, as each is loaded again where it is needed. */
class Liveness {
  readonly needed = new Map<Statement, Live>();

  constructor(private readonly pausing: ReadonlySet<Statement>) {}

  /** The locals that are live before the block, given those after it. */
  before(block: Block, after: Iterable<Local>, jumps: Jumps, records: boolean): Live {
    let live = new Set(after);
    for (const statement of block.toReversed()) {
      const recordsHere = records && this.pausing.has(statement);
      if (statement.kind === 'loop') {
        live = this.beforeLoop(statement, live, recordsHere);
        continue;
      }
      if (statement.kind === 'if' || statement.kind === 'switch') {
        const inner = statement.kind === 'switch' ? { ...jumps, break: live } : jumps;
        live = new Set(
          blocksOf(statement).flatMap((branch) => [...this.before(branch, live, inner, recordsHere)]),
        );
      } else if (statement.kind === 'break' || statement.kind === 'continue')
        live = new Set(jumps[statement.kind]);
      else if (statement.kind === 'return') live = new Set();
      else {
        for (const target of targetsOf(statement)) live.delete(target);
        if (recordsHere) this.record(statement, live);
        if (this.pausing.has(statement)) live = new Set();
      }
      addReads(statement, live);
    }
    return live;
  }

  /** Passes may put one statement object in several places. */
  private record(statement: Statement, live: Live): void {
    this.needed.set(statement, new Set([...(this.needed.get(statement) ?? []), ...live]));
  }

  /** One round finds what is live at the head. Only the inside needs a second, which starts from that. */
  private beforeLoop(loop: Loop, after: Live, records: boolean): Live {
    const round = (head: Live, recordsInside: boolean): Live => {
      const atEnd = new Set([...head, ...(loop.exitIf ? after : [])]);
      addReads(loop, atEnd);
      const atContinue = this.before(loop.continuing, atEnd, { break: after, continue: head }, recordsInside);
      return this.before(loop.body, atContinue, { break: after, continue: atContinue }, recordsInside);
    };
    const head = round(new Set(), false);
    return records ? round(head, true) : head;
  }
}

function addReads(statement: Statement, live: Live): void {
  for (const operand of operandsOf(statement)) forEachRead(operand, (local) => live.add(local));
}
