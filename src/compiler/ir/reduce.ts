/** Algebraic identities that hold for every input, NaN and signed zero included. */
import {
  apply,
  compare,
  constant,
  convert,
  offset,
  operation,
  select,
  withOperands,
  withoutWrap,
} from './build';
import { overflows } from './evaluate';
import type { Constant, Expr, Op, ScalarType } from './ir';
import { isFloat, isInteger, isLong, isSigned, isWord, sizeOf } from './scalar';

export const isOp = <Name extends Op['op']>(expr: Expr, op: Name): expr is Op & { op: Name } =>
  expr.kind === 'op' && expr.op === op;

/** The same bits, before any conversion between an int and a uint. */
export const withoutSignChange = (expr: Expr): Expr =>
  isOp(expr, 'convert') && isWord(expr.type) && isWord(expr.operands[0]!.type)
    ? withoutSignChange(expr.operands[0]!)
    : expr;

const equals = (expr: Expr, value: number): boolean =>
  expr.kind === 'constant' && Number(expr.value) === value;
const commutative = new Set<Op['op']>(['add', 'mul', 'and', 'or', 'xor']);

/** A simpler equal of `expr`, if there is one. */
export function reduce(expr: Op): Expr | undefined {
  const { op, type } = expr;
  const [a, b, c] = expr.operands as [Expr, Expr, Expr];
  switch (op) {
    case 'select':
      if (a.kind === 'constant') return a.value ? b : c;
      if (b.kind === 'constant' && c.kind === 'constant' && Object.is(b.value, c.value)) return b;
      if (type === 'bool' && equals(c, 0)) return apply('and', a, b);
      return type === 'bool' && equals(b, 1) ? apply('or', a, c) : undefined;
    case 'convert':
      return reduceConversion(expr, a);
    case 'bitcast':
      if (isInteger(type) && isInteger(a.type)) return convert(type, a);
      if (isOp(a, 'bitcast') && a.operands[0]!.type === type) return a.operands[0];
      return a.type === type ? a : undefined;
    case 'offset':
      if (isOp(a, 'offset')) return offset(a.operands[0]!, withoutWrap('add', a.operands[1]!, b));
      return equals(b, 0) ? a : undefined;
    case 'not':
    case 'neg':
      return isOp(a, op) ? a.operands[0] : undefined;
    case 'index': {
      // An int stays as it is, for the emitters to find its stride. `saturate-offsets` keeps that from wrapping.
      const word = extendedFrom(a);
      return word && word.type !== 'u32' ? convert(type, word) : undefined;
    }
    case 'eq':
    case 'ne':
    case 'lt':
      return reduceTruthTest(op, a, b) ?? reduceLongComparison(op, a, b);
    case 'le':
      return reduceLongComparison(op, a, b);
    default:
      return isFloat(type) ? undefined : reduceInteger(expr, a, b);
  }
}

const isMaskOf = (type: ScalarType, mask: Expr): boolean => equals(mask, 2 ** (8 * sizeOf(type)) - 1);

function reduceConversion({ type }: Op, value: Expr): Expr | undefined {
  if (value.type === type) return value;
  if (!isInteger(type) || !isInteger(value.type)) return undefined;
  if (isOp(value, 'and') && sizeOf(type) < 4 && isMaskOf(type, value.operands[1]!))
    return convert(type, value.operands[0]!);
  if (isLong(value.type) && !isLong(type) && value.kind === 'op' && value.op !== 'convert') {
    const low = lowWordOf(value);
    return low && convert(type, low);
  }
  if (!isOp(value, 'convert')) return undefined;
  // The conversion in the middle can go if its type keeps every bit that the result has, or every value that the source has.
  const source = value.operands[0]!;
  if (source.type === 'bool') return convert(type, source);
  if (!isInteger(source.type)) return undefined;
  const keepsValue =
    sizeOf(value.type) > sizeOf(source.type) && (isSigned(value.type) || !isSigned(source.type));
  return sizeOf(type) <= sizeOf(value.type) || keepsValue ? convert(type, source) : undefined;
}

const modular = new Set<Op['op']>(['add', 'sub', 'mul', 'neg', 'and', 'or', 'xor', 'not', 'select']);

/** The same operation on words, for one whose low word depends on no high word. */
function lowWordOf({ op, operands }: Op): Expr | undefined {
  const isNearShift = op === 'shl' && operands[1]!.kind === 'constant' && operands[1]!.value < 32;
  if (!modular.has(op) && !isNearShift) return undefined;
  return operation(
    op,
    'u32',
    operands.map((operand) => (isLong(operand.type) ? convert('u32', operand) : operand)),
  );
}

/** The narrower integer that a long was converted from. */
function extendedFrom(long: Expr): Expr | undefined {
  const source = isOp(long, 'convert') ? long.operands[0]! : long;
  return isInteger(source.type) && !isLong(source.type) ? source : undefined;
}

/** Of two longs that are both uints, as in `get_global_id(0) < count`. */
function reduceLongComparison(op: 'eq' | 'ne' | 'lt' | 'le', a: Expr, b: Expr): Expr | undefined {
  const isUint = (long: Expr): boolean =>
    long.kind === 'constant' ? long.value >= 0 && long.value < 2 ** 32 : extendedFrom(long)?.type === 'u32';
  return isLong(a.type) && isUint(a) && isUint(b)
    ? compare(op, convert('u32', a), convert('u32', b))
    : undefined;
}

/** C turns each comparison into an integer and tests it again; this undoes the round trip. */
function reduceTruthTest(op: 'eq' | 'ne' | 'lt', a: Expr, b: Expr): Expr | undefined {
  if (b.kind !== 'constant' || a.kind !== 'op' || !isInteger(a.type)) return undefined;
  const [condition, ifTrue, ifFalse] = asChoice(a) ?? [];
  if (!condition || ifTrue?.kind !== 'constant' || ifFalse?.kind !== 'constant') return undefined;
  const [whenTrue, whenFalse] = [compare(op, ifTrue, b), compare(op, ifFalse, b)];
  return equals(whenTrue, 0) && equals(whenFalse, 1)
    ? apply('not', condition)
    : select(condition, whenTrue, whenFalse);
}

function asChoice(expr: Op): readonly Expr[] | undefined {
  if (expr.op === 'select') return expr.operands;
  if (expr.op !== 'convert' || expr.operands[0]!.type !== 'bool') return undefined;
  return [expr.operands[0]!, constant(expr.type, 1), constant(expr.type, 0)];
}

/** `(x op first) op second` as `x op (first op second)`. */
function joinConstants(outer: Op, inner: Op, first: Constant, second: Constant): Expr | undefined {
  const { op } = outer;
  const [x, joined] = [inner.operands[0]!, apply(op, first, second)];
  if ((op === 'add' || op === 'mul') && outer.noWrap && inner.noWrap && !overflows(op, first, second))
    return withoutWrap(op, x, joined);
  // An index that may wrap stays apart from its stride, which an emitter can then divide out.
  return op === 'mul' && outer.noWrap ? undefined : apply(op, x, joined);
}

function reduceInteger(expr: Op, a: Expr, b: Expr | undefined): Expr | undefined {
  const { op, type } = expr;
  if (!b) return undefined;
  if (commutative.has(op) && a.kind === 'constant' && b.kind !== 'constant')
    return withOperands(expr, [b, a]);
  if (b.kind !== 'constant') return undefined;
  if (commutative.has(op) && isOp(a, op) && a.operands[1]!.kind === 'constant') {
    const joined = joinConstants(expr, a, a.operands[1]!, b);
    if (joined) return joined;
  }
  const allOnes = b.value === constant(type, -1).value;
  switch (op) {
    case 'add':
    case 'sub':
    case 'xor':
    case 'shl':
    case 'shr':
      return equals(b, 0) ? a : undefined;
    case 'or':
      return equals(b, 0) ? a : allOnes ? b : undefined;
    case 'and':
      return equals(b, 0) ? b : allOnes ? a : undefined;
    case 'mul':
      return equals(b, 0) ? b : equals(b, 1) ? a : undefined;
    case 'div':
      return equals(b, 1) ? a : reduceLongDivision(op, a, b);
    case 'rem':
      return reduceLongDivision(op, a, b);
    default:
      return undefined;
  }
}

/** By a power of two. Drivers do this for words, but `lower-longs` would make a long's division a call. */
function reduceLongDivision(op: 'div' | 'rem', a: Expr, { type, value }: Constant): Expr | undefined {
  if (type !== 'u64') return undefined;
  const mask = BigInt(value) - 1n;
  if (mask < 0n || (mask & BigInt(value)) !== 0n) return undefined;
  if (op === 'rem') return apply('and', a, constant(type, mask));
  return apply('shr', a, constant('u32', value.toString(2).length - 1));
}
