/**
 * Takes only the low word of each index that leads to no write. Where faults are not reported, a read out of bounds may
 * give anything, and so it may as well wrap.
 *
 *   x = a[index(i * j)];   =>   x = a[(uint)i * (uint)j];
 */
import { rewriteOffsets } from '../analysis/written-offsets';
import { convert, placeOf, withOperands } from '../ir/build';
import type { Expr } from '../ir/ir';
import type { Pass } from '../ir/pass';
import { isOp } from '../ir/reduce';

export const trustReads: Pass = {
  name: 'trust-reads',
  optional: true,
  isFor: ({ reportsFaults }) => !reportsFaults,
  run: (entry) =>
    rewriteOffsets(entry, (operand, leadsToWrite) =>
      leadsToWrite && !isLoneUint(operand) ? operand : wrapping(operand),
    ),
};

/** A write at `buffer[i]` needs no limit on a uint either: read as an int, a large one lies before the buffer. */
function isLoneUint(pointer: Expr): boolean {
  if (!isOp(pointer, 'offset')) return false;
  const { bytes } = placeOf(pointer);
  const index = isOp(bytes, 'mul') ? bytes.operands[0]! : bytes;
  const long = isOp(index, 'index') && index.operands[0]!;
  return long && isOp(long, 'convert') && long.operands[0]!.type === 'u32';
}

function wrapping(expr: Expr): Expr {
  if (expr.kind !== 'op') return expr;
  const operands = expr.operands.map(wrapping);
  if (expr.op === 'index') return convert('u32', operands[0]!);
  return operands.every((operand, at) => operand === expr.operands[at]) ? expr : withOperands(expr, operands);
}
