/**
 * Finds the integers that a driver cannot prove to be zero. Any other may be one that it sees through, such as a loop
 * counter or `(x & 1) >> 1`. As a float, its product with a NaN or an infinity would then be folded to 0.
 */
import { placeOf } from '../../ir/build';
import type { Expr, IrFunction, Local, Region, Statement } from '../../ir/ir';
import { isOp } from '../../ir/reduce';
import { isInteger, sizeOf } from '../../ir/scalar';
import { forEachStatement, targetsOf } from '../../ir/walk';

const ALL_BITS = -1;
/** In operations and locals that are followed. */
const MAX_DEPTH = 12;

/** @param isUnchanging Whether nothing in the kernel writes the region, so that no stored value can be followed. */
export function unknownIntegersIn(
  functions: readonly IrFunction[],
  isUnchanging: (region: Region) => boolean,
): (integer: Expr) => boolean {
  /** Null for a local with several assignments. */
  const definitions = new Map<Local, Statement | null>();
  for (const { parameters, body } of functions) {
    for (const parameter of parameters) definitions.set(parameter, null);
    forEachStatement(body, (statement) => {
      for (const target of targetsOf(statement))
        definitions.set(target, definitions.has(target) ? null : statement);
    });
  }

  /** The low 32 bits that the driver must believe can be set. */
  const openBits = (expr: Expr, depth: number): number => {
    if (depth === 0 || !isInteger(expr.type) || sizeOf(expr.type) > 4) return 0;
    if (expr.kind === 'constant') return Number(expr.value) | 0;
    if (expr.kind === 'launch') return expr.value === 'localId' ? 1 : ALL_BITS;
    if (expr.kind === 'local') {
      const definition = definitions.get(expr.local);
      if (definition?.kind === 'assign') return openBits(definition.value, depth - 1);
      if (definition?.kind !== 'load') return 0;
      const { region } = placeOf(definition.pointer);
      return region.kind === 'argument' && isUnchanging(region) ? ALL_BITS : 0;
    }
    if (expr.kind !== 'op') return widthOf(expr);
    const [a, b] = expr.operands as [Expr, Expr];
    if (expr.op === 'bitcast') return ALL_BITS;
    const bits = openBits(a, depth - 1);
    if (expr.op === 'convert') return bits & widthOf(expr);
    if (expr.op === 'or') return bits | openBits(b, depth - 1);
    // Flipping a sign, and adding to an exponent.
    if (expr.op === 'xor' && isOp(b, 'and') && b.operands[1]!.kind === 'constant')
      return bits & ~Number(b.operands[1]!.value);
    if (expr.op === 'add' && isOp(b, 'shl') && b.operands[1]!.kind === 'constant')
      return bits & ((1 << Number(b.operands[1]!.value)) - 1);
    if (b?.kind !== 'constant') return expr.op === 'shr' && bits === ALL_BITS ? 1 : 0;
    const operand = Number(b.value);
    if (expr.op === 'and') return bits & operand;
    if (expr.op === 'shr') return bits >>> operand;
    if (expr.op === 'shl') return (bits << operand) & widthOf(expr);
    return (expr.op === 'add' || expr.op === 'sub' || expr.op === 'xor') && bits === ALL_BITS ? ALL_BITS : 0;
  };
  return (integer) => openBits(integer, MAX_DEPTH) !== 0;
}

const widthOf = ({ type }: Expr): number => (sizeOf(type) === 4 ? ALL_BITS : 2 ** (8 * sizeOf(type)) - 1);
