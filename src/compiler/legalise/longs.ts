/**
 * Makes each 64-bit integer two words. Divisions and conversions to and from floats call `library/cl/long.cl`.
 *
 * Needs:  resolved pointers, and no doubles.
 * Leaves: no i64 or u64. An access touches the same bytes, in twice as many lanes.
 *
 *   c = a + b;   =>   c_low = a_low + b_low; c_high = a_high + b_high + (c_low < a_low);
 */
import {
  apply,
  assign,
  compare,
  constant,
  convert,
  operation,
  read,
  select,
  u32,
  withOperands,
} from '../ir/build';
import type { Block, Expr, IrFunction, Local, Op, ScalarType, Statement } from '../ir/ir';
import type { Pass } from '../ir/pass';
import { isFloat, isLong, isSigned } from '../ir/scalar';
import { expandStatements, mapOperands, reachableFrom, rewriteFunctions, usesType } from '../ir/walk';

/** Two u32 words, whatever the sign. */
type Words<Word = Expr> = readonly [low: Word, high: Word];

export const lowerLongs: Pass = {
  name: 'lower-longs',
  isFor: ({ longs }) => !longs,
  removes: 'longs',
  run(entry, { kernel }) {
    const withLongs = new Set(reachableFrom(entry).filter((fn) => usesType(fn, isLong)));
    if (withLongs.size === 0) return entry;
    const lowering = new LongLowering(kernel.helper);
    return rewriteFunctions(
      entry,
      (fn) => (withLongs.has(fn) ? lowering.body(fn.body) : fn.body),
      ({ parameters, results }) => ({
        parameters: lowering.split(parameters),
        results: results.flatMap((type): ScalarType[] => (isLong(type) ? ['u32', 'u32'] : [type])),
      }),
    );
  },
};

class LongLowering {
  private readonly locals = new Map<Local, Words<Local>>();
  /** What runs before the current statement. */
  private before: Statement[] = [];

  constructor(private readonly helper: (name: string) => IrFunction) {}

  body(block: Block): Block {
    return expandStatements(block, (statement, before) => {
      this.before = before;
      return this.statement(statement);
    });
  }

  split(locals: readonly Local[]): Local[] {
    return locals.flatMap((local) => (isLong(local.type) ? this.wordsOf(local) : local));
  }

  private wordsOf(local: Local): Words<Local> {
    const word = (half: string): Local => ({ name: `${local.name}_${half}`, type: 'u32' });
    if (!this.locals.has(local)) this.locals.set(local, [word('low'), word('high')]);
    return this.locals.get(local)!;
  }

  private statement(statement: Statement): Statement {
    const all = (values: readonly Expr[]): Expr[] =>
      values.flatMap((value) => (isLong(value.type) ? this.words(value) : this.value(value)));
    switch (statement.kind) {
      case 'assign': {
        if (!isLong(statement.target.type)) break;
        const [[low, high], [lowWord, highWord]] = [
          this.words(statement.value),
          this.wordsOf(statement.target),
        ];
        // The new low word may depend on the old high one, so it is computed before that is overwritten.
        const held = this.pin(low);
        this.before.push(assign(highWord, high));
        return assign(lowWord, held);
      }
      case 'load':
        return {
          ...statement,
          pointer: this.value(statement.pointer),
          targets: this.split(statement.targets),
        };
      case 'store':
        return { ...statement, pointer: this.value(statement.pointer), values: all(statement.values) };
      case 'call':
        return { ...statement, operands: all(statement.operands), targets: this.split(statement.targets) };
      case 'return':
        return { ...statement, values: all(statement.values) };
    }
    return mapOperands(statement, this.value);
  }

  /** Computes a value into a new local, before the current statement. */
  private pin(value: Expr): Expr {
    if (value.kind === 'constant') return value;
    const local = { name: 't', type: value.type };
    this.before.push(assign(local, value));
    return read(local);
  }

  /** The words in a form that costs nothing to repeat. */
  private shared(expr: Expr): Words {
    const [low, high] = this.words(expr).map((word) => (word.kind === 'op' ? this.pin(word) : word));
    return [low!, high!];
  }

  private call(name: string, operands: readonly Expr[]): Expr[] {
    const callee = this.helper(name);
    const targets = callee.results.map((type) => ({ name: 't', type }));
    this.before.push({ kind: 'call', callee, operands, targets, location: null });
    return targets.map(read);
  }

  /** For an expression that is no long, though its operands may be. */
  private readonly value = (expr: Expr): Expr => {
    if (expr.kind !== 'op') return expr;
    const { op, type } = expr;
    const [a, b] = expr.operands as [Expr, Expr];
    if (!isLong(a.type)) return withOperands(expr, expr.operands.map(this.value));
    if (op === 'index') return limited(this.shared(a), b);
    if (op !== 'convert') return compareWords(op, a.type, this.shared(a), this.shared(b));
    const [low, high] = this.words(a);
    if (!isFloat(type)) return convert(type, low);
    return this.call(`__${nameOf(a.type)}_to_float`, [low, high])[0]!;
  };

  private words(expr: Expr): Words {
    switch (expr.kind) {
      case 'constant':
        return [constant('u32', expr.value), constant('u32', BigInt(expr.value) >> 32n)];
      case 'local': {
        const [low, high] = this.wordsOf(expr.local);
        return [read(low), read(high)];
      }
      case 'argument':
        return [
          { ...expr, type: 'u32' },
          { ...expr, type: 'u32', offset: expr.offset + 4 },
        ];
      default:
        return this.operation(expr as Op);
    }
  }

  private operation({ op, type, operands }: Op): Words {
    const [a, b, c] = operands as [Expr, Expr, Expr];
    switch (op) {
      case 'convert':
        return this.widen(type, a);
      case 'select':
        return selectWords(this.pin(this.value(a)), this.words(b), this.words(c));
      case 'not':
      case 'and':
      case 'or':
      case 'xor': {
        const pairs = operands.map((operand) => this.words(operand));
        return [apply(op, ...pairs.map(([low]) => low)), apply(op, ...pairs.map(([, high]) => high))];
      }
      case 'neg':
        return subtract([u32(0), u32(0)], this.shared(a));
      case 'shl':
      case 'shr':
        return shift(op, type, this.shared(a), this.pin(this.value(b)));
      case 'div':
      case 'rem': {
        const [low, high, restLow, restHigh] = this.call(`__${nameOf(type)}_divide`, [
          ...this.words(a),
          ...this.words(b),
        ]);
        return op === 'div' ? [low!, high!] : [restLow!, restHigh!];
      }
      default:
        return this.arithmetic(op, type, this.shared(a), this.shared(b));
    }
  }

  private arithmetic(op: Op['op'], type: ScalarType, a: Words, b: Words): Words {
    if (op === 'sub') return subtract(a, b);
    if (op === 'add') {
      const low = this.pin(apply('add', a[0], b[0]));
      return [low, apply('add', apply('add', a[1], b[1]), convert('u32', compare('lt', low, a[0])))];
    }
    if (op === 'mul') {
      const crossed = apply('add', apply('mul', a[0], b[1]), apply('mul', a[1], b[0]));
      return [apply('mul', a[0], b[0]), apply('add', apply('mulHi', a[0], b[0]), crossed)];
    }
    const isLess = this.pin(compareWords('lt', type, a, b));
    return op === 'min' ? selectWords(isLess, a, b) : selectWords(isLess, b, a);
  }

  private widen(type: ScalarType, source: Expr): Words {
    if (isLong(source.type)) return this.words(source);
    const value = this.value(source);
    if (isFloat(source.type)) {
      const [low, high] = this.call(`__float_to_${nameOf(type)}`, [value]);
      return [low!, high!];
    }
    if (!isSigned(source.type)) return [convert('u32', value), u32(0)];
    const word = this.pin(convert('i32', value));
    return [convert('u32', word), convert('u32', apply('shr', word, u32(31)))];
  }
}

const nameOf = (type: ScalarType): string => (isSigned(type) ? 'long' : 'ulong');
const withSignOf = (type: ScalarType, word: Expr): Expr => convert(isSigned(type) ? 'i32' : 'u32', word);
const selectWords = (condition: Expr, a: Words, b: Words): Words => [
  select(condition, a[0], b[0]),
  select(condition, a[1], b[1]),
];

function subtract(a: Words, b: Words): Words {
  const borrow = convert('u32', compare('lt', a[0], b[0]));
  return [apply('sub', a[0], b[0]), apply('sub', apply('sub', a[1], b[1]), borrow)];
}

function limited([low, high]: Words, limit: Expr): Expr {
  const isJustBelow = apply('and', compare('eq', high, u32(-1)), compare('le', apply('neg', limit), low));
  return select(compare('eq', high, u32(0)), apply('min', low, limit), select(isJustBelow, low, limit));
}

function compareWords(op: Op['op'], type: ScalarType, a: Words, b: Words): Expr {
  const low = operation(op, 'bool', [a[0], b[0]]);
  if (op === 'eq' || op === 'ne') return apply(op === 'eq' ? 'and' : 'or', low, compare(op, a[1], b[1]));
  return select(
    compare('eq', a[1], b[1]),
    low,
    compare('lt', withSignOf(type, a[1]), withSignOf(type, b[1])),
  );
}

/**
 * The bits that cross from one word to the other move by 32 - n. A word's shift takes its count modulo 32, which would
 * be wrong for n = 0, so they move by 1 and then by ~n, which is 31 - n.
 */
function shift(op: 'shl' | 'shr', type: ScalarType, [low, high]: Words, count: Expr): Words {
  const isFar = compare('ne', apply('and', count, u32(32)), u32(0));
  const near = count.kind === 'constant' ? u32(Number(count.value) & 31) : count;
  const crossing = (back: 'shl' | 'shr', word: Expr): Expr => {
    if (near.kind !== 'constant') return apply(back, apply(back, word, u32(1)), apply('not', near));
    return near.value === 0 ? near : apply(back, word, u32(32 - Number(near.value)));
  };
  if (op === 'shl') {
    const moved = apply('shl', low, near);
    return selectWords(
      isFar,
      [u32(0), moved],
      [moved, apply('or', apply('shl', high, near), crossing('shr', low))],
    );
  }
  const highBy = (bits: Expr): Expr => convert('u32', apply('shr', withSignOf(type, high), bits));
  const sign = isSigned(type) ? highBy(u32(31)) : u32(0);
  return selectWords(
    isFar,
    [highBy(near), sign],
    [apply('or', apply('shr', low, near), crossing('shl', high)), highBy(near)],
  );
}
