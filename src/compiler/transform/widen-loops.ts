/**
 * Makes small inner loops do several rounds at a time.
 *
 * Dawn gives each loop that it cannot prove finite a counter and a second exit. That costs instructions in every round,
 * and keeps the driver from unrolling the loop itself, so that loads wait for each other.
 *
 * Needs:  resolved pointers.
 * Leaves: the same accesses in the same order, except that loads of what never changes may come before the loop.
 *         Statements are repeated as they are, so `simplify` must follow. A kernel that would become too large for
 *         the driver stays as it is.
 *
 *   for (; i < n; i++) A;   =>   repeat (n - i) / 4 times { A; i++; A; i++; A; i++; A; i++; } for (; i < n; i++) A;
 */
import { inlinedSize, inlinedSizeOf } from '../analysis/size';
import { unchangingRegionsIn } from '../analysis/usage';
import { apply, assign, breakIf, compare, convert, goesOnIf, placeOf, read, select, u32 } from '../ir/build';
import type { Block, Expr, IrFunction, Local, Loop, Region, Statement } from '../ir/ir';
import type { Pass } from '../ir/pass';
import { isOp, withoutSignChange } from '../ir/reduce';
import { isWord } from '../ir/scalar';
import {
  countStatements,
  forEachRead,
  forEachStatement,
  isConvergent,
  jumpsOut,
  operandsOf,
  reachableFrom,
  rewriteFunctions,
  rewriteStatements,
  targetsOf,
} from '../ir/walk';
import { oneRound } from './rounds';

const ROUNDS = 4;
/** For a loop that is known to be long. */
const MANY_ROUNDS = 8;
/** In statements and operations, with those of the functions called. A launch waits while a plain variant compiles. */
const MAX_SIZE = { plain: 200, tuned: 512 };
/** If each repeated round must keep its exit, only Dawn's counter is saved, and that pays only in tiny loops. */
const MAX_SIZE_WITH_EXITS = 96;

export const widenLoops: Pass = {
  name: 'widen-loops',
  optional: true,
  isFor: ({ hasCostlyLoops }) => hasCostlyLoops,
  run(entry, { specialisation, capabilities }) {
    const functions = reachableFrom(entry);
    const isUnchanging = unchangingRegionsIn(functions, specialisation);
    // A round with an inner loop or a barrier is so slow that Dawn's counter does not matter. A sub-group's
    // work-items would part between the two loops.
    const slowFunctions = new Set<IrFunction>();
    const isSlow = (block: Block): boolean =>
      countStatements(
        block,
        (each) =>
          each.kind === 'loop' ||
          isConvergent(each) ||
          (each.kind === 'call' && slowFunctions.has(each.callee)),
      ) > 0;
    for (const fn of functions) if (isSlow(fn.body)) slowFunctions.add(fn);
    const maxSize = MAX_SIZE[specialisation?.tuning ? 'tuned' : 'plain'];
    const gainsLittle = (round: Block): boolean => isSlow(round) || inlinedSizeOf(round) > maxSize;
    const widened = rewriteFunctions(entry, ({ body }) => widen(body, gainsLittle, isUnchanging));
    return inlinedSize(widened) > (capabilities.inliningBudget ?? Infinity) ? entry : widened;
  },
};

/** @param isUnchanging Whether nothing in the kernel writes the region. */
function widen(
  body: Block,
  gainsLittle: (round: Block) => boolean,
  isUnchanging: (region: Region) => boolean,
): Block {
  return rewriteStatements(body, (loop) => {
    if (loop.kind !== 'loop') return loop;
    const round = oneRound(loop);
    if (!round || gainsLittle(round)) return loop;

    const writes = new Writes(round);
    const hoisted = writes.fixedLoads(round, isUnchanging);
    const [test, ...rest] = round.slice(hoisted.length);
    const rounds = isLong(test) && 2 * inlinedSizeOf(round) <= MAX_SIZE_WITH_EXITS ? MANY_ROUNDS : ROUNDS;
    const count = test && !jumpsOut(rest, 'break') && writes.countOf(test, rest);
    // A loop with a constant bound and step has no counter added, and the driver unrolls it.
    if (count === 'constant') return loop;
    if (!count) return inlinedSizeOf(round) > MAX_SIZE_WITH_EXITS ? loop : repeating(round, ROUNDS);
    const left: Local = { name: 'rounds', type: 'u32' };
    const widened = countingDown(apply('div', read(left), u32(rounds)), repeating(rest, rounds));
    const remainder = count.isExact
      ? countingDown(apply('rem', read(left), u32(rounds)), { ...loop, body: rest })
      : [{ ...loop, body: loop.body.slice(hoisted.length) }];
    return [...hoisted, assign(left, count.rounds), ...widened, ...remainder];
  });
}

/** Dawn only proves a loop finite that steps by one towards a constant. */
function countingDown(times: Expr, loop: Loop): Block {
  const turns: Local = { name: 'turns', type: 'u32' };
  const body = [breakIf(apply('not', compare('lt', u32(0), read(turns)))), ...loop.body];
  const continuing = [assign(turns, apply('sub', read(turns), u32(1)))];
  return [assign(turns, times), { ...loop, body, continuing, exitIf: null }];
}

function isLong(test: Statement | undefined): boolean {
  const goOn = goesOnIf(test);
  const bound = goOn && isOp(goOn, 'lt') && goOn.operands[1]!;
  return !!bound && bound.kind === 'constant' && bound.value >= 16 * MANY_ROUNDS;
}

function repeating(round: Block, rounds: number): Loop {
  const body = Array.from({ length: rounds }, () => round).flat();
  return { kind: 'loop', body, continuing: [], exitIf: null, remark: `${rounds} rounds at a time` };
}

/** What a loop changes. */
class Writes {
  private readonly counts = new Map<Local, number>();

  constructor(round: Block) {
    forEachStatement(round, (statement) => {
      for (const target of targetsOf(statement)) this.counts.set(target, (this.counts.get(target) ?? 0) + 1);
    });
  }

  /** The loads at the start of each round that always give the same, as in `i < starts[row + 1]`. */
  fixedLoads(round: Block, isUnchanging: (region: Region) => boolean): Block {
    const count = round.findIndex((statement) => {
      const isFixed =
        statement.kind === 'load' &&
        !statement.volatile &&
        isUnchanging(placeOf(statement.pointer).region) &&
        operandsOf(statement).every((operand) => this.isFixed(operand)) &&
        statement.targets.every((target) => this.counts.get(target) === 1);
      if (isFixed) for (const target of statement.targets) this.counts.delete(target);
      return !isFixed;
    });
    return round.slice(0, Math.max(count, 0));
  }

  /** For a loop that counts up to a fixed bound, how many rounds it is sure to do, and whether that is all. */
  countOf(test: Statement, rest: Block): { rounds: Expr; isExact: boolean } | 'constant' | null {
    const goOn = goesOnIf(test);
    if (!goOn || (!isOp(goOn, 'lt') && !isOp(goOn, 'le'))) return null;
    const [position, bound] = goOn.operands as [Expr, Expr];
    const counter = withoutConstantTerm(withoutSignChange(position));
    if (counter.kind !== 'local' || !isWord(counter.type)) return null;
    const step = this.stepOf(counter.local, rest);
    if (!step || !this.isFixed(bound)) return null;
    const isByOne = step.kind === 'constant' && step.value === 1;
    if (isByOne && position === counter && bound.kind === 'constant') return 'constant';
    const steps = apply('div', convert('u32', apply('sub', bound, position)), convert('u32', step));
    return { rounds: select(goOn, steps, u32(0)), isExact: isByOne && goOn.op === 'lt' };
  }

  private stepOf(counter: Local, rest: Block): Expr | null {
    const update = rest.find((statement) => statement.kind === 'assign' && statement.target === counter);
    if (this.counts.get(counter) !== 1 || update?.kind !== 'assign') return null;
    // `int i; i += get_global_size(0)` adds as unsigned, which gives the same bits.
    const sum = withoutSignChange(update.value);
    if (!isOp(sum, 'add')) return null;
    const [old, step] = sum.operands.map(withoutSignChange) as [Expr, Expr];
    return old.kind === 'local' && old.local === counter && this.isFixed(step) ? step : null;
  }

  private isFixed(expr: Expr): boolean {
    let fixed = true;
    forEachRead(expr, (local) => {
      fixed &&= !this.counts.has(local);
    });
    return fixed;
  }
}

function withoutConstantTerm(expr: Expr): Expr {
  return isOp(expr, 'add') && expr.operands[1]!.kind === 'constant' ? expr.operands[0]! : expr;
}
