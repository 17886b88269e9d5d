/**
 * The statements of one function, for one work-item or for four at once.
 *
 * Where the lanes agree on a branch or a loop, it stays one. Where they may not, each part runs under a mask, in a
 * `scope` that is left once no lane is active in it.
 */
import type { JumpTarget } from '../../analysis/divergence';
import { compare, constant } from '../../ir/build';
import type { Block, Call, Expr, IrFunction, Loop, Statement, Switch } from '../../ir/ir';
import { codeSize, isJump, operandsOf } from '../../ir/walk';
import { notLowered } from '../not-lowered';
import { emitAccess } from './accesses';
import { emitCheck } from './checks';
import {
  block,
  branch,
  branchIf,
  type Code,
  call,
  i32,
  keep,
  Label,
  loop,
  op,
  set,
  Variable,
  when,
} from './code';
import { dispatch } from './dispatch';
import type { WasmFunction } from './encode';
import { bitsOf, repeated } from './lanes';
import { emitNotice } from './notices';
import { poll } from './polls';
import { type ContextName, callHost, type Tables } from './tables';
import { Values } from './values';

/** A branch of assignments up to this size costs less than a test of whether any lane takes it. */
const MAX_UNTESTED_SIZE = 16;

/** Where a jump goes. */
class Landing {
  /** The lanes that have jumped here, once code needs to know. */
  arrived: Variable | null = null;

  /** @param scope The scope from which a jump takes all the lanes that are to come, if there is one. */
  constructor(
    readonly label: Label,
    public scope: Scope | null,
  ) {}
}

interface Scope {
  readonly end: Label;
  /** Where the lanes that leave early have gone. */
  readonly escapes: Set<Landing>;
}

export type Landings = Readonly<Partial<Record<'break' | 'continue' | 'return', Landing>>>;

/** V8 takes more instructions for `any_true`. */
const noLane = (mask: Code): Code => op('i32.eqz', bitsOf(mask));

export class FunctionWriter {
  protected readonly values: Values;
  private scope: Scope = { end: new Label(), escapes: new Set() };

  constructor(
    protected readonly fn: IrFunction,
    protected readonly tables: Tables,
  ) {
    this.values = new Values(tables);
  }

  /** The parameters are the function's own, then the mask if there are lanes, then what it `needs`. */
  write(): WasmFunction & { readonly needs: readonly ContextName[] } {
    const { fn, values, tables } = this;
    const mask = tables.lanes > 1 ? [new Variable('v128')] : [];
    values.mask = mask[0] ?? null;
    const body = values.nested(() => this.untilReturn(fn.body));
    const results = tables.divergence.resultsOf(fn).flatMap((result) => values.variablesOf(result));
    const own = fn.parameters.flatMap((parameter) => values.variablesOf(parameter));
    return {
      parameters: [...own, ...mask, ...values.context.values()],
      results: results.map(({ type }) => type),
      body: [values.prologue, body, results],
      needs: [...values.context.keys()],
    };
  }

  protected untilReturn(body: Block): void {
    this.leavable(this.fn, (landing) => this.block(body, { return: landing }));
  }

  protected block(statements: Block, landings: Landings): void {
    for (const statement of statements) this.statement(statement, landings);
  }

  protected statement(statement: Statement, landings: Landings): void {
    const { values, tables } = this;
    const { divergence } = tables;
    switch (statement.kind) {
      case 'assign': {
        const { target, value } = statement;
        values.assign(target, values.valueFor(target, value), divergence.merges(statement));
        break;
      }
      case 'if':
        if (divergence.divides(statement)) this.dividedIf(statement, landings);
        else {
          const condition = values.scalar(statement.condition);
          const [accept, reject] = [statement.accept, statement.reject].map((each) =>
            values.nested(() => this.block(each, landings)),
          );
          values.emit(when(condition, accept!, statement.reject.length > 0 ? reject : undefined));
        }
        break;
      case 'loop':
        this.leavable(statement, (exit) => this.loop(statement, { ...landings, break: exit }));
        break;
      case 'switch':
        this.leavable(statement, (exit) => this.switch(statement, { ...landings, break: exit }));
        break;
      case 'return': {
        const results = divergence.resultsOf(this.fn);
        for (const [at, value] of statement.values.entries())
          values.assign(results[at]!, values.valueFor(results[at]!, value), divergence.divides(this.fn));
        this.jump(landings.return!);
        break;
      }
      case 'break':
      case 'continue':
        this.jump(landings[statement.kind]!);
        break;
      case 'call':
        this.call(statement);
        break;
      case 'check':
        emitCheck(values, statement);
        break;
      case 'notice':
        emitNotice(values, statement);
        break;
      case 'declare':
        if (tables.variant.monitored === 'all') {
          const slot = tables.regions.numberOf(statement.allocation);
          values.emit(callHost('declare', i32(slot), values.contextValue('item')));
        }
        break;
      case 'fence':
        values.emit([op('atomic.fence'), 0]);
        break;
      case 'builtIn':
        throw notLowered('WebAssembly', `the built-in ${statement.name}`);
      case 'subGroup':
        throw notLowered('WebAssembly', 'a sub-group operation');
      case 'barrier':
        throw notLowered('WebAssembly', 'a barrier in a called function');
      default:
        emitAccess(values, statement);
    }
  }

  /** Writes a construct with the landing that lies at its end. */
  protected leavable(target: JumpTarget | null, write: (landing: Landing) => void): void {
    const { values } = this;
    if (!target || !this.tables.divergence.divides(target)) {
      const landing = new Landing(new Label(), this.scope);
      values.emit(
        block(
          landing.label,
          values.nested(() => write(landing)),
        ),
      );
      return;
    }
    const landing = new Landing(new Label(), null);
    const escapes = this.arriving(landing, () =>
      this.masked(values.activeLanes, () => write(landing), landing.label),
    );
    escapes.delete(landing);
    this.narrow(escapes);
  }

  /** Writes code from which lanes may jump to the landing. None has at its start. */
  private arriving<Result>(landing: Landing, write: () => Result): Result {
    const { values } = this;
    let result!: Result;
    const code = values.nested(() => {
      result = write();
    });
    values.emit([landing.arrived ? set(landing.arrived, repeated(values, 'bool', 0)) : [], code]);
    return result;
  }

  /** Writes a scope for these lanes, and gives its escapes. */
  private masked(lanes: Code, write: () => void, end = new Label()): Set<Landing> {
    const { values, scope: outer } = this;
    const { mask } = values;
    const scope: Scope = { end, escapes: new Set() };
    values.mask = values.copy('v128', lanes);
    this.scope = scope;
    const body = values.nested(write);
    this.scope = outer;
    values.mask = mask;
    values.emit(block(end, body));
    return scope.escapes;
  }

  private without(lanes: Code, escapes: Iterable<Landing>): Code {
    return [...escapes].reduce((rest, { arrived }) => op('v128.andnot', rest, arrived!), lanes);
  }

  /** Takes the lanes that have jumped out of the current scope too. */
  private narrow(escapes: ReadonlySet<Landing>): void {
    if (escapes.size === 0) return;
    for (const landing of escapes) this.scope.escapes.add(landing);
    this.keepOnly(this.without(this.values.mask!, escapes));
  }

  private keepOnly(lanes: Code): void {
    const { values } = this;
    values.emit([set(values.mask!, lanes), branchIf(this.scope.end, noLane(values.mask!))]);
  }

  private jump(landing: Landing): void {
    if (landing.scope === this.scope) this.values.emit(branch(landing.label));
    else this.values.emit([this.leave(landing, this.values.mask!), branch(this.scope.end)]);
  }

  private leave(landing: Landing, lanes: Code): Code {
    landing.arrived ??= new Variable('v128');
    this.scope.escapes.add(landing);
    return set(landing.arrived, op('v128.or', landing.arrived, lanes));
  }

  private activeAmong(lanes: Code): Code {
    return this.values.mask ? op('v128.and', lanes, this.values.mask) : lanes;
  }

  private dividedIf({ condition, accept, reject }: Statement & { kind: 'if' }, landings: Landings): void {
    const { values } = this;
    const holds = values.copy('v128', values.vector(condition));
    const [first] = accept;
    if (reject.length === 0 && isJump(first) && operandsOf(first!).length === 0) {
      values.emit(this.leave(landings[first!.kind as keyof Landings]!, this.activeAmong(holds)));
      this.keepOnly(op('v128.andnot', values.mask!, holds));
      return;
    }
    const rejects = values.mask ? op('v128.andnot', values.mask, holds) : op('v128.not', holds);
    this.narrow(
      new Set([
        ...this.branch(this.activeAmong(holds), accept, landings),
        ...this.branch(rejects, reject, landings),
      ]),
    );
  }

  private branch(lanes: Code, body: Block, landings: Landings): Set<Landing> {
    if (body.length === 0) return new Set();
    const isCheap = body.every(({ kind }) => kind === 'assign') && codeSize(body) <= MAX_UNTESTED_SIZE;
    return this.masked(lanes, () => {
      if (!isCheap) this.values.emit(branchIf(this.scope.end, noLane(this.values.mask!)));
      this.block(body, landings);
    });
  }

  private switch(statement: Switch, landings: Landings): void {
    const { values } = this;
    const { selector, cases, otherwise } = statement;
    if (values.isUniform(selector)) {
      const selected = values.pin('i32', values.scalar(selector));
      const bodies = [...cases.map(({ body }) => body), otherwise].map((body) =>
        values.nested(() => this.block(body, landings)),
      );
      values.emit(dispatch(selected, cases, bodies));
      return;
    }
    const matches = (value: number): Code =>
      values.vector(compare('eq', selector, constant(selector.type, value)));
    const others = values.copy('v128', values.mask!);
    // A case may assign to what the selector reads.
    const takers = cases.map((each) => {
      const lanes = values.copy('v128', repeated(values, 'bool', 0));
      for (const value of each.values) values.emit(set(lanes, op('v128.or', lanes, matches(value))));
      values.emit(set(others, op('v128.andnot', others, lanes)));
      return this.activeAmong(lanes);
    });
    const escapes = [
      ...cases.flatMap(({ body }, at) => [...this.branch(takers[at]!, body, landings)]),
      ...this.branch(others, otherwise, landings),
    ];
    for (const landing of escapes) this.scope.escapes.add(landing);
  }

  private loop(statement: Loop, outer: Landings): void {
    const { values, tables } = this;
    const { body, continuing, exitIf } = statement;
    const head = new Label();
    const round = values.nested(() => {
      values.emit(poll(values));
      if (tables.divergence.dividesAtContinue(statement)) {
        const next = new Landing(new Label(), null);
        const escapes = this.arriving(next, () =>
          this.masked(values.mask!, () => this.block(body, { ...outer, continue: next })),
        );
        escapes.delete(next);
        this.narrow(escapes);
      } else this.leavable(null, (next) => this.block(body, { ...outer, continue: next }));
      this.block(continuing, outer);
      values.emit(exitIf ? this.goOn(head, exitIf) : branch(head));
    });
    const carried = [...tables.liveness.atStartOf(body)].flatMap((local) => values.variablesOf(local));
    values.emit([carried.map(keep), loop(head, round)]);
  }

  private goOn(head: Label, exitIf: Expr): Code {
    const { values } = this;
    if (values.isUniform(exitIf)) return branchIf(head, op('i32.eqz', values.scalar(exitIf)));
    values.emit(set(values.mask!, op('v128.andnot', values.mask!, values.vector(exitIf))));
    return branchIf(head, bitsOf(values.mask!));
  }

  private call(statement: Call): void {
    const { values, tables } = this;
    const { divergence } = tables;
    const { callee, operands, targets, location } = statement;
    const { index, needs } = tables.callees.get(callee)!;
    const given = [
      operands.map((operand, at) => values.valueFor(callee.parameters[at]!, operand)),
      tables.lanes > 1 ? values.activeLanes : [],
      needs.map((name) => (name === 'at' ? values.at(location) : values.contextValue(name))),
    ];
    const results = divergence.resultsOf(callee);
    const received = results.flatMap((result) => values.variablesOf(result));
    values.emit([call(index, given), received.toReversed().map((variable) => set(variable, []))]);
    for (const [at, target] of targets.entries()) {
      const result: Expr = { kind: 'local', type: target.type, local: results[at]! };
      values.assign(target, values.valueFor(target, result), divergence.merges(statement));
    }
  }
}
