/** Blocks of memory that the server and its client both map. */
import { CLError } from '../../../common/error';
import type { SharedBlock } from '../../../objects/queue/foreign-memory';
import type { Helpers } from '../helpers';
import { Descriptor, HEAP_START } from '../protocol';

/** Blocks have sizes that are powers of two. The part that a user leaves untouched takes no memory. */
const SMALLEST_BLOCK = 256;
/** The length of the longest typed array in Node 20. */
const LARGEST_BLOCK = 2 ** 32;
/** Smaller blocks are cut from one mapping of this size. */
const SLAB_BYTES = 256 << 10;
/** A page of shared memory costs several copies of it at its first use, so free blocks keep up to this much. */
const MAX_SPARE_BYTES = 512 << 20;

interface Place {
  readonly fileOffset: number;
  readonly address: number;
  readonly bytes: Uint8Array;
  /** How many of its bytes may have pages. */
  resident: number;
}

export class SharedHeap {
  private readonly free = new Map<number, Place[]>();
  /** The free places of a whole slab or more that still have pages, oldest first. */
  private readonly spares = new Set<Place>();
  private spareBytes = 0;
  private fileSize = HEAP_START;

  /** @param mapInClient Gives the address there, or 0. */
  constructor(
    private readonly helpers: Helpers,
    private readonly mapInClient: (offset: number, size: number) => number,
  ) {}

  take(size: number): SharedBlock {
    if (size > LARGEST_BLOCK)
      throw new CLError(
        'CL_OUT_OF_HOST_MEMORY',
        `one call can pass 4 GiB of host memory, but this has ${size} bytes`,
      );
    const capacity = Math.max(SMALLEST_BLOCK, 2 ** Math.ceil(Math.log2(size)));
    if (!this.free.has(capacity)) this.free.set(capacity, []);
    const places = this.free.get(capacity)!;
    if (places.length === 0) places.push(...this.grow(capacity));
    const place = places.pop()!;
    if (this.spares.delete(place)) this.spareBytes -= place.resident;
    place.resident = Math.max(place.resident, size);

    let holds = 1;
    return {
      address: place.address,
      bytes: place.bytes.subarray(0, size),
      hold: () => void holds++,
      drop: () => {
        if (--holds > 0) return;
        places.push(place);
        if (capacity >= SLAB_BYTES) this.addSpare(place);
      },
    };
  }

  private grow(capacity: number): Place[] {
    const { fileSize: offset, helpers } = this;
    const size = Math.max(capacity, SLAB_BYTES);
    const own = helpers.map(offset, size, true);
    const address = own && this.mapInClient(offset, size);
    if (!address)
      throw new CLError('CL_OUT_OF_HOST_MEMORY', `${size} more bytes cannot be shared with the program`);
    this.fileSize += size;
    // Back ends tell overlapping transfers by their ArrayBuffer, so each block has its own.
    return Array.from({ length: size / capacity }, (_, index) => {
      const at = index * capacity;
      const bytes = new Uint8Array(helpers.view(own + at, capacity));
      return { fileOffset: offset + at, address: address + at, bytes, resident: 0 };
    });
  }

  private addSpare(place: Place): void {
    this.spares.add(place);
    this.spareBytes += place.resident;
    for (const oldest of this.spares) {
      if (this.spareBytes <= MAX_SPARE_BYTES) break;
      this.helpers.discard(Descriptor.Memory, oldest.fileOffset, oldest.bytes.length);
      this.spares.delete(oldest);
      this.spareBytes -= oldest.resident;
      oldest.resident = 0;
    }
  }
}
