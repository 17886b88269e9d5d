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

  constructor(start: number, end: number) {
    this.head = new AddressRange(end, start);
    this.last = this.head;
    this.lastEnd = start;
  }

  /**
   * Null if there is no room.
   * @param gap Bytes more, so that a pointer outside the memory is not taken for one into its neighbour.
   */
  reserve(size: number, gap: number): AddressRange | null {
    const span = roundUp(size, ALIGNMENT) + gap;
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

/**
 * Left free on each side of a buffer, so that a stored pointer this far outside is still nearest to it. The wide one is
 * used while under half of the addresses are taken.
 */
const MARGINS = { wide: 16 << 20, narrow: 512 << 10 };

/**
 * A buffer gets its address in the first launch that needs one, and keeps it, so that a pointer which one kernel stores
 * is good in the next. Only when addresses run out do the buffers that have gone unused longest lose theirs.
 */
export class BufferAddresses {
  private space: AddressSpace;
  private readonly places = new WeakMap<Owner, { readonly range: AddressRange; readonly base: number }>();
  /** The ranges that are still reserved, with the most recently used last. */
  private readonly reserved = new Set<AddressRange>();
  private reservedBytes = 0;

  constructor(private readonly end: number) {
    this.space = new AddressSpace(FIRST_BUFFER_ADDRESS, end);
  }

  /** Gives an address to each buffer of a launch. */
  place(owners: readonly Owner[]): void {
    if (this.tryToPlace(owners, (size) => this.marginFor(size))) return;
    // The launch's own buffers may stand in each other's way, and near the limit there is no room for margins.
    for (const margin of [MARGINS.narrow, 0]) {
      for (const range of this.reserved) this.evict(range);
      this.space = new AddressSpace(FIRST_BUFFER_ADDRESS, this.end);
      if (this.tryToPlace(owners, () => margin)) return;
    }
    throw new CLError(
      'CL_OUT_OF_RESOURCES',
      'the kernel stores, casts or compares pointers, so its buffers must fit into the ' +
        `${this.end - FIRST_BUFFER_ADDRESS} bytes of its 32-bit addresses together`,
    );
  }

  /** For a buffer of the launch that was last placed. */
  baseOf(owner: Owner): number {
    return this.places.get(owner)!.base;
  }

  forget(owner: Owner): void {
    const place = this.places.get(owner);
    if (place) this.evict(place.range);
  }

  private marginFor(size: number): number {
    return this.reservedBytes + size < (this.end - FIRST_BUFFER_ADDRESS) / 2 ? MARGINS.wide : MARGINS.narrow;
  }

  private tryToPlace(owners: readonly Owner[], marginFor: (size: number) => number): boolean {
    const inUse = new Set<AddressRange | undefined>();
    for (const owner of owners) {
      const range = this.places.get(owner)?.range;
      if (!range || !this.reserved.delete(range)) continue;
      this.reserved.add(range);
      inUse.add(range);
    }
    for (const owner of owners) {
      if (inUse.has(this.places.get(owner)?.range)) continue;
      const margin = marginFor(owner.size);
      const gap = 2 * margin || ALIGNMENT;
      let range = this.space.reserve(owner.size, gap);
      for (const oldest of this.reserved) {
        if (range || inUse.has(oldest)) break;
        this.evict(oldest);
        range = this.space.reserve(owner.size, gap);
      }
      if (!range) return false;
      this.places.set(owner, { range, base: range.start + margin });
      this.reserved.add(range);
      this.reservedBytes += range.end - range.start;
      inUse.add(range);
    }
    return true;
  }

  private evict(range: AddressRange): void {
    if (!this.reserved.delete(range)) return;
    this.reservedBytes -= range.end - range.start;
    this.space.free(range);
  }
}
