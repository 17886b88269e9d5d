/**
 * Lets a work-item that has a fault leave each loop that does not plainly count towards its end. A search that has run off
 * its array, or an unsigned counter that has passed 0, might otherwise never stop, and the fault never be reported.
 *
 * Needs:  the first fault in memory, as `record-faults` leaves it.
 * Leaves: loops with a barrier or a sub-group operation as they are, since the others would wait there.
 *
 *   while (s[i]) i++;   =>   while (no fault && s[i]) i++;
 */
import { goesOnIf, placeOf } from '../ir/build';
import type { Block, Expr, IrFunction, Local, Loop, Statement } from '../ir/ir';
import type { Pass } from '../ir/pass';
import { isOp } from '../ir/reduce';
import {
  assignedIn,
  countStatements,
  forEachRead,
  isConvergent,
  operandsOf,
  reachableFrom,
  rewriteFunctions,
  rewriteStatements,
  targetsOf,
} from '../ir/walk';
import { firstFault, ifFaulted } from './record-faults';

/** Of the temporaries between a counter and its step. */
const MAX_FOLLOWED = 4;

export const leaveLoops: Pass = {
  name: 'leave-loops',
  isFor: ({ recordsFaults }) => recordsFaults === true,
  run(entry, { faults }) {
    if (!faults) return entry;
    const checks = reaching(
      entry,
      (each) => each.kind === 'store' && placeOf(each.pointer).region === firstFault,
    );
    const waits = reaching(entry, isConvergent);
    return rewriteFunctions(entry, ({ body }) =>
      rewriteStatements(body, (each) =>
        each.kind === 'loop' && checks([each]) && !waits([each]) && !isCounted(each)
          ? { ...each, body: [...ifFaulted([{ kind: 'break' }]), ...each.body] }
          : each,
      ),
    );
  },
};

/** Gives a test of whether a block has such a statement, or calls a function that has. */
function reaching(entry: IrFunction, matches: (statement: Statement) => boolean): (block: Block) => boolean {
  const found = new Set<IrFunction>();
  const reaches = (block: Block): boolean =>
    countStatements(block, (each) => matches(each) || (each.kind === 'call' && found.has(each.callee))) > 0;
  for (const fn of reachableFrom(entry)) if (reaches(fn.body)) found.add(fn);
  return reaches;
}

/** Whether each round holds a counter against a bound that it moves towards. Neither may depend on what the round reads. */
function isCounted({ body, continuing, exitIf }: Loop): boolean {
  const round = [...body, ...continuing];
  const fixed = fixedIn(round);
  const doubtful = assignedIn(round.filter((each) => each.kind !== 'assign' && !fixed.has(each)));
  for (let known = -1; known < doubtful.size; ) {
    known = doubtful.size;
    for (const each of round)
      if (each.kind === 'assign' && readsAny(each.value, doubtful)) doubtful.add(each.target);
  }
  const trendOf = trendsIn(round, fixed);
  const isCount = (test: Expr, holds: boolean): boolean => {
    if (isOp(test, 'not')) return isCount(test.operands[0]!, !holds);
    if (isOp(test, holds ? 'and' : 'or')) return test.operands.every((each) => isCount(each, holds));
    if ((!isOp(test, 'lt') && !isOp(test, 'le')) || readsAny(test, doubtful)) return false;
    const [a, b] = test.operands as [Expr, Expr];
    // `0 <= i` always holds for a uint, and so does `i <= n - 1` where n is 0.
    const canFail = a.type === 'i32' || (a.type === 'u32' && holds === (test.op === 'lt'));
    return canFail && (trendOf(a) - trendOf(b)) * (holds ? 1 : -1) > 0;
  };
  return (
    round.map(goesOnIf).some((test) => test !== null && isCount(test, true)) ||
    (exitIf !== null && isCount(exitIf, false))
  );
}

/** Gives 1 for a value that rises from round to round, -1 for one that falls, 0 for one that stays, and else NaN. */
function trendsIn(round: Block, fixed: ReadonlySet<Statement>): (expr: Expr) => number {
  const moving = round.filter((each) => !fixed.has(each));
  const changing = assignedIn(moving);
  const trendOf = (expr: Expr, followed: readonly Local[]): number => {
    if (!readsAny(expr, changing)) return 0;
    if (expr.kind === 'local') {
      if (followed.includes(expr.local)) return 0;
      const [only, other] = moving.filter((each) => assignedIn([each]).has(expr.local));
      const isPlain = only?.kind === 'assign' && !other && followed.length < MAX_FOLLOWED;
      return isPlain ? trendOf(only.value, [...followed, expr.local]) : Number.NaN;
    }
    if (isOp(expr, 'convert')) return trendOf(expr.operands[0]!, followed);
    if (!isOp(expr, 'add') && !isOp(expr, 'sub')) return Number.NaN;
    const [from, step] = expr.operands as [Expr, Expr];
    if (readsAny(step, changing)) return Number.NaN;
    const trend = trendOf(from, followed);
    // A step that is only known at run time is taken to be positive.
    const sign = step.kind === 'constant' ? Math.sign(Number(step.value) | 0) : 1;
    return trend === 0 ? sign * (expr.op === 'add' ? 1 : -1) : trend;
  };
  return (expr) => trendOf(expr, []);
}

/** The first statements of a round, as far as they have the same operands in each, as in `i < starts[row + 1]`. */
function fixedIn(round: Block): Set<Statement> {
  const changing = assignedIn(round);
  const fixed = new Set<Statement>();
  for (const each of round) {
    const isPlain = each.kind === 'assign' || (each.kind === 'load' && !each.volatile);
    if (!isPlain || operandsOf(each).some((operand) => readsAny(operand, changing))) break;
    fixed.add(each);
    for (const target of targetsOf(each)) changing.delete(target);
  }
  return fixed;
}

function readsAny(expr: Expr, locals: ReadonlySet<Local>): boolean {
  let found = false;
  forEachRead(expr, (local) => {
    found ||= locals.has(local);
  });
  return found;
}
