// Statements that keep pointers in memory. They use `input`, `id`, `zero`, `mine`, `own` and `second`.
import { record } from '../plain/statements.mjs';
import { smallValue } from './arithmetic.mjs';

/** The words of `mine` and of `own`. */
export const SLICE_LENGTH = 16;

export class Pointers {
  constructor(chance, seed) {
    this.chance = chance;
    this.view = (space) => `View${seed}_${space}`;
    this.node = `Node${seed}`;
    this.declarations = [
      ...['global', 'private'].flatMap((space) => [
        `typedef struct { uint bias; ${space} uint *to; } ${this.view(space)};`,
        `${this.view(space)} choose_${this.view(space)}(${this.view(space)} a, ${this.view(space)} b, uint which) {`,
        '  if (which & 1) return b;',
        '  return a;',
        '}',
      ]),
      // The same 16 bytes whatever the size of a pointer.
      `typedef struct { union { global uint *to; ulong room; }; ulong bias; } ${this.node};`,
    ];
  }

  /** A pointer that lies `bias` words below its array, or above it if that is negative. */
  #biased(base) {
    const bias = this.chance.pick([0, 1, 1, 2, 7, 100, 3000, -SLICE_LENGTH, -500]);
    return { bias, pointer: `${base} - (${bias})` };
  }

  #use(pointer, bias) {
    const element = `${pointer}[(int)${bias} + (int)${smallValue(this.chance, SLICE_LENGTH)}]`;
    return this.chance.oneIn(2) ? record(element) : `${element} += trace + 1;`;
  }

  /** Puts pointers into structs, moves those about, and uses one. */
  stored() {
    const { chance } = this;
    const space = chance.pick(['global', 'global', 'private']);
    const view = this.view(space);
    const bases = space === 'global' ? ['mine', `(second + 1024 + ${SLICE_LENGTH} * id)`] : ['own', 'spare'];
    const [a, b] = [0, 1].map(() => {
      const { bias, pointer } = this.#biased(chance.pick(bases));
      return `{ ${bias} + zero, ${pointer} }`;
    });
    const which = smallValue(chance, 2);
    const copy = chance.pick([
      [`${view} v = a;`],
      [`${view} v = ${which} ? a : b;`],
      [`${view} v = choose_${view}(a, b, ${which});`],
      [`${view} both[2] = { a, b }, v = both[${which}];`],
      [`${view} v;`, 'for (int at = 0; at < sizeof v; at++) ((char *)&v)[at] = ((char *)&b)[at];'],
      [`${view} v = { b.bias, (${space} uint *)((size_t)b.to + zero) };`],
    ]);
    return [
      `uint spare[${SLICE_LENGTH}] = { 5 };`,
      `${view} a = ${a}, b = ${b};`,
      ...copy,
      this.#use('v.to', 'v.bias'),
      record(`spare[${smallValue(chance, SLICE_LENGTH)}]`),
    ];
  }

  get #slot() {
    return `((global ${this.node} *)second)[id]`;
  }

  /** For the earlier launch. */
  leave() {
    const { bias, pointer } = this.#biased(
      this.chance.pick(['mine', `(second + 1024 + ${SLICE_LENGTH} * id)`]),
    );
    return [`${this.#slot}.to = ${pointer};`, `${this.#slot}.bias = ${bias};`];
  }

  /** Uses the pointer that `leave` stored, and wipes it out, as its bits differ between devices. */
  follow() {
    const holder = this.chance.oneIn(3) ? this.#slot : 'node';
    return [
      `${this.node} node = ${this.#slot};`,
      this.#use(`${holder}.to`, `${holder}.bias`),
      `${this.#slot}.room = 0;`,
    ];
  }
}
