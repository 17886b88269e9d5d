/**
 * The code of a function that can reach a barrier. It returns there, and carries on when it is called again.
 *
 * The statements around a barrier become the states of a `switch`, and the locals that are still needed wait in the
 * work-item's part of two typed arrays. A generator would do the same, but it boxes every float and is several times
 * slower to resume.
 */
import type { Block, Call, IrFunction, Loop, Statement, Switch } from '../ir/ir';
import { isFloat } from '../ir/scalar';
import { caseLabels, FunctionEmitter, type Jumps } from './function';
import { ENDED } from './interface';
import type { Pauses } from './pauses';
import { asType } from './scope';
import type { Tables } from './tables';

const goTo = (state: number): string => `{ state = ${state}; continue machine; }`;

export class ResumableEmitter extends FunctionEmitter {
  private states = 1;
  /** Nothing recurses, so each function has a fixed place in a work-item's frame. Its state comes first. */
  private readonly stateCell: string;
  private readonly start: Readonly<Tables['frame']>;

  constructor(
    fn: IrFunction,
    tables: Tables,
    private readonly pauses: Pauses,
  ) {
    super(fn, tables);
    this.stateCell = `intFrames[ints + ${tables.frame.ints++}]`;
    this.start = { ...tables.frame };
  }

  protected override body(block: Block): void {
    const end = `${this.stateCell} = 0; return ${ENDED};`;
    this.scope.line('const ints = imul(item, INTS_PER_ITEM), floats = imul(item, FLOATS_PER_ITEM);');
    this.scope.line(`let state = ${this.stateCell} | 0;`);
    this.scope.line('machine: for (;;) switch (state) { case 0:');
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
      this.scope.line(`if (!${this.scope.word(statement.condition)}) ${goTo(rejects ? reject : end)}`);
      this.block(statement.accept, jumps);
      if (rejects) this.scope.line(`${goTo(end)} case ${reject}:`);
      this.block(statement.reject, jumps);
      this.scope.line(`case ${end}:`);
    } else if (statement.kind === 'barrier') {
      this.pause(
        statement,
        `${this.tables.at(statement.location)} << 3 | ${this.scope.word(statement.flags)} & 7`,
      );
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
    scope.line(`${exitIf ? `if (!${scope.word(exitIf)}) ` : ''}${goTo(head)} case ${end}:`);
  }

  private pausingSwitch({ selector, cases, otherwise }: Switch, outer: Jumps): void {
    const { scope } = this;
    const end = this.states++;
    const starts = cases.map(() => this.states++);
    const jumps = { ...outer, break: goTo(end) };
    const choices = cases.map(({ values }, at) => `${caseLabels(values)} ${goTo(starts[at]!)}`);
    scope.line(`switch (${scope.word(selector)}) { ${choices.join(' ')} }`);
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
    const words = this.operandWords(call);
    const stop = scope.temporary(this.invocation(call, words));
    scope.line(`if (${stop} === ${ENDED}) ${goTo(end)}`);
    const again = this.invocation(
      call,
      words.map(() => '0'),
    );
    this.pause(call, stop, `${stop} = ${again}; if (${stop} !== ${ENDED}) return ${stop};`);
    scope.line(`case ${end}:`);
    this.takeResults(call);
  }

  private pause(statement: Statement, stop: string, onResume = ''): void {
    const { scope } = this;
    const { frame } = this.tables;
    let { ints, floats } = this.start;
    const kept = [...this.pauses.kept.get(statement)!].map((local) => {
      const type = scope.heldAs(local);
      const nextCell = (): string =>
        isFloat(type) ? `floatFrames[floats + ${floats++}]` : `intFrames[ints + ${ints++}]`;
      return { local, type, cells: scope.variable(local).map(nextCell) };
    });
    frame.ints = Math.max(frame.ints, ints);
    frame.floats = Math.max(frame.floats, floats);

    const state = this.states++;
    for (const { local, type, cells } of kept) scope.storeCells(cells, type, scope.variable(local));
    scope.line(`${this.stateCell} = ${state}; return ${stop};`);
    scope.line(`case ${state}: ${onResume}`);
    for (const { local, type, cells } of kept)
      scope.assign(
        local,
        cells.map((cell) => asType(type, cell)),
      );
  }
}
