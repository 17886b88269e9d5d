import { endOf } from '../backends/formats/footprint';
import type { Mapping } from './mapping';

/** The mappings of all objects that share one memory. They are kept sorted, since a program may hold thousands. */
export class OpenMappings {
  /** By their first byte, and then by age. */
  private readonly sorted: Mapping[] = [];
  private longestSpan = 0;

  add(mapping: Mapping): void {
    const { footprint } = mapping;
    this.sorted.splice(this.countBefore(footprint.offset + 1), 0, mapping);
    this.longestSpan = Math.max(this.longestSpan, endOf(footprint) - footprint.offset);
  }

  delete(mapping: Mapping): void {
    this.sorted.splice(this.sorted.indexOf(mapping, this.countBefore(mapping.footprint.offset)), 1);
    if (this.sorted.length === 0) this.longestSpan = 0;
  }

  /** Those whose first byte is from `start` up to `end`, which is left out. */
  startingIn(start: number, end: number): Mapping[] {
    return this.sorted.slice(this.countBefore(start), this.countBefore(end));
  }

  /** All that have a byte in that range, and perhaps some more. */
  near(start: number, end: number): Mapping[] {
    return this.startingIn(start - this.longestSpan + 1, end);
  }

  private countBefore(offset: number): number {
    let [low, high] = [0, this.sorted.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.sorted[middle]!.footprint.offset < offset) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
