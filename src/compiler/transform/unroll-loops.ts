/**
 * Writes out short loops, so that the arrays which they index can live in registers. It propagates values through round
 * after round, and keeps the result if each round decides whether the loop goes on, and one ends it within the budget.
 *
 * Needs:  resolved pointers.
 * Leaves: what `propagate` leaves.
 *
 *   for (i = 0; i < 2; i++) a[i] = i;   =>   a[0] = 0; a[1] = 1;
 */
import { inlinedSize } from '../analysis/size';
import { Sums } from '../analysis/sums';
import { placeOf, u32 } from '../ir/build';
import type { Block, Expr, Local, Loop, Statement } from '../ir/ir';
import type { FunctionPass } from '../ir/pass';
import { assignedIn, countStatements, isJump, isMemoryStatement, jumpsOut } from '../ir/walk';
import { Propagator } from './propagate';
import { oneRound } from './rounds';

/** In statements that are walked. A loop over a small private array gains most, and so gets twice as many. */
const BUDGET = 512;
/** A larger array stays in memory, however it is indexed. */
const MAX_BYTES_IN_REGISTERS = 1024;
/**
 * How much code an unrolled loop may call, in statements and operations. Drivers inline every call, and take minutes
 * over a hash function that is repeated for each byte of its input.
 */
const CALLED_CODE_BUDGET = 4096;

export const unrollLoops: FunctionPass = {
  name: 'unroll-loops',
  run: (fn, { specialisation }) => new Unroller(fn, specialisation).run(),
};

function accessesPrivateArray(statement: Statement): boolean {
  if (!isMemoryStatement(statement)) return false;
  const { region, bytes } = placeOf(statement.pointer);
  if (region.kind !== 'allocation' || region.space !== 'private') return false;
  return region.size <= MAX_BYTES_IN_REGISTERS && bytes.kind !== 'constant';
}

class Unroller extends Propagator {
  private readonly sums = new Sums();
  /** The loops that could not be unrolled, so that those around them do not try again in each round. */
  private readonly rolled = new Set<Loop>();
  /** How many loops around the current statement are being unrolled. */
  private depth = 0;
  /** The output blocks in which a condition turned out constant. A round that decides none ends the attempt. */
  private readonly decidedIn = new Set<Block>();
  private walked = 0;
  private called = 0;

  protected override statement(statement: Statement): void {
    this.walked++;
    if (statement.kind === 'call') this.called += inlinedSize(statement.callee);
    if (statement.kind !== 'loop' || this.rolled.has(statement) || !this.unroll(statement))
      super.statement(statement);
  }

  protected override define(temporary: Local, value: Expr): void {
    super.define(temporary, value);
    this.sums.define(temporary, value, this.unchanging);
  }

  protected override choose(given: Expr, accept: Block, reject: Block): void {
    // Only a loop's exit is decided from sums. Elsewhere `x + 1 < x` tests for overflow, and must still be computed.
    const condition = this.depth > 0 && accept[0]?.kind === 'break' ? this.sums.decide(given) : given;
    if (condition.kind === 'constant') this.decidedIn.add(this.output);
    super.choose(condition, accept, reject);
  }

  private unroll(loop: Loop): boolean {
    const round = oneRound(loop);
    if (!round) return false;
    const { called } = this;
    const limit =
      this.walked + (loop.unroll || countStatements(loop.body, accessesPrivateArray) > 0 ? 2 : 1) * BUDGET;
    const isAffordable = (): boolean => this.walked < limit && this.called - called < CALLED_CODE_BUDGET;
    this.depth++;
    const { body, learned } = this.branch([], () => {
      do this.walk(round);
      while (this.decidedIn.delete(this.output) && isAffordable() && !isJump(this.output.at(-1)));
    });
    this.depth--;
    if (!isJump(body.at(-1))) {
      this.called = called;
      this.rolled.add(loop);
      return false;
    }
    if (body.at(-1)!.kind === 'break') body.pop();
    if (jumpsOut(body, 'break')) {
      // A switch gives the remaining breaks something to leave.
      this.output.push({ kind: 'switch', selector: u32(0), cases: [], otherwise: body });
      // `learned` lacks what the branches that break have assigned, so forget all that a round assigns.
      this.forget(assignedIn(round));
    } else {
      this.adopt(body, learned);
    }
    return true;
  }
}
