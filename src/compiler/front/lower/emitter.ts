import type { Location } from '../../diagnostics';
import { assign, read } from '../../ir/build';
import type { Allocation, Expr, IrFunction, Local, ScalarType, Statement } from '../../ir/ir';
import type { HalfCodec } from '../check/halves';
import type { Callee, FunctionBody, Label, Variable } from '../check/tree';
import type { Globals } from './globals';
import { halfCodec } from './halves';
import type { DoubleNarrowing } from './narrow-doubles';
import type { MemoryPlace, Place } from './places';
import type { PrintfTable } from './printf';

/** What a function's body may refer to beyond itself. */
export interface Environment {
  readonly printf: PrintfTable;
  /** Whether variables without an initialiser live in memory, where the cpu back end can watch them. */
  readonly tracksUninitialised: boolean;
  /** Null where doubles cost no more than they should. */
  readonly narrowing: DoubleNarrowing | null;
  readonly globals: Globals;
  functionFor(callee: Callee): IrFunction;
  /** For a variable that has data, here or in another unit. */
  constantFor(variable: Variable, location: Location): Allocation;
}

/** An expression with more nodes than this goes to a local, which bounds its depth for every later walk. */
const MAX_NODES = 32;

/** What is left of `budget` after counting the nodes of `expr`; negative once it is spent. */
function spend(expr: Expr, budget: number): number {
  if (expr.kind !== 'op') return budget - 1;
  let left = budget - 1;
  for (const operand of expr.operands) if (left >= 0) left = spend(operand, left);
  return left;
}

/** The state of lowering one function, and the block that statements go to. */
export class Emitter {
  readonly places = new Map<Variable, Place>();
  readonly halves: HalfCodec;
  /** Where a struct that the function returns goes. */
  resultPlace: MemoryPlace | null = null;
  private block: Statement[] = [];
  private readonly labels = new Map<Label, number>();
  private writeCount = 0;

  constructor(
    readonly environment: Environment,
    readonly inLibrary: boolean,
    library: FunctionBody['library'],
  ) {
    this.halves = halfCodec(this, library);
  }

  get hasLabels(): boolean {
    return this.labels.size > 0;
  }

  emit(statement: Statement): void {
    this.block.push(statement);
  }

  emitAll(statements: readonly Statement[]): void {
    for (const statement of statements) this.block.push(statement);
  }

  /** Runs `lower` on a new block. */
  capture<Result>(lower: () => Result): [Statement[], Result] {
    const outer = this.block;
    const inner: Statement[] = [];
    this.block = inner;
    const result = lower();
    this.block = outer;
    return [inner, result];
  }

  blockOf(lower: () => unknown): Statement[] {
    return this.capture(lower)[0];
  }

  /** What the IR records of a place in the source. */
  locate(location: Location): Location | null {
    return this.inLibrary ? null : location;
  }

  numberOf(label: Label): number {
    if (!this.labels.has(label)) this.labels.set(label, this.labels.size);
    return this.labels.get(label)!;
  }

  temporary(type: ScalarType): Local {
    return { name: 't', type };
  }

  /** Assigns to one of the source's variables. */
  write(target: Local, value: Expr): void {
    this.writeCount++;
    this.emit(assign(target, value));
  }

  /** The value as it is now, whatever is assigned later. */
  pin(value: Expr): Expr {
    if (value.kind === 'constant' || value.kind === 'region') return value;
    const local = this.temporary(value.type);
    this.emit(assign(local, value));
    return read(local);
  }

  /** The value in a form that costs nothing to repeat. */
  share(value: Expr): Expr {
    return value.kind === 'op' ? this.pin(value) : value;
  }

  bound(value: Expr): Expr {
    return spend(value, MAX_NODES) < 0 ? this.pin(value) : value;
  }

  /** Lowers what follows `earlier`, and keeps that from changing it. */
  after<Result>(earlier: readonly Expr[], lower: () => Result): [readonly Expr[], Result] {
    const [position, writeCount] = [this.block.length, this.writeCount];
    const result = lower();
    if (this.writeCount === writeCount) return [earlier, result];
    const later = this.block.splice(position);
    const pinned = earlier.map((value) => this.pin(value));
    this.emitAll(later);
    return [pinned, result];
  }

  /** Lowers each item in turn, and keeps the later ones from changing the earlier. */
  inOrder<Item>(
    items: readonly Item[],
    lower: (item: Item, index: number) => readonly Expr[],
  ): (readonly Expr[])[] {
    const steps = items.map((item, index) => {
      const [block, lanes] = this.capture(() => lower(item, index));
      return { block, lanes, writeCount: this.writeCount };
    });
    return steps.map(({ block, lanes, writeCount }) => {
      this.emitAll(block);
      return writeCount === this.writeCount ? lanes : lanes.map((value) => this.pin(value));
    });
  }
}
