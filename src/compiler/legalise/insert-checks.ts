/**
 * Puts a check before each access that could be at fault, unless the back end monitors it.
 *
 * Needs:  resolved pointers, and saturated offsets.
 * Leaves: accesses that later passes may split, join or remove, as the checks stay as they are.
 *
 *   x = load [&a + i];   =>   check read [&a + i]; x = load [&a + i];
 */
import { isMonitored, isWrite, touchesOf } from '../analysis/accesses';
import { provenAlignmentsIn } from '../analysis/alignment';
import { stopsAtFaults } from '../capabilities';
import { assign, placeOf, read, withOperands } from '../ir/build';
import type { Check, Expr, Operation, Statement } from '../ir/ir';
import type { Pass } from '../ir/pass';
import { isFloat } from '../ir/scalar';
import {
  isMemoryStatement,
  mapOperands,
  reachableFrom,
  rewriteFunctions,
  rewriteStatements,
} from '../ir/walk';

export const insertChecks: Pass = {
  name: 'insert-checks',
  isFor: stopsAtFaults,
  run(entry, { kernel, specialisation, capabilities }) {
    const alignmentOf = provenAlignmentsIn(reachableFrom(entry));
    return rewriteFunctions(entry, ({ body }) =>
      rewriteStatements(body, (given) => {
        if (!isMemoryStatement(given)) return given;
        const before: Statement[] = [];
        const pinning = (each: Expr): Expr =>
          each.type === 'ptr' ? withCostlyPartsPinned(each, before) : each;
        const statement = specialisation?.monitored ? given : mapOperands(given, pinning);
        // Where faults are recorded, only bounds count.
        const isAligned = touchesOf(given).map(
          ({ pointer }) => capabilities.recordsFaults || alignmentOf(placeOf(pointer).bytes) >= given.align,
        );
        const { align, location } = statement;
        const checks = touchesOf(statement)
          .map(
            (touch, at): Check => ({ kind: 'check', ...touch, align, isAligned: isAligned[at]!, location }),
          )
          .filter(({ pointer }) => !isMonitored(placeOf(pointer).region, kernel, specialisation));
        return [...before, ...checks.filter((check) => !alwaysPasses(check)), statement];
      }),
    );
  },
};

/** Emitters look into sums, strides and limits, which cost little to compute twice. */
const PLAIN = new Set<Operation>(['offset', 'add', 'sub', 'mul', 'convert', 'index']);

function withCostlyPartsPinned(expr: Expr, before: Statement[]): Expr {
  if (expr.kind !== 'op') return expr;
  const isLimit = (expr.op === 'min' || expr.op === 'max') && expr.operands[1]!.kind === 'constant';
  if ((PLAIN.has(expr.op) || isLimit) && !isFloat(expr.operands[0]!.type))
    return withOperands(
      expr,
      expr.operands.map((operand) => withCostlyPartsPinned(operand, before)),
    );
  const part = { name: 'index', type: expr.type };
  before.push(assign(part, expr));
  return read(part);
}

function alwaysPasses({ pointer, access, size, align }: Check): boolean {
  const { region, bytes } = placeOf(pointer);
  if (region.kind !== 'allocation') return false;
  if (region.isScratch) return true;
  if (bytes.kind !== 'constant' || (region.space === 'constant' && isWrite(access))) return false;
  return Number(bytes.value) % align === 0 && Number(bytes.value) + size <= region.size;
}
