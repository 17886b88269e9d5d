/**
 * The code of a function that can reach a barrier. It returns there, and carries on when it is called again.
 *
 * The statements around a barrier become the states of a `switch`. A local that outlives a barrier has a home in the
 * work-item's part of two typed arrays: each assignment writes it, and it is read back where the local is next needed.
 * A generator would do the same, but it boxes every float and is slower to resume.
 */
import type { Block, Call, IrFunction, Loop, Statement, Switch } from '../../ir/ir';
import { isFloat } from '../../ir/scalar';
import { caseLabels, FunctionEmitter, type Jumps } from './function';
import { ENDED, FOR_SUB_GROUPS, STOP_BITS } from './interface';
import type { Pauses } from './pauses';
import type { Tables } from './tables';

const goTo = (state: number): string => `{ state = ${state}; continue machine; }`;

export class ResumableEmitter extends FunctionEmitter {
  private states = 1;
  /** Nothing recurses, so each function has a fixed place in a work-item's frame. */
  private readonly stateCell: string;

  constructor(
    fn: IrFunction,
    tables: Tables,
    private readonly pauses: Pauses,
  ) {
    super(fn, tables);
    const { frame } = tables;
    const intCell = (): string => `intFrames[ints + ${frame.ints++}]`;
    const floatCell = (): string => `floatFrames[floats + ${frame.floats++}]`;
    this.stateCell = intCell();
    for (const local of new Set([...pauses.needed.values()].flatMap((locals) => [...locals]))) {
      const nextCell = isFloat(this.scope.heldAs(local)) ? floatCell : intCell;
      this.scope.homes.set(local, nextCell());
    }
  }

  protected override body(block: Block): void {
    const end = `${this.stateCell} = 0; return ${ENDED};`;
    this.scope.line('const ints = imul(item, INTS_PER_ITEM), floats = imul(item, FLOATS_PER_ITEM);');
    this.scope.line(`let state = ${this.stateCell} | 0;`);
    this.scope.line('machine: for (;;) switch (state) { case 0:');
    for (const parameter of this.fn.parameters) this.scope.saveHome(parameter);
    this.block(block, { break: '', continue: '', return: end });
    this.scope.line(`${end} }`);
  }

  protected override statement(statement: Statement, jumps: Jumps): void {
    if (!this.pauses.statements.has(statement)) super.statement(statement, jumps);
    else if (statement.kind === 'loop') this.pausingLoop(statement, jumps);
    else if (statement.kind === 'switch') this.pausingSwitch(statement, jumps);
    else if (statement.kind === 'call') this.pausingCall(statement);
    else if (statement.kind === 'if') {
      const [reject, end] = [this.states++, this.states++];
      const rejects = statement.reject.length > 0;
      this.scope.line(`if (!${this.scope.value(statement.condition)}) ${goTo(rejects ? reject : end)}`);
      this.block(statement.accept, jumps);
      if (rejects) this.scope.line(`${goTo(end)} case ${reject}:`);
      this.block(statement.reject, jumps);
      this.scope.line(`case ${end}:`);
    } else if (statement.kind === 'barrier') {
      const flags = `${this.scope.value(statement.flags)} ${statement.forSubGroups ? `| ${FOR_SUB_GROUPS}` : '& 7'}`;
      this.pause(`${this.tables.at(statement.location)} << ${STOP_BITS} | ${flags}`);
      this.restore(statement);
    }
  }

  private pausingLoop({ body, continuing, exitIf }: Loop, outer: Jumps): void {
    const { scope } = this;
    const [head, next, end] = [this.states++, this.states++, this.states++];
    const jumps = { ...outer, break: goTo(end), continue: goTo(next) };
    scope.line(`case ${head}:`);
    this.block(body, jumps);
    scope.line(`case ${next}:`);
    this.block(continuing, jumps);
    scope.startStatement();
    scope.line(`${exitIf ? `if (!${scope.value(exitIf)}) ` : ''}${goTo(head)} case ${end}:`);
  }

  private pausingSwitch({ selector, cases, otherwise }: Switch, outer: Jumps): void {
    const { scope } = this;
    const end = this.states++;
    const starts = cases.map(() => this.states++);
    const jumps = { ...outer, break: goTo(end) };
    const choices = cases.map(({ values }, at) => `${caseLabels(values)} ${goTo(starts[at]!)}`);
    scope.line(`switch (${scope.value(selector)}) { ${choices.join(' ')} }`);
    this.block(otherwise, jumps);
    for (const [at, { body }] of cases.entries()) {
      scope.line(`${goTo(end)} case ${starts[at]}:`);
      this.block(body, jumps);
    }
    scope.line(`case ${end}:`);
  }

  /** A callee that has paused keeps its own parameters, so it is resumed with zeros. */
  private pausingCall(call: Call): void {
    const { scope } = this;
    const end = this.states++;
    const values = this.operandValues(call);
    const stop = scope.temporary(this.invocation(call, values));
    scope.line(`if (${stop} === ${ENDED}) ${goTo(end)}`);
    const again = this.invocation(
      call,
      values.map(() => '0'),
    );
    this.pause(stop);
    scope.line(`${stop} = ${again}; if (${stop} !== ${ENDED}) return ${stop};`);
    scope.line(`case ${end}:`);
    this.restore(call);
    this.takeResults(call);
  }

  private pause(stop: string): void {
    const state = this.states++;
    this.scope.line(`${this.stateCell} = ${state}; return ${stop}; case ${state}:`);
  }

  private restore(pause: Statement): void {
    for (const local of this.pauses.needed.get(pause)!)
      this.scope.retype(local, this.scope.homes.get(local)!);
  }
}
