import { nullRegion } from '../ir/build';
import type { Region } from '../ir/ir';

/** A bit for each region, by its number. */
export type RegionSet = bigint;

export const NO_REGIONS: RegionSet = 0n;

/** Numbers the regions of one kernel. A number is the region's tag at run time, and the null region's is 0. */
export class RegionNumbers {
  private readonly regions: Region[] = [nullRegion];
  private readonly numbers = new Map<Region, number>([[nullRegion, 0]]);

  get count(): number {
    return this.regions.length;
  }

  numberOf(region: Region): number {
    if (!this.numbers.has(region)) this.numbers.set(region, this.regions.push(region) - 1);
    return this.numbers.get(region)!;
  }

  setOf(region: Region): RegionSet {
    return 1n << BigInt(this.numberOf(region));
  }

  /** In the order of their numbers. */
  membersOf(set: RegionSet): Region[] {
    const bits = set.toString(2);
    const members: Region[] = [];
    for (let at = bits.indexOf('1'); at >= 0; at = bits.indexOf('1', at + 1))
      members.push(this.regions[bits.length - 1 - at]!);
    return members.reverse();
  }
}

export const hasSeveral = (set: RegionSet): boolean => (set & (set - 1n)) !== 0n;
