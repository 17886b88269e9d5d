/** Gives equal values the same number, also where they are different sums of the same terms. */
import type { Expr, Local } from '../ir/ir';
import { isWord } from '../ir/scalar';

/** Numbered values times their factors, plus a constant, modulo 2^32. Anything but a word is one term. */
export interface Value {
  readonly terms: ReadonlyMap<number, number>;
  readonly plus: number;
}

const MAX_TERMS = 8;

export class ValueNumbers {
  private readonly locals = new Map<Local, Value>();
  private readonly numbers = new Map<unknown, number>();
  /** By number: a power of two that divides the value. */
  private readonly alignments: number[] = [];

  constructor(private readonly provenAlignment: (expr: Expr) => number) {}

  assign(local: Local, value: Value): void {
    this.locals.set(local, value);
  }

  /** From here on, it may hold anything. */
  forget(local: Local): void {
    this.locals.delete(local);
  }

  /** For any object, or for text. */
  numberOf(key: unknown, expr?: Expr): number {
    if (!this.numbers.has(key))
      this.numbers.set(key, this.alignments.push(expr ? this.provenAlignment(expr) : 1) - 1);
    return this.numbers.get(key)!;
  }

  /** Equal for equal values. */
  keyOf({ terms, plus }: Value): string {
    let key = String(plus);
    for (const [number, factor] of terms.size > 1 ? [...terms].sort(([a], [b]) => a - b) : terms)
      key += `+${factor}*${number}`;
    return key;
  }

  /** Whether a power of two divides all but the constant. */
  hasAlignedTerms({ terms }: Value, alignment: number): boolean {
    return [...terms].every(([number, factor]) => (factor * this.alignments[number]!) % alignment === 0);
  }

  valueOf(expr: Expr): Value {
    if (expr.kind === 'local') {
      if (!this.locals.has(expr.local)) this.locals.set(expr.local, this.term({}, expr));
      return this.locals.get(expr.local)!;
    }
    if (expr.kind === 'constant' && isWord(expr.type))
      return { terms: new Map(), plus: Number(expr.value) | 0 };
    if (expr.kind === 'constant') return this.term(`${expr.type} ${Object.is(expr.value, -0)} ${expr.value}`);
    if (expr.kind === 'region') return this.term(expr.region);
    if (expr.kind === 'image') return this.term(`${expr.property} ${this.keyOf(this.valueOf(expr.image))}`);
    if (expr.kind !== 'op') return this.term(JSON.stringify(expr), expr);
    const operands = expr.operands.map((operand) => this.valueOf(operand));
    const linear = isWord(expr.type) && isWord(expr.operands[0]!.type) && linearOf(expr.op, operands);
    if (linear && linear.terms.size <= MAX_TERMS) return linear;
    // A word's sign is no part of its value, but matters to a shift or a comparison.
    const keys = operands.map((operand, at) => `${expr.operands[at]!.type} ${this.keyOf(operand)}`);
    return this.term(`${expr.op} ${expr.type} ${expr.frozen} ${keys.join()}`, expr);
  }

  private term(key: unknown, expr?: Expr): Value {
    return { terms: new Map([[this.numberOf(key, expr), 1]]), plus: 0 };
  }
}

function linearOf(op: string, operands: readonly Value[]): Value | null {
  const [a, b] = operands as [Value, Value];
  if (op === 'convert') return a;
  if (op === 'add' || op === 'sub') return sum(a, b, op === 'add' ? 1 : -1);
  if ((op !== 'mul' && op !== 'shl') || b.terms.size > 0) return null;
  return sum({ terms: new Map(), plus: 0 }, a, op === 'mul' ? b.plus : 1 << b.plus);
}

function sum(a: Value, b: Value, times: number): Value {
  const terms = new Map(a.terms);
  for (const [number, factor] of b.terms) {
    const total = ((terms.get(number) ?? 0) + Math.imul(factor, times)) | 0;
    if (total === 0) terms.delete(number);
    else terms.set(number, total);
  }
  return { terms, plus: (a.plus + Math.imul(b.plus, times)) | 0 };
}
