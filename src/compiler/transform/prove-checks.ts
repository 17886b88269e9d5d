/**
 * Removes the checks that no work-item of the launch can fail, in any round of any loop, and with them the limits on
 * indices that cannot reach them.
 *
 * Needs:  checks as statements.
 * Leaves: in the context, the `Proof` that a later launch must meet. The one at hand does.
 *
 *   if (i < n) { check write [&a + i * 4]; ... }   =>   if (i < n) { ... }   if n * 4 <= the size of a
 */
import { isWrite } from '../analysis/accesses';
import { inductionsOf } from '../analysis/inductions';
import { KnownValues } from '../analysis/known-values';
import { type Range, Ranges } from '../analysis/ranges';
import { currentValue, type Term, Terms } from '../analysis/terms';
import { stopsAtFaults } from '../capabilities';
import { convert, placeOf, withOperands } from '../ir/build';
import type { Block, Check, Expr, IrFunction, Local, Loop, Statement } from '../ir/ir';
import type { Pass } from '../ir/pass';
import { isOp } from '../ir/reduce';
import {
  assignedIn,
  codeSize,
  isJump,
  isMemoryStatement,
  mapBlocks,
  mapOperands,
  rewriteFunctions,
  targetsOf,
} from '../ir/walk';

/** A clamp to a constant beyond this is taken for one of `saturate-offsets`. */
const FAR_INDEX = 2 ** 20;
/** In statements and operations. The time goes into the other checks of so large a function. */
const MAX_SIZE = 200_000;

export const proveChecks: Pass = {
  name: 'prove-checks',
  optional: true,
  isFor: stopsAtFaults,
  run(entry, context) {
    const { specialisation } = context;
    if (specialisation?.monitored) return entry;
    const terms = new Terms(specialisation?.numbers);
    const prover = new Prover(new Ranges(terms, specialisation?.localSize ?? null));
    const proved = rewriteFunctions(entry, (fn) => prover.function(fn));
    context.proof = terms.proofOf(prover.margin, prover.works.get(entry)!);
    return proved;
  },
};

class Prover {
  /** Not negative for a launch in which all that was removed is idle. */
  margin: Term = 0;
  readonly works = new Map<IrFunction, Term>();
  private known: KnownValues;
  private work: Term = 0;

  constructor(private readonly ranges: Ranges) {
    this.known = new KnownValues(ranges);
  }

  function(fn: IrFunction): Block {
    this.known = new KnownValues(this.ranges);
    const isTooLarge = codeSize(fn.body) > MAX_SIZE;
    this.work = isTooLarge ? Number.NaN : 0;
    const body = isTooLarge ? fn.body : this.block(fn.body);
    this.works.set(fn, this.work);
    return body;
  }

  private block(block: Block): Block {
    const output = block.flatMap((statement) => this.statement(statement) ?? []);
    const plain = block.filter(({ kind }) => kind !== 'if' && kind !== 'loop' && kind !== 'switch');
    this.spend(1 + codeSize(plain));
    return output;
  }

  private spend(work: Term): void {
    this.work = this.ranges.terms.add(this.work, work);
  }

  private statement(statement: Statement): Statement | null {
    const { known } = this;
    switch (statement.kind) {
      case 'check':
        return this.check(statement);
      case 'assign': {
        const value = this.withoutLimits(statement.value);
        known.assign(statement.target, known.valueOf(value));
        return value === statement.value ? statement : { ...statement, value };
      }
      case 'if':
        return this.if(statement);
      case 'loop':
        return this.loop(statement);
      case 'switch': {
        // A break may leave any case half done.
        const proved = mapBlocks(statement, (block) => known.tentatively(() => this.block(block)));
        this.forget(assignedIn([statement]));
        return proved;
      }
      case 'call':
        this.spend(this.works.get(statement.callee)!);
    }
    const proved = isMemoryStatement(statement) ? mapOperands(statement, this.withoutLimits) : statement;
    this.forget(targetsOf(statement));
    return proved;
  }

  private forget(locals: Iterable<Local>): void {
    for (const local of locals) this.known.assign(local, this.known.fresh(local.type));
  }

  /** Whether the range lies within the limits. If so, later launches are held to that. */
  private relyOn(range: Range, limits: Range): boolean {
    const margin = this.ranges.marginOf(range, limits);
    if (!(currentValue(margin) >= 0)) return false;
    if (typeof margin !== 'number') this.margin = this.ranges.terms.min(this.margin, margin);
    return true;
  }

  private rangeOf(expr: Expr): Range {
    return this.known.rangeOf(this.known.valueOf(expr));
  }

  private check(given: Check): Check | null {
    const { terms } = this.ranges;
    const check = mapOperands(given, this.withoutLimits);
    const { region, bytes } = placeOf(check.pointer);
    const writes = isWrite(check.access);
    let size: Term | null = null;
    if (region.kind === 'argument')
      size = terms.number({ kind: writes ? 'writable' : 'size', index: region.index });
    else if (region.kind === 'allocation' && !(writes && region.space === 'constant')) size = region.size;
    const passes =
      size !== null && check.isAligned && this.relyOn(this.rangeOf(bytes), [0, terms.add(size, -check.size)]);
    return passes ? null : check;
  }

  private readonly withoutLimits = (expr: Expr): Expr => {
    if (expr.kind !== 'op' || (expr.type !== 'ptr' && expr.type !== 'u32' && expr.type !== 'i32'))
      return expr;
    const operands = expr.operands.map(this.withoutLimits);
    const [a, b] = operands as [Expr, Expr];
    const limit = b?.kind === 'constant' ? Number(b.value) : 0;
    if (expr.op === 'index' && isOp(a, 'convert') && a.operands[0]!.type === 'u32') {
      if (this.relyOn(this.rangeOf(a.operands[0]!), [0, limit])) return convert('u32', a);
    } else if (
      expr.type === 'i32' &&
      expr.op === (limit < 0 ? 'max' : 'min') &&
      Math.abs(limit) > FAR_INDEX
    ) {
      if (this.relyOn(this.rangeOf(a), [-Math.abs(limit), Math.min(Math.abs(limit), 2 ** 31 - 1)])) return a;
    }
    return operands.every((operand, at) => operand === expr.operands[at])
      ? expr
      : withOperands(expr, operands);
  };

  private if(statement: Statement & { kind: 'if' }): Statement {
    const { known } = this;
    const condition = known.valueOf(statement.condition);
    const assigned = [...assignedIn([statement])];
    const [accept, reject] = [statement.accept, statement.reject].map((block, at) =>
      known.tentatively(() => {
        known.assume(condition, at === 0);
        const body = this.block(block);
        const values = assigned.map((local) => known.valueOfLocal(local));
        return {
          body,
          ranges: isJump(block.at(-1)) ? null : values.map((each) => each.range && known.rangeOf(each)),
        };
      }),
    );
    if (!accept!.ranges !== !reject!.ranges) known.assume(condition, accept!.ranges !== null);
    for (const [at, local] of assigned.entries()) {
      const [first, second] = [accept!.ranges?.[at], reject!.ranges?.[at]];
      known.assign(
        local,
        known.fresh(local.type, first && second ? this.ranges.union(first, second) : (first ?? second)),
      );
    }
    return { ...statement, accept: accept!.body, reject: reject!.body };
  }

  private loop(loop: Loop): Statement {
    const { known, ranges, work } = this;
    const inductions = inductionsOf(loop, known, ranges);
    const assigned = assignedIn([loop]);
    this.work = 0;
    const [body, continuing] = known.tentatively(() => {
      for (const local of assigned)
        known.assign(local, known.fresh(local.type, inductions.ranges.get(local)));
      const proved = known.tentatively(() => this.block(loop.body));
      this.forget(assignedIn(loop.body));
      return [proved, this.block(loop.continuing)];
    });
    this.forget(assigned);
    this.work = ranges.terms.add(work, ranges.terms.mul(this.work, inductions.rounds));
    return { ...loop, body: body!, continuing: continuing! };
  }
}
