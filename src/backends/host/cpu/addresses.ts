/** The 32-bit addresses that kernels see. Shared virtual memory keeps its own, in the upper half. */
import { CLError } from '../../../common/error';
import { roundUp } from '../../../common/size3';
import { FIRST_BUFFER_ADDRESS } from '../../../compiler/specialisation';
import type { HostMemory } from '../memory';
import type { Storage } from '../storage';

const FIRST_SVM_ADDRESS = 2 ** 31;
const ADDRESS_LIMIT = 2 ** 32;

/** The gap keeps a pointer just past the end from pointing into the next allocation. */
const spanOf = (size: number): number => roundUp(size, 256) + 256;

/** A link of a ring, in the order of addresses. */
class Range {
  previous: Range = this;
  next: Range = this;

  constructor(
    readonly start: number,
    readonly end: number,
  ) {}
}

/** Searches on from the last reservation, which is quick, and slow to reuse an address that stale pointers may hold. */
export class SvmAddresses {
  private readonly head = new Range(ADDRESS_LIMIT, FIRST_SVM_ADDRESS);
  private last = this.head;
  private lastEnd = FIRST_SVM_ADDRESS;

  reserve(size: number): Range {
    const span = spanOf(size);
    if (this.last.next.start - this.lastEnd >= span) return this.insert(this.last, this.lastEnd, span);
    let range = this.last;
    do {
      range = range.next;
      if (range.next.start - range.end >= span) return this.insert(range, range.end, span);
    } while (range !== this.last);
    throw new CLError(
      'CL_OUT_OF_RESOURCES',
      `${size} more bytes do not fit into the 2 GiB of shared virtual memory`,
    );
  }

  private insert(previous: Range, start: number, span: number): Range {
    const range = Object.assign(new Range(start, start + span), { previous, next: previous.next });
    range.next.previous = range;
    previous.next = range;
    this.last = range;
    this.lastEnd = range.end;
    return range;
  }

  free(range: Range): void {
    range.previous.next = range.next;
    range.next.previous = range.previous;
    if (this.last === range) this.last = range.previous;
  }
}

/** Gives addresses to the buffers of one launch, as they are asked for. */
export class LaunchAddresses {
  private readonly bases = new Map<Storage, number>();
  private next = FIRST_BUFFER_ADDRESS;

  addressOf({ storage, offset }: HostMemory): number {
    return (storage.address ?? this.bases.get(storage) ?? this.place(storage)) + offset;
  }

  private place(storage: Storage): number {
    const base = this.next;
    this.next += spanOf(storage.size);
    if (this.next > FIRST_SVM_ADDRESS) {
      const room = FIRST_SVM_ADDRESS - FIRST_BUFFER_ADDRESS;
      throw new CLError(
        'CL_OUT_OF_RESOURCES',
        `the kernel stores, casts or compares pointers, so its buffers must fit into ${room} bytes together`,
      );
    }
    this.bases.set(storage, base);
    return base;
  }
}
