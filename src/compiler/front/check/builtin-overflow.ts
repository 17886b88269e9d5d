/** Integer arithmetic that tells whether it overflowed or carried. */
import { apply, compare, constant, convert, select, u32 } from '../../ir/build';
import type { Expr, ScalarType } from '../../ir/ir';
import { highWord, lowWord, wordFor } from './builtin-bits';
import type { BuiltinCall } from './builtin-call';
import type { Expression, Share } from './tree';
import { boolType, isIntegerScalar, type NumberType, sameType, scalarOf, unqualified } from './types';

type Arithmetic = 'add' | 'sub' | 'mul';

const isNegative = (x: Expr): Expr =>
  x.type.startsWith('i') ? compare('lt', x, constant(x.type, 0)) : constant('bool', 0);
const isNonzero = (x: Expr): Expr => compare('ne', x, constant(x.type, 0));
const either = (...tests: Expr[]): Expr => tests.reduce((a, b) => apply('or', a, b));

function wrapped(op: Arithmetic, a: Expr, b: Expr, type: ScalarType): Expr {
  const word = wordFor(type);
  return convert(type, apply(op, convert(word, a), convert(word, b)));
}

/** Whether the product of two unsigned words needs a second one. */
function productSpills(x: Expr, y: Expr, share: Share): Expr {
  if (x.type === 'u32') return isNonzero(apply('mulHi', x, y));
  const product = (a: Expr, b: Expr): Expr => apply('mul', convert('u64', a), convert('u64', b));
  // Unless both high words are set, one of these two products is 0, so their sum cannot wrap.
  const crossed = share(apply('add', product(highWord(x), lowWord(y)), product(lowWord(x), highWord(y))));
  const middle = apply('add', crossed, convert('u64', apply('mulHi', lowWord(x), lowWord(y))));
  return either(apply('and', isNonzero(highWord(x)), isNonzero(highWord(y))), isNonzero(highWord(middle)));
}

/** The exact outcome fits its type if the result has the same low word, and the same sign above that word. */
function overflows(op: Arithmetic, a: Expr, b: Expr, result: Expr, share: Share): Expr {
  const word = wordFor(a.type, b.type, result.type);
  const [x, y] = [share(convert(word, a)), share(convert(word, b))];
  const low = share(apply(op, x, y));
  const isCut = compare('ne', convert(word, result), low);
  if (op === 'mul') {
    const magnitude = (value: Expr, bits: Expr): Expr =>
      share(select(isNegative(value), apply('sub', constant(word, 0), bits), bits));
    const isBelowZero = apply('and', apply('xor', isNegative(a), isNegative(b)), isNonzero(low));
    const spills = productSpills(magnitude(a, x), magnitude(b, y), share);
    return either(isCut, spills, apply('xor', isBelowZero, isNegative(result)));
  }
  const extension = (value: Expr): Expr => select(isNegative(value), u32(-1), u32(0));
  const carry = op === 'add' ? compare('lt', low, x) : compare('lt', x, y);
  const high = apply(op, apply(op, extension(a), extension(b)), convert('u32', carry));
  return either(isCut, compare('ne', high, extension(result)));
}

/** `__builtin_add_overflow(a, b, &result)`, and with a `type` the forms such as `__builtin_uadd_overflow`. */
export function checkOverflow(call: BuiltinCall, op: Arithmetic, type?: NumberType): Expression {
  call.requireCount(3);
  const [first, second] = [0, 1].map((at) => {
    if (type) return call.passed(at, type);
    return isIntegerScalar(call.operands[at]!.type) ? call.operands[at]! : call.refuse(at, 'an integer');
  });
  const pointer = type ? call.passedPointer(2, type) : call.operands[2]!;
  const held = type ?? unqualified(call.pointerAt(2).target);
  if (!isIntegerScalar(held) || sameType(held, boolType)) call.refuse(2, 'a pointer to an integer');
  return call.keeping([first!, second!, pointer], (a, b, place) => {
    const result = call.computed(held, [a, b], ([x, y]) => [wrapped(op, x!, y!, scalarOf(held))]);
    const verdict = call.computed(boolType, [a, b, result], ([x, y, z], share) => [
      overflows(op, x!, y!, z!, share),
    ]);
    return call.sequence(call.store(place, result), verdict);
  });
}

/** `__builtin_addc(a, b, carry, &carryOut)` and `__builtin_subc`. */
export function checkCarry(call: BuiltinCall, op: 'add' | 'sub', type: NumberType): Expression {
  call.requireCount(4);
  const scalar = scalarOf(type);
  const step = (x: Expr, y: Expr): Expr => wrapped(op, x, y, scalar);
  const carries = (x: Expr, y: Expr): Expr =>
    op === 'add' ? compare('lt', step(x, y), x) : compare('lt', x, y);
  const values = [0, 1, 2].map((at) => call.passed(at, type));
  return call.keeping([...values, call.passedPointer(3, type)], (a, b, carry, place) => {
    const carryOut = call.computed(type, [a, b, carry], ([x, y, z], share) => [
      convert(scalar, either(carries(x!, y!), carries(share(step(x!, y!)), z!))),
    ]);
    const result = call.computed(type, [a, b, carry], ([x, y, z]) => [step(step(x!, y!), z!)]);
    return call.sequence(call.store(place, carryOut), result);
  });
}
