/**
 * Finds where work-items that run together part ways, and the shape of each local among them.
 *
 * Work-items that have gone another way wait where the paths join. A local that is live there is `parked`: assigning it
 * meanwhile makes it differ between work-items. Any other may stay uniform, as the counter of a loop that they leave at
 * different times does. A function has one set of shapes for all its calls.
 */
import { placeOf } from '../ir/build';
import type { Block, Expr, IrFunction, Load, Local, Loop, Statement, Switch } from '../ir/ir';
import { blocksOf, targetsOf } from '../ir/walk';
import type { Specialisation } from '../specialisation';
import type { Liveness } from './liveness';
import { isUniform, joined, loosened, type Shape, shapeOfOperation, UNIFORM, VARYING } from './shapes';

export interface Sources {
  /** For an expression whose shape does not follow from its operands, such as an id. */
  shapeOf(expr: Expr): Shape | undefined;
  /** Whether work-items that read one address count as getting one value. */
  readonly sharesLoads: boolean;
}

/** What a jump leaves. */
export type JumpTarget = Loop | Switch | IrFunction;

/** A statement, or the function, around the current one. */
interface Enclosing {
  readonly outer: Enclosing | null;
  readonly target: JumpTarget | null;
  readonly divides: boolean;
  readonly parked: readonly ReadonlySet<Local>[];
}

export class Divergence {
  /**
   * The ifs and switches whose branches, and the loops whose rounds, are not the same for all; the switches that only
   * some break out of; and the functions from which only some return.
   */
  private readonly divided = new Set<Statement | IrFunction>();
  private readonly dividedContinues = new Set<Loop>();
  private readonly dividedReturns = new Set<Statement>();
  private readonly merging = new Set<Statement>();
  private readonly shapes = new Map<Local, Shape>();
  private readonly results = new Map<IrFunction, readonly Local[]>();
  private changed = true;

  /**
   * @param functions Callees before their callers.
   * @param among Null for a work-item that runs alone.
   */
  constructor(
    functions: readonly IrFunction[],
    private readonly among: { readonly sources: Sources; readonly liveness: Liveness } | null,
  ) {
    for (const fn of functions)
      this.results.set(
        fn,
        fn.results.map((type) => ({ name: 'result', type })),
      );
    // Operands pass down a chain of calls in one sweep, and results up it in the sweep back.
    const sweeps = [...functions.toReversed(), ...functions.slice(1)];
    while (among && this.changed) {
      this.changed = false;
      for (const fn of sweeps) this.block(fn.body, { outer: null, target: fn, divides: false, parked: [] });
    }
  }

  divides(construct: Statement | IrFunction): boolean {
    return this.divided.has(construct);
  }

  /** Whether some work-items may skip to the loop's `continuing` while others go on with its body. */
  dividesAtContinue(loop: Loop): boolean {
    return this.dividedContinues.has(loop);
  }

  isPartialReturn(statement: Statement): boolean {
    return this.dividedReturns.has(statement);
  }

  /** Whether the statement assigns a local that waiting work-items will read. */
  merges(statement: Statement): boolean {
    return this.merging.has(statement);
  }

  /** A local that stands for each result. */
  resultsOf(fn: IrFunction): readonly Local[] {
    return this.results.get(fn)!;
  }

  shapeOfLocal(local: Local): Shape {
    return this.shapes.get(local) ?? UNIFORM;
  }

  readonly shapeOf = (expr: Expr): Shape => {
    if (!this.among) return UNIFORM;
    if (expr.kind === 'local') return this.shapeOfLocal(expr.local);
    const given = this.among.sources.shapeOf(expr);
    return given ?? (expr.kind === 'op' ? shapeOfOperation(expr, this.shapeOf) : UNIFORM);
  };

  private block(block: Block, around: Enclosing): void {
    for (const statement of block) this.statement(statement, around);
  }

  private statement(statement: Statement, around: Enclosing): void {
    const { liveness } = this.among!;
    const inside = (target: JumpTarget | null, ...waiting: ReadonlySet<Local>[]): Enclosing => {
      const divides = this.divides(statement);
      return {
        outer: around,
        target,
        divides,
        parked: divides ? [...around.parked, ...waiting] : around.parked,
      };
    };
    switch (statement.kind) {
      case 'if':
        this.branchOn(statement.condition, statement);
        this.block(statement.accept, inside(null, liveness.atStartOf(statement.reject)));
        this.block(statement.reject, inside(null, liveness.after(statement)));
        return;
      case 'switch': {
        this.branchOn(statement.selector, statement);
        const blocks = blocksOf(statement);
        const starts = this.divides(statement) ? blocks.flatMap((each) => [...liveness.atStartOf(each)]) : [];
        const inner = inside(statement, liveness.after(statement), new Set(starts));
        for (const each of blocks) this.block(each, inner);
        return;
      }
      case 'loop': {
        if (statement.exitIf) this.branchOn(statement.exitIf, statement);
        const skipping = this.dividesAtContinue(statement) ? [liveness.atStartOf(statement.continuing)] : [];
        this.block(statement.body, inside(statement, liveness.after(statement), ...skipping));
        this.block(statement.continuing, inside(statement, liveness.after(statement)));
        return;
      }
      case 'break':
      case 'continue':
      case 'return':
        this.jump(statement, around);
        return;
      case 'call':
        statement.operands.forEach((operand, at) => {
          this.widen(statement.callee.parameters[at]!, this.shapeOf(operand));
        });
    }
    targetsOf(statement).forEach((target, at) => {
      const shape = this.shapeGivenBy(statement, at);
      const isParked = around.parked.some((live) => live.has(target));
      if (isParked) this.merging.add(statement);
      this.widen(target, isParked ? loosened(shape) : shape);
    });
  }

  private shapeGivenBy(statement: Statement, at: number): Shape {
    if (statement.kind === 'assign') return this.shapeOf(statement.value);
    if (statement.kind === 'call') return this.shapeOfLocal(this.resultsOf(statement.callee)[at]!);
    return statement.kind === 'load' && this.isShared(statement) ? UNIFORM : VARYING;
  }

  private isShared({ pointer, volatile }: Load): boolean {
    const { region, bytes } = placeOf(pointer);
    const allocation = region.kind === 'allocation' ? region : null;
    if (allocation?.space === 'private' || !isUniform(this.shapeOf(bytes))) return false;
    return allocation?.isScratch ?? (this.among!.sources.sharesLoads && !volatile);
  }

  private jump(jump: Statement, around: Enclosing): void {
    const passed: Loop[] = [];
    let isPartial = false;
    let place = around;
    for (; !isLeftBy(jump, place); place = place.outer!) {
      isPartial ||= place.divides;
      if (isPartial && isLoop(place.target)) passed.push(place.target);
    }
    const target = place.target!;
    if (isPartial) {
      for (const left of [target, ...passed]) this.mark(this.divided, left);
      if (jump.kind === 'continue') this.mark(this.dividedContinues, target as Loop);
      if (jump.kind === 'return') this.dividedReturns.add(jump);
    }
    if (jump.kind !== 'return') return;
    const results = this.resultsOf(target as IrFunction);
    jump.values.forEach((value, at) => {
      const shape = this.shapeOf(value);
      this.widen(results[at]!, this.divides(target) ? loosened(shape) : shape);
    });
  }

  private branchOn(value: Expr, statement: Statement): void {
    if (!isUniform(this.shapeOf(value))) this.mark(this.divided, statement);
  }

  private mark<Item>(marked: Set<Item>, item: Item): void {
    this.changed ||= !marked.has(item);
    marked.add(item);
  }

  private widen(local: Local, shape: Shape): void {
    const old = this.shapes.get(local);
    const wider = old ? joined(old, shape) : shape;
    const { stride, isExact } = this.shapeOfLocal(local);
    this.changed ||= wider.stride !== stride || wider.isExact !== isExact;
    this.shapes.set(local, wider);
  }
}

const isLoop = (target: JumpTarget | null): target is Loop =>
  target !== null && 'kind' in target && target.kind === 'loop';

function isLeftBy({ kind }: Statement, { outer, target }: Enclosing): boolean {
  return kind === 'return' ? !outer : kind === 'break' ? target !== null : isLoop(target);
}

/** Among all the work-items of a group. A monitor must see each make its own loads. */
export const acrossGroup = (launch: Specialisation | null): Sources => ({
  shapeOf: (expr) =>
    expr.kind === 'launch' && (expr.value === 'localId' || expr.value === 'globalId') ? VARYING : undefined,
  sharesLoads: launch?.monitored !== 'all',
});
