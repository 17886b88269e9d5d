/**
 * Keeps an index that is far out of bounds from wrapping back into them, as 2^30 does when it is multiplied by 4.
 *
 * Needs:  resolved pointers.
 * Leaves: a clamp on each index that leads to a write, or whose pointer is stored. On a target that has only arrays of
 *         words, the pointer of the write itself is left to the emitter, which can often divide the stride out instead.
 *
 *   p = i * 4; a[p] = x;   =>   p = clamp(i, -2^29, 2^29) * 4; a[p] = x;
 */
import { apply, constant, convert, withOperands } from '../ir/build';
import type { Expr, IrFunction, Local, Statement } from '../ir/ir';
import type { Pass, PassContext } from '../ir/pass';
import {
  forEachRead,
  forEachStatement,
  isMemoryStatement,
  mapOperands,
  reachableFrom,
  rewriteFunctions,
  rewriteStatements,
} from '../ir/walk';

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

export const saturateOffsets: Pass = {
  name: 'saturate-offsets',
  run: saturateAll,
};

function saturateAll(entry: IrFunction, { capabilities }: PassContext): IrFunction {
  const written = writtenThrough(reachableFrom(entry));
  const saturate = (statement: Statement, fn: IrFunction): Statement => {
    if (isMemoryStatement(statement) && statement.kind !== 'load') {
      const pointer = capabilities.byteAccesses ? saturated(statement.pointer) : statement.pointer;
      return statement.kind === 'store'
        ? { ...statement, pointer, values: statement.values.map((value) => saturated(value)) }
        : { ...statement, pointer };
    }
    if (statement.kind === 'call') {
      const { operands, callee } = statement;
      const passed = operands.map((operand, at) =>
        written.has(callee.parameters[at]!) ? saturated(operand) : operand,
      );
      return { ...statement, operands: passed };
    }
    const leadsToWrite =
      statement.kind === 'assign'
        ? written.has(statement.target)
        : statement.kind === 'return' && written.has(fn);
    return leadsToWrite ? mapOperands(statement, (operand) => saturated(operand)) : statement;
  };
  return rewriteFunctions(entry, (fn) => rewriteStatements(fn.body, (statement) => saturate(statement, fn)));
}

/** The locals, and the functions with results, that the pointer of some write is computed from. */
function writtenThrough(functions: readonly IrFunction[]): Set<Local | IrFunction> {
  const found = new Set<Local | IrFunction>();
  const sources = new Map<Local | IrFunction, (Local | IrFunction)[]>();
  const flow = (to: Local | IrFunction, from: Local | IrFunction): void => {
    if (!sources.has(to)) sources.set(to, []);
    sources.get(to)!.push(from);
  };
  for (const fn of functions) {
    forEachStatement(fn.body, (statement) => {
      if (isMemoryStatement(statement)) {
        if (statement.kind !== 'load') forEachRead(statement.pointer, (local) => found.add(local));
      } else if (statement.kind === 'assign') {
        forEachRead(statement.value, (local) => flow(statement.target, local));
      } else if (statement.kind === 'return') {
        for (const value of statement.values) forEachRead(value, (local) => flow(fn, local));
      } else if (statement.kind === 'call') {
        const { callee, operands, targets } = statement;
        for (const [at, operand] of operands.entries())
          forEachRead(operand, (local) => flow(callee.parameters[at]!, local));
        for (const target of targets) flow(target, callee);
      }
    });
  }
  // Iterating a set also visits what is added meanwhile.
  for (const each of found) for (const source of sources.get(each) ?? []) found.add(source);
  return found;
}
