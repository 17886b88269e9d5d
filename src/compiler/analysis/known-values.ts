/** What is known at one place in a function: the value of each local, and the range of each value. */
import type { Expr, Local, Operation, ScalarType } from '../ir/ir';
import { isOp } from '../ir/reduce';
import { sizeOf } from '../ir/scalar';
import { hasRange, limitsOf, type Range, type Ranges } from './ranges';

/** It never changes. Equal expressions of equal values give the same one, so what a branch learns of one holds for all. */
export interface Value {
  readonly id: number;
  readonly type: ScalarType;
  readonly op: Operation | null;
  readonly operands: readonly Value[];
  /** What holds wherever it is used. Null unless its type `hasRange`. */
  readonly range: Range | null;
}

/** How far into a value's operands to look for what a branch has learnt since it was computed. */
const LOOK_BACK = 5;
const NO_OPERANDS: readonly Value[] = [];

export class KnownValues {
  private readonly locals = new Map<Local, Value>();
  private readonly learnt = new Map<Value, Range>();
  private readonly shared = new Map<string, Value>();
  private readonly current = new Map<Value, Range | null>();
  private undoing: (() => void)[] = [];
  private count = 0;

  constructor(private readonly ranges: Ranges) {}

  fresh(type: ScalarType, range?: Range | null): Value {
    return this.make(type, null, NO_OPERANDS, hasRange(type) ? (range ?? limitsOf(type)) : null);
  }

  private make(
    type: ScalarType,
    op: Operation | null,
    operands: readonly Value[],
    range: Range | null,
  ): Value {
    return { id: this.count++, type, op, operands, range };
  }

  assign(local: Local, value: Value): void {
    this.change(this.locals, local, value);
  }

  valueOfLocal(local: Local): Value {
    if (!this.locals.has(local)) this.assign(local, this.fresh(local.type));
    return this.locals.get(local)!;
  }

  valueOf(expr: Expr): Value {
    const { type } = expr;
    if (expr.kind === 'local') return this.valueOfLocal(expr.local);
    if (!hasRange(type) && type !== 'bool') return this.fresh(type);
    if (expr.kind !== 'op') {
      const key = expr.kind === 'image' ? JSON.stringify(expr) : Object.values(expr).join();
      return this.share(key, () => this.fresh(type, hasRange(type) ? this.ranges.ofLeaf(expr) : null));
    }
    const [first, second] = expr.operands as [Expr, Expr];
    if (expr.op === 'convert' && hasRange(first.type) && sizeOf(first.type) === 4 && sizeOf(type) === 4)
      return this.valueOf(first);
    if (expr.op === 'index' && isOp(first, 'convert') && first.operands[0]!.type === 'u32')
      return this.valueOf({ ...expr, op: 'min', operands: [first.operands[0]!, second] });
    const operands = expr.operands.map((operand) => this.valueOf(operand));
    // A comparison has the type of its operands, which says how to read them.
    const own = type === 'bool' ? first.type : type;
    return this.share(`${expr.op} ${own} ${type} ${operands.map(({ id }) => id)}`, () => {
      const stable = operands.map(({ range }) => range);
      const range = type === 'bool' ? null : this.ranges.ofOperation(expr.op, type, first.type, stable);
      return this.make(own, expr.op, operands, range);
    });
  }

  private share(key: string, make: () => Value): Value {
    if (!this.shared.has(key)) this.shared.set(key, make());
    return this.shared.get(key)!;
  }

  /** Here, for a value that has one. */
  rangeOf(value: Value, depth = LOOK_BACK): Range {
    const { op, type, operands, range } = value;
    const known = this.learnt.get(value) ?? this.current.get(value);
    if (known || !op || !range || depth === 0 || this.learnt.size === 0) return known ?? range!;
    const now = operands.map((operand) => operand.range && this.rangeOf(operand, depth - 1));
    const isSame = now.every((each, at) => each === operands[at]!.range);
    const result = isSame ? range : this.ranges.ofOperation(op, type, operands[0]!.type, now);
    this.current.set(value, result);
    return result;
  }

  /** From here on, the bool is known to be true, or false. */
  assume({ op, type, operands }: Value, holds: boolean): void {
    const [a, b] = operands as [Value, Value];
    if (type === 'bool') {
      if (op === 'not') this.assume(a, !holds);
      else if (op === (holds ? 'and' : 'or')) for (const each of operands) this.assume(each, holds);
    } else if (op && hasRange(type)) {
      if (op === 'lt' || op === 'le')
        this.order(type, holds ? a : b, holds ? b : a, holds === (op === 'lt') ? 1 : 0);
      else if (holds === (op === 'ne')) this.exclude(type, a, b);
      else {
        this.order(type, a, b, 0);
        this.order(type, b, a, 0);
      }
    }
  }

  private order(type: ScalarType, lower: Value, upper: Value, gap: number): void {
    const { terms } = this.ranges;
    const [low, high] = [lower, upper].map((value) => this.ranges.as(type, this.rangeOf(value))) as [
      Range,
      Range,
    ];
    this.learn(lower, [low[0], terms.min(low[1], terms.add(high[1], -gap))]);
    this.learn(upper, [terms.max(high[0], terms.add(low[0], gap)), high[1]]);
  }

  /** As `x != 0` and `x != width - 1` do, at the ends of a range. */
  private exclude(type: ScalarType, value: Value, other: Value): void {
    const { terms } = this.ranges;
    const [[least, most], [point, same]] = [value, other].map((each) =>
      this.ranges.as(type, this.rangeOf(each)),
    ) as [Range, Range];
    if (point !== same) return;
    const oneIfAt = (end: Range[0]) => {
      const distance = terms.max(terms.sub(end, point), terms.sub(point, end));
      return terms.max(0, terms.sub(1, distance));
    };
    this.learn(value, [terms.add(least, oneIfAt(least)), terms.sub(most, oneIfAt(most))]);
  }

  private learn(value: Value, range: Range): void {
    const [least, most] = value.range!;
    // One number stays the better for being known as such.
    if (least === most) return;
    this.change(this.learnt, value, range);
    this.current.clear();
  }

  private change<Key, Entry>(map: Map<Key, Entry>, key: Key, entry: Entry): void {
    const old = map.get(key);
    this.undoing.push(() => (old === undefined ? map.delete(key) : map.set(key, old)));
    map.set(key, entry);
  }

  /** Runs `work`, and then forgets all that it assigned or learnt. */
  tentatively<Result>(work: () => Result): Result {
    const outer = this.undoing;
    this.undoing = [];
    const result = work();
    for (const undo of this.undoing.reverse()) undo();
    this.undoing = outer;
    this.current.clear();
    return result;
  }
}
