/**
 * Remembers which ints differ by a constant, so that `for (int x = c - 1; x <= c + 1; x++)` is seen to run three times.
 * That `c - 1 <= c + 1` follows only from sums that cannot wrap.
 */
import { apply, constant, operation } from '../ir/build';
import type { Expr, Local } from '../ir/ir';

interface Sum {
  readonly base: Local;
  readonly plus: number;
}

export class Sums {
  private readonly sums = new Map<Local, Sum>();

  /** @param unchanging Holds `temporary`, and the locals that may serve as a base. */
  define(temporary: Local, value: Expr, unchanging: ReadonlySet<Local>): void {
    const sum = this.sumOf(value);
    if (sum && unchanging.has(sum.base)) this.sums.set(temporary, sum);
  }

  /** The condition as a constant, if it compares two sums with one base. */
  decide(condition: Expr): Expr {
    if (condition.kind !== 'op') return condition;
    const { op, operands } = condition;
    if (op === 'not') return apply(op, this.decide(operands[0]!));
    if (op !== 'lt' && op !== 'le') return condition;
    const [a, b] = operands.map((operand) => this.sumOf(operand));
    return a && a.base === b?.base
      ? operation(op, 'bool', [constant('f64', a.plus), constant('f64', b.plus)])
      : condition;
  }

  private sumOf(expr: Expr): Sum | undefined {
    if (expr.type !== 'i32') return undefined;
    if (expr.kind === 'local') return this.sums.get(expr.local) ?? { base: expr.local, plus: 0 };
    if (expr.kind !== 'op' || !expr.noWrap || (expr.op !== 'add' && expr.op !== 'sub')) return undefined;
    const [a, b] = expr.operands as [Expr, Expr];
    const sum = this.sumOf(a);
    // A large constant suggests a hash, and those overflow ints on purpose although C forbids it.
    if (!sum || b.kind !== 'constant' || Math.abs(Number(b.value)) > 1024) return undefined;
    return { base: sum.base, plus: sum.plus + Number(b.value) * (expr.op === 'add' ? 1 : -1) };
  }
}
