import type { Location } from '../../diagnostics';
import type { IrFunction, IrKernel, Local, Region, ScalarType } from '../../ir/ir';
import type { AccessSite, InputSource, JsVariant } from './interface';
import { findPauses, type Pauses } from './pauses';
import { findRawFloats } from './raw-floats';

/** Gives each distinct item a number. */
class Numbering<Item> {
  readonly items: Item[] = [];
  private readonly numbers = new Map<unknown, number>();

  numberOf(item: Item, key: unknown = item): number {
    if (!this.numbers.has(key)) this.numbers.set(key, this.items.push(item) - 1);
    return this.numbers.get(key)!;
  }
}

/** What the functions of one kernel share. Generated code knows all of it by number, never by the user's name. */
export class Tables {
  readonly regions = new Numbering<Region>();
  readonly locations = new Numbering<Location | null>();
  readonly inputs = new Numbering<{ readonly source: InputSource; readonly type: ScalarType }>();
  readonly sites: AccessSite[] = [];
  readonly functions = new Numbering<IrFunction>();
  /** For the functions that can reach a barrier. */
  readonly pauses = new Map<IrFunction, Pauses>();
  /** How many cells a paused work-item needs. */
  readonly frame = { ints: 0, floats: 0 };
  readonly rawFloats: ReadonlySet<Local>;
  private readonly results = new Map<IrFunction, Local[]>();

  /** @param functions Callees before their callers. */
  constructor(
    readonly kernel: IrKernel,
    readonly variant: JsVariant,
    functions: readonly IrFunction[],
  ) {
    this.locations.numberOf(null);
    for (const fn of functions) {
      this.results.set(
        fn,
        fn.results.map((type) => ({ name: 'result', type })),
      );
      const pauses = findPauses(fn, (callee) => this.pauses.has(callee));
      if (pauses) this.pauses.set(fn, pauses);
    }
    this.rawFloats = findRawFloats(functions, (fn) => this.resultsOf(fn));
  }

  get hasBarriers(): boolean {
    return this.pauses.size > 0;
  }

  resultsOf(fn: IrFunction): readonly Local[] {
    return this.results.get(fn)!;
  }

  nameOf(fn: IrFunction): string {
    return `f${this.functions.numberOf(fn)}`;
  }

  /** The library has no locations of its own, and uses the one that its caller passed. */
  at(location: Location | null): string {
    return location ? String(this.locations.numberOf(location)) : 'at';
  }

  /** The name of the variable that holds an input. */
  input(source: InputSource, type: ScalarType): string {
    return `p${this.inputs.numberOf({ source, type }, JSON.stringify([source, type]))}`;
  }
}
