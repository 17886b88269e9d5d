/**
 * Propagates constants and copies through one function, drops the branches that they decide, inlines calls, and unrolls
 * short loops.
 *
 * Each computed value gets a temporary that is assigned once, and a variable is known to equal such a value until
 * control flow joins. Temporaries never change, so nothing known ever has to be checked again. Wherever a jump lands,
 * all that the loop or switch assigns is forgotten. Nothing is assumed of memory, but for program-scope constants.
 *
 * Needs:  resolved pointers, if it is to unroll.
 * Leaves: effects in their order, nothing after a jump in a block, and a fresh temporary as the target of each load,
 *         atomic and call. Assignments that nobody reads any more stay for `removeDeadCode`.
 *
 *   x = a * b; y = x; f(y);   =>   t = a * b; x = t; y = t; f(t);
 */

import { Sums } from '../analysis/sums';
import { apply, assign, read, u32 } from '../ir/build';
import type { Block, Call, Expr, IrFunction, Local, Loop, Statement, Switch } from '../ir/ir';
import { isOp } from '../ir/reduce';
import { normalise } from '../ir/scalar';
import { assignedIn, jumpsOut, mapBlocks, mapLeaves, mapOperands, mapTargets, targetsOf } from '../ir/walk';
import { inlined } from './inline';
import { loadConstant } from './load-constant';
import { CALLED_CODE_BUDGET, inlinedSize, oneRound, unrollingBudget } from './rounds';

export interface Surroundings {
  /** What is known of a leaf that is not a local. */
  substitute(leaf: Expr): Expr;
  /** The function to call in place of the given call's, and whether to inline it. */
  planCall(call: Call): { call: Call; inline: boolean };
  /** Whether to write out short loops whose end can be foreseen. */
  readonly unroll: boolean;
}

type Known = Map<Local, Expr | undefined>;

/** What lowering calls a value that is no variable of the source. */
const UNNAMED = 't';

const isJump = (statement: Statement | undefined): boolean =>
  statement?.kind === 'break' || statement?.kind === 'continue' || statement?.kind === 'return';

export function propagate(fn: IrFunction, surroundings: Surroundings): Block {
  const assigned = assignedIn(fn.body);
  const unchanging = new Set(fn.parameters.filter((parameter) => !assigned.has(parameter)));
  const propagator = new Propagator(surroundings, unchanging);
  propagator.walk(fn.body);
  return propagator.output;
}

class Propagator {
  output: Statement[] = [];
  private readonly known: Known = new Map();
  /** For each variable that the current branch has changed, what was known of it before. */
  private before: Known = new Map();
  /** Whether a condition has turned out constant in the current branch. */
  private decided = false;
  private walked = 0;
  /** How many loops around the current statement are being unrolled. */
  private unrolling = 0;
  /** The size of all that the calls so far bring in. */
  private called = 0;
  private readonly sums = new Sums();
  /** The loops that could not be unrolled, so that those around them do not try again in each round. */
  private readonly rolled = new Set<Loop>();
  /** Temporaries that take the name of the first variable to get their value, for the reader of generated code. */
  private readonly unnamed = new Map<Local, { name: string }>();

  constructor(
    private readonly surroundings: Surroundings,
    private readonly unchanging: Set<Local>,
  ) {}

  walk(block: Block): void {
    for (const statement of block) {
      if (isJump(this.output.at(-1))) return;
      this.walked++;
      if (statement.kind === 'loop') this.loop(statement);
      else this.statement(mapOperands(statement, this.evaluate));
    }
  }

  private readonly evaluate = (expr: Expr): Expr =>
    mapLeaves(expr, (leaf) =>
      leaf.kind === 'local' ? (this.known.get(leaf.local) ?? leaf) : this.surroundings.substitute(leaf),
    );

  private statement(statement: Statement): void {
    if (statement.kind === 'assign') this.assign(statement.target, statement.value);
    else if (statement.kind === 'if') this.choose(statement.condition, statement.accept, statement.reject);
    else if (statement.kind === 'switch') this.switch(statement);
    else if (statement.kind === 'call') this.call(statement);
    else {
      const assignments = statement.kind === 'load' && loadConstant(statement);
      if (assignments) this.walk(assignments);
      else this.emit(statement);
    }
  }

  private emit(statement: Statement): void {
    const renamed = mapTargets(statement, (target) => this.temporary(target));
    this.output.push(renamed);
    const temporaries = targetsOf(renamed);
    for (const [at, target] of targetsOf(statement).entries()) this.assign(target, read(temporaries[at]!));
  }

  private temporary({ name, type }: Local): Local {
    const local = { name, type };
    this.unchanging.add(local);
    if (name === UNNAMED) this.unnamed.set(local, local);
    return local;
  }

  private isStable(value: Expr): boolean {
    if (value.kind === 'local') return this.unchanging.has(value.local);
    if (value.kind === 'image') return this.isStable(value.image);
    if (isOp(value, 'offset'))
      return value.operands[0]!.kind === 'region' && value.operands[1]!.kind === 'constant';
    return value.kind !== 'op';
  }

  private assign(target: Local, value: Expr): void {
    let stable = value;
    if (!this.isStable(value)) {
      const temporary = this.temporary(target);
      this.output.push(assign(temporary, value));
      this.sums.define(temporary, value, this.unchanging);
      stable = read(temporary);
    } else if (value.kind === 'local') {
      const unnamed = this.unnamed.get(value.local);
      if (unnamed?.name === UNNAMED) unnamed.name = target.name;
    }
    this.output.push(assign(target, stable));
    this.learn(target, stable);
  }

  private learn(local: Local, value: Expr | undefined): void {
    if (!this.before.has(local)) this.before.set(local, this.known.get(local));
    this.known.set(local, value);
  }

  /** Walks a block that may not run, and hands back what it learned without keeping it. */
  private branch(block: Block, atEnd?: () => void): { body: Statement[]; learned: Known } {
    const { output, before, decided } = this;
    [this.output, this.before] = [[], new Map()];
    this.walk(block);
    atEnd?.();
    const result = { body: this.output, learned: new Map() as Known };
    for (const [local, value] of this.before) {
      result.learned.set(local, this.known.get(local));
      this.known.set(local, value);
    }
    [this.output, this.before, this.decided] = [output, before, decided];
    return result;
  }

  /** Goes on from a branch that turned out to be the only way. */
  private adopt(body: Block, learned: Known): void {
    for (const statement of body) this.output.push(statement);
    for (const [local, value] of learned) this.learn(local, value);
  }

  private forget(locals: Iterable<Local>): void {
    for (const local of locals) this.learn(local, undefined);
  }

  private choose(condition: Expr, accept: Block, reject: Block): void {
    // Elsewhere, `x + 1 < x` is a test for overflow, which should come out as it does on `cpu`.
    if (this.unrolling > 0 && accept[0]?.kind === 'break') condition = this.sums.decide(condition);
    if (condition.kind === 'constant') {
      this.decided = true;
      this.walk(condition.value ? accept : reject);
      return;
    }
    let [first, second] = [this.branch(accept), this.branch(reject)];
    if (!isJump(first.body.at(-1)) && isJump(second.body.at(-1))) {
      [first, second, condition] = [second, first, apply('not', condition)];
    }
    if (isJump(first.body.at(-1))) {
      // Nothing joins here, so the other branch simply goes on.
      this.output.push({ kind: 'if', condition, accept: first.body, reject: [] });
      this.adopt(second.body, second.learned);
    } else {
      this.output.push({ kind: 'if', condition, accept: first.body, reject: second.body });
      this.forget([...first.learned.keys(), ...second.learned.keys()]);
    }
  }

  private switch(statement: Switch): void {
    const { selector } = statement;
    if (selector.kind === 'constant') {
      const isSelected = (value: number): boolean => normalise(selector.type, value) === selector.value;
      const taken = statement.cases.find(({ values }) => values.some(isSelected));
      const otherwise = taken?.body ?? statement.otherwise;
      const body = otherwise.at(-1)?.kind === 'break' ? otherwise.slice(0, -1) : otherwise;
      if (!jumpsOut(body, 'break')) {
        this.walk(body);
        return;
      }
      statement = { ...statement, cases: [], otherwise };
    }
    this.output.push(mapBlocks(statement, (block) => this.branch(block).body));
    this.forget(assignedIn([statement]));
  }

  private loop(loop: Loop): void {
    const runsOnce = loop.exitIf?.kind === 'constant' && loop.exitIf.value === 1;
    if (runsOnce && !jumpsOut(loop.body, 'break') && !jumpsOut(loop.body, 'continue')) {
      this.walk([...loop.body, ...loop.continuing]);
      return;
    }
    if (this.surroundings.unroll && !this.rolled.has(loop) && this.unroll(loop)) return;
    this.rolled.add(loop);
    this.forget(assignedIn([loop]));
    const { body } = this.branch(loop.body);
    let exitIf: Expr | null = null;
    const continuing = this.branch(loop.continuing, () => {
      exitIf = loop.exitIf && this.evaluate(loop.exitIf);
    }).body;
    if (body[0]?.kind !== 'break') this.output.push({ ...loop, body, continuing, exitIf });
  }

  /** Walks round after round for as long as each decides something, and keeps the result if the loop ends so. */
  private unroll(loop: Loop): boolean {
    const round = oneRound(loop);
    if (!round) return false;
    const limit = this.walked + unrollingBudget(loop);
    const { called } = this;
    const isAffordable = (): boolean => this.walked < limit && this.called - called < CALLED_CODE_BUDGET;
    const { body, learned } = this.branch([], () => {
      this.unrolling++;
      do {
        this.decided = false;
        this.walk(round);
      } while (this.decided && isAffordable() && !isJump(this.output.at(-1)));
      this.unrolling--;
    });
    if (!isJump(body.at(-1))) {
      this.called = called;
      return false;
    }
    if (body.at(-1)!.kind === 'break') body.pop();
    if (jumpsOut(body, 'break')) {
      // A switch gives the remaining breaks something to leave.
      this.output.push({ kind: 'switch', selector: u32(0), cases: [], otherwise: body });
      // Not just what was learned: a branch that breaks may have assigned more.
      this.forget(assignedIn(round));
    } else {
      this.adopt(body, learned);
    }
    return true;
  }

  private call(original: Call): void {
    const { call, inline } = this.surroundings.planCall(original);
    if (inline) this.walk(inlined(call));
    else {
      this.called += inlinedSize(call.callee);
      this.emit(call);
    }
  }
}
