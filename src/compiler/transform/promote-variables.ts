/**
 * Makes locals of a private variable that one function accesses only at constant offsets, as unrolling leaves an array.
 *
 * Needs:  resolved pointers; copies as loads and stores; checks as statements, of which those that remain stay right.
 *
 *   store [&a + 4] = x; y = load [&a + 4];   =>   a_4 = x; y = a_4;
 */
import { assign, bitcast, constant, placeOf, read } from '../ir/build';
import type { Allocation, Block, Expr, IrFunction, Load, Local, Store } from '../ir/ir';
import type { Pass } from '../ir/pass';
import { sizeOf } from '../ir/scalar';
import {
  forEachStatement,
  isMemoryStatement,
  reachableFrom,
  rewriteFunctions,
  rewriteStatements,
} from '../ir/walk';

/** More would only move to the stack. */
const MAX_SIZE = 1024;

export const promoteVariables: Pass = {
  name: 'promote-variables',
  optional: true,
  isFor: ({ isSerial }) => isSerial,
  run(entry, { specialisation }) {
    if (specialisation?.monitored) return entry;
    const variables = new Map<Allocation, Cells>();
    for (const fn of reachableFrom(entry)) {
      forEachStatement(fn.body, (statement) => {
        const region = isMemoryStatement(statement) ? placeOf(statement.pointer).region : null;
        if (region?.kind !== 'allocation' || region.space !== 'private') return;
        if (!variables.has(region)) variables.set(region, new Cells(region, fn));
        variables.get(region)!.note(statement as Load | Store, fn);
      });
    }
    const promoted = new Map([...variables].filter(([, cells]) => cells.canBeLocals()));
    if (promoted.size === 0) return entry;
    return rewriteFunctions(entry, ({ body }) =>
      rewriteStatements(body, (statement) => {
        if (statement.kind !== 'load' && statement.kind !== 'store') return statement;
        return promoted.get(placeOf(statement.pointer).region as Allocation)?.rewrite(statement) ?? statement;
      }),
    );
  },
};

const isClear = (access: Load | Store): boolean =>
  access.kind === 'store' &&
  access.values.every(
    (value) => value.kind === 'constant' && value.value === 0 && !Object.is(value.value, -0),
  );
const scalarsOf = (access: Load | Store) => (access.kind === 'load' ? access.targets : access.values);

class Cells {
  /** By offset. */
  private readonly locals = new Map<number, Local>();
  /** Where the stores of zeros start and end. They make no cells, and so fit any type. */
  private readonly edges = new Set<number>();
  private isIrregular: boolean;

  constructor(
    private readonly allocation: Allocation,
    private readonly owner: IrFunction,
  ) {
    this.isIrregular = allocation.size > MAX_SIZE;
  }

  note(access: Load | Store, fn: IrFunction): void {
    const { bytes } = placeOf(access.pointer);
    if (bytes.kind !== 'constant' || fn !== this.owner) this.isIrregular = true;
    if (this.isIrregular) return;
    const start = Number((bytes as Expr & { kind: 'constant' }).value);
    const scalars = scalarsOf(access);
    const size = sizeOf(scalars[0]!.type);
    if (isClear(access)) {
      this.edges.add(start).add(start + size * scalars.length);
      return;
    }
    for (const [lane, { type }] of scalars.entries()) {
      const at = start + lane * size;
      if (!this.locals.has(at)) this.locals.set(at, { name: `${this.allocation.name}_${at}`, type });
      this.isIrregular ||= sizeOf(this.locals.get(at)!.type) !== size;
    }
  }

  /** Whether no access starts or ends within a cell. */
  canBeLocals(): boolean {
    const isEdge = (at: number): boolean => this.locals.has(at) || this.edges.has(at);
    for (const [start, { type }] of this.locals)
      for (let at = start + 1; at < start + sizeOf(type); at++) if (isEdge(at)) return false;
    return !this.isIrregular;
  }

  rewrite(access: Load | Store): Block {
    const start = Number((placeOf(access.pointer).bytes as Expr & { kind: 'constant' }).value);
    const scalars = scalarsOf(access);
    const size = sizeOf(scalars[0]!.type);
    if (isClear(access)) {
      const cleared = [...this.locals].filter(([at]) => at >= start && at < start + size * scalars.length);
      return cleared.map(([, local]) => assign(local, constant(local.type, 0)));
    }
    const cellOf = (lane: number): Local => this.locals.get(start + lane * size)!;
    return access.kind === 'load'
      ? access.targets.map((target, lane) => assign(target, bitcast(target.type, read(cellOf(lane)))))
      : access.values.map((value, lane) => assign(cellOf(lane), bitcast(cellOf(lane).type, value)));
  }
}
