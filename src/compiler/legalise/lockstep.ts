/**
 * Makes a whole work-group reach certain statements together, so that barriers can carry them out. A work-item that
 * would have gone another way comes along, with a flag that keeps it from doing anything.
 *
 * Leaves: the same effects for each work-item. Code without such statements keeps its own branches and loops.
 *
 *   if (c) { A; joint; B; }   =>   was = active; active &= c; if (active) A; joint(active); if (active) B; active = was;
 */
import type { Location } from '../diagnostics';
import { apply, assign, breakIf, compare, constant, onlyIf, read, u32 } from '../ir/build';
import type { Block, Call, Expr, IrFunction, Local, Loop, Statement, Switch } from '../ir/ir';
import { blocksOf, isJump, mapBlocks, reachableFrom } from '../ir/walk';

/** Code that the whole group runs, whoever is active. */
export interface GroupCode<Joint extends Statement> {
  isJoint(statement: Statement): statement is Joint;
  /** It must leave the locals of an idle work-item as they are. */
  carryOut(statement: Joint, active: Local): Block;
  /** Sets `target` to whether the condition holds for any work-item. `round` counts a loop's votes from 1. */
  vote(target: Local, condition: Expr, round: Expr, location: Location | null): Block;
}

export function inLockstep<Joint extends Statement>(entry: IrFunction, code: GroupCode<Joint>): IrFunction {
  /** Each function that reaches a joint statement, and its form that is also told whether the work-item is active. */
  const rewritten = new Map<IrFunction, IrFunction>();
  for (const fn of reachableFrom(entry)) {
    const rewriter = new Rewriter(fn, code, rewritten);
    if (fn.body.some(rewriter.holdsJoint)) rewritten.set(fn, rewriter.rewrite());
  }
  const main = rewritten.get(entry);
  return main ? { ...entry, body: [assign(main.parameters[0]!, TRUE), ...main.body] } : entry;
}

const [TRUE, FALSE] = [constant('bool', 1), constant('bool', 0)];
const flag = (name: string): Local => ({ name, type: 'bool' });
const either = (a: Expr, b: Expr): Expr => apply('or', a, b);

/** A jump makes a work-item idle, and raises the flag that wakes it where the jump lands. */
type Landings = Readonly<Partial<Record<'break' | 'continue', Local>>>;

class Rewriter<Joint extends Statement> {
  private readonly active = flag('active');
  private readonly isActive = read(this.active);
  private readonly results: readonly Local[];
  private readonly verdicts = new Map<Statement, boolean>();

  constructor(
    private readonly fn: IrFunction,
    private readonly code: GroupCode<Joint>,
    private readonly callees: ReadonlyMap<IrFunction, IrFunction>,
  ) {
    this.results = fn.results.map((type) => ({ name: 'result', type }));
  }

  readonly holdsJoint = (statement: Statement): boolean => {
    if (!this.verdicts.has(statement)) {
      const isOne =
        this.code.isJoint(statement) || (statement.kind === 'call' && this.callees.has(statement.callee));
      this.verdicts.set(statement, isOne || blocksOf(statement).some((block) => block.some(this.holdsJoint)));
    }
    return this.verdicts.get(statement)!;
  };

  rewrite(): IrFunction {
    const { fn } = this;
    const end: Statement = { kind: 'return', values: this.results.map(read) };
    return { ...fn, parameters: [this.active, ...fn.parameters], body: [...this.block(fn.body, {}), end] };
  }

  private block(block: Block, landings: Landings): Block {
    const parts: Block[] = [];
    let start = 0;
    for (const [at, statement] of block.entries()) {
      if (!this.holdsJoint(statement)) continue;
      parts.push(this.guarded(block.slice(start, at), landings), this.joint(statement, landings));
      start = at + 1;
    }
    return [...parts.flat(), ...this.guarded(block.slice(start), landings)];
  }

  private joint(statement: Statement, landings: Landings): Block {
    if (this.code.isJoint(statement)) return this.code.carryOut(statement, this.active);
    const compound: Statement = statement;
    switch (compound.kind) {
      case 'if':
        return this.branches(
          [
            [compound.condition, compound.accept],
            [apply('not', compound.condition), compound.reject],
          ],
          flag('joined'),
          landings,
        );
      case 'switch':
        return this.switch(compound, landings);
      case 'loop':
        return this.loop(compound);
      default:
        return this.call(compound as Call);
    }
  }

  /** Runs each branch in turn, for those who take it. */
  private branches(branches: readonly (readonly [Expr, Block])[], joined: Local, landings: Landings): Block {
    const takers = branches.map(() => flag('takes'));
    return [
      ...branches.map(([condition], at) => assign(takers[at]!, apply('and', this.isActive, condition))),
      assign(joined, FALSE),
      ...branches.flatMap(([, body], at) => [
        assign(this.active, read(takers[at]!)),
        ...this.block(body, landings),
        assign(joined, either(read(joined), this.isActive)),
      ]),
      assign(this.active, read(joined)),
    ];
  }

  private switch({ selector, cases, otherwise }: Switch, landings: Landings): Block {
    const [joined, matched] = [flag('joined'), flag('matched')];
    const matches = cases.map(() => flag('matches'));
    // One statement for each value, as a single expression would nest as deep as the switch is long.
    const tests = cases.flatMap(({ values }, at) => {
      const own = matches[at]!;
      const test = (value: number) => compare('eq', selector, constant(selector.type, value));
      return [
        assign(own, FALSE),
        ...values.map((value) => assign(own, either(read(own), test(value)))),
        assign(matched, either(read(matched), read(own))),
      ];
    });
    const branches = [
      ...cases.map(({ body }, at) => [read(matches[at]!), body] as const),
      [apply('not', read(matched)), otherwise] as const,
    ];
    return [
      assign(matched, FALSE),
      ...tests,
      ...this.branches(branches, joined, { ...landings, break: joined }),
    ];
  }

  /** Goes round until nobody is left. The vote comes after a `for` loop's own test, which saves an idle round. */
  private loop({ body, continuing, exitIf, location }: Loop): Block {
    const [left, skipped, goesOn] = [flag('left'), flag('skipped'), flag('goes_on')];
    const landings = { break: left, continue: skipped };
    const head = Math.max(0, body.findIndex(this.holdsJoint));
    const isInLoop = either(this.isActive, read(skipped));
    const round: Local = { name: 'round', type: 'u32' };
    const steps = [
      assign(round, apply('add', read(round), u32(1))),
      assign(skipped, FALSE),
      ...this.guarded(body.slice(0, head), landings),
      ...this.code.vote(goesOn, isInLoop, read(round), location ?? null),
      breakIf(apply('not', read(goesOn))),
      ...this.block(body.slice(head), landings),
      assign(this.active, isInLoop),
      ...this.block(exitIf ? [...continuing, breakIf(exitIf)] : continuing, landings),
    ];
    return [
      assign(left, FALSE),
      assign(round, u32(0)),
      { kind: 'loop', body: steps, continuing: [], exitIf: null, location: location ?? null },
      assign(this.active, read(left)),
    ];
  }

  private call(call: Call): Block {
    const targets = call.targets.map((target) => ({ ...target }));
    const keep = call.targets.map((target, at) => assign(target, read(targets[at]!)));
    return [
      {
        ...call,
        callee: this.callees.get(call.callee)!,
        operands: [this.isActive, ...call.operands],
        targets,
      },
      ...this.guarded(keep, {}),
    ];
  }

  /** For statements that hold nothing joint. If they can jump out, a switch gives them something to leave. */
  private guarded(block: Block, landings: Landings): Block {
    if (block.length === 0) return [];
    const body = this.withoutEscapes(block, landings);
    return [
      onlyIf(
        this.isActive,
        body === block ? body : [{ kind: 'switch', selector: u32(0), cases: [], otherwise: body }],
      ),
    ];
  }

  /**
   * Turns each jump out of a guarded run into a chain of breaks. Gives the same block if there is none.
   * @param landings Lacks the jumps that stay within the run.
   */
  private withoutEscapes(block: Block, landings: Landings): Block {
    const output = block.flatMap((statement): Block => {
      if (isJump(statement)) return this.escape(statement, landings);
      const inner =
        statement.kind === 'loop'
          ? {}
          : statement.kind === 'switch'
            ? { continue: landings.continue }
            : landings;
      const changed = mapBlocks(statement, (nested) => this.withoutEscapes(nested, inner));
      return changed === statement || statement.kind === 'if'
        ? [changed]
        : [changed, breakIf(apply('not', this.isActive))];
    });
    return output.every((statement, at) => statement === block[at]) ? block : output;
  }

  private escape(jump: Statement, landings: Landings): Block {
    const leave: Block = [assign(this.active, FALSE), { kind: 'break' }];
    if (jump.kind === 'return')
      return [...jump.values.map((value, at) => assign(this.results[at]!, value)), ...leave];
    const landing = landings[jump.kind as keyof Landings];
    return landing ? [assign(landing, TRUE), ...leave] : [jump];
  }
}
