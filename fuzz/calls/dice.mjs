import { Chance } from '../../harness/chance.mjs';

export class Dice extends Chance {
  chance(probability) {
    return this.below(1000) < 1000 * probability;
  }

  /** Each of the bits, with a third's chance. */
  someBits(...bits) {
    return bits.reduce((chosen, bit) => (this.oneIn(3) ? chosen | bit : chosen), 0);
  }

  bytes(length) {
    return Uint8Array.from({ length }, () => this.below(256));
  }
}
