/** What C's operators do to one lane, as pure IR. The checker folds constants with it, and lowering emits it. */
import {
  apply,
  bitcast,
  compare,
  constant,
  convert,
  nullRegion,
  offset,
  operation,
  pointerTo,
  select,
  u32,
  withoutWrap,
} from '../../ir/build';
import type { Expr, Operation, ScalarType } from '../../ir/ir';
import { isOp } from '../../ir/reduce';
import { isFloat, isLong, sizeOf } from '../../ir/scalar';
import type { Binary, UnaryOperator } from './tree';
import { isVector, type PointerType, scalarOf, sizeOfType, type Type } from './types';

const arithmetic: Readonly<Record<string, Operation>> = {
  '+': 'add',
  '-': 'sub',
  '*': 'mul',
  '/': 'div',
  '%': 'rem',
  '&': 'and',
  '|': 'or',
  '^': 'xor',
};

const tests: Readonly<Record<string, (a: Expr, b: Expr) => Expr>> = {
  '==': (a, b) => compare('eq', a, b),
  '!=': (a, b) => compare('ne', a, b),
  '<': (a, b) => compare('lt', a, b),
  '<=': (a, b) => compare('le', a, b),
  '>': (a, b) => compare('lt', b, a),
  '>=': (a, b) => compare('le', b, a),
  '&&': (a, b) => apply('and', truthOf(a), truthOf(b)),
  '||': (a, b) => apply('or', truthOf(a), truthOf(b)),
};

export const zeroOf = (type: ScalarType): Expr =>
  type === 'ptr' ? pointerTo(nullRegion) : constant(type, 0);
const truthOf = (lane: Expr): Expr => (lane.type === 'bool' ? lane : compare('ne', lane, zeroOf(lane.type)));

/** True is 1 in a scalar and -1 in a vector. */
function fromTruth(truth: Expr, type: Type): Expr {
  const scalar = scalarOf(type);
  return isVector(type) ? select(truth, constant(scalar, -1), constant(scalar, 0)) : convert(scalar, truth);
}

export function convertLane(lane: Expr, type: ScalarType): Expr {
  if (lane.type === type) return lane;
  if (type === 'bool') return truthOf(lane);
  if (lane.type === 'ptr') return convert(type, convert('u32', lane));
  if (type !== 'ptr') return convert(type, lane);
  const address = addressIn(lane);
  return address.kind === 'constant' && address.value === 0 ? pointerTo(nullRegion) : convert('ptr', address);
}

/** A long that is no address becomes a wild pointer. Small negative ones stay apart, since programs use them as marks. */
function addressIn(integer: Expr): Expr {
  const low = convert('u32', integer);
  if (!isLong(integer.type)) return low;
  const bits = convert('u64', integer);
  const isNear = apply(
    'or',
    compare('le', bits, constant('u64', 0xffffffff)),
    compare('le', constant('u64', -0xffff), bits),
  );
  return select(isNear, low, u32(0xffff0000));
}

export function unaryLane(operator: UnaryOperator, type: Type, lane: Expr): Expr {
  if (operator === '!') return fromTruth(apply('not', truthOf(lane)), type);
  return apply(operator === '-' ? 'neg' : 'not', lane);
}

export function binaryLane({ operator, type, left, right, contracts }: Binary, a: Expr, b: Expr): Expr {
  const test = tests[operator];
  if (test) return fromTruth(test(a, b), type);
  if (operator === '<<' || operator === '>>')
    return apply(operator === '<<' ? 'shl' : 'shr', a, convert('u32', b));
  if (left.type.kind === 'pointer')
    return convertLane(pointerArithmetic(operator, left.type, a, b), scalarOf(type));
  if (right.type.kind === 'pointer') return advance(b, a, sizeOfType(right.type.target));
  const op = arithmetic[operator]!;
  if (a.type === 'i32' && !isVector(type) && (op === 'add' || op === 'sub')) return withoutWrap(op, a, b);
  return (contracts && isFloat(a.type) && contract(op, a, b)) || apply(op, a, b);
}

function contract(op: Operation, a: Expr, b: Expr): Expr | undefined {
  if (op !== 'add' && op !== 'sub') return undefined;
  const signed = (term: Expr): Expr => (op === 'sub' ? apply('neg', term) : term);
  if (isOp(a, 'mul')) return apply('mad', a.operands[0]!, a.operands[1]!, signed(b));
  return isOp(b, 'mul') ? apply('mad', signed(b.operands[0]!), b.operands[1]!, a) : undefined;
}

function pointerArithmetic(operator: string, { target }: PointerType, pointer: Expr, other: Expr): Expr {
  const stride = sizeOfType(target);
  if (other.type !== 'ptr') return advance(pointer, other, operator === '-' ? -stride : stride);
  const bytes = apply('sub', convert('u32', pointer), convert('u32', other));
  return apply('div', convert('i32', bytes), constant('i32', stride));
}

/** Offsets have 32 bits. An index that needs more stays far out of bounds, where its low word might not. */
export function advance(pointer: Expr, index: Expr, stride: number): Expr {
  const limit = u32(Math.floor(2 ** 31 / Math.abs(stride || 1)));
  return offset(
    pointer,
    withoutWrap('mul', operation('index', 'u32', [convert('i64', index), limit]), u32(stride)),
  );
}

const unsignedOfSize = (size: number): ScalarType => `u${8 * size}` as ScalarType;

/** Whether a lane of a vector condition has its top bit set. */
export function isChosen(lane: Expr): Expr {
  const signed = `i${8 * sizeOf(lane.type)}` as ScalarType;
  return compare('lt', convert(signed, lane), constant(signed, 0));
}

/** Lane `index` of the same bytes read as `type`, little-endian. Bytes past the last lane are zero. */
export function reinterpretLane(lanes: readonly Expr[], type: ScalarType, index: number): Expr {
  const [from, to] = [sizeOf(lanes[0]!.type), sizeOf(type)];
  const bitsAt = (at: number): Expr => bitcast(unsignedOfSize(from), lanes[at] ?? zeroOf(lanes[0]!.type));
  if (from === to) return bitcast(type, lanes[index] ?? zeroOf(type));
  if (from > to) {
    const shifted = apply('shr', bitsAt(Math.floor((index * to) / from)), u32(8 * ((index * to) % from)));
    return bitcast(type, convert(unsignedOfSize(to), shifted));
  }
  const parts = Array.from({ length: to / from }, (_, part) =>
    apply('shl', convert(unsignedOfSize(to), bitsAt((index * to) / from + part)), u32(8 * from * part)),
  );
  const joined = parts.reduce((low, high) => apply('or', low, high));
  return bitcast(type, joined);
}
