// Holds strictcl/algorithms to plain JavaScript. With ALL_TYPES=1, each setup takes every type and not only its share.
import { createRequire } from 'node:module';
import {
  compact,
  dot,
  exclusiveScan,
  histogram,
  inclusiveScan,
  map,
  mapReduce,
  normal,
  sort,
  uniform,
} from 'strictcl/algorithms';
import { expect } from 'vitest';
import { Chance } from '../../harness/chance.mjs';

export const { layouts, PARALLEL } = createRequire(import.meta.url)('../../dist/api/algorithms/layout');

const integers = [Int8Array, Uint8Array, Int16Array, Uint16Array, Int32Array, Uint32Array];
const types = [...integers, BigInt64Array, BigUint64Array, Float32Array, Float64Array];
const isBig = (type) => type.name.startsWith('Big');
const isFloat = (type) => type.name.startsWith('Float');
const bytesOf = (array) => Buffer.from(array.buffer, array.byteOffset, array.byteLength);

export function expectSame(actual, expected) {
  expect(actual.length).toBe(expected.length);
  const at = actual.findIndex((value, index) => !Object.is(value, expected[index]));
  expect(actual[at], `element ${at} of ${actual.length}`).toBe(expected[at]);
}

const anyBits = (chance, type, length) =>
  new type(Uint32Array.from({ length: 2 * length }, () => chance.word()).buffer, 0, length);

/** Floats are small whole numbers, whose sums are exact in any order. */
const summable = (chance, type, length) =>
  isFloat(type) ? type.from({ length }, () => chance.between(-9, 9)) : anyBits(chance, type, length);

/** Running totals, which wrap as the type does. */
function running(source, combine) {
  const totals = source.slice();
  for (let at = 1; at < totals.length; at++) totals[at] = combine(totals[at - 1], source[at]);
  return totals;
}

/** Philox4x32-10 as its paper defines it. */
function philox(counter, key) {
  const word = (value, at) => BigInt.asUintN(32, value >> BigInt(32 * at));
  let [a, b, c, d] = [0, 1, 2, 3].map((at) => word(counter, at));
  for (let round = 0n; round < 10n; round++) {
    const [p, q] = [0xd2511f53n * a, 0xcd9e8d57n * c];
    const [key0, key1] = [word(key + round * 0x9e3779b9n, 0), word((key >> 32n) + round * 0xbb67ae85n, 0)];
    [a, b, c, d] = [word(q, 1) ^ b ^ key0, word(q, 0), word(p, 1) ^ d ^ key1, word(p, 0)];
  }
  return [a, b, c, d].map(Number);
}

/** Options whose counter carries into its second word, and the stream's bytes as elements of `type`. */
function randomStream(chance, type, length) {
  const [seed, stream] = anyBits(chance, BigUint64Array, 2);
  const counter = 2n ** 32n - 3n;
  const blocks = Array.from({ length: Math.ceil((length * type.BYTES_PER_ELEMENT) / 16) + 1 }, (_, at) =>
    philox((stream << 64n) + counter + BigInt(at), seed),
  );
  return [{ seed, stream, counter }, new type(Uint32Array.from(blocks.flat()).buffer)];
}

const wordsFor = (type) => (type === Float32Array ? Uint32Array : BigUint64Array);

/** Each takes `{ queue, chance, type, length, put, get }`. */
const properties = {
  async map({ queue, chance, type, length, put, get }) {
    const [x, y, [z]] = [length, length, 1].map((count) => summable(chance, type, count));
    const [target, cast] = [put(y), isBig(type) ? BigInt : Number];
    const expression = isFloat(type) ? 'k * x + y + z + i % 5 + 100' : '(x & y) ^ z ^ (k + i % 5)';
    map(queue, target, expression, { x: put(x), y: target, z: put(type.of(z)), k: 3 });
    const expected = isFloat(type)
      ? (own, i) => 3 * own + y[i] + z + (i % 5) + 100
      : (own, i) => (own & y[i]) ^ z ^ cast(3 + (i % 5));
    expectSame(await get(target), x.map(expected));
  },

  async dot({ queue, chance, type, length, put, get }) {
    const [a, b] = [0, 1].map(() => summable(chance, type, length));
    const target = put(summable(chance, type, 1));
    dot(queue, put(a), put(b), target);
    const sum = a.reduce((total, own, at) => total + BigInt(own) * BigInt(b[at]), 0n);
    expectSame(await get(target), type.of(isBig(type) ? sum : Number(BigInt.asIntN(32, sum))));
  },

  async 'mapReduce with a minimum and a maximum'({ queue, chance, type, length, put, get }) {
    const x = summable(chance, type, length);
    const bits = 8 * type.BYTES_PER_ELEMENT - (type.name.includes('Uint') ? 0 : 1);
    const most = isFloat(type) ? Infinity : isBig(type) ? 2n ** BigInt(bits) - 1n : 2 ** bits - 1;
    const least = isFloat(type) ? -Infinity : ~most;
    const [low, high] = [0, 1].map(() => put(new type(1)));
    mapReduce(queue, low, 'min', 'x', { x: put(x) });
    mapReduce(queue, high, 'max', 'x', { x: put(x) });
    const sorted = x.toSorted();
    expectSame(await get(low), type.of(sorted[0] ?? most));
    expectSame(await get(high), type.of(sorted.at(-1) ?? least));
  },

  async scans({ queue, chance, type, length, put, get }) {
    const x = summable(chance, type, length);
    const [source, target] = [put(x), put(new type(length))];
    inclusiveScan(queue, source, target);
    exclusiveScan(queue, source, source);
    const sums = running(x, (a, b) => a + b);
    expectSame(await get(target), sums);
    expectSame(
      await get(source),
      sums.map((_, at) => sums[at - 1] ?? new type(1)[0]),
    );
  },

  async 'an operator that does not commute'({ queue, chance, type, length, put, get }) {
    const x = summable(chance, type, length).map((own) => (chance.oneIn(40) ? own : own - own));
    const last = { combine: 'b != 0 ? b : a // the later one', neutral: '0' };
    const [target, total] = [put(new type(length)), put(summable(chance, type, 1))];
    inclusiveScan(queue, put(x), target, last);
    mapReduce(queue, total, last, 'x', { x: put(x) });
    const expected = running(x, (a, b) => b || a);
    expectSame(await get(target), expected);
    expectSame(await get(total), length > 0 ? expected.slice(-1) : new type(1));
  },

  async compact({ queue, chance, type, length, put, get }) {
    const [x, old] = [0, 1].map(() => anyBits(chance, type, length));
    const marks = anyBits(chance, Uint8Array, length);
    const [target, count, limit] = [put(old), put(Uint32Array.of(7)), chance.below(256)];
    compact(queue, put(x), target, count, 'mark <= limit', { mark: put(marks), limit });
    const kept = x.filter((_, at) => marks[at] <= limit);
    old.set(kept);
    expectSame(await get(count), [kept.length]);
    expectSame(await get(target), old);
  },

  async sort({ queue, chance, type, length, put, get }) {
    const pool = anyBits(chance, type, 1 + (length >> 2));
    if (isFloat(type)) pool.set([NaN, -0, 0, Infinity, -Infinity, 1e-40].slice(0, pool.length));
    const x = type.from({ length }, () => chance.pick(pool));
    const descending = chance.oneIn(2);
    const [keys, values] = [put(x), put(Uint32Array.from(x.keys()))];
    sort(queue, keys, { values, descending });
    const nameOf = (key) => (Object.is(key, -0) ? '-0' : key);
    const places = new Map(Array.from(x.toSorted(), (key, at) => [nameOf(key), at]));
    const ranks = Array.from(x, (key) => places.get(nameOf(key)));
    const order = [...x.keys()].sort((a, b) => (descending ? -1 : 1) * (ranks[a] - ranks[b]));
    expectSame(await get(values), order);
    expectSame(
      await get(keys),
      order.map((at) => x[at]),
    );
  },

  async histogram({ queue, chance, type, length, put, get }) {
    const cast = isBig(type) ? BigInt : Number;
    for (const bins of [37, 2049]) {
      const x = type.from({ length }, () => cast(chance.between(-5, bins + 5)));
      if (isFloat(type)) x.set([-0.5, NaN, 1.9, Infinity, 2 ** 32].slice(0, length));
      const counts = put(anyBits(chance, Uint32Array, bins));
      histogram(queue, counts, 'x', { x: put(x) });
      const expected = new Uint32Array(bins);
      for (const own of x) if (own >= 0 && own < bins) expected[Math.floor(Number(own))]++;
      expectSame(await get(counts), expected);
    }
  },

  async uniform({ queue, chance, type, length, put, get }) {
    const [options, words] = randomStream(chance, isFloat(type) ? wordsFor(type) : type, length);
    const target = put(new type(length));
    uniform(queue, target, options);
    const fraction = (word) =>
      type === Float32Array ? (word >>> 8) / 2 ** 24 : Number(word >> 11n) / 2 ** 53;
    expectSame(await get(target), (isFloat(type) ? type.from(words, fraction) : words).subarray(0, length));
  },

  async normal({ queue, chance, type, length, put, get }) {
    const bits = BigInt(8 * type.BYTES_PER_ELEMENT);
    const [options, words] = randomStream(chance, wordsFor(type), length);
    const target = put(new type(length));
    normal(queue, target, options);
    const errors = Array.from(await get(target), (actual, at) => {
      const [u, turn] = [BigInt(words[at & ~1]) | 1n, BigInt(words[at | 1])];
      const one = 2n ** bits;
      const logarithm =
        u > one / 2n ? Math.log1p(Number(u - one) / Number(one)) : Math.log(Number(u) / Number(one));
      const angle = ((Number((turn << 3n) % one) / Number(one)) * Math.PI) / 4;
      const mirrors = Number(turn >> (bits - 3n));
      const side = (mirrors ^ at) & 1 ? Math.sin(angle) : Math.cos(angle);
      return Math.abs(actual - Math.sqrt(-2 * logarithm) * (mirrors & (2 << (at & 1)) ? -side : side));
    });
    expect(Math.max(0, ...errors)).toBeLessThan(type === Float32Array ? 2e-6 : 4e-15);
  },
};

/** Pairs each property with a type. Other values of `share` give it other types. */
export const casesFor = (share) =>
  Object.keys(properties).flatMap((name, at) => {
    const fitting = name === 'normal' ? types.filter(isFloat) : types;
    const chosen = process.env.ALL_TYPES ? fitting : [fitting[(at + share) % fitting.length]];
    return chosen.map((type) => [name, type.name]);
  });

/** Every array lies at an odd place of a larger buffer, whose other elements must not change. */
export async function checkProperty(context, name, typeName, lengths) {
  const queue = context.createQueue();
  const type = globalThis[typeName];
  const chance = new Chance(19);
  for (const length of lengths) {
    const padded = new Map();
    const put = (array) => {
      const start = chance.between(1, 7);
      const whole = anyBits(chance, array.constructor, start + array.length + 3);
      whole.set(array, start);
      const range = context.createBuffer(whole).range(start, start + array.length);
      padded.set(range, { whole, start });
      return range;
    };
    const get = async (range) => {
      const { whole, start } = padded.get(range);
      const now = await queue.read(range.memory);
      const around = (array) => [array.subarray(0, start), array.subarray(-3)].map(bytesOf);
      expect(around(now)).toEqual(around(whole));
      return now.subarray(start, -3);
    };
    await properties[name]({ queue, chance, type, length, put, get });
    for (const range of padded.keys()) range.memory.dispose();
  }
  queue.dispose();
}
