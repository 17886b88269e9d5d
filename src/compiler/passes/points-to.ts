/**
 * Finds the regions that each pointer may point into, separately for each way in which a function is called.
 *
 * A pointer that is stored or cast to an integer is "exposed", and one that is loaded or made from an integer may point
 * into anything exposed. The analysis is repeated until that set stops growing.
 *
 * Gives: for each local, every region that it may point into anywhere in its function. That may be too many, never too few.
 */
import { nullRegion } from '../ir/build';
import type { Call, Expr, IrFunction, Local, Region, Statement } from '../ir/ir';
import { isOp } from '../ir/reduce';
import { forEachExpr, forEachStatement, operandsOf } from '../ir/walk';

export type Regions = ReadonlySet<Region>;

/** A function as called with pointers into certain regions. */
export interface Instance {
  readonly fn: IrFunction;
  readonly locals: Map<Local, Set<Region>>;
  readonly results: Set<Region>[];
  readonly callees: Map<Call, Instance>;
}

/** Past this many, new callers of a function share an instance that takes all of their regions. */
const MAX_INSTANCES = 64;

export class PointsTo {
  readonly exposed = new Set<Region>([nullRegion]);
  readonly entry: Instance;
  private readonly numbers = new Map<Region, number>([[nullRegion, 0]]);
  private instances = new Map<IrFunction, Map<string, Instance>>();

  /** @param buffers The buffer arguments, which a pointer that the host left in one of them may point into. */
  constructor(
    entry: IrFunction,
    private readonly buffers: readonly Region[],
  ) {
    let known: number;
    do {
      known = this.exposed.size;
      this.instances = new Map();
      this.entry = this.instantiate(entry, []);
    } while (this.exposed.size > known);
  }

  /** A region's tag at run time. */
  numberOf(region: Region): number {
    if (!this.numbers.has(region)) this.numbers.set(region, this.numbers.size);
    return this.numbers.get(region)!;
  }

  regionsOf(pointer: Expr, instance: Instance): Regions {
    if (pointer.kind === 'region') return new Set([pointer.region]);
    if (pointer.kind === 'local') return instance.locals.get(pointer.local) ?? new Set();
    if (isOp(pointer, 'offset')) return this.regionsOf(pointer.operands[0]!, instance);
    if (!isOp(pointer, 'select')) return this.exposed;
    return new Set(pointer.operands.slice(1).flatMap((choice) => [...this.regionsOf(choice, instance)]));
  }

  private instantiate(fn: IrFunction, given: readonly Regions[]): Instance {
    if (!this.instances.has(fn)) this.instances.set(fn, new Map());
    const instances = this.instances.get(fn)!;
    let parameters = given;
    if (!instances.has(this.keyOf(given)) && instances.size >= MAX_INSTANCES) {
      const widest = [...instances.values()].at(-1)!;
      parameters = given.map(
        (regions, at) => new Set([...regions, ...widest.locals.get(fn.parameters[at]!)!]),
      );
    }
    const key = this.keyOf(parameters);
    if (!instances.has(key)) instances.set(key, this.analyse(fn, parameters));
    return instances.get(key)!;
  }

  private keyOf(parameters: readonly Regions[]): string {
    return parameters
      .map((regions) => Array.from(regions, (region) => this.numberOf(region)).sort())
      .join(';');
  }

  private analyse(fn: IrFunction, parameters: readonly Regions[]): Instance {
    const instance: Instance = {
      fn,
      locals: new Map(fn.parameters.map((parameter, at) => [parameter, new Set(parameters[at])])),
      results: fn.results.map(() => new Set()),
      callees: new Map(),
    };
    const total = (): number => [...instance.locals.values()].reduce((sum, regions) => sum + regions.size, 0);
    for (let known = -1; total() > known; ) {
      known = total();
      forEachStatement(fn.body, (statement) => this.follow(statement, instance));
    }
    return instance;
  }

  private follow(statement: Statement, instance: Instance): void {
    const regionsOf = (expr: Expr): Regions =>
      expr.type === 'ptr' ? this.regionsOf(expr, instance) : new Set();
    const flowInto = (local: Local, regions: Regions): void => {
      if (local.type !== 'ptr') return;
      if (!instance.locals.has(local)) instance.locals.set(local, new Set());
      addAll(instance.locals.get(local)!, regions);
    };
    for (const operand of operandsOf(statement)) {
      forEachExpr(operand, (expr) => {
        if (isOp(expr, 'convert')) addAll(this.exposed, regionsOf(expr.operands[0]!));
        else if (expr.kind === 'region') this.exposeContents(expr.region);
      });
    }

    if (statement.kind === 'assign') {
      if (statement.target.type === 'ptr') flowInto(statement.target, regionsOf(statement.value));
    } else if (statement.kind === 'store') {
      for (const value of statement.values) addAll(this.exposed, regionsOf(value));
    } else if (statement.kind === 'load' && statement.targets[0]!.type === 'ptr') {
      const source = regionsOf(statement.pointer);
      if (this.buffers.some((buffer) => source.has(buffer))) addAll(this.exposed, this.buffers);
      for (const target of statement.targets) flowInto(target, this.exposed);
    } else if (statement.kind === 'return') {
      for (const [at, value] of statement.values.entries()) addAll(instance.results[at]!, regionsOf(value));
    } else if (statement.kind === 'call') {
      const callee = this.instantiate(statement.callee, statement.operands.map(regionsOf));
      instance.callees.set(statement, callee);
      for (const [at, target] of statement.targets.entries()) flowInto(target, callee.results[at]!);
    }
  }

  private exposeContents(region: Region): void {
    for (const { target } of (region.kind === 'allocation' && region.contents?.pointers) || []) {
      if (this.exposed.has(target)) continue;
      this.exposed.add(target);
      this.exposeContents(target);
    }
  }
}

function addAll(target: Set<Region>, regions: Iterable<Region>): void {
  for (const region of regions) target.add(region);
}
