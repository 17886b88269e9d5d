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
 *   for (; i < n; i++) A;   =>   while (four rounds are left) { A; i++; A; i++; A; i++; A; i++; } for (; i < n; i++) A;
 */
import { inlinedSize, inlinedSizeOf } from '../analysis/size';
import { accessedRegions } from '../analysis/usage';
import { apply, breakIf, compare, convert, goesOnIf, placeOf, u32 } from '../ir/build';
import type { Block, Expr, IrFunction, Local, Loop, Region, Statement } from '../ir/ir';
import type { Pass } from '../ir/pass';
import { isOp } from '../ir/reduce';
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
/** In statements and operations, with those of the functions called, which the driver inlines. */
const MAX_SIZE = 512;
/** If each repeated round must keep its exit, only Dawn's counter is saved, and that pays only in tiny loops. */
const MAX_SIZE_WITH_EXITS = 96;

export const widenLoops: Pass = {
  name: 'widen-loops',
  optional: true,
  isFor: ({ hasCostlyLoops }) => hasCostlyLoops,
  run(entry, { specialisation, capabilities }) {
    const functions = reachableFrom(entry);
    // Without placements, any two arguments may share bytes.
    const memoryOf = (region: Region): Region | number =>
      region.kind === 'argument' ? (specialisation?.placements?.[region.index]?.binding ?? -1) : region;
    const written = new Set(
      [...accessedRegions(functions)].flatMap(([region, use]) => (use.written ? [memoryOf(region)] : [])),
    );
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
    const widened = rewriteFunctions(entry, ({ body }) =>
      widen(body, isSlow, (region) => !written.has(memoryOf(region))),
    );
    return inlinedSize(widened) > (capabilities.inliningBudget ?? Infinity) ? entry : widened;
  },
};

/** @param isUnchanging Whether nothing in the kernel writes the region. */
function widen(
  body: Block,
  isSlow: (round: Block) => boolean,
  isUnchanging: (region: Region) => boolean,
): Block {
  return rewriteStatements(body, (loop) => {
    if (loop.kind !== 'loop') return loop;
    const round = oneRound(loop);
    if (!round || isSlow(round) || inlinedSizeOf(round) > MAX_SIZE) return loop;

    const writes = new Writes(round);
    const hoisted = writes.fixedLoads(round, isUnchanging);
    const [test, ...rest] = round.slice(hoisted.length);
    const enough = test && !jumpsOut(rest, 'break') && writes.enoughRounds(test, rest);
    // A loop with a constant bound and step has no counter added, and the driver unrolls it.
    if (enough === 'constant') return loop;
    if (!enough) return inlinedSizeOf(round) > MAX_SIZE_WITH_EXITS ? loop : repeating([], round);
    const widened = repeating([breakIf(apply('not', enough))], rest);
    return [...hoisted, widened, { ...loop, body: loop.body.slice(hoisted.length) }];
  });
}

function repeating(head: Block, round: Block): Loop {
  const body = [...head, ...Array.from({ length: ROUNDS }, () => round).flat()];
  return { kind: 'loop', body, continuing: [], exitIf: null, remark: `${ROUNDS} rounds at a time` };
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

  /** For a loop that counts up to a fixed bound, the condition that ROUNDS rounds are left. */
  enoughRounds(test: Statement, rest: Block): Expr | 'constant' | null {
    const goOn = goesOnIf(test);
    if (!goOn || (!isOp(goOn, 'lt') && !isOp(goOn, 'le'))) return null;
    const [position, bound] = goOn.operands as [Expr, Expr];
    const counter = withoutConstantTerm(withoutSignChange(position));
    if (counter.kind !== 'local' || !isWord(counter)) return null;
    const step = this.stepOf(counter.local, rest);
    if (!step || !this.isFixed(bound)) return null;
    if (bound.kind === 'constant' && step.kind === 'constant' && step.value === 1) return 'constant';
    const share = apply('div', convert('u32', apply('sub', bound, position)), u32(ROUNDS));
    return apply('and', goOn, compare('le', convert('u32', step), share));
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

const isWord = ({ type }: Expr): boolean => type === 'i32' || type === 'u32';

function withoutConstantTerm(expr: Expr): Expr {
  return isOp(expr, 'add') && expr.operands[1]!.kind === 'constant' ? expr.operands[0]! : expr;
}

function withoutSignChange(expr: Expr): Expr {
  return isOp(expr, 'convert') && isWord(expr) && isWord(expr.operands[0]!) ? expr.operands[0]! : expr;
}
