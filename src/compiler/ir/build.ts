/** Constructors of expressions and statements. They fold constants and identities, so nothing else builds an `Op` by hand. */
import { evaluate, overflows } from './evaluate';
import type {
  ArgumentRegion,
  Block,
  Constant,
  ConstantValue,
  Expr,
  Local,
  Op,
  Operation,
  Region,
  ScalarType,
  Statement,
} from './ir';
import { reduce } from './reduce';
import { normalise } from './scalar';

export const nullRegion: Region = { kind: 'null' };
export const printfRegion: Region = { kind: 'printf' };
export const faultsRegion: Region = { kind: 'faults' };
const argumentRegions: ArgumentRegion[] = [];

export function argumentRegion(index: number): ArgumentRegion {
  argumentRegions[index] ??= { kind: 'argument', index };
  return argumentRegions[index];
}

/** Not for pointers: the null pointer is `pointerTo(nullRegion)`. */
export function constant(type: ScalarType, value: ConstantValue): Constant {
  return { kind: 'constant', type, value: normalise(type, value) };
}

export const u32 = (value: number): Constant => constant('u32', value);
export const read = (local: Local): Expr => ({ kind: 'local', type: local.type, local });
export const pointerTo = (region: Region): Expr => ({ kind: 'region', type: 'ptr', region });

export function operation(op: Operation, type: ScalarType, operands: readonly Expr[]): Expr {
  return folded({ kind: 'op', type, op, operands });
}

/** See `Op.noWrap`. */
export const withoutWrap = (op: 'add' | 'sub' | 'mul', a: Expr, b: Expr): Expr =>
  folded({ kind: 'op', type: a.type, op, operands: [a, b], noWrap: true });

/** The same operation on operands that have the same values. */
export function withOperands({ type, op, noWrap, frozen }: Op, operands: readonly Expr[]): Expr {
  if (frozen !== undefined) return { kind: 'op', type, op, operands, frozen };
  return folded(noWrap ? { kind: 'op', type, op, operands, noWrap } : { kind: 'op', type, op, operands });
}

/** No region reaches this far, in either direction. */
const FAR_OFFSET = 2 ** 31;

function folded(expr: Op): Expr {
  const { op, type, operands } = expr;
  if (operands.every((operand) => operand.kind === 'constant')) {
    // An index that is far out of bounds must not wrap back into them.
    if (expr.noWrap && op === 'mul' && overflows(op, operands[0]!, operands[1]!)) return u32(FAR_OFFSET);
    const value = evaluate(op, type, operands);
    if (value !== undefined) return { kind: 'constant', type, value };
  }
  return reduce(expr) ?? expr;
}

/** An operation whose result has the type of its first operand. */
export const apply = (op: Operation, ...operands: Expr[]): Expr => operation(op, operands[0]!.type, operands);
export const compare = (op: 'eq' | 'ne' | 'lt' | 'le', a: Expr, b: Expr): Expr =>
  operation(op, 'bool', [a, b]);
export const select = (condition: Expr, a: Expr, b: Expr): Expr =>
  operation('select', a.type, [condition, a, b]);
export const convert = (type: ScalarType, value: Expr): Expr => operation('convert', type, [value]);
export const bitcast = (type: ScalarType, value: Expr): Expr => operation('bitcast', type, [value]);
export const offset = (pointer: Expr, bytes: Expr): Expr => operation('offset', 'ptr', [pointer, bytes]);

/** The region and the u32 byte offset of a resolved pointer. */
export function placeOf(pointer: Expr): { region: Region; bytes: Expr } {
  if (pointer.kind === 'region') return { region: pointer.region, bytes: u32(0) };
  if (pointer.kind === 'op' && pointer.op === 'offset' && pointer.operands[0]!.kind === 'region') {
    return { region: pointer.operands[0]!.region, bytes: pointer.operands[1]! };
  }
  throw new Error('The pointer has not been resolved.');
}

export const assign = (target: Local, value: Expr): Statement => ({ kind: 'assign', target, value });

export function onlyIf(condition: Expr, accept: Block): Statement {
  return { kind: 'if', condition, accept, reject: [] };
}

export const breakIf = (condition: Expr): Statement => onlyIf(condition, [{ kind: 'break' }]);

/** For a statement that `breakIf` could have made, the condition under which its loop goes on. */
export function goesOnIf(statement: Statement | undefined): Expr | null {
  const isExit =
    statement?.kind === 'if' && statement.accept[0]?.kind === 'break' && statement.reject.length === 0;
  return isExit ? apply('not', statement.condition) : null;
}
