/**
 * Finds the regions that each pointer may point into, separately for each way in which a function is called.
 *
 * What memory holds is followed by `stored-pointers.ts`. The analysis is repeated until that stops growing.
 *
 * Gives: for each local, every region that it may point into anywhere in its function. That may be too many, never too few.
 */
import type { Call, Expr, IrFunction, Local, MemoryStatement, Region, Statement } from '../ir/ir';
import { isOp } from '../ir/reduce';
import { sizeOf } from '../ir/scalar';
import { forEachExpr, forEachStatement, isMemoryStatement, operandsOf, targetsOf } from '../ir/walk';
import { NO_REGIONS, RegionNumbers, type RegionSet } from './region-sets';
import { type Place, StoredPointers } from './stored-pointers';

/** A function as called with pointers into certain regions. */
export interface Instance {
  readonly fn: IrFunction;
  readonly locals: Map<Local, RegionSet>;
  readonly results: RegionSet[];
  readonly callees: Map<Call, Instance>;
}

/** Once a function has this many instances, all its further callers share one. */
const MAX_INSTANCES = 64;
/** Each sweep follows one more link of a chain of pointers. Past this many, memory is no longer told apart. */
const MAX_EXACT_SWEEPS = 12;

export class PointsTo {
  readonly numbers = new RegionNumbers();
  readonly entry: Instance;
  private readonly memory: StoredPointers;
  /** Where in its region each pointer points, or null if that varies. */
  private readonly offsets = new Map<Local, number | null>();
  /** The parameters of each function's shared instance. */
  private readonly shared = new Map<IrFunction, RegionSet[]>();
  private instances = new Map<IrFunction, Map<string, Instance>>();
  private growth = 0;

  /** @param buffers The buffer arguments and shared constants, which an address from the host or an earlier launch may point into. */
  constructor(entry: IrFunction, buffers: readonly Region[]) {
    this.memory = new StoredPointers(this.numbers, buffers);
    for (const buffer of buffers) this.memory.introduce(buffer);
    let [known, sweeps] = [0, 0];
    do {
      if (++sweeps > MAX_EXACT_SWEEPS) this.memory.blur();
      known = this.growth + this.memory.growth;
      this.instances = new Map();
      this.entry = this.instantiate(entry, []);
    } while (this.growth + this.memory.growth > known);
  }

  regionsOf(pointer: Expr, instance: Instance): RegionSet {
    if (pointer.type !== 'ptr') return NO_REGIONS;
    if (pointer.kind === 'region') return this.numbers.setOf(pointer.region);
    if (pointer.kind === 'local') return instance.locals.get(pointer.local) ?? NO_REGIONS;
    if (isOp(pointer, 'offset')) return this.regionsOf(pointer.operands[0]!, instance);
    if (isOp(pointer, 'select'))
      return this.regionsOf(pointer.operands[1]!, instance) | this.regionsOf(pointer.operands[2]!, instance);
    return isMadeFromPointer(pointer) ? this.memory.exposed : this.memory.addressable;
  }

  private instantiate(fn: IrFunction, given: readonly RegionSet[]): Instance {
    if (!this.instances.has(fn)) this.instances.set(fn, new Map());
    const instances = this.instances.get(fn)!;
    let [key, parameters] = [given.map((regions) => regions.toString(32)).join(), given];
    if (!instances.has(key) && instances.size >= MAX_INSTANCES)
      [key, parameters] = ['*', this.share(fn, given)];
    if (!instances.has(key)) instances.set(key, this.analyse(fn, parameters));
    return instances.get(key)!;
  }

  private share(fn: IrFunction, given: readonly RegionSet[]): RegionSet[] {
    const before = this.shared.get(fn) ?? given.map(() => NO_REGIONS);
    const after = given.map((regions, at) => regions | before[at]!);
    if (after.some((regions, at) => regions !== before[at])) this.growth++;
    this.shared.set(fn, after);
    return after;
  }

  private analyse(fn: IrFunction, parameters: readonly RegionSet[]): Instance {
    const instance: Instance = {
      fn,
      locals: new Map(fn.parameters.map((parameter, at) => [parameter, parameters[at]!])),
      results: fn.results.map(() => NO_REGIONS),
      callees: new Map(),
    };
    for (let hasGrown = true, sweeps = 1; hasGrown; sweeps++) {
      if (sweeps > MAX_EXACT_SWEEPS) this.memory.blur();
      hasGrown = false;
      forEachStatement(fn.body, (statement) => {
        const values = this.follow(statement, instance);
        for (const [at, target] of targetsOf(statement).entries()) {
          if (target.type !== 'ptr') continue;
          const before = instance.locals.get(target) ?? NO_REGIONS;
          instance.locals.set(target, before | values[at]!);
          hasGrown ||= instance.locals.get(target) !== before;
          this.noteOffset(target, statement.kind === 'assign' ? this.offsetOf(statement.value) : null);
        }
      });
    }
    return instance;
  }

  /** Gives the regions of each of the statement's targets. */
  private follow(statement: Statement, instance: Instance): readonly RegionSet[] {
    const regionsOf = (expr: Expr): RegionSet => this.regionsOf(expr, instance);
    for (const operand of operandsOf(statement)) {
      forEachExpr(operand, (expr) => {
        if (isOp(expr, 'convert')) this.memory.expose(regionsOf(expr.operands[0]!));
        else if (expr.kind === 'region') this.memory.introduce(expr.region);
      });
    }
    if (isMemoryStatement(statement)) return this.access(statement, instance);
    if (statement.kind === 'assign') return [regionsOf(statement.value)];
    if (statement.kind === 'return') {
      for (const [at, value] of statement.values.entries()) instance.results[at]! |= regionsOf(value);
    } else if (statement.kind === 'builtIn' && statement.writes) {
      this.memory.storeNumber({ regions: regionsOf(statement.operands[0]!), offset: null, size: 0 });
    } else if (statement.kind === 'call') {
      for (const [at, parameter] of statement.callee.parameters.entries())
        if (parameter.type === 'ptr') this.noteOffset(parameter, this.offsetOf(statement.operands[at]!));
      const callee = this.instantiate(statement.callee, statement.operands.map(regionsOf));
      instance.callees.set(statement, callee);
      return callee.results;
    }
    return [];
  }

  private access(statement: MemoryStatement, instance: Instance): readonly RegionSet[] {
    const placeAt = (pointer: Expr, size: number): Place => ({
      regions: this.regionsOf(pointer, instance),
      offset: this.offsetOf(pointer) ?? null,
      size,
    });
    const { pointer } = statement;
    if (statement.kind === 'copy') {
      this.memory.copy(placeAt(pointer, statement.size), placeAt(statement.source, statement.size));
    } else if (statement.kind === 'atomic') {
      this.memory.storeNumber(placeAt(pointer, sizeOf(statement.target.type)));
    } else if (statement.kind === 'store') {
      const { values } = statement;
      const place = placeAt(pointer, values.length * sizeOf(values[0]!.type));
      if (values[0]!.type === 'ptr') {
        for (const value of values) this.memory.storePointer(place, this.regionsOf(value, instance));
      } else if (values.some(({ kind }) => kind !== 'constant')) this.memory.storeNumber(place);
    } else if (statement.kind === 'load' && statement.targets[0]!.type === 'ptr') {
      const loaded = this.memory.loadPointer(placeAt(pointer, statement.targets.length * sizeOf('ptr')));
      return statement.targets.map(() => loaded);
    }
    return [];
  }

  /** Null if it varies, and undefined while no assignment of the pointer has been seen. */
  private offsetOf(pointer: Expr): number | null | undefined {
    if (pointer.kind === 'region') return 0;
    if (pointer.kind === 'local') return this.offsets.get(pointer.local);
    if (!isOp(pointer, 'offset') || pointer.operands[1]!.kind !== 'constant') return null;
    const start = this.offsetOf(pointer.operands[0]!);
    return typeof start === 'number' ? start + (Number(pointer.operands[1]!.value) | 0) : start;
  }

  private noteOffset(local: Local, offset: number | null | undefined): void {
    const before = this.offsets.get(local);
    if (offset === undefined || offset === before || before === null) return;
    this.offsets.set(local, before === undefined ? offset : null);
    if (before !== undefined) this.growth++;
  }
}

/** Whether an integer that is cast to a pointer is visibly another pointer's address, as in `(size_t)p & ~15`. */
function isMadeFromPointer(cast: Expr): boolean {
  let found = false;
  forEachExpr(cast, (part) => {
    found ||= isOp(part, 'convert') && part.operands[0]!.type === 'ptr';
  });
  return found;
}
