// The identities of ir/reduce.ts, on seeded expressions against exact arithmetic.
import { expect, test } from 'vitest';
import { Chance } from '../../harness/chance.mjs';
import { arithmetic, bitsOf, comparisons, wrap } from '../support/exact-arithmetic.mjs';
import { fromCompiler } from './passes/run-pass.mjs';

const { apply, constant, read, withOperands, withoutWrap } = fromCompiler('ir/build');

const TYPES = ['i8', 'u8', 'i16', 'u16', 'i32', 'u32', 'i64', 'u64'];
const EDGES = [
  0n,
  0n,
  1n,
  1n,
  -1n,
  -1n,
  2n,
  4n,
  7n,
  -7n,
  255n,
  65535n,
  1n << 16n,
  1n << 30n,
  -(1n << 30n),
  (1n << 31n) - 1n,
  1n << 31n,
  1n << 40n,
];
const variable = (type) => read({ name: type, type });
const raw = (op, type, operands, rest) => ({ kind: 'op', op, type, operands, ...rest });

/** An expression in which nothing is folded yet. Operations often repeat, as most identities need that. */
function expression(chance, type, depth, outer) {
  const leaf = () => constant(type, type === 'bool' ? chance.below(2) : chance.pick(EDGES));
  if (depth === 0) return chance.oneIn(4) ? leaf() : variable(type);
  const inner = (of, op) => expression(chance, of, depth - 1, op);
  const other = chance.pick(TYPES);
  if (type === 'bool') {
    const op = chance.pick([...Object.keys(comparisons), 'not', 'and', 'or', 'xor', 'select']);
    if (op in comparisons)
      return raw(op, type, [
        inner(other, chance.pick(['select', 'convert'])),
        constant(other, chance.pick(EDGES)),
      ]);
    return raw(
      op,
      type,
      Array.from({ length: { not: 1, select: 3 }[op] ?? 2 }, () => (chance.oneIn(3) ? leaf() : inner(type))),
    );
  }
  const op =
    outer && !chance.oneIn(3)
      ? outer
      : chance.pick([...Object.keys(arithmetic), 'add', 'mul', 'shl', 'shr', 'convert', 'convert', 'select']);
  const second = () => (chance.oneIn(5) ? inner(type) : leaf());
  if (op === 'convert')
    return raw(op, type, [inner(chance.oneIn(4) ? 'bool' : other, chance.pick([op, 'and']))]);
  if (op === 'select') return raw(op, type, [inner('bool'), second(), second()]);
  if (op === 'shl' || op === 'shr') return raw(op, type, [inner(type), constant('u32', chance.pick(EDGES))]);
  const operands = [inner(type, op), second()].slice(0, arithmetic[op].length);
  const isFlagged = bitsOf(type) === 32 && ['add', 'sub', 'mul'].includes(op) && !chance.oneIn(3);
  return raw(op, type, chance.oneIn(4) ? operands.reverse() : operands, isFlagged && { noWrap: true });
}

const folded = (expr) => (expr.kind === 'op' ? withOperands(expr, expr.operands.map(folded)) : expr);

/** Null if a `noWrap` does not hold, or for a division by zero. */
function exactValue(expr, values) {
  if (expr.kind !== 'op') return expr.kind === 'constant' ? BigInt(expr.value) : values[expr.type];
  const { op, type } = expr;
  const operands = expr.operands.map((operand) => exactValue(operand, values));
  const [a, b, c] = operands;
  if (operands.includes(null) || (b === 0n && (op === 'div' || op === 'rem'))) return null;
  if (op === 'select') return a ? b : c;
  if (op in comparisons) return BigInt(comparisons[op](a, b));
  if (type === 'bool') return arithmetic[op](a, b) & 1n;
  if (op === 'convert') return wrap(type, a);
  if (op === 'shl' || op === 'shr')
    return wrap(type, a << ((op === 'shl' ? 1n : -1n) * (b % BigInt(bitsOf(type)))));
  if (expr.noWrap) {
    const signed = arithmetic[op](wrap('i32', a), wrap('i32', b));
    if (signed !== wrap('i32', signed)) return null;
  }
  return wrap(type, arithmetic[op](a, b));
}

test('a rewrite keeps the value, and has a noWrap only where it holds', () => {
  const chance = new Chance(13);
  const show = (value) => JSON.stringify(value, (_, each) => (typeof each === 'bigint' ? `${each}` : each));
  let compared = 0;
  for (let round = 0; round < 20_000; round++) {
    const original = expression(
      chance,
      chance.pick([...TYPES, 'i32', 'u32', 'i32', 'u32', 'bool', 'bool']),
      chance.between(1, 3),
    );
    const reduced = folded(original);
    for (let trial = 0; trial < 4; trial++) {
      const values = { bool: BigInt(chance.below(2)) };
      for (const type of TYPES) values[type] = wrap(type, chance.pick(EDGES) - BigInt(chance.below(2)));
      const expected = exactValue(original, values);
      if (expected === null) continue;
      compared++;
      const found = exactValue(reduced, values);
      if (found !== expected) expect(found, show({ original, reduced, values })).toBe(expected);
    }
  }
  expect(compared).toBeGreaterThan(50_000);
});

const x = variable('i32');
const int = (value) => constant('i32', value);

test('constants are joined, and the flag stays if both sums had it and the constants do not overflow', () => {
  const sum = (value, rest) => raw('add', 'i32', [x, int(value)], rest);
  expect(withoutWrap('add', withoutWrap('add', x, int(1)), int(2))).toEqual(sum(3, { noWrap: true }));
  expect(withoutWrap('add', apply('add', x, int(1)), int(2))).toEqual(sum(3));
  expect(apply('add', withoutWrap('add', x, int(1)), int(2))).toEqual(sum(3));
  expect(withoutWrap('add', withoutWrap('add', x, int(2 ** 30)), int(2 ** 30))).toEqual(sum(-(2 ** 31)));
});

test('an index that may wrap is not joined with its stride', () => {
  const index = apply('mul', x, int(3));
  expect(withoutWrap('mul', index, int(4)).operands).toEqual([index, int(4)]);
});

test.each([
  ['add', 0, '-0 + 0 is 0'],
  ['mul', 0, 'NaN * 0 is NaN'],
])('%s of a float and %d stays, as %s', (op, value) => {
  const operands = [variable('f32'), constant('f32', value)];
  expect(apply(op, ...operands)).toEqual(raw(op, 'f32', operands));
});
