/** Which locals hold a value that may yet be read, at the places where paths part or join. */
import type { Block, IrFunction, Local, Loop, Statement } from '../ir/ir';
import { blocksOf, forEachRead, operandsOf, targetsOf } from '../ir/walk';

type Live = ReadonlySet<Local>;
type Jumps = Readonly<Record<'break' | 'continue', Live>>;

const NONE: Live = new Set();

export class Liveness {
  /** At the start of each function's body, and of each block nested in it. */
  private readonly starts = new Map<Block, Live>();
  private readonly ends = new Map<Statement, Live>();

  /** @param isOfInterest Picks the statements after which to record, besides those that have blocks. */
  constructor(
    functions: readonly IrFunction[],
    private readonly isOfInterest: (statement: Statement) => boolean = () => false,
  ) {
    for (const { body } of functions) this.before(body, NONE, { break: NONE, continue: NONE }, true);
  }

  atStartOf(block: Block): Live {
    return this.starts.get(block)!;
  }

  after(statement: Statement): Live {
    return this.ends.get(statement)!;
  }

  private before(block: Block, after: Live, jumps: Jumps, records: boolean): Live {
    let live = new Set(after);
    for (let at = block.length - 1; at >= 0; at--) {
      const statement = block[at]!;
      const blocks = blocksOf(statement);
      if (records && (blocks.length > 0 || this.isOfInterest(statement))) record(this.ends, statement, live);
      if (statement.kind === 'loop') {
        live = new Set(this.beforeLoop(statement, live, records));
        continue;
      }
      if (blocks.length > 0) {
        const inner = statement.kind === 'switch' ? { ...jumps, break: live } : jumps;
        const following = live;
        live = new Set();
        for (const branch of blocks)
          for (const local of this.before(branch, following, inner, records)) live.add(local);
      } else if (statement.kind === 'break' || statement.kind === 'continue')
        live = new Set(jumps[statement.kind]);
      else if (statement.kind === 'return') live = new Set();
      else for (const target of targetsOf(statement)) live.delete(target);
      addReads(statement, live);
    }
    if (records) record(this.starts, block, live);
    return live;
  }

  /** One round finds what is live at the head. Only the inside needs a second, which starts from that. */
  private beforeLoop(loop: Loop, after: Live, records: boolean): Live {
    const round = (head: Live, recordsInside: boolean): Live => {
      const atEnd = new Set([...head, ...(loop.exitIf ? after : [])]);
      addReads(loop, atEnd);
      const atContinue = this.before(loop.continuing, atEnd, { break: after, continue: head }, recordsInside);
      return this.before(loop.body, atContinue, { break: after, continue: atContinue }, recordsInside);
    };
    const head = round(NONE, false);
    return records ? round(head, true) : head;
  }
}

/** Passes may put one object in several places. */
function record<Key>(places: Map<Key, Live>, key: Key, live: Live): void {
  const earlier = places.get(key);
  places.set(key, new Set(earlier ? [...earlier, ...live] : live));
}

function addReads(statement: Statement, live: Set<Local>): void {
  for (const operand of operandsOf(statement)) forEachRead(operand, (local) => live.add(local));
}
