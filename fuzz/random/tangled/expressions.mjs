// Random expressions without side effects, overflow of signed types, or division by zero.
import { int, scalarOf, scalars, uint, vectorOf, vectors } from './types.mjs';

const COMPARISONS = ['<', '<=', '>', '>=', '==', '!='];
const BITWISE = ['&', '|', '^'];

export class Expressions {
  /**
   * @param objects What is in scope, as `{ text, type, space, isReadOnly, isPointable }`. The caller adds to it.
   */
  constructor(chance, objects) {
    this.chance = chance;
    this.objects = objects;
  }

  /** An object or a part of one that `accepts` takes, or nothing if a few tries find none. */
  place(accepts, depth = 1) {
    for (let tries = 0; tries < 12; tries++) {
      for (let part = this.chance.pick(this.objects); part; part = this.#partOf(part, depth)) {
        if (accepts(part)) return part;
      }
    }
    return undefined;
  }

  #partOf(whole, depth) {
    const { chance } = this;
    const { type, text } = whole;
    if (type.kind === 'scalar') return undefined;
    if (type.kind === 'vector') {
      return { ...whole, type: type.element, text: `${text}.${this.lanes(type, 1)}`, isPointable: false };
    }
    if (type.kind === 'array') {
      const index =
        depth > 0 && chance.oneIn(2) ? this.index(type.length, depth - 1) : chance.below(type.length);
      return {
        ...whole,
        type: type.element,
        text: chance.oneIn(5) ? `(*(${text} + ${index}))` : `${text}[${index}]`,
      };
    }
    const field = chance.pick(type.fields);
    const isPointable = whole.isPointable && type.kind === 'struct' && !type.isPacked;
    const base = /^\(\*\w+\)$/.test(text) ? `${text.slice(2, -1)}->` : `${text}.`;
    // Inside a union, only `a[i]` tells clang that the members share their bytes.
    const hidden = type.kind === 'union' && field.type.kind === 'array';
    const part = { ...whole, type: field.type, text: base + field.name, isPointable };
    if (!hidden) return part;
    return {
      ...part,
      type: field.type.element,
      text: `${part.text}[${this.index(field.type.length, depth - 1)}]`,
    };
  }

  index(length, depth = 1) {
    return `(${this.scalar(uint, depth)} % ${length}u)`;
  }

  /** A swizzle of `count` lanes, which are all different if the vector has that many. */
  lanes({ lanes }, count) {
    const { chance } = this;
    if (count * 2 === lanes && chance.oneIn(2)) return chance.pick(['lo', 'hi', 'even', 'odd']);
    const all = chance.shuffled(Array.from({ length: lanes }, (_, lane) => lane));
    const chosen = Array.from({ length: count }, (_, at) => all[at] ?? chance.pick(all));
    if (lanes <= 4 && count <= 4 && chance.oneIn(2)) return chosen.map((lane) => 'xyzw'[lane]).join('');
    return `s${chosen.map((lane) => lane.toString(16)).join('')}`;
  }

  literal(type) {
    const { chance } = this;
    const bits = BigInt(type.bits);
    const wide = (BigInt(chance.word()) << 32n) | BigInt(chance.word());
    const edge = chance.pick([0n, 1n, -1n, 1n << (bits - 1n), (1n << (bits - 1n)) - 1n, 1n << (bits / 2n)]);
    const value = BigInt.asUintN(type.bits, chance.pick([wide, edge, BigInt(chance.below(20))]));
    return `((${type.name})0x${value.toString(16)})`;
  }

  /** An expression of exactly this type. */
  of(type, depth) {
    if (type.kind === 'scalar') return this.scalar(type, depth);
    return type.kind === 'vector' ? this.vector(type, depth) : this.record(type, depth);
  }

  anyScalar(depth) {
    return this.scalar(this.chance.pick(scalars), depth);
  }

  condition(depth) {
    const { chance } = this;
    return chance.firstOf([
      [4, () => `(${this.anyScalar(depth - 1)} ${chance.pick(COMPARISONS)} ${this.anyScalar(depth - 1)})`],
      [4, () => `((${this.anyScalar(depth - 1)} >> ${chance.below(7)}) & 1)`],
      [
        2,
        () =>
          depth > 0 &&
          `(${this.condition(depth - 1)} ${chance.pick(['&&', '||'])} ${this.condition(depth - 1)})`,
      ],
      [1, () => `(!${this.anyScalar(depth - 1)})`],
    ]);
  }

  scalar(type, depth) {
    const { chance } = this;
    const read = () => this.place((part) => part.type.kind === 'scalar', depth)?.text;
    if (depth <= 0) return (!chance.oneIn(5) && `((${type.name})${read() ?? 1})`) || this.literal(type);
    const text = chance.firstOf([
      [3, read],
      [8, () => this.#arithmetic(depth - 1)],
      [2, () => `${this.anyScalar(depth - 1)} ${chance.pick(BITWISE)} ${this.anyScalar(depth - 1)}`],
      [2, () => `${this.anyScalar(depth - 1)} >> ${this.anyScalar(depth - 1)}`],
      [
        2,
        () =>
          `${this.scalar(scalarOf(chance.pick([32, 64]), false), depth - 1)} << ${this.anyScalar(depth - 1)}`,
      ],
      [2, () => this.#division(depth - 1)],
      [1, () => `~${this.anyScalar(depth - 1)}`],
      [
        1,
        () =>
          `-${this.scalar(chance.pick(scalars.filter(({ bits, signed }) => bits < 32 || !signed)), depth - 1)}`,
      ],
      [1, () => this.condition(depth - 1)],
      [2, () => `${this.condition(depth - 1)} ? ${this.anyScalar(depth - 1)} : ${this.anyScalar(depth - 1)}`],
      [1, () => this.#throughFloat(depth - 1)],
      [1, () => this.#builtin(chance.pick(scalars), depth - 1)],
      [1, () => this.#laneOfVector(depth - 1)],
    ]);
    return `((${type.name})(${text}))`;
  }

  /** Either both sides promote to an `int` that holds the result, or the common type is unsigned. */
  #arithmetic(depth) {
    const { chance } = this;
    const [a, b] = [chance.pick(scalars), chance.pick(scalars)];
    const bits = Math.max(a.bits, b.bits);
    const isSafe =
      a.bits + b.bits < 32 || [a, b].some((type) => type.bits === bits && bits >= 32 && !type.signed);
    const sides = chance.shuffled([a, isSafe ? b : scalarOf(Math.max(bits, 32), false)]);
    return sides.map((type) => this.scalar(type, depth)).join(` ${chance.pick(['+', '-', '*'])} `);
  }

  /** Bit 1 of the divisor is set and bit 0 is clear, so it is neither 0 nor -1. */
  #division(depth) {
    const divisor = `((${this.anyScalar(depth)} | 2) & ~1)`;
    return `${this.anyScalar(depth)} ${this.chance.pick(['/', '%'])} ${divisor}`;
  }

  /** Small enough for every step to be exact, fused or not. */
  #throughFloat(depth) {
    const [a, b, c] = [8, 8, 16].map((bits) => this.scalar(scalarOf(bits, this.chance.oneIn(2)), depth));
    return `(int)((${a} * 0.25f) * ${b} ${this.chance.pick(['+', '-'])} ${c})`;
  }

  #builtin(type, depth) {
    const name = this.chance.pick([
      'min',
      'max',
      'rotate',
      'mul_hi',
      'hadd',
      'add_sat',
      'sub_sat',
      'clz',
      'popcount',
    ]);
    const count = name === 'clz' || name === 'popcount' ? 1 : 2;
    return `${name}(${Array.from({ length: count }, () => this.of(type, depth)).join(', ')})`;
  }

  #laneOfVector(depth) {
    const type = vectorOf(this.chance.pick(scalars), this.chance.between(2, 4));
    return `${this.vector(type, depth)}.${this.lanes(type, 1)}`;
  }

  vector(type, depth) {
    const { chance } = this;
    const { name, element, lanes } = type;
    const same = () => this.vector(type, depth - 1);
    const sameOrScalar = () => (chance.oneIn(3) ? this.scalar(element, depth - 1) : same());
    const like = (other) => this.vector(vectorOf(other, lanes), depth - 1);
    const weight = depth > 0 ? 2 : 0;
    const text = chance.firstOf([
      [5, () => this.#swizzleOfPlace(type, depth)],
      [2, () => `(${name})(${this.#parts(type, depth - 1).join(', ')})`],
      [1, () => `(${name})(${this.anyScalar(depth - 1)})`],
      [
        2 * weight,
        () => `${same()} ${chance.pick(element.signed ? BITWISE : ['+', '-', '*'])} ${sameOrScalar()}`,
      ],
      [weight, () => `${same()} ${element.signed ? '>>' : chance.pick(['<<', '>>'])} ${sameOrScalar()}`],
      [
        weight,
        () => element.signed && `${same()} ${chance.pick([...COMPARISONS, '&&', '||'])} ${sameOrScalar()}`,
      ],
      [weight, () => `${like(scalarOf(element.bits, true))} ? ${same()} : ${same()}`],
      [weight, () => `${this.condition(depth - 1)} ? ${same()} : ${same()}`],
      [weight, () => `convert_${name}${chance.pick(['', '_sat'])}(${like(chance.pick(scalars))})`],
      [weight, () => lanes !== 3 && `as_${name}(${this.of(chance.pick(sameSized(type)), depth - 1)})`],
      [weight / 2, () => `${element.signed ? '!' : '-'}${same()}`],
    ]);
    return `(${text})`;
  }

  #swizzleOfPlace({ element, lanes }, depth) {
    const place = this.place(({ type }) => type.kind === 'vector', depth);
    if (!place) return undefined;
    const text =
      place.type.lanes === lanes && this.chance.oneIn(2)
        ? place.text
        : `${place.text}.${this.lanes(place.type, lanes)}`;
    return place.type.element === element ? text : `convert_${element.name}${lanes}(${text})`;
  }

  #parts({ element, lanes }, depth) {
    const parts = [];
    for (let left = lanes; left > 0; ) {
      const fitting = [1, 1, 2, 3, 4, 8].filter((count) => count <= left && count < lanes);
      const count = left > 4 ? fitting.at(-1) : this.chance.pick(fitting);
      parts.push(count === 1 ? this.anyScalar(depth) : this.vector(vectorOf(element, count), depth));
      left -= count;
    }
    return parts;
  }

  record(type, depth) {
    return this.chance.firstOf([
      [5, () => this.place((part) => part.type === type, depth)?.text],
      [1, () => `((${type.name})${this.initialiser(type, depth - 1)})`],
      [
        1,
        () =>
          depth > 0 &&
          `(${this.condition(1)} ? ${this.record(type, depth - 1)} : ${this.record(type, depth - 1)})`,
      ],
    ]);
  }

  /** Some members are left out, and some are designated out of order. */
  initialiser(type, depth) {
    const { chance } = this;
    if (type.kind === 'scalar') return this.scalar(chance.oneIn(2) ? int : type, depth);
    if (type.kind === 'vector') return this.vector(type, depth);
    const members =
      type.kind === 'array'
        ? Array.from({ length: type.length }, (_, at) => [`[${at}]`, type.element])
        : type.fields.map((field) => [`.${field.name}`, field.type]);
    const isDesignated = chance.oneIn(3);
    const count = type.kind === 'union' ? 1 : chance.between(Math.ceil(members.length / 2), members.length);
    const items = (isDesignated ? chance.shuffled(members) : members)
      .slice(0, count)
      .map(
        ([designator, member]) => (isDesignated ? `${designator} = ` : '') + this.initialiser(member, depth),
      );
    return `{ ${items.join(', ')} }`;
  }
}

function sameSized({ element, lanes }) {
  const bitsOf = (type) => (type.kind === 'scalar' ? type.bits : type.element.bits * type.lanes);
  return [...scalars, ...vectors].filter((type) => type.lanes !== 3 && bitsOf(type) === element.bits * lanes);
}
