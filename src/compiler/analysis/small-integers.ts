/**
 * Finds the integers that fit a word in the launch at hand, and bounds each by a polynomial in that launch's sizes.
 *
 * A local has one bound, for all that is ever assigned to it. A loop's counter gets one too, because below the loop's
 * test it is taken to be no larger than what it was compared with.
 */
import { apply } from '../ir/build';
import type { Block, Expr, IrFunction, Local, Loop, Statement } from '../ir/ir';
import { isOp } from '../ir/reduce';
import { isInteger, isSigned, sizeOf } from '../ir/scalar';
import { assignedIn, blocksOf, forEachStatement, isJump, jumpsOut, targetsOf } from '../ir/walk';
import { SIZE_LIMIT, type SizeBound, type SizeInput, type Sizes } from '../size-bound';
import { derived, either, isNatural, type Magnitude, ofNumber, ofOperation, ofType } from './magnitudes';
import { type Polynomial, variable, variablesIn } from './polynomials';

/** A bound that is still growing after this many sweeps never stops. */
const MAX_GROWTH = 4;
const MAX_SWEEPS = 24;
const MAX_TERMS = 48;
const MAX_DEGREE = 6;
const ZERO = ofNumber(0);

/** What the conditions around a statement say of locals. */
type Facts = Map<Local, Magnitude>;
const NO_FACTS: Facts = new Map();

const isWide = ({ type }: Expr | Local): boolean => isInteger(type) && sizeOf(type) >= 4;

export class SmallIntegers {
  private readonly inputs: SizeInput[] = [];
  private readonly inputSizes: number[] = [];
  private readonly ofInputs = new Map<string, Magnitude>();
  /** By local, and for results by a stand-in. */
  private readonly held = new Map<Local, { value: Magnitude | null; growth: number; sweep: number }>();
  private readonly results = new Map<IrFunction, Local[]>();
  private readonly reassigned = new Set<Local>();
  private settled: Map<Expr, Magnitude | null> | null = null;
  private sweep = 0;
  private lastChange = 0;

  /**
   * @param functions Callees before their callers.
   * @param sizes Null assumes nothing, which leaves the bounds that are constants.
   */
  constructor(
    functions: readonly IrFunction[],
    private readonly sizes: Sizes | null,
  ) {
    for (const fn of functions) {
      this.results.set(
        fn,
        fn.results.map((type) => ({ name: '', type })),
      );
      const assigned = new Set(fn.parameters);
      forEachStatement(fn.body, (statement) => {
        for (const target of targetsOf(statement))
          (assigned.has(target) ? this.reassigned : assigned).add(target);
      });
    }
    while (this.lastChange === this.sweep && this.sweep < MAX_SWEEPS) {
      this.sweep++;
      for (const fn of functions.toReversed()) this.walk(fn.body, new Map(), fn);
    }
    if (this.lastChange === this.sweep) for (const entry of this.held.values()) entry.value = null;
    this.settled = new Map();
  }

  /** Wherever the expression stands. */
  magnitudeOf(expr: Expr): Magnitude | null {
    return this.evaluate(expr, NO_FACTS);
  }

  ofLocal(local: Local): Magnitude | null {
    const entry = this.held.get(local);
    return entry ? entry.value : ZERO;
  }

  asBound(polynomial: Polynomial): SizeBound {
    return [...polynomial].map(([term, coefficient]) => ({
      coefficient,
      inputs: variablesIn(term).map((number) => this.inputs[number]!),
    }));
  }

  private evaluate(expr: Expr, facts: Facts): Magnitude | null {
    if (!isWide(expr) && (expr.kind !== 'constant' || !isInteger(expr.type))) return ofType(expr.type);
    switch (expr.kind) {
      case 'constant': {
        const { value, type } = expr;
        const signed =
          typeof value === 'bigint' ? Number(BigInt.asIntN(64, value)) : type === 'u32' ? value | 0 : value;
        return Math.abs(signed) < SIZE_LIMIT ? ofNumber(signed) : null;
      }
      case 'local':
        return facts.get(expr.local) ?? this.ofLocal(expr.local);
      case 'launch':
      case 'argument':
        return this.ifSmall(this.ofInput(expr));
      case 'op': {
        if (this.settled?.has(expr)) return this.settled.get(expr)!;
        const value = this.ifSmall(ofOperation(expr, (operand) => this.evaluate(operand, facts)));
        this.settled?.set(expr, value);
        return value;
      }
      default:
        return null;
    }
  }

  private ofInput(input: SizeInput): Magnitude | null {
    const isLaunch = input.kind === 'launch';
    if (!this.sizes) return isLaunch && input.value === 'localId' ? ofType('u16') : null;
    const key = isLaunch ? input.value + input.dimension : `${input.index} ${input.offset} ${input.type}`;
    if (!this.ofInputs.has(key)) {
      const isCount = isLaunch && /Size$|^num/.test(input.value);
      this.ofInputs.set(key, derived(variable(this.inputs.length), Number(isCount)));
      this.inputs.push(input);
      this.inputSizes.push(this.sizes(input));
    }
    return this.ofInputs.get(key)!;
  }

  private ifSmall(value: Magnitude | null): Magnitude | null {
    if (!value || value.peak.size > MAX_TERMS) return null;
    let total = 0;
    for (const [term, coefficient] of value.peak) {
      if (term.length > MAX_DEGREE) return null;
      let size = coefficient;
      // An argument that is 0 now is no reason to expect that its products will be.
      for (let at = 0; at < term.length; at++) size *= this.inputSizes[term.charCodeAt(at)]! || 1;
      total += size;
    }
    return total < SIZE_LIMIT ? value : null;
  }

  private hold(local: Local, value: Magnitude | null): void {
    const entry = this.held.get(local) ?? { value, growth: 0, sweep: this.sweep };
    const joined = this.ifSmall(either(entry.value, value));
    if (joined === entry.value && this.held.has(local)) return;
    if (entry.sweep < this.sweep) entry.growth++;
    this.held.set(local, { ...entry, value: entry.growth > MAX_GROWTH ? null : joined, sweep: this.sweep });
    this.lastChange = this.sweep;
  }

  private pass(values: readonly Expr[], locals: readonly Local[], facts: Facts): void {
    for (const [at, local] of locals.entries())
      if (isWide(local)) this.hold(local, this.evaluate(values[at]!, facts));
  }

  /** Leaves in `facts` what holds at the block's end. */
  private walk(block: Block, facts: Facts, fn: IrFunction): void {
    for (const statement of block) {
      if (statement.kind === 'loop') this.loop(statement, facts, fn);
      else if (blocksOf(statement).length > 0) this.branch(statement, facts, fn);
      else this.step(statement, facts, fn);
    }
  }

  private step(statement: Statement, facts: Facts, fn: IrFunction): void {
    const targets = targetsOf(statement);
    if (statement.kind === 'assign') this.pass([statement.value], targets, facts);
    else if (statement.kind === 'return') this.pass(statement.values, this.results.get(fn)!, facts);
    else if (statement.kind === 'call') {
      this.pass(statement.operands, statement.callee.parameters, facts);
      for (const [at, result] of this.results.get(statement.callee)!.entries())
        if (isWide(result)) this.hold(targets[at]!, this.ofLocal(result));
    } else for (const target of targets) this.hold(target, null);
    for (const target of targets) facts.delete(target);
  }

  private branch(statement: Statement, facts: Facts, fn: IrFunction): void {
    const conditions =
      statement.kind === 'if' ? [statement.condition, apply('not', statement.condition)] : [];
    const outcomes = blocksOf(statement).map((block, at) => {
      const own = new Map(facts);
      if (conditions[at]) this.assume(conditions[at], own);
      this.walk(block, own, fn);
      return own;
    });
    if (statement.kind === 'if' && isJump(statement.accept.at(-1))) {
      facts.clear();
      for (const [local, value] of outcomes[1]!) facts.set(local, value);
    } else this.forget(facts, [statement]);
  }

  private loop({ body, continuing }: Loop, facts: Facts, fn: IrFunction): void {
    this.forget(facts, [...body, ...continuing]);
    const own = new Map(facts);
    const skip = body.findIndex((statement) => jumpsOut([statement], 'continue'));
    const rest = skip < 0 ? [] : body.slice(skip);
    this.walk(body.slice(0, body.length - rest.length), own, fn);
    this.walk(rest, new Map(own), fn);
    this.forget(own, rest);
    this.walk(continuing, own, fn);
  }

  private forget(facts: Facts, block: Block): void {
    if (facts.size > 0) for (const local of assignedIn(block)) facts.delete(local);
  }

  private assume(condition: Expr, facts: Facts, holds = true): void {
    if (condition.kind !== 'op') return;
    const { op, operands } = condition;
    const [a, b] = operands as [Expr, Expr];
    if (op === 'not') this.assume(a, facts, !holds);
    else if (op === (holds ? 'and' : 'or')) for (const each of operands) this.assume(each, facts, holds);
    else if ((op === 'lt' || op === 'le') && isWide(a)) {
      const [lesser, greater] = holds ? [a, b] : [b, a];
      this.boundAbove(lesser, greater, facts);
      if (lesser.kind === 'constant')
        this.boundBelow(greater, Number(lesser.value) + Number((op === 'lt') === holds), facts);
    }
  }

  private boundAbove(position: Expr, limit: Expr, facts: Facts): void {
    const counter = counterIn(position);
    if (counter.kind !== 'local' || !this.reassigned.has(counter.local)) return;
    const [own, reached, most] = [counter, position, limit].map((expr) => this.evaluate(expr, facts));
    if (isNatural(own!) && isNatural(reached!) && most && (isSigned(limit.type) || isNatural(most)))
      facts.set(counter.local, derived(most.bound, own.least, own, reached, most));
  }

  private boundBelow(counter: Expr, least: number, facts: Facts): void {
    if (counter.kind !== 'local' || !this.reassigned.has(counter.local)) return;
    const own = this.evaluate(counter, facts);
    if (own && least >= 0 && least > own.least && (isSigned(counter.type) || isNatural(own)))
      facts.set(counter.local, { ...own, least });
  }
}

/** The `i` of `i + 4` or `(long)i`, which is no larger than they are. */
function counterIn(position: Expr): Expr {
  if (isOp(position, 'convert') && isWide(position.operands[0]!)) return counterIn(position.operands[0]!);
  const term = isOp(position, 'add') && position.operands[1]!;
  const isAhead = term && term.kind === 'constant' && term.value > 0 && term.value < SIZE_LIMIT;
  return isAhead ? counterIn(position.operands[0]!) : position;
}
