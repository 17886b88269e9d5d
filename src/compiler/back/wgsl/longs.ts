/**
 * Writes operations on 64-bit integers, which are held as `vec2u(low, high)`.
 *
 * A driver inlines each helper before it folds anything. So the commonest cases, which every load and store and every
 * rotation has, are written out here: hashes and big integers then compile much sooner.
 */
import type { Expr, Op } from '../../ir/ir';
import { isOp } from '../../ir/reduce';
import { isSigned } from '../../ir/scalar';
import type { Shader } from './shader';

type Write = (operand: Expr) => string;

export function longOperation(expr: Op, write: Write, { helpers }: Shader): string {
  const { op, operands } = expr;
  const direct = joinedWords(expr, write) ?? shiftByConstant(expr, write);
  if (direct) return direct;
  const codes = operands.map(write);
  const [a, b] = codes as [string, string];
  const family = isSigned(operands[0]!.type) ? 'long' : 'ulong';
  switch (op) {
    case 'and':
      return `(${a} & ${b})`;
    case 'or':
      return `(${a} | ${b})`;
    case 'xor':
      return `(${a} ^ ${b})`;
    case 'not':
      return `(~${a})`;
    case 'eq':
      return `all(${a} == ${b})`;
    case 'ne':
      return `any(${a} != ${b})`;
    case 'le':
      return `(!${helpers.call(`${family}_lt`, b, a)})`;
    case 'add':
    case 'sub':
    case 'mul':
    case 'neg':
    case 'shl':
      return helpers.call(`long_${op}`, ...codes);
    default:
      return helpers.call(`${family}_${op}`, ...codes);
  }
}

function constantCount({ operands: [, count] }: Op): number | null {
  return count?.kind === 'constant' ? Number(count.value) & 63 : null;
}

function widenedWord(expr: Expr): Expr | null {
  return isOp(expr, 'convert') && expr.operands[0]!.type === 'u32' ? expr.operands[0]! : null;
}

/** `(ulong)high << 32 | low` */
function joinedWords(expr: Op, write: Write): string | null {
  const [shifted, rest] = expr.operands as [Expr, Expr];
  if (expr.op !== 'or' || !isOp(shifted, 'shl') || constantCount(shifted) !== 32) return null;
  const [low, high] = [widenedWord(rest), widenedWord(shifted.operands[0]!)];
  return low && high && `vec2u(${write(low)}, ${write(high)})`;
}

function shiftByConstant(expr: Op, write: Write): string | null {
  const isLeft = expr.op === 'shl';
  const count = isLeft || (expr.op === 'shr' && !isSigned(expr.type)) ? constantCount(expr) : null;
  const value = expr.operands[0]!;
  // A short shift names its operand three times.
  if (!count || (count < 32 && value.kind !== 'local')) return null;
  const code = write(value);
  const [low, high] = [`${code}.x`, `${code}.y`];
  if (count >= 32) {
    const rest = count === 32 ? '' : ` ${isLeft ? '<<' : '>>'} ${count - 32}u`;
    return isLeft ? `vec2u(0u, ${low}${rest})` : `vec2u(${high}${rest}, 0u)`;
  }
  return isLeft
    ? `vec2u(${low} << ${count}u, (${high} << ${count}u) | (${low} >> ${32 - count}u))`
    : `vec2u((${low} >> ${count}u) | (${high} << ${32 - count}u), ${high} >> ${count}u)`;
}
