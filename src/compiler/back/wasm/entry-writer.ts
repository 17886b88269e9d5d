/**
 * The function that runs one work-group. The code between two barriers becomes a loop over its work-items. A value that
 * differs between them and outlives a barrier waits in their frame; the others stay in the function's variables.
 */
import type { Divergence } from '../../analysis/divergence';
import { isUniform } from '../../analysis/shapes';
import { IDLE } from '../../ir/flags';
import type { Barrier, Block, Dimension, IrFunction, Local, Statement } from '../../ir/ir';
import { assignedIn, forEachRead, forEachStatement, operandsOf } from '../../ir/walk';
import {
  type Address,
  branchIf,
  type Code,
  choose,
  i32,
  Label,
  loop,
  memory,
  op,
  set,
  type Variable,
  when,
} from './code';
import type { WasmFunction } from './encode';
import { FunctionWriter, type Landings } from './function-writer';
import { definitionsIn, guardOf } from './stretches';
import { type ContextName, callHost, type Tables } from './tables';

const SIZES = { i32: 4, f32: 4, i64: 8, f64: 8, v128: 16 };

export class EntryWriter extends FunctionWriter {
  private readonly homes = new Map<Variable, Address>();
  private readonly definitions = definitionsIn(this.fn.body);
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
        if (tail.length > 0) this.stretch(tail, live, new Set(), (part) => this.untilReturn(part));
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
        // Assignments that the group shares are done once, where they come before or after a lone `if`, or alone.
        const own = statements
          .slice(start, end)
          .filter((each) => each.kind !== 'assign' || !this.isShared(each.target));
        const [lone] = own.length === 1 && own[0]!.kind === 'if' ? own : [];
        const from = lone ? statements.indexOf(lone, start) : own.length > 0 ? start : end;
        const run = lone ? [lone] : statements.slice(from, end);
        super.block(statements.slice(start, from), {});
        if (run.length === 0) continue;
        const before = from === 0 ? liveness.atStartOf(statements) : liveness.after(statements[from - 1]!);
        this.stretch(run, before, liveness.after(run.at(-1)!), (body) => this.block(body, {}));
        super.block(statements.slice(from + run.length, end), {});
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
    write: (body: Block) => void,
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
    const guard = guardOf(run, this.definitions, (expr) => isUniform(this.inGroup.shapeOf(expr)));
    const count = guard && values.copy('i32', values.scalar(guard.count));
    const isWhole = guard?.count.kind === 'constant' && Number(guard.count.value) % this.tables.lanes === 0;
    this.forEachItem(count, () => {
      values.emit([
        resets,
        restored.map((each) => set(each, memory(`${each.type}.load`, this.homeOf(each)))),
      ]);
      this.isInStretch = true;
      write(isWhole ? guard.body : run);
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

  /** @param count How many of each row, if not all. */
  private forEachItem(count: Code | null, write: () => void): void {
    const { values, tables } = this;
    const { lanes, variant } = tables;
    const sizeAlong = (dimension: Dimension): Code =>
      variant.localSize
        ? i32(variant.localSize[dimension])
        : values.launchValue({ value: 'localSize', dimension });
    const add = (variable: Variable, step: Code): Code => set(variable, op('i32.add', variable, step));
    const along = (dimension: Dimension, step: number, body: Code, end = sizeAlong(dimension)): Code => {
      const id = values.contextValue(`localId${dimension}`);
      if ((variant.localSize?.[dimension] ?? Infinity) <= step) return [set(id, i32(0)), body];
      const head = new Label();
      return [
        set(id, i32(0)),
        loop(head, [body, add(id, i32(step)), branchIf(head, op('i32.lt_u', id, end))]),
      ];
    };

    const [x, frame, width] = [values.contextValue('localId0'), values.contextValue('frame'), sizeAlong(0)];
    const frameSize = this.joint.size > 0 ? values.input({ kind: 'frameSize' }) : i32(0);
    const [firstItem, firstFrame] = [
      values.copy('i32', i32(0)),
      values.copy('i32', op('i32.add', values.contextValue('scratch'), values.input({ kind: 'frames' }))),
    ];
    const end = count ? values.copy('i32', choose(op('i32.lt_u', count, width), count, width)) : width;
    const item = values.nested(() => {
      values.emit(set(values.contextValue('item'), op('i32.add', firstItem, x)));
      if (lanes > 1 && variant.rows === 'ragged')
        values.mask = values.copy('v128', op('i32x4.lt_s', values.series(x, 1), op('i32x4.splat', width)));
      write();
      values.mask = null;
      values.emit(add(frame, frameSize));
    });
    const framesInRow = op('i32.div_u', op('i32.add', width, i32(lanes - 1)), i32(lanes));
    const row = [
      set(frame, firstFrame),
      along(0, lanes, item, end),
      add(firstItem, width),
      add(firstFrame, op('i32.mul', framesInRow, frameSize)),
    ];
    const rows = along(2, 1, along(1, 1, row));
    values.emit(count ? when(count, rows) : rows);
  }
}
