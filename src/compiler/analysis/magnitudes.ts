/** How large the result of an integer operation can be, given how large its operands can. */
import type { Expr, Op, ScalarType } from '../ir/ir';
import { isInteger, isLong, isSigned, sizeOf } from '../ir/scalar';
import { constantPolynomial, cover, type Polynomial, product, sum } from './polynomials';

/** Of a word or a long, read as signed whatever its type. Null, where one is expected, means that it may be anything. */
export interface Magnitude {
  /** Of the absolute value. */
  readonly bound: Polynomial;
  /** At least `bound`. All this holds as long as `peak` is below 2^31, since then nothing on the way has wrapped. */
  readonly peak: Polynomial;
  /** The least value, or NEGATIVE. */
  readonly least: number;
}

export const NEGATIVE = Number.NEGATIVE_INFINITY;

export const isNatural = (value: Magnitude | null): value is Magnitude => value !== null && value.least >= 0;

export function derived(bound: Polynomial, least: number, ...sources: readonly Magnitude[]): Magnitude {
  const peak = sources.reduce((all, source) => cover(all, source.peak), bound);
  return { bound, peak, least: least < 0 ? NEGATIVE : least };
}

export const ofNumber = (value: number): Magnitude => derived(constantPolynomial(Math.abs(value)), value);

/** What either may be. It is `a` itself if that says no more. */
export function either(a: Magnitude | null, b: Magnitude | null): Magnitude | null {
  if (!a || !b) return null;
  const [bound, peak] = [cover(a.bound, b.bound), cover(a.peak, b.peak)];
  const least = Math.min(a.least, b.least);
  return bound === a.bound && peak === a.peak && least === a.least ? a : { bound, peak, least };
}

/** What the type alone says. */
export function ofType(type: ScalarType): Magnitude | null {
  if (sizeOf(type) >= 4) return null;
  return derived(
    constantPolynomial(type === 'bool' ? 1 : 256 ** sizeOf(type)),
    isSigned(type) ? NEGATIVE : 0,
  );
}

const constantIn = (expr: Expr | undefined): number =>
  expr?.kind === 'constant' ? Number(expr.value) : Number.NaN;

/** For a result that is a word or a long. */
export function ofOperation(
  { op, type, operands }: Op,
  magnitudeOf: (operand: Expr) => Magnitude | null,
): Magnitude | null {
  if (op === 'select') return either(magnitudeOf(operands[1]!), magnitudeOf(operands[2]!));
  const source = operands[0]!.type;
  if (!isInteger(source) && source !== 'bool') return null;
  const [a = null, b = null] = operands.map(magnitudeOf);
  /** Whether the type's own reading of the value is the signed one. */
  const readsRight = (value: Magnitude | null): value is Magnitude =>
    value !== null && (isSigned(source) || value.least >= 0);
  const bothLeast = (least: number): number => (isNatural(a) && isNatural(b) ? least : NEGATIVE);
  const count = constantIn(operands[1]);
  switch (op) {
    case 'convert':
      return isLong(source) || !isLong(type) || readsRight(a) ? a : null;
    case 'add':
      return a && b && derived(sum(a.bound, b.bound), a.least + b.least, a, b);
    case 'sub':
      if (isNatural(a) && isNatural(b))
        return derived(cover(a.bound, b.bound), count >= 0 ? a.least - count : NEGATIVE, a, b);
      return a && b && derived(sum(a.bound, b.bound), NEGATIVE, a, b);
    case 'mul':
      return a && b && derived(product(a.bound, b.bound), bothLeast(a.least * b.least), a, b);
    case 'shl':
      return a && count < 31 ? derived(product(a.bound, constantPolynomial(2 ** count)), a.least, a) : null;
    case 'neg':
    case 'not':
      return a && derived(sum(a.bound, constantPolynomial(1)), NEGATIVE, a);
    case 'and': {
      const mask = [b, a].find(isNatural);
      return mask ? derived(mask.bound, 0, mask) : a && b && derived(sum(a.bound, b.bound), NEGATIVE, a, b);
    }
    case 'or':
    case 'xor':
      return a && b && derived(sum(a.bound, b.bound), bothLeast(0), a, b);
    case 'shr':
      return readsRight(a) ? derived(a.bound, Math.min(a.least, 0), a) : null;
    case 'div':
      if (!readsRight(a)) return null;
      return isSigned(type) && isNatural(b)
        ? derived(a.bound, bothLeast(0), a, b)
        : derived(a.bound, isSigned(type) ? NEGATIVE : 0, a);
    case 'rem':
      if (!readsRight(b)) return null;
      return isSigned(type) && a
        ? derived(b.bound, Math.min(a.least, 0), a, b)
        : derived(b.bound, isSigned(type) ? NEGATIVE : 0, b);
    case 'min':
    case 'max': {
      if (!a || !b) {
        const known = a ?? b;
        return op === 'min' && !isSigned(type) && isNatural(known) ? derived(known.bound, 0, known) : null;
      }
      return derived(cover(a.bound, b.bound), Math[isSigned(type) ? op : 'min'](a.least, b.least), a, b);
    }
    default:
      return null;
  }
}
