// Random branches, loops, jumps and calls around ballots. A model that runs each statement for a set of work-items at
// once says who is active with whom.
import { expect, test } from 'vitest';
import { Chance } from '../../harness/chance.mjs';
import { openDevice, runSource } from '../../harness/opencl.mjs';

const opened = openDevice();
const isNative = process.env.STRICTCL_TEST_SETUP === 'native';
const ITEMS = 45;

/** Each statement is its `code`, and a `run` that takes the active work-items and gives those that go on. */
class Generator {
  functions = [];
  #names = 0;

  constructor(chance, size) {
    this.chance = chance;
    this.size = size;
  }

  block(depth, jumps) {
    const parts = this.chance.repeat(1, 3, () => this.#statement(depth, jumps));
    return {
      code: `{ ${parts.map(({ code }) => code).join('\n')} }`,
      run: (items, landings) => parts.reduce((active, part) => part.run(active, landings), items),
    };
  }

  #statement(depth, jumps) {
    const nested = (make) => () => depth > 0 && make.call(this, depth - 1, jumps);
    return this.chance.firstOf([
      [3, () => this.#ballot()],
      [2, () => this.#step()],
      [2, () => this.#jump(this.chance.pick(jumps))],
      [2, nested(this.#branch)],
      [3, nested(this.#loop)],
      [1, nested(this.#switch)],
      [1, nested(this.#call)],
    ]);
  }

  /** A number below `limit` that differs between work-items, or only between sub-groups. */
  #choice(limit) {
    const shift = this.chance.below(20);
    return this.chance.oneIn(4)
      ? { code: `get_sub_group_id() % ${limit}`, of: ({ id }) => Math.floor(id / this.size) % limit }
      : { code: `(x >> ${shift}) % ${limit}`, of: ({ x }) => (x >>> shift) % limit };
  }

  #ballot() {
    const run = (items) => {
      const together = (a, b) => Math.floor(a.id / this.size) === Math.floor(b.id / this.size);
      for (const item of items)
        mix(
          item,
          items.reduce(
            (bits, other) => (together(item, other) ? bits | (1 << (other.id % this.size)) : bits),
            0,
          ),
        );
      return items;
    };
    return { code: 'x = x * 2654435761u + sub_group_ballot(1).x;', run };
  }

  #step() {
    const word = this.chance.word();
    return { code: `x = x * 2654435761u + ${word}u;`, run: (items) => items.map((item) => mix(item, word)) };
  }

  #jump(kind) {
    const choice = this.#choice(4);
    return {
      code: `if (${choice.code} == 1) ${kind === 'return' ? 'return x' : kind};`,
      run(items, landings) {
        landings[kind].push(...items.filter((item) => choice.of(item) === 1));
        return items.filter((item) => choice.of(item) !== 1);
      },
    };
  }

  #branch(depth, jumps) {
    const [choice, accept, reject] = [this.#choice(2), this.block(depth, jumps), this.block(depth, jumps)];
    return {
      code: `if (${choice.code}) ${accept.code} else ${reject.code}`,
      run: (items, landings) => runCases(choice, [reject, accept], items, landings),
    };
  }

  #switch(depth, jumps) {
    const choice = this.#choice(3);
    const cases = [0, 1, 2].map(() => this.block(depth, [...jumps, 'break']));
    return {
      code: `switch (${choice.code}) { case 0: ${cases[0].code} break; case 1: ${cases[1].code} break; default: ${cases[2].code} }`,
      run(items, outer) {
        const landings = { ...outer, break: [] };
        return [...runCases(choice, cases, items, landings), ...landings.break];
      },
    };
  }

  #loop(depth) {
    const [choice, body] = [this.#choice(4), this.block(depth, ['break', 'continue', 'return'])];
    const [left, testsFirst] = [`left${this.#names++}`, this.chance.oneIn(2)];
    return {
      code: `int ${left} = ${choice.code};
        ${testsFirst ? `for (; ${left} > 0; ${left}--) ${body.code}` : `do ${body.code} while (--${left} > 0);`}`,
      run(items, outer) {
        const rounds = new Map(items.map((item) => [item, Math.max(choice.of(item), testsFirst ? 0 : 1)]));
        const done = [];
        for (let [round, active] = [0, items]; active.length > 0; round++) {
          const landings = { ...outer, break: done, continue: [] };
          done.push(...active.filter((item) => rounds.get(item) === round));
          active = [
            ...body.run(
              active.filter((item) => rounds.get(item) > round),
              landings,
            ),
            ...landings.continue,
          ];
        }
        return done;
      },
    };
  }

  #call(depth) {
    const { name, run } = this.function(depth);
    return { code: `x = ${name}(x);`, run };
  }

  function(depth) {
    const [body, name] = [this.block(depth, ['return']), `f${this.#names++}`];
    this.functions.push(`uint ${name}(uint x) { ${body.code} return x; }`);
    const run = (items) => {
      body.run(items, { return: [] });
      return items;
    };
    return { name, run };
  }
}

function mix(item, word) {
  item.x = (Math.imul(item.x, 2654435761) + word) >>> 0;
  return item;
}

function runCases(choice, cases, items, landings) {
  const takers = cases.map((_, value) => items.filter((item) => choice.of(item) === value));
  return cases.flatMap((body, value) => body.run(takers[value], landings));
}

const seeds = Array.from({ length: Number(process.env.SUB_GROUP_SEEDS ?? 12) }, (_, seed) => seed);

test.skipIf(isNative).each(seeds)('the active work-items are those of the model, with seed %i', (seed) => {
  const chance = new Chance(seed);
  const generator = new Generator(chance, [4, 16, 8, 32][seed % 4]);
  const main = generator.function(3);
  const source = `${generator.functions.join('\n')}
    __attribute__((intel_reqd_sub_group_size(${generator.size})))
    kernel void k(global uint *x) { x[get_local_id(0)] = ${main.name}(x[get_local_id(0)]); }`;
  const values = Uint32Array.from({ length: ITEMS }, () => chance.word());
  const expected = main.run(Array.from(values, (x, id) => ({ id, x }))).map(({ x }) => x);
  const options = seed % 3 === 2 ? '-cl-opt-disable' : '';
  runSource(opened, { source, options, args: [values], global: ITEMS, local: ITEMS });
  expect([...values], source).toEqual(expected);
});
