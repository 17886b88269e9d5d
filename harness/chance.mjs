/** Seeded choices. The same seed gives the same choices on every machine. */
export class Chance {
  #state;

  constructor(seed) {
    this.#state = seed >>> 0;
  }

  /** A counter, scrambled by multiplying and shifting. */
  word() {
    this.#state = (this.#state + 0x9e37_79b9) >>> 0;
    let bits = Math.imul(this.#state ^ (this.#state >>> 16), 0x85eb_ca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2_ae35);
    return (bits ^ (bits >>> 16)) >>> 0;
  }

  below(limit) {
    return this.word() % limit;
  }

  between(lowest, highest) {
    return lowest + this.below(highest - lowest + 1);
  }

  oneIn(count) {
    return this.below(count) === 0;
  }

  pick(items) {
    return items[this.below(items.length)];
  }

  repeat(lowest, highest, make) {
    return Array.from({ length: this.between(lowest, highest) }, (_, at) => make(at));
  }

  shuffled(items) {
    return items
      .map((item) => [this.word(), item])
      .sort(([a], [b]) => a - b)
      .map(([, item]) => item);
  }

  /** Calls makers from `[weight, make]` pairs until one does not decline by returning nothing. */
  firstOf(choices) {
    const total = choices.reduce((sum, [weight]) => sum + weight, 0);
    for (;;) {
      let ticket = this.below(total);
      const [, make] = choices.find(([weight]) => {
        ticket -= weight;
        return ticket < 0;
      });
      const made = make();
      if (made) return made;
    }
  }
}
