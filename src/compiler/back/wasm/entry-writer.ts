/**
 * The function that runs one work-group. The code between two barriers becomes a loop over its work-items. A value that
 * differs between them and outlives a barrier waits in their frame; the others stay in the function's variables.
 */
import type { Divergence } from '../../analysis/divergence';
import { isUniform } from '../../analysis/shapes';
import { IDLE } from '../../ir/flags';
import type { Barrier, Block, Dimension, IrFunction, Local, Statement } from '../../ir/ir';
import { assignedIn, forEachRead, forEachStatement, operandsOf } from '../../ir/walk';
import { type Address, branchIf, type Code, i32, Label, loop, memory, op, set, Variable } from './code';
import type { WasmFunction } from './encode';
import { FunctionWriter, type Landings } from './function-writer';
import { type ContextName, callHost, type Tables } from './tables';

const SIZES = { i32: 4, f32: 4, i64: 8, f64: 8, v128: 16 };

export class EntryWriter extends FunctionWriter {
  private readonly homes = new Map<Variable, Address>();
  private isInStretch = false;

  /** @param inGroup The divergence among all the work-items of a group. */
  constructor(
    fn: IrFunction,
    tables: Tables,
    private readonly joint: ReadonlySet<Statement>,
    private readonly inGroup: Divergence,
  ) {
    super(fn, tables);
  }

  /** Its one parameter is the thread's scratch. */
  override write(): WasmFunction & { readonly needs: readonly ContextName[] } {
    const { values, fn } = this;
    const last = fn.body.findLastIndex((statement) => this.joint.has(statement));
    const body = values.nested(() =>
      this.leavable(null, (end) => {
        this.alternate(fn.body, last + 1, { return: end });
        const tail = fn.body.slice(last + 1);
        const live = last < 0 ? new Set<Local>() : this.tables.liveness.after(fn.body[last]!);
        if (tail.length > 0) this.stretch(tail, live, new Set(), () => this.untilReturn(tail));
      }),
    );
    return {
      parameters: [values.contextValue('scratch')],
      results: [],
      body: [set(values.contextValue('at'), i32(0)), values.prologue, body],
      needs: ['scratch'],
    };
  }

  protected override block(statements: Block, landings: Landings): void {
    if (this.isInStretch) super.block(statements, landings);
    else this.alternate(statements, statements.length, landings);
  }

  /** Writes the first `count` statements of a block that the whole group runs. */
  private alternate(statements: Block, count: number, landings: Landings): void {
    const { liveness } = this.tables;
    for (let start = 0, end = 0; start < count; start = end) {
      const first = statements[end++]!;
      if (first.kind === 'barrier') this.barrier(first);
      else if (this.joint.has(first)) this.statement(first, landings);
      else {
        while (end < count && !this.joint.has(statements[end]!)) end++;
        const run = statements.slice(start, end);
        const before = start === 0 ? liveness.atStartOf(statements) : liveness.after(statements[start - 1]!);
        if (run.every((each) => each.kind === 'assign' && this.isShared(each.target))) super.block(run, {});
        else this.stretch(run, before, liveness.after(run.at(-1)!), () => this.block(run, {}));
      }
    }
  }

  private barrier({ flags, location }: Barrier): void {
    const { values } = this;
    if (flags.kind !== 'constant' || flags.value !== IDLE)
      values.emit(callHost('meet', values.scalar(flags), values.at(location)));
  }

  private isShared(local: Local): boolean {
    return isUniform(this.inGroup.shapeOfLocal(local));
  }

  private stretch(
    run: Block,
    before: ReadonlySet<Local>,
    after: ReadonlySet<Local>,
    write: () => void,
  ): void {
    const { values } = this;
    const assigned = assignedIn(run);
    const mentioned = new Set(assigned);
    forEachStatement(run, (statement) => {
      for (const operand of operandsOf(statement)) forEachRead(operand, (local) => mentioned.add(local));
    });
    const variablesIn = (locals: Iterable<Local>, counts: (local: Local) => boolean): Variable[] =>
      [...locals].filter(counts).flatMap((local) => values.variablesOf(local));

    // Each work-item starts from the same shared values, and leaves the same.
    const resets = variablesIn(assigned, (local) => before.has(local) && this.isShared(local)).map((each) =>
      set(each, values.copy(each.type, each)),
    );
    const restored = variablesIn(mentioned, (local) => before.has(local) && !this.isShared(local));
    const saved = variablesIn(assigned, (local) => after.has(local) && !this.isShared(local));
    this.forEachItem(() => {
      values.emit([
        resets,
        restored.map((each) => set(each, memory(`${each.type}.load`, this.homeOf(each)))),
      ]);
      this.isInStretch = true;
      write();
      this.isInStretch = false;
      values.emit(saved.map((each) => memory(`${each.type}.store`, this.homeOf(each), each)));
    });
  }

  private homeOf(variable: Variable): Address {
    if (!this.homes.has(variable)) {
      const offset = this.tables.inFrame(SIZES[variable.type]);
      this.homes.set(variable, { address: this.values.contextValue('frame'), offset });
    }
    return this.homes.get(variable)!;
  }

  private forEachItem(write: () => void): void {
    const { values, tables } = this;
    const { lanes, variant } = tables;
    const sizeAlong = (dimension: Dimension): Code =>
      variant.localSize
        ? i32(variant.localSize[dimension])
        : values.launchValue({ value: 'localSize', dimension });
    const add = (variable: Variable, step: Code): Code => set(variable, op('i32.add', variable, step));
    const along = (dimension: Dimension, step: number, body: Code): Code => {
      const id = values.contextValue(`localId${dimension}`);
      if ((variant.localSize?.[dimension] ?? Infinity) <= step) return [set(id, i32(0)), body];
      const head = new Label();
      const goOn = branchIf(head, op('i32.lt_u', id, sizeAlong(dimension)));
      return [set(id, i32(0)), loop(head, [body, add(id, i32(step)), goOn])];
    };

    const [x, frame, row] = [
      values.contextValue('localId0'),
      values.contextValue('frame'),
      new Variable('i32'),
    ];
    const item = values.nested(() => {
      values.emit(set(values.contextValue('item'), op('i32.add', row, x)));
      if (lanes > 1 && variant.rows === 'ragged')
        values.mask = values.copy(
          'v128',
          op('i32x4.lt_s', values.series(x, 1), op('i32x4.splat', sizeAlong(0))),
        );
      write();
      values.mask = null;
      if (this.joint.size > 0) values.emit(add(frame, values.input({ kind: 'frameSize' })));
    });
    values.emit([
      set(frame, op('i32.add', values.contextValue('scratch'), values.input({ kind: 'frames' }))),
      set(row, i32(0)),
      along(2, 1, along(1, 1, [along(0, lanes, item), add(row, sizeAlong(0))])),
    ]);
  }
}
