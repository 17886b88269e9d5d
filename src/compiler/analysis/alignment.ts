/**
 * Works out what power of two divides the offset of each access, which need not be what the source promises.
 *
 * - It may be more: `vload4(i, floats)` promises 4 but is a multiple of 16, and so can be one wide access.
 * - It may be less: `*(uint *)(bytes + 1)` promises 4. C leaves that undefined, but CPUs give the four bytes, and so do we
 *   where the offset shows it. A value from the host or from a buffer is trusted to keep the promise, as in
 *   `(float *)(bytes + pitch)`: doubting it would make every such buffer atomic.
 */
import { placeOf } from '../ir/build';
import type { Expr, IrFunction, Local, MemoryStatement, Region } from '../ir/ir';
import { isInteger } from '../ir/scalar';
import { forEachStatement, isMemoryStatement, targetsOf } from '../ir/walk';

/** Every region starts at a multiple of this, and no access is wider. */
export const MAX_ALIGNMENT = 16;

/** @param functions Callees before their callers. */
export function alignmentsIn(functions: readonly IrFunction[]): (access: MemoryStatement) => number {
  const [proven, plausible] = [analyse(functions, false), analyse(functions, true)];
  const ofPointer = (pointer: Expr, promised: number): number => {
    const { bytes } = placeOf(pointer);
    return Math.max(proven(bytes), Math.min(promised, plausible(bytes)));
  };
  return (access) => {
    const own = ofPointer(access.pointer, access.align);
    return access.kind === 'copy' ? Math.min(own, ofPointer(access.source, access.align)) : own;
  };
}

/** The power of two that is sure to divide an offset. */
export const provenAlignmentsIn = (functions: readonly IrFunction[]): ((bytes: Expr) => number) =>
  analyse(functions, false);

/** @param trusts Whether a value that cannot be followed counts as aligned, or as odd. */
function analyse(functions: readonly IrFunction[], trusts: boolean): (bytes: Expr) => number {
  const ofUnknown = trusts ? MAX_ALIGNMENT : 1;
  // Starts from the best case and lowers it until nothing changes, which is what lets `p += 16` in a loop keep its 16.
  const locals = new Map<Local, number>();
  const results = new Map(functions.map((fn) => [fn, fn.results.map(() => MAX_ALIGNMENT)]));
  const alignmentOf = (expr: Expr): number => {
    if (!isInteger(expr.type)) return expr.type === 'bool' ? 1 : ofUnknown;
    if (expr.kind === 'local') return locals.get(expr.local) ?? MAX_ALIGNMENT;
    if (expr.kind === 'constant') {
      const low = Number(BigInt(expr.value) & BigInt(MAX_ALIGNMENT - 1));
      return low & -low || MAX_ALIGNMENT;
    }
    if (expr.kind === 'launch' && expr.value.endsWith('Id')) return 1;
    if (expr.kind !== 'op') return ofUnknown;
    const [a, b, c] = expr.operands as [Expr, Expr, Expr];
    switch (expr.op) {
      case 'convert':
      case 'neg':
        return alignmentOf(a);
      case 'add':
      case 'sub':
      case 'or':
      case 'min':
      case 'max':
        return Math.min(alignmentOf(a), alignmentOf(b));
      case 'select':
        return Math.min(alignmentOf(b), alignmentOf(c));
      case 'and':
        return Math.max(alignmentOf(a), alignmentOf(b));
      case 'mul':
        return Math.min(alignmentOf(a) * alignmentOf(b), MAX_ALIGNMENT);
      case 'shl': {
        const factor = b.kind === 'constant' ? 1 << Math.min(Number(b.value) & 7, 4) : ofUnknown;
        return Math.min(alignmentOf(a) * factor, MAX_ALIGNMENT);
      }
      default:
        return ofUnknown;
    }
  };

  let changed = true;
  const lower = (local: Local, alignment: number): void => {
    if (alignment >= (locals.get(local) ?? MAX_ALIGNMENT)) return;
    locals.set(local, alignment);
    changed = true;
  };
  const stored = new StoredWords(() => {
    changed = true;
  });
  // Operands pass down a chain of calls in one sweep, and results up it in the sweep back.
  const sweeps = [...functions.toReversed(), ...functions.slice(1)];
  while (changed) {
    changed = false;
    for (const fn of sweeps) {
      forEachStatement(fn.body, (statement) => {
        if (statement.kind === 'assign') lower(statement.target, alignmentOf(statement.value));
        else if (statement.kind === 'call') {
          const { callee, operands, targets } = statement;
          for (const [at, operand] of operands.entries()) lower(callee.parameters[at]!, alignmentOf(operand));
          for (const [at, target] of targets.entries()) lower(target, results.get(callee)![at]!);
        } else if (statement.kind === 'return') {
          const known = results.get(fn)!;
          for (const [at, value] of statement.values.entries()) {
            changed ||= alignmentOf(value) < known[at]!;
            known[at] = Math.min(known[at]!, alignmentOf(value));
          }
        } else if (trusts && isMemoryStatement(statement)) {
          if (statement.kind === 'copy')
            stored.note(statement.pointer, false, stored.leastAt(statement.source, false));
          else if (statement.kind === 'store' && statement.values[0]!.type === 'u32')
            stored.note(
              statement.pointer,
              statement.values.length === 1,
              Math.min(...statement.values.map(alignmentOf)),
            );
          else if (statement.kind === 'load' && statement.targets[0]!.type === 'u32')
            for (const target of statement.targets)
              lower(target, stored.leastAt(statement.pointer, statement.targets.length === 1));
        } else for (const target of targetsOf(statement)) lower(target, ofUnknown);
      });
    }
  }
  return alignmentOf;
}

/** The alignments of the u32 values in variables. A pointer whose address is taken, as a cursor's is, passes through one. */
class StoredWords {
  /** By byte offset, or by null for stores whose place varies. */
  private readonly regions = new Map<Region, Map<number | null, number>>();

  constructor(private readonly onChange: () => void) {}

  /** @param isOneWord Whether the access touches only the word at the pointer. */
  note(pointer: Expr, isOneWord: boolean, alignment: number): void {
    const { region, bytes } = placeOf(pointer);
    if (region.kind !== 'allocation') return;
    if (!this.regions.has(region)) this.regions.set(region, new Map());
    const words = this.regions.get(region)!;
    const at = isOneWord && bytes.kind === 'constant' ? Number(bytes.value) : null;
    if (alignment >= (words.get(at) ?? MAX_ALIGNMENT)) return;
    words.set(at, alignment);
    this.onChange();
  }

  leastAt(pointer: Expr, isOneWord: boolean): number {
    const { region, bytes } = placeOf(pointer);
    const words = this.regions.get(region);
    if (!words) return MAX_ALIGNMENT;
    const places = isOneWord && bytes.kind === 'constant' ? [null, Number(bytes.value)] : [...words.keys()];
    return places.reduce(
      (least: number, at) => Math.min(least, words.get(at) ?? MAX_ALIGNMENT),
      MAX_ALIGNMENT,
    );
  }
}
