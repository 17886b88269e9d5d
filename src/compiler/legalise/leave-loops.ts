/**
 * Lets a work-item that has a fault leave each loop whose end depends on what it reads. A search that has run off its
 * array might otherwise never end, and the fault never be reported.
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

/** Whether each round compares the order of two values that do not depend on what it reads. */
function isCounted({ body, continuing, exitIf }: Loop): boolean {
  const round = [...body, ...continuing];
  const fixed = fixedIn(round);
  const doubtful = assignedIn(round.filter((each) => each.kind !== 'assign' && !fixed.has(each)));
  for (let known = -1; known < doubtful.size; ) {
    known = doubtful.size;
    for (const each of round)
      if (each.kind === 'assign' && readsAny(each.value, doubtful)) doubtful.add(each.target);
  }
  const isCount = (test: Expr): boolean =>
    isOp(test, 'not') || isOp(test, 'and')
      ? test.operands.every(isCount)
      : (isOp(test, 'lt') || isOp(test, 'le')) && !readsAny(test, doubtful);
  return [...round.map(goesOnIf), exitIf].some((test) => test !== null && isCount(test));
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
