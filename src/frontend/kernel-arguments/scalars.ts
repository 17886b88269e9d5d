/** Turns numbers into OpenCL C's scalar types. A value that its type cannot hold is refused, never wrapped. */
import { ScalarValue } from '../../backends/scalar-value';
import { floatToHalf } from '../../common/half';
import type { ScalarType } from '../../objects/kernel';

const words = new Int32Array(2);
const floats = new Float32Array(words.buffer);
const doubles = new Float64Array(words.buffer);
const longs = new BigInt64Array(words.buffer);

/** Unsigned types also take negative values, as in C: the old bindings have no other way to pass a large `uint`. */
class IntegerType implements ScalarType {
  readonly wanted: string;
  private readonly least: number;
  private readonly end: number;
  private readonly mask: number;

  constructor(
    readonly name: string,
    readonly size: number,
  ) {
    const signed = !name.startsWith('u');
    this.least = -(2 ** (8 * size - 1));
    this.end = signed ? -this.least : -2 * this.least;
    this.mask = size < 4 ? 2 ** (8 * size) - 1 : -1;
    this.wanted = `a whole number from ${signed ? BigInt(this.least) : 0} to ${BigInt(this.end) - 1n}`;
  }

  encode(value: unknown): ScalarValue | null {
    if (typeof value === 'bigint') return this.encodeBigInt(value);
    if (!Number.isInteger(value)) return null;
    const whole = value as number;
    if (whole < this.least || whole >= this.end) return null;
    return new ScalarValue(
      this.size,
      whole & this.mask,
      this.size === 8 ? Math.floor(whole / 2 ** 32) | 0 : 0,
    );
  }

  private encodeBigInt(value: bigint): ScalarValue | null {
    if (value < this.least || value >= this.end) return null;
    longs[0] = value;
    return new ScalarValue(this.size, words[0]! & this.mask, this.size === 8 ? words[1]! : 0);
  }
}

class FloatType implements ScalarType {
  readonly wanted = 'a number';

  constructor(
    readonly name: string,
    readonly size: number,
  ) {}

  encode(value: unknown): ScalarValue | null {
    if (typeof value !== 'number') return null;
    const { size } = this;
    if (size === 4) floats[0] = value;
    else if (size === 8) doubles[0] = value;
    else words[0] = floatToHalf(value);
    return new ScalarValue(size, words[0]!, size === 8 ? words[1]! : 0);
  }
}

const integers = Object.entries({ char: 1, short: 2, int: 4, long: 8 }).flatMap(([name, size]) => [
  new IntegerType(name, size),
  new IntegerType(`u${name}`, size),
]);
const reals = [new FloatType('half', 2), new FloatType('float', 4), new FloatType('double', 8)];

export const scalarTypes: ReadonlyMap<string, ScalarType> = new Map(
  [...integers, ...reals].map((type) => [type.name, type]),
);
