// Random statements. Every jump and unbounded loop burns `fuel`, so all of them end.
import { int, scalarOf, scalars, uint, ulong, vectorOf } from './types.mjs';

const indent = (lines) => lines.map((line) => `  ${line}`);
const braced = (head, lines, tail = '') => [`${head} {`.trim(), ...indent(lines), `}${tail}`];
const isWritable = (kind) => (part) => !part.isReadOnly && part.type.kind === kind;

export const record = (text) => `trace = trace * 31 + (ulong)(${text});`;

export class Statements {
  #labels = [];
  #unplaced = [];
  #names = 0;

  /**
   * @param pointers Pointer variables, as `{ name, type, space }`.
   * @param helpers Functions to call, as `{ name, result, parameters }`.
   * @param leave Makes a `return` statement, where one is allowed.
   */
  constructor(chance, expressions, { pointers, helpers, leave }) {
    Object.assign(this, { chance, expressions, pointers, helpers, leave });
  }

  /** Statements whose jumps stay among them, so that a barrier may follow. */
  region(count) {
    this.#labels = this.chance.oneIn(2) ? this.chance.repeat(1, 3, () => this.#fresh('label')) : [];
    this.#unplaced = [...this.#labels];
    const lines = Array.from({ length: count }, () =>
      this.#statement({ depth: 3, takesLabels: true }),
    ).flat();
    return [...lines, ...this.#unplaced.map((label) => `${label}:;`)];
  }

  #fresh(prefix) {
    return `${prefix}${this.#names++}`;
  }

  #block(within) {
    return this.chance.repeat(1, 3, () => this.#statement({ ...within, depth: within.depth - 1 })).flat();
  }

  #statement(within) {
    const { chance, expressions } = this;
    const nests = within.depth > 0 ? 1 : 0;
    const rarely = (jump) => [`if (${expressions.condition(1)} && ${expressions.condition(1)}) ${jump}`];
    const lines = chance.firstOf([
      [8, () => this.#assignment()],
      [3, () => this.#vectorAssignment()],
      [2, () => this.#recordAssignment()],
      [3, () => [record(expressions.anyScalar(2))]],
      [2, () => this.#sequencedEffects()],
      [2, () => this.#repoint()],
      [2, () => this.#call()],
      [3 * nests, () => this.#if(within)],
      [3 * nests, () => this.#loop(within)],
      [2 * nests, () => this.#switch(within)],
      [2, () => within.canBreak && rarely('break;')],
      [2, () => within.canContinue && rarely('continue;')],
      [1, () => this.leave && rarely(this.leave())],
      [
        4,
        () =>
          this.#labels[0] && [
            `if (${expressions.condition(1)} && fuel-- > 0) goto ${chance.pick(this.#labels)};`,
          ],
      ],
    ]);
    const label = within.takesLabels && chance.oneIn(5) && this.#unplaced.pop();
    const hiddenCase = chance.oneIn(3) && within.hiddenCases?.pop();
    const marks = [label, hiddenCase].filter(Boolean).map((name) => `${name}: ${record(chance.below(99))}`);
    return [...marks, ...lines];
  }

  #assignment() {
    const { chance, expressions } = this;
    const place = expressions.place(isWritable('scalar'));
    if (!place) return undefined;
    const { text, type } = place;
    const unsigned = scalarOf(type.bits === 64 || chance.oneIn(4) ? 64 : 32, false);
    const wraps = type.bits < 32 || !type.signed;
    return chance.firstOf([
      [5, () => [`${text} = ${expressions.anyScalar(3)};`]],
      [3, () => [`${text} ${chance.pick(['+=', '-=', '*='])} ${expressions.scalar(unsigned, 2)};`]],
      [2, () => [`${text} ${chance.pick(['^=', '|=', '&=', '>>='])} ${expressions.anyScalar(2)};`]],
      [1, () => [`${text} ${chance.pick(['/=', '%='])} (${expressions.anyScalar(1)} | 2) & ~1;`]],
      [2, () => wraps && [record(chance.pick([`${text}++`, `${text}--`, `++${text}`, `--${text}`]))]],
      [1, () => [record(`${text} = ${expressions.anyScalar(2)}`)]],
    ]);
  }

  #vectorAssignment() {
    const { chance, expressions } = this;
    const place = expressions.place(isWritable('vector'));
    if (!place) return undefined;
    const { element, lanes } = place.type;
    const count = chance.pick([2, 3, 4, 8, lanes].filter((each) => each <= lanes));
    const target =
      count === lanes && chance.oneIn(2)
        ? place.text
        : `${place.text}.${expressions.lanes(place.type, count)}`;
    const operator = chance.pick(['=', '=', '^=', element.signed ? '|=' : '+=']);
    return [`${target} ${operator} ${expressions.vector(vectorOf(element, count), 2)};`];
  }

  #recordAssignment() {
    const { chance, expressions } = this;
    const array = expressions.place(
      (part) => isWritable('array')(part) && part.type.element.kind === 'scalar',
    );
    if (array?.isPointable && array.type.length > 2 && chance.oneIn(2)) {
      const type = vectorOf(array.type.element, chance.between(2, Math.min(4, array.type.length)));
      const start = () => `${array.text} + ${expressions.index(array.type.length - type.lanes + 1, 0)}`;
      return [
        `vstore${type.lanes}(vload${type.lanes}(0, ${start()}) ^ ${expressions.vector(type, 1)}, 0, ${start()});`,
      ];
    }
    const place = expressions.place(isWritable(chance.pick(['struct', 'struct', 'union'])));
    return place && [`${place.text} = ${expressions.record(place.type, 2)};`];
  }

  /** Effects that only a sequence point orders. */
  #sequencedEffects() {
    const { chance, expressions } = this;
    const effect = () => {
      const place = expressions.place(isWritable('scalar'));
      return place ? `(${place.text} ^= ${expressions.anyScalar(1)})` : '0';
    };
    const text = chance.firstOf([
      [2, () => `${effect()} & 1 ${chance.pick(['&&', '||'])} ${effect()}`],
      [2, () => `${expressions.condition(1)} ? ${effect()} : ${effect()}`],
      [1, () => `${effect()}, ${effect()}`],
      [1, () => `({ uint held = ${effect()}; if (held & 4) held += ${expressions.scalar(uint, 1)}; held; })`],
    ]);
    return [record(text)];
  }

  /** A pointer to an object of this type and space that outlives every pointer, or nothing. */
  addressOf(type, space) {
    const { chance, expressions } = this;
    const accepts = (part) =>
      part.isPointable && !part.isReadOnly && part.type === type && part.space === space;
    const [a, b] = [expressions.place(accepts), expressions.place(accepts)];
    if (!a) return undefined;
    return b && !chance.oneIn(3) ? `(${expressions.condition(1)} ? &${a.text} : &${b.text})` : `&${a.text}`;
  }

  #repoint() {
    const pointer = this.chance.pick(this.pointers);
    const address = pointer && this.addressOf(pointer.type, pointer.space);
    if (!address) return undefined;
    return [this.chance.oneIn(4) ? record(`${pointer.name} == ${address}`) : `${pointer.name} = ${address};`];
  }

  #call() {
    const { chance, expressions } = this;
    const helper = chance.pick(this.helpers);
    const operands = helper?.parameters.map(({ type, space }) =>
      space
        ? this.addressOf(type, space)
        : expressions.of(type.kind === 'scalar' ? chance.pick(scalars) : type, 1),
    );
    if (!operands?.every(Boolean)) return undefined;
    const { name, result } = helper;
    const target = expressions.place((part) => !part.isReadOnly && part.type === result);
    const call = `${result.name} got = ${name}(${['&trace', ...operands].join(', ')});`;
    return braced('', [call, target ? `${target.text} = got;` : '(void)got;']);
  }

  #if(within) {
    const { chance, expressions } = this;
    const arms = chance.repeat(1, chance.oneIn(4) ? 3 : 1, (at) =>
      braced(`${at > 0 ? 'else ' : ''}if ${expressions.condition(2)}`, this.#block(within)),
    );
    return [...arms.flat(), ...(chance.oneIn(2) ? braced('else', this.#block(within)) : [])];
  }

  #loop(outer) {
    const { chance, expressions } = this;
    const within = { ...outer, canBreak: true, canContinue: true };
    const goesOn = `${expressions.condition(1)} && fuel-- > 0`;
    return chance.firstOf([
      [3, () => this.#countedLoop(within)],
      [1, () => braced(`while (${goesOn})`, this.#block(within))],
      [1, () => braced('do', this.#block(within), ` while (${goesOn});`)],
      [1, () => braced(`for (; fuel > 0 && fuel % 3; fuel--, trace++)`, this.#block(within))],
    ]);
  }

  /** Nothing may jump in, past the counter's initialiser. */
  #countedLoop(within) {
    const { chance, expressions } = this;
    const counter = this.#fresh('i');
    const limit = chance.oneIn(2) ? chance.between(1, 4) : `(int)${expressions.index(4, 0)}`;
    expressions.objects.push({ text: counter, type: int, isReadOnly: true });
    const body = this.#block({ ...within, takesLabels: false, hiddenCases: undefined });
    expressions.objects.pop();
    return braced(`for (int ${counter} = 0; ${counter} < ${limit}; ${counter}++)`, body);
  }

  #switch(outer) {
    const { chance, expressions } = this;
    const cases = chance.shuffled(['default', ...[-2, -1, 0, 1, 2, 3].map((value) => `case ${value}`)]);
    const hiddenCases = chance.oneIn(3) ? cases.splice(0, 2) : undefined;
    const within = {
      ...outer,
      canBreak: true,
      hiddenCases,
      takesLabels: outer.takesLabels && chance.oneIn(2),
    };
    const sections = chance.repeat(2, 4, (at) => [
      `${cases[at]}:${at === 0 && chance.oneIn(2) ? ` ${cases[4]}:` : ''}`,
      ...indent([
        ...this.#block({ ...within, depth: within.depth - chance.below(2) }),
        ...(chance.oneIn(3) ? [] : ['break;']),
      ]),
    ]);
    const width = chance.pick(['int', 'int', 'char', 'long']);
    return braced(`switch ((${width})(${expressions.scalar(ulong, 1)} % 6) - 2)`, sections.flat());
  }
}
