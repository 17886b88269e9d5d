/**
 * A kernel argument of up to eight bytes, held in two 32-bit words. A typed array takes longer to make than all the
 * checks of an argument, so one is made only for a back end that asks for it.
 */
export class ScalarValue {
  // A field that is defined starts as undefined, after which V8 no longer knows its type.
  declare readonly kind: 'value';
  declare readonly size: number;
  /** The value's bits, as signed integers. Those beyond `size` bytes are 0. */
  declare readonly low: number;
  declare readonly high: number;
  declare private packed: Uint8Array | null;

  constructor(size: number, low: number, high: number) {
    this.kind = 'value';
    this.size = size;
    this.low = low;
    this.high = high;
    this.packed = null;
  }

  get bytes(): Uint8Array {
    if (!this.packed) {
      this.packed = new Uint8Array(this.size);
      this.writeTo(this.packed, 0);
    }
    return this.packed;
  }

  writeTo(bytes: Uint8Array, offset: number): void {
    for (let at = 0; at < this.size; at++)
      bytes[offset + at] = (at < 4 ? this.low : this.high) >> (8 * (at & 3));
  }

  equals({ size, low, high }: ScalarValue): boolean {
    return low === this.low && high === this.high && size === this.size;
  }
}
