/**
 * Computes in words the longs that fit one, as nearly every `size_t` does.
 *
 * Needs:  resolved pointers.
 * Leaves: in the context, what the launch's sizes must satisfy for that to hold. Those at hand do.
 *
 *   size_t at = y * width + x;   =>   uint at = y * width + x;   if height * width + width < 2^31
 */
import { isNatural, type Magnitude } from '../analysis/magnitudes';
import { constantPolynomial, cover } from '../analysis/polynomials';
import { SmallIntegers } from '../analysis/small-integers';
import { assign, convert, operation, read, withOperands } from '../ir/build';
import type { Expr, IrFunction, Local, Op, ScalarType, Statement } from '../ir/ir';
import type { Pass } from '../ir/pass';
import { isFloat, isLong, isSigned } from '../ir/scalar';
import {
  forEachStatement,
  mapOperands,
  reachableFrom,
  rewriteFunctions,
  rewriteStatements,
  targetsOf,
  usesType,
} from '../ir/walk';
import { holdsFor, type SizeBound, type Sizes } from '../size-bound';

export const narrowLongs: Pass = {
  name: 'narrow-longs',
  optional: true,
  run(entry, context) {
    if (!reachableFrom(entry).some((fn) => usesType(fn, isLong))) return entry;
    const sizes = context.specialisation?.sizes ?? null;
    if (sizes) {
      const { narrowed, bound } = narrow(entry, sizes);
      // Bounds that each hold can still add up to one that does not.
      if (holdsFor(bound, sizes)) {
        context.sizeBound = bound;
        return narrowed;
      }
    }
    context.sizeBound = [];
    return narrow(entry, null).narrowed;
  },
};

function narrow(entry: IrFunction, sizes: Sizes | null): { narrowed: IrFunction; bound: SizeBound } {
  const functions = reachableFrom(entry);
  const small = new SmallIntegers(functions, sizes);
  const narrowing = new Narrowing(small, functions);
  const narrowed = rewriteFunctions(entry, (fn) =>
    usesType(fn, isLong) ? rewriteStatements(fn.body, narrowing.statement) : fn.body,
  );
  return { narrowed, bound: small.asBound(narrowing.peak) };
}

/** Their low words depend on the high words of their operands. */
const NOT_MODULAR = new Set<Op['op']>(['div', 'rem', 'min', 'max', 'shr']);

const wordFor = (value: Magnitude): ScalarType => (isNatural(value) ? 'u32' : 'i32');

class Narrowing {
  /** Covers all that the new code relies on. */
  peak = constantPolynomial(0);
  private readonly words = new Map<Local, Local>();
  /** Parameters, and the targets of calls, keep their types. */
  private readonly fixed = new Set<Local>();

  constructor(
    private readonly small: SmallIntegers,
    functions: readonly IrFunction[],
  ) {
    for (const { parameters, body } of functions) {
      for (const parameter of parameters) this.fixed.add(parameter);
      forEachStatement(body, (statement) => {
        if (statement.kind !== 'assign') for (const target of targetsOf(statement)) this.fixed.add(target);
      });
    }
  }

  readonly statement = (original: Statement): Statement => {
    const statement = mapOperands(original, this.rewrite);
    const word = statement.kind === 'assign' && this.wordOf(statement.target);
    return word ? assign(word, convert(word.type, statement.value)) : statement;
  };

  private wordOf(local: Local): Local | undefined {
    const value = isLong(local.type) && !this.fixed.has(local) && this.small.ofLocal(local);
    if (value && !this.words.has(local)) this.words.set(local, { name: local.name, type: wordFor(value) });
    return this.words.get(local);
  }

  private rely(value: Magnitude): void {
    this.peak = cover(this.peak, value.peak);
  }

  private readonly rewrite = (expr: Expr): Expr => {
    const rewritten = expr.kind === 'op' ? this.operation(expr) : expr;
    const isExtension = expr.kind === 'constant' || (expr.kind === 'op' && expr.op === 'convert');
    const value = isLong(expr.type) && !isExtension && this.small.magnitudeOf(expr);
    if (!value) return rewritten;
    this.rely(value);
    const word = expr.kind === 'local' && this.wordOf(expr.local);
    const low = word ? read(word) : expr.kind === 'argument' ? { ...expr, type: wordFor(value) } : rewritten;
    return convert(expr.type, convert(wordFor(value), low));
  };

  /** With its long operands as words, where that gives the same. */
  private operation(expr: Op): Expr {
    const { op, type } = expr;
    const operands = expr.operands.map(this.rewrite);
    const source = expr.operands[0]!.type;
    const needsValues = NOT_MODULAR.has(op) || (op === 'convert' && isFloat(type));
    const isTest = type === 'bool' || op === 'index';
    if (!isLong(source) || !(needsValues || isTest)) return withOperands(expr, operands);

    const values = expr.operands.flatMap((each) => (isLong(each.type) ? [this.small.magnitudeOf(each)] : []));
    // Extending the sign keeps the order of words, whether they are read as signed or not.
    const fit = values.every((value) => value && (isTest || isSigned(source) || isNatural(value)));
    const count = operands[1];
    if (!fit || (op === 'shr' && !(count!.kind === 'constant' && count!.value < 32)))
      return withOperands(expr, operands);
    for (const value of values) this.rely(value!);
    if (op === 'index') return convert(type, operands[0]!);
    const word = isSigned(source) ? 'i32' : 'u32';
    const words = operands.map((each) => (isLong(each.type) ? convert(word, each) : each));
    return convert(type, operation(op, isLong(type) ? word : type, words));
  }
}
