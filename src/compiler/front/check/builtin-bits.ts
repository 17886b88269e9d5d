/** Bit counts, byte swaps, rotates and their like, as pure IR, so that they are constant where their operands are. */
import type { BitOperation } from '../../clang-builtins';
import { apply, compare, constant, convert, select, u32 } from '../../ir/build';
import type { Expr, ScalarType } from '../../ir/ir';
import { sizeOf } from '../../ir/scalar';
import type { BuiltinCall } from './builtin-call';
import type { Expression, Share } from './tree';
import { intType, type NumberType, scalarOf, sizeOfType } from './types';

/** `x` is zero-extended to a u32 or a u64, and has `bits` of its own. */
interface Operands {
  readonly x: Expr;
  readonly count: Expr;
  readonly bits: number;
  readonly share: Share;
}

export const lowWord = (x: Expr): Expr => convert('u32', x);
export const highWord = (x: Expr): Expr => convert('u32', apply('shr', x, u32(32)));
const isZero = (x: Expr): Expr => compare('eq', x, constant(x.type, 0));
const shifted = (op: 'shl' | 'shr', x: Expr, count: number): Expr => apply(op, x, u32(count));

/** Counts on into the second word if the first is all zeros. */
function zerosAcross(op: 'clz' | 'ctz', first: Expr, second: Expr): Expr {
  return select(isZero(first), apply('add', apply(op, second), u32(32)), apply(op, first));
}

function clz({ x, bits }: Operands): Expr {
  if (bits === 64) return zerosAcross('clz', highWord(x), lowWord(x));
  return apply('sub', apply('clz', x), u32(32 - bits));
}

function ctz({ x, bits }: Operands): Expr {
  if (bits === 64) return zerosAcross('ctz', lowWord(x), highWord(x));
  return apply('ctz', bits < 32 ? apply('or', x, u32(2 ** bits)) : x);
}

function popcount({ x, bits }: Operands): Expr {
  if (bits < 64) return apply('popcount', x);
  return apply('add', apply('popcount', lowWord(x)), apply('popcount', highWord(x)));
}

/** All ones if the top bit is set. */
const signMask = ({ x, bits }: Operands): Expr =>
  apply('sub', constant(x.type, 0), shifted('shr', x, bits - 1));

/** By the size of the groups that change places, those that move up. */
const LOWER_GROUPS = [
  [1, 0x5555_5555],
  [2, 0x3333_3333],
  [4, 0x0f0f_0f0f],
  [8, 0x00ff_00ff],
  [16, 0x0000_ffff],
] as const;

/** Reverses the order of groups of `unit` bits. */
function reverse({ x, bits, share }: Operands, unit: number): Expr {
  const inWord = (word: Expr): Expr =>
    LOWER_GROUPS.filter(([size]) => size >= unit && size < bits).reduce((value, [size, mask]) => {
      const up = shifted('shl', apply('and', value, u32(mask)), size);
      return share(apply('or', up, apply('and', shifted('shr', value, size), u32(mask))));
    }, share(word));
  if (bits < 64) return inWord(x);
  const [high, low] = [lowWord(x), highWord(x)].map((word) => convert('u64', inWord(word)));
  return apply('or', shifted('shl', high!, 32), low!);
}

function rotate({ x, count, bits }: Operands, forward: 'shl' | 'shr', back: 'shl' | 'shr'): Expr {
  const modulo = (places: Expr): Expr => apply('and', places, u32(bits - 1));
  const rest = apply('sub', u32(0), lowWord(count));
  return apply('or', apply(forward, x, modulo(lowWord(count))), apply(back, x, modulo(rest)));
}

/** Those that give an `int`. */
const counts: Partial<Record<BitOperation, (operands: Operands) => Expr>> = {
  clz,
  ctz,
  popcount,
  parity: (operands) => apply('and', popcount(operands), u32(1)),
  ffs: (operands) => select(isZero(operands.x), u32(0), apply('add', ctz(operands), u32(1))),
  clrsb(operands) {
    const x = operands.share(apply('xor', operands.x, signMask(operands)));
    return apply('sub', clz({ ...operands, x }), u32(1));
  },
};

/** Those that give their operand's type. */
const rearrangements: typeof counts = {
  abs: (operands) => apply('sub', apply('xor', operands.x, signMask(operands)), signMask(operands)),
  bswap: (operands) => reverse(operands, 8),
  bitreverse: (operands) => reverse(operands, 1),
  rotateleft: (operands) => rotate(operands, 'shl', 'shr'),
  rotateright: (operands) => rotate(operands, 'shr', 'shl'),
};

/** The unsigned type of at least 32 bits that holds the bits of all of these. */
export const wordFor = (...types: ScalarType[]): 'u32' | 'u64' =>
  types.some((type) => sizeOf(type) === 8) ? 'u64' : 'u32';

export function checkBits(call: BuiltinCall, operation: BitOperation, type: NumberType): Expression {
  call.requireCount(operation.startsWith('rotate') ? 2 : 1);
  const result = counts[operation] ? intType : type;
  const compute = counts[operation] ?? rearrangements[operation]!;
  const operands = call.operands.map((_, at) => call.passed(at, type));
  return call.computed(result, operands, ([value, count = u32(0)], share) => {
    const x = share(convert(wordFor(value!.type), value!));
    return [convert(scalarOf(result), compute({ x, count, bits: 8 * sizeOfType(type), share }))];
  });
}
