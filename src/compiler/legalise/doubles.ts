/**
 * Makes each double the 64-bit integer of its bits, and its arithmetic calls of `library/cl/soft-double.cl`.
 *
 * Needs:  resolved pointers.
 * Leaves: no f64, and more longs. A `mad` rounds twice, which is cheaper here than once.
 *
 *   c = a - b;   =>   c = __soft_add(a, b ^ 0x8000000000000000);
 */
import { apply, bitcast, constant, convert, read, select, withOperands } from '../ir/build';
import type { Block, Expr, IrFunction, Local, Op, ScalarType, Statement } from '../ir/ir';
import type { Pass } from '../ir/pass';
import { isFloat, isLong, isSigned } from '../ir/scalar';
import {
  expandStatements,
  mapOperands,
  mapTargets,
  reachableFrom,
  rewriteFunctions,
  usesType,
} from '../ir/walk';

const SIGN_BIT = constant('u64', 1n << 63n);
const ONE = bitcast('u64', constant('f64', 1));

export const lowerDoubles: Pass = {
  name: 'lower-doubles',
  isFor: ({ doubles }) => !doubles,
  removes: 'doubles',
  run(entry, { kernel }) {
    const withDoubles = new Set(reachableFrom(entry).filter((fn) => usesType(fn, (type) => type === 'f64')));
    if (withDoubles.size === 0) return entry;
    const lowering = new DoubleLowering(kernel.helper);
    return rewriteFunctions(
      entry,
      (fn) => (withDoubles.has(fn) ? lowering.body(fn.body) : fn.body),
      ({ parameters, results }) => ({
        parameters: parameters.map(lowering.local),
        results: results.map((type) => (type === 'f64' ? 'u64' : type)),
      }),
    );
  },
};

/** The type that a conversion's helper has in the place of a narrower one. */
function convertedAs(type: ScalarType): ScalarType {
  if (isFloat(type) || isLong(type)) return type;
  return isSigned(type) ? 'i32' : 'u32';
}

class DoubleLowering {
  private readonly locals = new Map<Local, Local>();
  /** What runs before the current statement. */
  private before: Statement[] = [];

  constructor(private readonly helper: (name: string) => IrFunction) {}

  body(block: Block): Block {
    return expandStatements(block, (statement, before) => {
      this.before = before;
      return mapTargets(mapOperands(statement, this.value), this.local);
    });
  }

  readonly local = (local: Local): Local => {
    if (local.type !== 'f64') return local;
    if (!this.locals.has(local)) this.locals.set(local, { name: local.name, type: 'u64' });
    return this.locals.get(local)!;
  };

  private readonly value = (expr: Expr): Expr => {
    if (expr.kind === 'op') {
      const operands = expr.operands.map(this.value);
      const isOnDoubles = expr.type === 'f64' || expr.operands[0]!.type === 'f64';
      return isOnDoubles ? this.operation(expr, operands) : withOperands(expr, operands);
    }
    if (expr.type !== 'f64') return expr;
    if (expr.kind === 'local') return read(this.local(expr.local));
    return expr.kind === 'argument' ? { ...expr, type: 'u64' } : bitcast('u64', expr);
  };

  private call(name: string, ...operands: Expr[]): Expr {
    const callee = this.helper(`__soft_${name}`);
    const target = { name: 't', type: callee.results[0]! };
    this.before.push({ kind: 'call', callee, operands, targets: [target], location: null });
    return read(target);
  }

  private operation({ op, type, operands: [first] }: Op, operands: Expr[]): Expr {
    const [a, b, c] = operands as [Expr, Expr, Expr];
    switch (op) {
      case 'select':
        return select(a, b, c);
      case 'bitcast':
        return convert(type === 'f64' ? 'u64' : type, a);
      case 'convert':
        return type === 'f64' ? this.fromOther(first!.type, a) : this.toOther(type, a);
      case 'neg':
        return apply('xor', a, SIGN_BIT);
      case 'abs':
        return apply('and', a, apply('not', SIGN_BIT));
      case 'sub':
        return this.call('add', a, apply('xor', b, SIGN_BIT));
      case 'mad':
        return this.call('add', this.call('mul', a, b), c);
      case 'nativeDiv':
        return this.call('div', a, b);
      case 'rsqrt':
        return this.call('div', ONE, this.call('sqrt', a));
      case 'ne':
        return apply('not', this.call('eq', a, b));
      default:
        return this.call(op, ...operands);
    }
  }

  private fromOther(source: ScalarType, value: Expr): Expr {
    const type = convertedAs(source);
    return this.call(`from_${type}`, type === 'f32' ? bitcast('u32', value) : convert(type, value));
  }

  private toOther(type: ScalarType, bits: Expr): Expr {
    const result = this.call(`to_${convertedAs(type)}`, bits);
    return type === 'f32' ? bitcast(type, result) : convert(type, result);
  }
}
