/** The 32-bit addresses that translated kernels see when they store a pointer, compare it or cast it to an integer. */
import { CLError } from '../../common/error';
import { roundUp } from '../../common/size3';
import { FIRST_BUFFER_ADDRESS } from '../../compiler/specialisation';

const ALIGNMENT = 256;

/** A node of a circular list, which is in the order of addresses. */
export class AddressRange {
  previous: AddressRange = this;
  next: AddressRange = this;

  constructor(
    readonly start: number,
    readonly end: number,
  ) {}
}

/**
 * Searches on from the last reservation. That is quick, and delays the reuse of an address that a stale pointer may
 * hold.
 */
export class AddressSpace {
  private readonly head: AddressRange;
  private last: AddressRange;
  private lastEnd: number;

  /** @param gap Left after each range, so that a pointer outside one is not taken for a pointer into the next. */
  constructor(
    start: number,
    end: number,
    private readonly gap: number,
  ) {
    this.head = new AddressRange(end, start);
    this.last = this.head;
    this.lastEnd = start;
  }

  /** Null if there is no room. */
  reserve(size: number): AddressRange | null {
    const span = roundUp(size, ALIGNMENT) + this.gap;
    if (this.last.next.start - this.lastEnd >= span) return this.insert(this.last, this.lastEnd, span);
    let range = this.last;
    do {
      range = range.next;
      if (range.next.start - range.end >= span) return this.insert(range, range.end, span);
    } while (range !== this.last);
    return null;
  }

  free(range: AddressRange): void {
    range.previous.next = range.next;
    range.next.previous = range.previous;
    if (this.last === range) this.last = range.previous;
  }

  private insert(previous: AddressRange, start: number, span: number): AddressRange {
    const range = Object.assign(new AddressRange(start, start + span), { previous, next: previous.next });
    range.next.previous = range;
    previous.next = range;
    this.last = range;
    this.lastEnd = range.end;
    return range;
  }
}

/** The whole memory behind a buffer and its sub-buffers. */
interface Owner {
  readonly size: number;
}

/** A stored pointer that lies less than half of this outside its buffer is still nearest to it. */
const BUFFER_GAP = 1 << 20;

/**
 * A buffer gets its address in the first launch that needs one, and keeps it, so that a pointer which one kernel stores
 * is good in the next. Only when addresses run out do the buffers that have gone unused longest lose theirs.
 */
export class BufferAddresses {
  private space: AddressSpace;
  private readonly ranges = new WeakMap<Owner, AddressRange>();
  /** The ranges that are still reserved, with the most recently used last. */
  private readonly reserved = new Set<AddressRange>();

  constructor(private readonly end: number) {
    this.space = new AddressSpace(FIRST_BUFFER_ADDRESS, end, BUFFER_GAP);
  }

  /** Gives an address to each buffer of a launch. */
  place(owners: readonly Owner[]): void {
    if (this.tryToPlace(owners)) return;
    // The launch's own buffers may fragment the space, so all are placed anew: with wide gaps if they fit, else with
    // narrow ones.
    for (const gap of [BUFFER_GAP, ALIGNMENT]) {
      this.space = new AddressSpace(FIRST_BUFFER_ADDRESS, this.end, gap);
      this.reserved.clear();
      if (this.tryToPlace(owners)) return;
    }
    throw new CLError(
      'CL_OUT_OF_RESOURCES',
      'the kernel stores, casts or compares pointers, so its buffers must fit into the ' +
        `${this.end - FIRST_BUFFER_ADDRESS} bytes of its 32-bit addresses together`,
    );
  }

  /** For a buffer of the launch that was last placed. */
  baseOf(owner: Owner): number {
    return this.ranges.get(owner)!.start;
  }

  forget(owner: Owner): void {
    const range = this.ranges.get(owner);
    if (range) this.evict(range);
  }

  private tryToPlace(owners: readonly Owner[]): boolean {
    const inUse = new Set<AddressRange | undefined>();
    for (const owner of owners) {
      const range = this.ranges.get(owner);
      if (range && this.reserved.delete(range)) this.reserved.add(range);
      inUse.add(range);
    }
    for (const owner of owners) {
      if (this.reserved.has(this.ranges.get(owner)!)) continue;
      let range = this.space.reserve(owner.size);
      for (const oldest of this.reserved) {
        if (range || inUse.has(oldest)) break;
        this.evict(oldest);
        range = this.space.reserve(owner.size);
      }
      if (!range) return false;
      this.ranges.set(owner, range);
      this.reserved.add(range);
      inUse.add(range);
    }
    return true;
  }

  private evict(range: AddressRange): void {
    if (this.reserved.delete(range)) this.space.free(range);
  }
}
