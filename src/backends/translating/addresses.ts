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
    public start: number,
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

  /** Moves the end up. */
  extend(end: number): void {
    this.head.start = end;
  }

  /** For addresses that are free. */
  reserveAt(start: number, end: number): AddressRange {
    let previous = this.head;
    while (previous.next.start < start) previous = previous.next;
    return this.insert(previous, start, end - start);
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

interface Place {
  readonly range: AddressRange;
  readonly base: number;
}

/** The ranges of the launch that is being placed. */
type InUse = Set<AddressRange | undefined>;

/**
 * Left free on each side of a buffer, so that a stored pointer this far outside is still nearest to it. Each is used
 * until that share of the addresses is taken, so that many small buffers do not use them all up.
 */
const MARGINS = [
  { bytes: 16 << 20, share: 1 / 4 },
  { bytes: 512 << 10, share: 3 / 8 },
  { bytes: 16 << 10, share: 1 / 2 },
];

/**
 * A buffer gets its address in the first launch that needs one, and keeps it, so that a pointer which one kernel stores
 * is good in the next. Only when addresses run out do the buffers that have gone unused longest lose theirs,
 * until their next launch.
 */
export class BufferAddresses {
  private space: AddressSpace;
  private readonly places = new WeakMap<Owner, Place>();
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
    for (const range of this.reserved) this.evict(range);
    for (const owner of owners) this.places.delete(owner);
    this.space = new AddressSpace(FIRST_BUFFER_ADDRESS, this.end);
    if (this.tryToPlace(owners, () => 0)) return;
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
    const taken = (this.reservedBytes + size) / (this.end - FIRST_BUFFER_ADDRESS);
    return MARGINS.find(({ share }) => taken < share)?.bytes ?? 0;
  }

  private tryToPlace(owners: readonly Owner[], marginFor: (size: number) => number): boolean {
    const inUse: InUse = new Set();
    for (const owner of owners) {
      const range = this.places.get(owner)?.range;
      if (!range || !this.reserved.delete(range)) continue;
      this.reserved.add(range);
      inUse.add(range);
    }
    for (const owner of owners) {
      if (inUse.has(this.places.get(owner)?.range)) continue;
      const place = this.formerPlace(owner, inUse) ?? this.newPlace(owner, marginFor(owner.size), inUse);
      if (!place) return false;
      this.places.set(owner, place);
      this.reserved.add(place.range);
      this.reservedBytes += place.range.end - place.range.start;
      inUse.add(place.range);
    }
    return true;
  }

  /** A buffer that lost its address takes it back, unless another buffer of the launch now lies there. */
  private formerPlace(owner: Owner, inUse: InUse): Place | null {
    const former = this.places.get(owner);
    if (!former) return null;
    const { start, end } = former.range;
    const overlapping = [...this.reserved].filter((range) => range.start < end && start < range.end);
    if (overlapping.some((range) => inUse.has(range))) return null;
    for (const range of overlapping) this.evict(range);
    return { range: this.space.reserveAt(start, end), base: former.base };
  }

  private newPlace({ size }: Owner, margin: number, inUse: InUse): Place | null {
    const gap = 2 * margin || ALIGNMENT;
    let range = this.space.reserve(size, gap);
    for (const oldest of this.reserved) {
      if (range || inUse.has(oldest)) break;
      this.evict(oldest);
      range = this.space.reserve(size, gap);
    }
    return range && { range, base: range.start + margin };
  }

  private evict(range: AddressRange): void {
    if (!this.reserved.delete(range)) return;
    this.reservedBytes -= range.end - range.start;
    this.space.free(range);
  }
}
