/**
 * The flat addresses of regions, which show only when a pointer is stored, compared or cast to an integer.
 *
 * Each region's number stands for a window of addresses, and a small region lies in the middle of its window, so a shift
 * leads from its addresses to its tag. Larger variables follow the windows, and the back end places the buffers.
 */
import { roundUp } from '../../common/size3';
import type { RegionNumbers } from '../analysis/region-sets';
import { apply, compare, select, u32 } from '../ir/build';
import type { Allocation, Expr, Region } from '../ir/ir';
import { writeScalar } from '../ir/scalar';
import type { KernelSignature } from '../signature';
import type { Specialisation } from '../specialisation';

const WINDOWS_END = 1 << 24;
/** Between larger variables, so that a pointer somewhat outside one is still nearest to it. */
const GAP = 1 << 18;
/** An address further than this from every region is wild, and belongs to the null region. */
const MAX_DISTANCE = 1 << 24;

/** A pointer as integers: the number of its region, and the offset there. */
export interface TagAndBytes {
  readonly tag: Expr;
  readonly bytes: Expr;
}

/** Puts a value into a local, so that it can be used many times. */
type Spill = (value: Expr) => Expr;

export class Addresses {
  private readonly windowBits: number;
  private readonly large = new Map<Region, number>();
  private next = WINDOWS_END;

  /** @param numbers With every region of the kernel. */
  constructor(
    private readonly numbers: RegionNumbers,
    private readonly signature: KernelSignature,
    private readonly specialisation: Specialisation | null,
    private readonly sharedPool: Region | undefined,
  ) {
    this.windowBits = Math.floor(Math.log2(WINDOWS_END / (numbers.count + 1)));
    // It comes first, so that every kernel has it at the same address.
    if (sharedPool) this.fixedBaseOf(sharedPool);
  }

  tagOf(region: Region): Expr {
    return u32(this.numbers.numberOf(region));
  }

  isBuffer(region: Region): region is Region & { kind: 'argument' } {
    return region.kind === 'argument' && this.signature.parameters[region.index]!.kind === 'buffer';
  }

  /** As the operation of that name gives it. */
  spaceOf(region: Region): number {
    if (this.isBuffer(region)) return 2;
    if (region.kind === 'argument') return Number(this.signature.parameters[region.index]!.kind === 'local');
    return Number(region.kind === 'allocation' && region.space === 'local');
  }

  /** Without a specialisation, any buffer argument may be null. */
  mayBeNull(region: Region): boolean {
    return region.kind === 'null' || (!this.specialisation && this.isBuffer(region));
  }

  bytesOf({ contents }: Allocation): Uint8Array {
    const bytes = contents!.pointers.length > 0 ? contents!.bytes.slice() : contents!.bytes;
    for (const { at, target, offset } of contents!.pointers) {
      writeScalar(bytes, at, 'u32', this.fixedBaseOf(target) + offset);
    }
    return bytes;
  }

  encode({ tag, bytes }: TagAndBytes, regions: readonly Region[], spill: Spill): Expr {
    if (regions.length === 1) return apply('add', this.baseOf(regions[0]!), bytes);
    const shared = spill(tag);
    let base = apply('shl', shared, u32(this.windowBits));
    for (const region of regions.filter((each) => !this.hasWindow(each)))
      base = spill(select(compare('eq', shared, this.tagOf(region)), this.baseOf(region), base));
    return apply('add', base, bytes);
  }

  /**
   * An address belongs to the region that it lies in or nearest to, as programs keep pointers below the start too.
   * @param regions The null region, and then those that the address may belong to.
   */
  decode(value: Expr, regions: readonly Region[], spill: Spill): TagAndBytes {
    const address = spill(value);
    if (regions.length === 1) return { tag: u32(0), bytes: address };

    const bits = u32(this.windowBits);
    const window = apply('shr', apply('add', address, u32((3 << this.windowBits) >> 3)), bits);
    const isInWindow = spill(compare('lt', address, u32(WINDOWS_END)));
    let tag = spill(select(isInWindow, window, u32(0)));
    let bytes = spill(apply('sub', address, apply('shl', tag, bits)));
    let least = spill(select(isInWindow, u32(0), u32(MAX_DISTANCE)));
    for (const region of regions.filter((each) => !this.hasWindow(each))) {
      const [own, size] = [spill(apply('sub', address, this.baseOf(region))), this.sizeOf(region)];
      const outside = apply('min', apply('neg', own), apply('sub', own, size));
      const distance = spill(select(compare('le', own, size), u32(0), outside));
      const isNearer = spill(compare('lt', distance, least));
      tag = spill(select(isNearer, this.tagOf(region), tag));
      bytes = spill(select(isNearer, own, bytes));
      least = spill(apply('min', distance, least));
    }
    return { tag, bytes };
  }

  /** For an address that can only be null or derived from the region, however far from it. */
  decodeWithin(value: Expr, region: Region, spill: Spill): TagAndBytes {
    const address = spill(value);
    const isNull = spill(compare('eq', address, u32(0)));
    const bytes = select(isNull, address, apply('sub', address, this.baseOf(region)));
    return { tag: select(isNull, u32(0), this.tagOf(region)), bytes };
  }

  private hasWindow(region: Region): boolean {
    const room = Math.max(this.fixedSizeOf(region), region.kind === 'allocation' ? region.align : 0);
    return !this.isBuffer(region) && region !== this.sharedPool && room <= 2 ** this.windowBits / 4;
  }

  private baseOf(region: Region): Expr {
    return this.isBuffer(region)
      ? { kind: 'address', type: 'u32', index: region.index }
      : u32(this.fixedBaseOf(region));
  }

  private sizeOf(region: Region): Expr {
    return this.isBuffer(region)
      ? { kind: 'size', type: 'u32', index: region.index }
      : u32(this.fixedSizeOf(region));
  }

  private fixedBaseOf(region: Region): number {
    if (this.hasWindow(region)) return this.numbers.numberOf(region) << this.windowBits;
    if (!this.large.has(region)) {
      this.large.set(region, this.next + GAP);
      this.next += GAP + roundUp(this.fixedSizeOf(region), GAP);
    }
    return this.large.get(region)!;
  }

  private fixedSizeOf(region: Region): number {
    if (region.kind === 'allocation') return region.size;
    if (region.kind !== 'argument') return 0;
    const facts = this.specialisation?.arguments[region.index];
    return facts?.kind === 'local'
      ? facts.size
      : (this.signature.parameters[region.index]!.layout?.size ?? 0);
  }
}
