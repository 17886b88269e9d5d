/** The locals that a loop steps by the same amount in each round, and how many rounds it can have. */
import { apply, goesOnIf } from '../ir/build';
import type { Expr, Local, Loop } from '../ir/ir';
import { withoutSignChange } from '../ir/reduce';
import { isWord } from '../ir/scalar';
import { forEachRead, forEachStatement, jumpsOut, targetsOf } from '../ir/walk';
import type { KnownValues } from './known-values';
import { limitsOf, type Range, type Ranges } from './ranges';
import { currentValue, type Term } from './terms';

export interface Inductions {
  /** NaN if there is no telling. */
  readonly rounds: Term;
  /** At the start of a round, but for the one that a `for` loop's own test ends. */
  readonly ranges: ReadonlyMap<Local, Range>;
}

/** @param known As it is before the loop. */
export function inductionsOf(loop: Loop, known: KnownValues, ranges: Ranges): Inductions {
  const { terms } = ranges;
  const writes = new Map<Local, number>();
  forEachStatement([loop], (statement) => {
    for (const target of targetsOf(statement)) writes.set(target, (writes.get(target) ?? 0) + 1);
  });
  const invariant = (expr: Expr): Range | null => {
    let changes = !isWord(expr.type);
    forEachRead(expr, (local) => {
      changes ||= writes.has(local);
    });
    return changes ? null : known.rangeOf(known.valueOf(expr));
  };
  const before = (local: Local): Range => known.rangeOf(known.valueOfLocal(local));

  // What each round assigns exactly once, and the local whose next value a temporary holds.
  const steps = new Map<Local, Range>();
  const stepped = new Map<Local, { readonly from: Local; readonly step: Range }>();
  const found = new Map<Local, Range>();
  let halvings: Local | null = null;
  for (const statement of [...(jumpsOut(loop.body, 'continue') ? [] : loop.body), ...loop.continuing]) {
    if (statement.kind !== 'assign' || writes.get(statement.target) !== 1 || !isWord(statement.target.type))
      continue;
    const { target } = statement;
    const value = withoutSignChange(statement.value);
    if (value.kind === 'local' && stepped.has(value.local)) stepped.set(target, stepped.get(value.local)!);
    const from = value.kind === 'op' ? withoutSignChange(value.operands[0]!) : null;
    if (value.kind === 'op' && from?.kind === 'local' && value.operands[1]) {
      const by = invariant(value.operands[1]);
      if (by && (value.op === 'add' || value.op === 'sub'))
        stepped.set(target, {
          from: from.local,
          step: value.op === 'add' ? by : ranges.product(by, [-1, -1]),
        });
      else if (by && from.local === target && shrinks(value.op, by)) {
        const start = ranges.within(before(target), [0, 2 ** 31 - 1]);
        if (start) found.set(target, [0, start[1]]);
        if (start) halvings = target;
      }
    }
    if (stepped.get(target)?.from === target) steps.set(target, stepped.get(target)!.step);
  }

  /** @param isAfterStep Whether the test comes at the end of a round. */
  const roundsWhile = (test: Expr, holds: boolean, isAfterStep: boolean): Term | null => {
    if (test.kind !== 'op') return null;
    const [a, b] = test.operands as [Expr, Expr];
    if (test.op === 'not') return roundsWhile(a, !holds, isAfterStep);
    if (test.op === (holds ? 'and' : 'or'))
      return roundsWhile(a, holds, isAfterStep) ?? roundsWhile(b, holds, isAfterStep);
    const isUnequal = test.op === (holds ? 'ne' : 'eq');
    if ((test.op !== 'lt' && test.op !== 'le' && !isUnequal) || !isWord(a.type)) return null;

    const [lower, upper] = holds ? [a, b] : [b, a];
    const counter = [lower, upper]
      .map(withoutSignChange)
      .findIndex((side) => side.kind === 'local' && writes.has(side.local));
    if (counter < 0) return null;
    const { local } = withoutSignChange(counter === 0 ? lower : upper) as Expr & { kind: 'local' };
    const given = invariant(counter === 0 ? upper : lower);
    const isStrict = isUnequal || holds === (test.op === 'lt');
    if (given && local === halvings && (counter === 1 || isUnequal))
      return given.every(
        (end) => typeof end === 'number' && end >= (isStrict ? 0 : 1) && (end === 0 || !isUnequal),
      )
        ? 33
        : null;
    const owner = isAfterStep && !steps.has(local) ? stepped.get(local)?.from : local;
    const step = owner && steps.get(owner);
    if (!given || !step || stepped.get(local) !== stepped.get(owner)) return null;

    // Counting down is counting up, mirrored.
    const sign = (isUnequal ? currentValue(step[0]) > 0 : counter === 0) ? 1 : -1;
    const [start, bound, by, limits] = [
      ranges.as(a.type, before(owner)),
      ranges.as(a.type, given),
      step,
      limitsOf(a.type),
    ].map((range) => ranges.product(range, [sign, sign])) as [Range, Range, Range, Range];
    const last = terms.add(bound[1], isStrict ? -1 : 0);
    const margins = [
      terms.add(by[0], -1),
      terms.sub(limits[1], terms.add(terms.max(last, start[1]), by[1])),
      ...(isUnequal
        ? [terms.sub(1, by[1]), terms.sub(bound[0], terms.add(start[1], Number(isAfterStep)))]
        : []),
    ];
    const rounds = terms.max(1, terms.add(terms.floorDiv(terms.sub(last, start[0]), by[0]), 1));
    return (
      ranges.provided(
        [rounds, rounds],
        margins.reduce((x, y) => terms.min(x, y)),
      )?.[0] ?? null
    );
  };

  const first = goesOnIf(loop.body[0]);
  const rounds =
    (first && roundsWhile(first, true, false)) ??
    (loop.exitIf && roundsWhile(apply('not', loop.exitIf), true, true));
  if (rounds === null) return { rounds: Number.NaN, ranges: found };
  for (const [local, step] of steps)
    found.set(local, ranges.sum(before(local), ranges.product(step, [0, terms.add(rounds, -1)])));
  return { rounds, ranges: found };
}

function shrinks(op: string, [by, same]: Range): boolean {
  return typeof by === 'number' && by === same && (op === 'div' ? by > 1 : op === 'shr' && by > 0 && by < 32);
}
