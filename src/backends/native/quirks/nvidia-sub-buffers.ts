/** NVIDIA's driver can crash on freeing a sub-buffer before a later one that overlaps it. So the later one keeps
 * the earlier one alive. */

import type { DriverContext } from '../driver/driver-context';
import type { Pointer } from '../driver/functions';
import { NativeMemory, type Place } from '../memory/memory';

interface Family {
  /** Those that the driver still has, oldest first. */
  readonly members: Set<HoldingSubBuffer>;
  /** No member ends after this, which spares a search when a buffer is cut up in rising order. */
  end: number;
}

const families = new WeakMap<NativeMemory, Family>();

export class HoldingSubBuffer extends NativeMemory {
  private readonly family: Family;
  private readonly offset: number;
  private readonly overlapped: readonly HoldingSubBuffer[];
  private holds = 1;

  constructor(context: DriverContext, handle: Pointer, size: number, place: Place) {
    super(context, handle, size, place);
    const family = families.get(place.parent) ?? { members: new Set(), end: 0 };
    families.set(place.parent, family);
    this.family = family;
    this.offset = place.offset;
    this.overlapped =
      place.offset < family.end ? [...family.members].filter((other) => this.overlaps(other)) : [];
    for (const other of this.overlapped) other.holds++;
    family.members.add(this);
    family.end = Math.max(family.end, place.offset + size);
  }

  override release(): void {
    // While a command runs, the driver keeps this one. Those that it holds must not be freed before that.
    if (this.overlapped.length > 0) this.context.afterSubmittedWork(() => this.dropHold());
    else this.dropHold();
  }

  /** Equal regions are safe in any order. */
  private overlaps({ offset, size }: HoldingSubBuffer): boolean {
    const isEqual = offset === this.offset && size === this.size;
    return !isEqual && offset < this.offset + this.size && this.offset < offset + size;
  }

  /** Without recursion, as a sliding window makes a long chain. */
  private dropHold(): void {
    const pending: HoldingSubBuffer[] = [this];
    for (let next = pending.pop(); next; next = pending.pop()) {
      if (--next.holds > 0) continue;
      next.free();
      for (const other of next.overlapped) pending.push(other);
    }
  }

  private free(): void {
    this.family.members.delete(this);
    super.release();
  }
}
