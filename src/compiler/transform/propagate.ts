/**
 * Propagates constants and copies through one function, and drops the branches that they decide.
 *
 * Each computed value gets a temporary that is assigned once, and a variable is known to equal such a value until
 * control flow joins. Temporaries never change, so nothing known ever has to be checked again. Wherever a jump lands,
 * all that the loop or switch assigns is forgotten. Nothing is assumed of memory, but for program-scope constants.
 *
 * Leaves: effects in their order, nothing after a jump in a block, and a fresh temporary as the target of each load,
 *         atomic and call. Assignments that nobody reads any more stay for `removeDeadCode`.
 *
 *   x = a * b; y = x; f(y);   =>   t = a * b; x = t; y = t; f(t);
 */

import { knownValue } from '../analysis/launch-constants';
import { apply, assign, read } from '../ir/build';
import type { Block, Expr, IrFunction, Local, Loop, Statement, Switch } from '../ir/ir';
import type { FunctionPass } from '../ir/pass';
import { isOp } from '../ir/reduce';
import { normalise } from '../ir/scalar';
import {
  assignedIn,
  isJump,
  jumpsOut,
  mapBlocks,
  mapLeaves,
  mapOperands,
  mapTargets,
  targetsOf,
} from '../ir/walk';
import type { Specialisation } from '../specialisation';
import { loadConstant } from './load-constant';

type Known = Map<Local, Expr | undefined>;

/** What lowering calls a value that is no variable of the source. */
const UNNAMED = 't';

export const propagate: FunctionPass = {
  name: 'propagate',
  run: (fn, { specialisation }) => new Propagator(fn, specialisation).run(),
};

export class Propagator {
  protected output: Statement[] = [];
  /** The temporaries, and the parameters that are never assigned. */
  protected readonly unchanging: Set<Local>;
  private readonly known: Known = new Map();
  /** For each variable that the current branch has changed, what was known of it before. */
  private before: Known = new Map();
  /** Temporaries that take the name of the first variable to get their value, for the reader of generated code. */
  private readonly unnamed = new Map<Local, { name: string }>();

  constructor(
    private readonly fn: IrFunction,
    private readonly specialisation: Specialisation | null,
  ) {
    const assigned = fn.parameters.length > 0 ? assignedIn(fn.body) : null;
    this.unchanging = new Set(fn.parameters.filter((parameter) => !assigned!.has(parameter)));
  }

  run(): Block {
    this.walk(this.fn.body);
    return this.output;
  }

  protected walk(block: Block): void {
    for (const statement of block) {
      if (isJump(this.output.at(-1))) return;
      this.statement(statement);
    }
  }

  /** Consults the launch again, since `bind-launch` cannot put in an image's format before its pointer is known. */
  private readonly valueOf = (leaf: Expr): Expr =>
    leaf.kind === 'local' ? (this.known.get(leaf.local) ?? leaf) : knownValue(leaf, this.specialisation);

  private readonly evaluate = (expr: Expr): Expr => mapLeaves(expr, this.valueOf);

  protected statement(original: Statement): void {
    if (original.kind === 'assign') this.assign(original.target, this.evaluate(original.value));
    else if (original.kind === 'if')
      this.choose(this.evaluate(original.condition), original.accept, original.reject);
    else if (original.kind === 'loop') this.loop(original);
    else if (original.kind === 'switch') this.switch(mapOperands(original, this.evaluate));
    else {
      const statement = mapOperands(original, this.evaluate);
      const assignments = statement.kind === 'load' && loadConstant(statement);
      if (assignments) this.walk(assignments);
      else this.emit(statement);
    }
  }

  protected define(temporary: Local, value: Expr): void {
    this.output.push(assign(temporary, value));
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
      this.define(temporary, value);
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
  protected branch(block: Block, atEnd?: () => void): { body: Statement[]; learned: Known } {
    const { output, before } = this;
    [this.output, this.before] = [[], new Map()];
    this.walk(block);
    atEnd?.();
    const result = { body: this.output, learned: new Map() as Known };
    for (const [local, value] of this.before) {
      result.learned.set(local, this.known.get(local));
      this.known.set(local, value);
    }
    [this.output, this.before] = [output, before];
    return result;
  }

  /** Goes on from a branch that turned out to be the only way. */
  protected adopt(body: Block, learned: Known): void {
    for (const statement of body) this.output.push(statement);
    for (const [local, value] of learned) this.learn(local, value);
  }

  protected forget(locals: Iterable<Local>): void {
    for (const local of locals) this.learn(local, undefined);
  }

  protected choose(condition: Expr, accept: Block, reject: Block): void {
    if (condition.kind === 'constant') {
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
    this.forget(assignedIn([loop]));
    const { body } = this.branch(loop.body);
    let exitIf: Expr | null = null;
    const continuing = this.branch(loop.continuing, () => {
      exitIf = loop.exitIf && this.evaluate(loop.exitIf);
    }).body;
    if (body[0]?.kind !== 'break') this.output.push({ ...loop, body, continuing, exitIf });
  }
}
