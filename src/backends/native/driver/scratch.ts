import type { Size3 } from '../../../common/size3';
import type { Pointer } from './functions';
import { koffi } from './koffi';

/** Memory at a known address, for an argument that the driver only uses during the call. Reusing it allocates nothing. */
export class Scratch {
  readonly bytes: Uint8Array;
  readonly ints: Int32Array;
  readonly pointers: BigUint64Array;
  readonly address: Pointer;

  constructor(size: number) {
    const buffer = new ArrayBuffer(size);
    this.bytes = new Uint8Array(buffer);
    this.ints = new Int32Array(buffer);
    this.pointers = new BigUint64Array(buffer);
    this.address = koffi.address(buffer);
  }

  /** Stores three `size_t`, as halves so that no BigInt is made. */
  holdSizes(sizes: Size3): Pointer {
    for (let axis = 0; axis < 3; axis++) {
      const size = sizes[axis]!;
      this.ints[2 * axis] = size;
      this.ints[2 * axis + 1] = size / 2 ** 32;
    }
    return this.address;
  }

  holdPointer(pointer: Pointer): Pointer {
    this.pointers[0] = pointer;
    return this.address;
  }

  /** Bytes that do not fit are passed where they are. */
  holdBytes(bytes: Uint8Array): Pointer | Uint8Array {
    const { length } = bytes;
    if (length > this.bytes.length) return bytes;
    for (let at = 0; at < length; at++) this.bytes[at] = bytes[at]!;
    return this.address;
  }
}
