// Everyday statements over `uint` variables. Most values are constants or copies, so that an optimiser has much to decide.

const indent = (lines) => lines.map((line) => `  ${line}`);
export const braced = (head, lines, tail = '') => [`${head} {`.trim(), ...indent(lines), `}${tail}`];
export const record = (text) => `trace = trace * 31 + (${text});`;

const COMPARISONS = ['<', '<=', '>', '>=', '==', '!='];
const EDGES = ['0xffffffffu', '0xfffffffcu', '0x80000000u', '0x7fffffffu', '255u', '256u'];

export class Statements {
  #counters = [];
  #names = 0;

  /**
   * @param variables The names of `uint` variables.
   * @param inputs Expressions whose `uint` values are only known at run time.
   * @param memories Arrays of the work-item's own, as `{ length, load(index), store(index, value) }`.
   * @param helpers The names of functions that take `(uint, uint, uint *)`.
   * @param leave Makes a `return` statement, where one is allowed.
   */
  constructor(chance, { variables, inputs, memories, helpers, leave }) {
    Object.assign(this, { chance, variables, inputs, memories, helpers, leave });
  }

  block(count, within = { depth: 3 }) {
    return Array.from({ length: count }, () => this.#statement(within)).flat();
  }

  value(depth = 1) {
    const { chance } = this;
    const operand = () => this.value(depth - 1);
    const nests = depth > 0 ? 1 : 0;
    return chance.firstOf([
      [5, () => `${chance.below(6)}u`],
      [1, () => chance.pick(EDGES)],
      [6, () => chance.pick(this.variables)],
      [4, () => this.#counters[0] && `(uint)${chance.pick(this.#counters)}`],
      [2, () => chance.pick(this.inputs)],
      [4 * nests, () => this.#load()],
      [
        7 * nests,
        () => `(${operand()} ${chance.pick(['+', '+', '-', '*', '&', '|', '^', '<<', '>>'])} ${operand()})`,
      ],
      [nests, () => `(${operand()} ${chance.pick(['/', '%'])} ${chance.between(1, 9)}u)`],
      [nests, () => `(uint)((int)${operand()} ${chance.pick(['/', '%', '>>'])} ${chance.between(1, 9)})`],
      [nests, () => `(uint)(${chance.pick(['char', 'uchar', 'short', 'ushort'])})${operand()}`],
      [nests, () => `${chance.pick(['min', 'max'])}(${operand()}, ${operand()})`],
      [nests, () => `(${this.#condition()} ? ${operand()} : ${operand()})`],
    ]);
  }

  #index({ length }) {
    const { chance } = this;
    return chance.oneIn(3) ? `${chance.below(length)}u` : `(${this.value(chance.below(2))} % ${length}u)`;
  }

  #load() {
    const memory = this.chance.pick(this.memories);
    return memory?.load(this.#index(memory));
  }

  #condition() {
    const { chance } = this;
    const compared = (cast) =>
      `(${cast}${this.value(chance.below(2))} ${chance.pick(COMPARISONS)} ${cast}${this.value(0)})`;
    return chance.firstOf([
      [4, () => compared('')],
      [2, () => compared('(int)')],
      [4, () => `((${chance.pick(this.inputs)} >> ${this.value(0)}) & 1)`],
      [1, () => `(${compared('')} ${chance.pick(['&&', '||'])} ${compared('')})`],
    ]);
  }

  #statement(within) {
    const { chance } = this;
    const variable = chance.pick(this.variables);
    const nests = within.depth > 0 ? 1 : 0;
    const jump = (text) =>
      braced(`if ${this.#condition()}`, [...this.block(chance.below(3), { depth: 0 }), text]);
    return chance.firstOf([
      [7, () => [`${variable} = ${this.value(chance.below(3))};`]],
      [3, () => [`${variable} ${chance.pick(['+=', '-=', '^=', '*='])} ${this.value(chance.below(2))};`]],
      [
        1,
        () => [
          `{ uint held = ${variable}; ${variable} = ${this.variables[0]}; ${this.variables[0]} = held; }`,
        ],
      ],
      [2, () => [record(this.value())]],
      [4, () => this.#store()],
      [2, () => this.#call()],
      [3 * nests, () => this.#if(within)],
      [6 * nests, () => this.#loop(within)],
      [nests, () => this.#switch(within)],
      [4, () => within.canBreak && jump('break;')],
      [2, () => within.canContinue && jump('continue;')],
      [nests, () => this.leave && jump(this.leave())],
    ]);
  }

  #nested(within) {
    return this.block(this.chance.between(1, 3), { ...within, depth: within.depth - 1 });
  }

  #store() {
    const memory = this.chance.pick(this.memories);
    return memory?.store && [memory.store(this.#index(memory), this.value())];
  }

  #call() {
    const { chance, variables } = this;
    const helper = chance.pick(this.helpers);
    // Only the last variable has its address taken, so that the others stay out of memory.
    return (
      helper && [
        `${chance.pick(variables)} = ${helper}(${this.value()}, ${this.value(0)}, &${variables.at(-1)});`,
      ]
    );
  }

  #if(within) {
    const accept = braced(`if ${this.#condition()}`, this.#nested(within));
    return this.chance.oneIn(2) ? accept : [...accept, ...braced('else', this.#nested(within))];
  }

  #switch(outer) {
    const { chance } = this;
    const labels = chance.shuffled(['default', 'case 0', 'case 1', 'case 2']);
    const sections = chance.repeat(1, 3, (at) => [
      `${labels[at]}:`,
      ...indent([...this.#nested({ ...outer, canBreak: true }), ...(chance.oneIn(3) ? [] : ['break;'])]),
    ]);
    return braced(`switch (${this.value()} % 4)`, sections.flat());
  }

  /** The counter outlives the loop, and its last value is recorded. */
  #loop(outer) {
    const { chance } = this;
    const [counter, bound] = [`i${this.#names}`, `n${this.#names++}`];
    const type = chance.pick(['int', 'int', 'int', 'uint', 'uint', 'uchar', 'long', 'size_t']);
    const upTo = (limit) => (chance.oneIn(2) ? chance.below(limit) : `(int)(${this.value()} % ${limit}u)`);
    const [start, end, step] = [
      upTo(3),
      upTo(outer.depth > 1 ? 14 : 6),
      chance.oneIn(2) ? 1 : `1 + ${upTo(3)}`,
    ];
    const { first, test, next, isRising } = this.#counting(type, counter, bound, step);
    this.#counters.push(counter);
    const body = this.#nested({ ...outer, canBreak: true, canContinue: true });
    if (isRising && chance.oneIn(6))
      body.push(`if ${this.#condition()} ${chance.pick([`${counter}++`, `if (${bound} > 0) ${bound}--`])};`);
    this.#counters.pop();
    const loop = chance.firstOf([
      [5, () => braced(`for (; ${test}; ${next})`, body)],
      [1, () => braced('for (;;)', [`if (!(${test})) break;`, `${next};`, ...body])],
      [1, () => isRising && braced('do', [`${next};`, ...body], ` while (${test});`)],
    ]);
    const [from, to] = first?.(start, end) ?? [start, end];
    const lines = [`${type} ${counter} = ${from}, ${bound} = ${to};`, ...loop];
    return braced('', chance.oneIn(2) ? lines : [...lines, record(`(uint)${counter}`)]);
  }

  /** Ways to count that end, and overflow no signed type. `first` makes the two limits from a small start and end. */
  #counting(type, counter, bound, step) {
    const { chance } = this;
    const isSigned = type === 'int' || type === 'long';
    const rising = {
      test: `${counter} ${chance.pick(['<', '<', '<='])} ${bound}`,
      next: `${counter} += ${step}`,
      isRising: true,
    };
    const shifted = (base) => (start, end) => [`${base} + ${start}`, `${base} + ${end}`];
    return chance.firstOf([
      [6, () => rising],
      [1, () => ({ ...rising, test: `${counter} + ${chance.between(1, 3)} < ${bound}` })],
      [1, () => isSigned && { ...rising, first: shifted(-chance.between(1, 9)) }],
      [1, () => type === 'int' && { ...rising, first: shifted(chance.pick([2 ** 31 - 24, 1 - 2 ** 31])) }],
      [
        1,
        () => type === 'uint' && { ...rising, first: shifted(chance.pick(['0x7ffffffbu', '0xffffffe8u'])) },
      ],
      [
        1,
        () => ({
          test: `${counter} != ${bound}`,
          next: `${counter}++`,
          first: (start, end) => [start, `${start} + ${end}`],
        }),
      ],
      [
        1,
        () => ({
          test: `${counter} > ${bound}`,
          next: chance.pick([`${counter}--`, `${counter} >>= 1`]),
          first: (start, end) => [end, start],
        }),
      ],
      [
        1,
        () =>
          isSigned && {
            test: `${counter} >= ${bound}`,
            next: `${counter} -= ${step}`,
            first: (start, end) => [end, start],
          },
      ],
      [
        1,
        () => ({
          test: `${counter} < ${bound}`,
          next: `${counter} *= 2`,
          first: (start, end) => [`1 + ${start}`, end],
        }),
      ],
    ]);
  }
}
