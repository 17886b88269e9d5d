/** The code of a function that reaches no barrier, and of the parts of any other function that do not. */
import type { Block, Call, Expr, IrFunction, Local, Loop, Statement, Switch } from '../../ir/ir';
import { isFloat } from '../../ir/scalar';
import { notLowered } from '../not-lowered';
import { emitAccess, emitDeclare } from './accesses';
import { asType, Scope } from './scope';
import type { Tables } from './tables';

/** Every function is told who runs it. It is also given `at`, the location of the user's call that led to it. */
export const WORK_ITEM = 'localId0, localId1, localId2, item';

/** The code of each jump. */
export type Jumps = Readonly<Record<'break' | 'continue' | 'return', string>>;

export class FunctionEmitter {
  protected readonly scope: Scope;
  private labels = 0;

  constructor(
    protected readonly fn: IrFunction,
    protected readonly tables: Tables,
  ) {
    this.scope = new Scope(tables);
  }

  emit(): string {
    const { fn, scope } = this;
    const parameters = fn.parameters.map((parameter) => scope.variable(parameter));
    for (const parameter of fn.parameters) scope.retype(parameter, scope.variable(parameter));
    this.body(fn.body);
    return [
      `function ${this.tables.nameOf(fn)}(${[WORK_ITEM, 'at', ...parameters].join(', ')}) {`,
      scope.declarations(fn.parameters),
      scope.lines.join('\n'),
      '}',
    ].join('\n');
  }

  protected body(block: Block): void {
    this.block(block, { break: '', continue: '', return: 'return;' });
  }

  protected block(block: Block, jumps: Jumps): void {
    for (const statement of block) {
      this.scope.startStatement();
      this.statement(statement, jumps);
    }
  }

  protected statement(statement: Statement, jumps: Jumps): void {
    const { scope } = this;
    switch (statement.kind) {
      case 'assign':
        scope.assign(statement.target, scope.valueAs(scope.heldAs(statement.target), statement.value));
        break;
      case 'if':
        scope.line(`if (${scope.value(statement.condition)}) {`);
        this.block(statement.accept, jumps);
        if (statement.reject.length > 0) scope.line('} else {');
        this.block(statement.reject, jumps);
        scope.line('}');
        break;
      case 'loop':
        this.loop(statement, jumps);
        break;
      case 'switch':
        this.switch(statement, jumps);
        break;
      case 'break':
      case 'continue':
        scope.line(jumps[statement.kind]);
        break;
      case 'call':
        scope.line(`${this.invocation(statement, this.operandValues(statement))};`);
        this.takeResults(statement);
        break;
      case 'return':
        this.giveResults(statement.values);
        scope.line(jumps.return);
        break;
      case 'declare':
        emitDeclare(scope, statement.allocation);
        break;
      case 'fence':
        // Work-items take turns, so every access already takes effect in order.
        break;
      case 'builtIn':
        throw notLowered('JavaScript', `the built-in ${statement.name}`);
      case 'subGroup':
        throw notLowered('JavaScript', 'a sub-group operation');
      case 'barrier':
        throw new Error('A function with a barrier must be resumable.');
      default:
        emitAccess(scope, statement);
    }
  }

  private loop({ body, continuing, exitIf }: Loop, outer: Jumps): void {
    const { scope } = this;
    const label = this.labels++;
    const jumps = { ...outer, break: `break loop${label};`, continue: `break body${label};` };
    scope.line(`loop${label}: for (;;) { body${label}: {`);
    this.block(body, jumps);
    scope.line('}');
    this.block(continuing, jumps);
    scope.startStatement();
    if (exitIf) scope.line(`if (${scope.value(exitIf)}) break;`);
    scope.line('}');
  }

  private switch({ selector, cases, otherwise }: Switch, outer: Jumps): void {
    const { scope } = this;
    const label = this.labels++;
    const jumps = { ...outer, break: `break switch${label};` };
    scope.line(`switch${label}: switch (${scope.value(selector)}) {`);
    for (const { values, body } of cases) {
      scope.line(caseLabels(values));
      this.block(body, jumps);
      scope.line('break;');
    }
    scope.line('default:');
    this.block(otherwise, jumps);
    scope.line('}');
  }

  protected operandValues({ callee, operands }: Call): string[] {
    const { scope } = this;
    return operands.map((operand, at) => scope.valueAs(scope.heldAs(callee.parameters[at]!), operand));
  }

  protected invocation({ callee, location }: Call, values: readonly string[]): string {
    return `${this.tables.nameOf(callee)}(${[WORK_ITEM, this.tables.at(location), ...values].join(', ')})`;
  }

  protected takeResults({ callee, targets }: Call): void {
    for (const [at, target] of targets.entries()) {
      const result = this.tables.resultsOf(callee)[at]!;
      const type = this.scope.heldAs(result);
      this.scope.assign(target, asType(type, this.cellOf(result, at)), type);
    }
  }

  private giveResults(values: readonly Expr[]): void {
    for (const [at, value] of values.entries()) {
      const result = this.tables.resultsOf(this.fn)[at]!;
      this.scope.storeCell(
        this.cellOf(result, at),
        result.type,
        this.scope.valueAs(this.scope.heldAs(result), value),
      );
    }
  }

  /** Results travel through typed arrays, so that returning several allocates nothing. */
  private cellOf(result: Local, at: number): string {
    return `${isFloat(this.scope.heldAs(result)) ? 'float' : 'int'}Results[${at}]`;
  }
}

/** A case without values gets a label that no int32 matches. */
export function caseLabels(values: readonly number[]): string {
  return values.map((value) => `case ${value | 0}:`).join(' ') || 'case NaN:';
}
