/** The flat addresses of regions, which show only when a pointer is stored, compared or cast to an integer. */
import { roundUp } from '../../common/size3';
import { u32 } from '../ir/build';
import type { Allocation, Expr, Region } from '../ir/ir';
import { writeScalar } from '../ir/scalar';
import type { KernelSignature } from '../signature';
import type { Specialisation } from '../specialisation';

const SPACING = 256;

export class Addresses {
  private readonly fixed = new Map<Region, number>();
  private next = 16 * SPACING;

  constructor(
    private readonly signature: KernelSignature,
    private readonly specialisation: Specialisation | null,
  ) {}

  baseOf(region: Region): Expr {
    if (region.kind === 'null') return u32(0);
    if (region.kind === 'argument' && this.isBuffer(region))
      return { kind: 'address', type: 'u32', index: region.index };
    return u32(this.fixedBaseOf(region));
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

  private isBuffer(region: Region): boolean {
    return region.kind === 'argument' && this.signature.parameters[region.index]!.kind === 'buffer';
  }

  private fixedBaseOf(region: Region): number {
    if (!this.fixed.has(region)) {
      const base = roundUp(this.next, Math.max(SPACING, region.kind === 'allocation' ? region.align : 0));
      this.fixed.set(region, base);
      // The gap keeps a pointer just past the end from being taken for the next region.
      this.next = base + this.sizeOf(region) + SPACING;
    }
    return this.fixed.get(region)!;
  }

  private sizeOf(region: Region): number {
    if (region.kind === 'allocation') return region.size;
    if (region.kind !== 'argument') return 0;
    const facts = this.specialisation?.arguments[region.index];
    return facts?.kind === 'local'
      ? facts.size
      : (this.signature.parameters[region.index]!.layout?.size ?? 0);
  }
}
