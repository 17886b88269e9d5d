/**
 * Keeps an index that is far out of bounds from wrapping back into them, as 2^30 does when it is multiplied by 4.
 *
 * Needs:  resolved pointers.
 * Leaves: a clamp on each index that leads to a write, or whose pointer is stored. On a target that has only arrays of
 *         words, the pointer of the write itself is left to the emitter, which can often divide the stride out instead.
 *
 *   p = i * 4; a[p] = x;   =>   p = clamp(i, -2^29, 2^29) * 4; a[p] = x;
 */
import { rewriteOffsets } from '../analysis/written-offsets';
import { apply, constant, convert, u32, withOperands } from '../ir/build';
import type { Expr, IrFunction } from '../ir/ir';
import type { Pass, PassContext } from '../ir/pass';
import { isOp } from '../ir/reduce';
import { isMemoryStatement } from '../ir/walk';

/**
 * The offset with a clamp on each index that is multiplied by a stride.
 * @param exempt A stride that needs no clamp, because the caller divides it out again.
 */
export function saturated(bytes: Expr, exempt = 1): Expr {
  if (bytes.kind !== 'op') return bytes;
  const [index, stride] = bytes.operands as [Expr, Expr];
  if (bytes.op !== 'mul' || !bytes.noWrap || stride.kind !== 'constant') {
    const operands = bytes.operands.map((operand) => saturated(operand, exempt));
    return operands.every((operand, at) => operand === bytes.operands[at])
      ? bytes
      : withOperands(bytes, operands);
  }
  const size = Math.abs(Number(stride.value) | 0);
  if (size === exempt || (index.kind === 'launch' && index.value === 'localId')) return bytes;
  const most = Math.floor(2 ** 31 / size);
  const clamped = apply(
    'min',
    apply('max', convert('i32', index), constant('i32', -most)),
    constant('i32', most),
  );
  return withOperands(bytes, [convert('u32', clamped), stride]);
}

/** For the whole offset of an access. A lone index is then out of bounds if it is negative, so one unsigned limit does. */
export function saturatedAccess(bytes: Expr, exempt: number): Expr {
  const clamped = saturated(bytes, exempt);
  if (clamped === bytes || !isOp(bytes, 'mul') || !bytes.noWrap) return clamped;
  const [index, stride] = bytes.operands as [Expr, Expr];
  if (stride.kind !== 'constant' || stride.value >= 2 ** 31) return clamped;
  return withOperands(bytes, [apply('min', index, u32(Math.floor(2 ** 31 / Number(stride.value)))), stride]);
}

export const saturateOffsets: Pass = {
  name: 'saturate-offsets',
  run: saturateAll,
};

function saturateAll(entry: IrFunction, { capabilities }: PassContext): IrFunction {
  return rewriteOffsets(entry, (operand, leadsToWrite, statement) => {
    const isEmitters =
      !capabilities.byteAccesses && isMemoryStatement(statement) && operand === statement.pointer;
    const isSource = statement.kind === 'copy' && operand === statement.source;
    return leadsToWrite && !isEmitters && !isSource ? saturated(operand) : operand;
  });
}
