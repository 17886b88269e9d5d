/** The code of one function and its control flow. */
import type { Block, Call, Expr, IrFunction, Local, Loop, Statement, Switch } from '../ir/ir';
import { isFloat, isLong } from '../ir/scalar';
import { emitAccess, emitDeclare } from './accesses';
import { Scope } from './scope';
import type { Tables } from './tables';

/** Every function is told who runs it. It is also given `at`, the location of the user's call that led to it. */
export const WORK_ITEM = 'localId0, localId1, localId2, item';

/** The labels that `break` and `continue` go to. */
type Jumps = Readonly<Record<'break' | 'continue', string>>;

export function emitFunction(fn: IrFunction, tables: Tables): string {
  const scope = new Scope(tables);
  const parameters = fn.parameters.flatMap((parameter) => scope.variable(parameter));
  new BodyEmitter(fn, scope).block(fn.body, { break: '', continue: '' });
  const keyword = tables.pausing.has(fn) ? 'function*' : 'function';
  return [
    `${keyword} ${tables.nameOf(fn)}(${[WORK_ITEM, 'at', ...parameters].join(', ')}) {`,
    scope.declarations(fn.parameters),
    scope.lines.join('\n'),
    '}',
  ].join('\n');
}

class BodyEmitter {
  private labels = 0;

  constructor(
    private readonly fn: IrFunction,
    private readonly scope: Scope,
  ) {}

  block(block: Block, jumps: Jumps): void {
    for (const statement of block) {
      this.scope.startStatement();
      this.statement(statement, jumps);
    }
  }

  private statement(statement: Statement, jumps: Jumps): void {
    const { scope } = this;
    switch (statement.kind) {
      case 'assign':
        scope.assign(statement.target, scope.valueAs(scope.heldAs(statement.target), statement.value));
        break;
      case 'if':
        scope.line(`if (${scope.word(statement.condition)}) {`);
        this.block(statement.accept, jumps);
        if (statement.reject.length > 0) scope.line('} else {');
        this.block(statement.reject, jumps);
        scope.line('}');
        break;
      case 'loop':
        this.loop(statement);
        break;
      case 'switch':
        this.switch(statement, jumps);
        break;
      case 'break':
      case 'continue':
        scope.line(`break ${jumps[statement.kind]};`);
        break;
      case 'call':
        this.call(statement);
        break;
      case 'return':
        this.return(statement.values);
        break;
      case 'barrier':
        scope.line(`yield ${scope.tables.at(statement.location)} << 3 | ${scope.word(statement.flags)} & 7;`);
        break;
      case 'declare':
        emitDeclare(scope, statement.allocation);
        break;
      default:
        emitAccess(scope, statement);
    }
  }

  private loop({ body, continuing, exitIf }: Loop): void {
    const { scope } = this;
    const jumps = { break: `loop${this.labels}`, continue: `body${this.labels++}` };
    scope.line(`${jumps.break}: for (;;) { ${jumps.continue}: {`);
    this.block(body, jumps);
    scope.line('}');
    this.block(continuing, jumps);
    scope.startStatement();
    if (exitIf) scope.line(`if (${scope.word(exitIf)}) break;`);
    scope.line('}');
  }

  private switch({ selector, cases, otherwise }: Switch, outer: Jumps): void {
    const { scope } = this;
    const jumps = { ...outer, break: `switch${this.labels++}` };
    scope.line(`${jumps.break}: switch (${scope.word(selector)}) {`);
    for (const { values, body } of cases) {
      if (values.length === 0) continue;
      scope.line(values.map((value) => `case ${value | 0}:`).join(' '));
      this.block(body, jumps);
      scope.line('break;');
    }
    scope.line('default:');
    this.block(otherwise, jumps);
    scope.line('}');
  }

  private call({ callee, operands, targets, location }: Call): void {
    const { scope } = this;
    const { tables } = scope;
    const words = operands.flatMap((operand, at) =>
      scope.valueAs(scope.heldAs(callee.parameters[at]!), operand),
    );
    const call = `${tables.nameOf(callee)}(${[WORK_ITEM, tables.at(location), ...words].join(', ')});`;
    scope.line(tables.pausing.has(callee) ? `yield* ${call}` : call);
    for (const [at, target] of targets.entries()) {
      const result = tables.resultsOf(callee)[at]!;
      const cells = this.cellsOf(result, at).map((cell) => (result.type === 'bool' ? `${cell} !== 0` : cell));
      scope.assign(target, cells, scope.heldAs(result));
    }
  }

  private return(values: readonly Expr[]): void {
    const { scope } = this;
    for (const [at, value] of values.entries()) {
      const result = scope.tables.resultsOf(this.fn)[at]!;
      const words = scope.valueAs(scope.heldAs(result), value);
      for (const [part, cell] of this.cellsOf(result, at).entries()) {
        scope.line(`${cell} = ${words[part]}${result.type === 'bool' ? ' ? 1 : 0' : ''};`);
      }
    }
    scope.line('return;');
  }

  /** Results travel through typed arrays, so that returning several allocates nothing. */
  private cellsOf(result: Local, at: number): string[] {
    if (isFloat(this.scope.heldAs(result))) return [`floatResults[${at}]`];
    return (isLong(result.type) ? [2 * at, 2 * at + 1] : [2 * at]).map((cell) => `intResults[${cell}]`);
  }
}
