/**
 * What the pointers in each region's memory may point into, wherever in the kernel they are stored.
 *
 * An address can also reach memory as a number: through a union, a copy byte by byte, or from an earlier launch. So the
 * words that may hold a number are noted too, and a pointer that is loaded from one may be any address that is known.
 */
import { nullRegion } from '../ir/build';
import type { Region } from '../ir/ir';
import { NO_REGIONS, type RegionNumbers, type RegionSet } from './region-sets';

/** Bytes that an access touches. The offset is null if it is only known at run time. */
export interface Place {
  readonly regions: RegionSet;
  readonly offset: number | null;
  readonly size: number;
}

/** A bit for each word of a region. */
type Words = bigint;

const ALL_WORDS: Words = -1n;
/** Words further into a region are not told apart. */
const MAX_TRACKED_BYTES = 1 << 14;

const isTracked = (place: Place): place is Place & { offset: number } =>
  place.offset !== null && place.offset >= 0 && place.offset + place.size <= MAX_TRACKED_BYTES;

function wordsOf(place: Place): Words {
  if (!isTracked(place)) return ALL_WORDS;
  return (1n << BigInt((place.offset + place.size + 3) >> 2)) - (1n << BigInt(place.offset >> 2));
}

export class StoredPointers {
  /** The regions whose addresses the kernel stores or casts to integers, and null. */
  exposed: RegionSet;
  /** Rises whenever anything is learned. */
  growth = 0;
  private readonly buffers: RegionSet;
  private readonly pointers = new Map<Region, RegionSet>();
  private readonly numbers = new Map<Region, Words>();
  private isBlurred = false;

  constructor(
    private readonly regions: RegionNumbers,
    bufferArguments: readonly Region[],
  ) {
    this.exposed = regions.setOf(nullRegion);
    this.buffers = bufferArguments.reduce((set, buffer) => set | regions.setOf(buffer), NO_REGIONS);
  }

  /** All that a number may be the address of. */
  get addressable(): RegionSet {
    return this.exposed | this.buffers;
  }

  /** Takes note of a region, and of what it holds at the launch. */
  introduce(first: Region): void {
    const pending = [first];
    for (const region of pending) {
      if (this.pointers.has(region)) continue;
      this.regions.numberOf(region);
      const targets = ((region.kind === 'allocation' && region.contents?.pointers) || []).map(
        ({ target }) => target,
      );
      const held = targets.reduce((set, target) => set | this.regions.setOf(target), NO_REGIONS);
      this.pointers.set(region, held);
      this.expose(held);
      for (const target of targets) pending.push(target);
    }
  }

  /** From now on, any pointer that is loaded may be any address. */
  blur(): void {
    if (!this.isBlurred) this.growth++;
    this.isBlurred = true;
  }

  expose(regions: RegionSet): void {
    if ((this.exposed | regions) !== this.exposed) this.growth++;
    this.exposed |= regions;
  }

  storePointer(place: Place, targets: RegionSet): void {
    this.expose(targets);
    this.add(this.pointers, place, targets);
  }

  storeNumber(place: Place): void {
    this.add(this.numbers, place, wordsOf(place));
  }

  copy(to: Place, from: Place): void {
    this.add(this.pointers, to, this.pointersIn(from));
    const numbers = this.numbersIn(from);
    if (numbers === 0n) return;
    const keepsWords = isTracked(to) && isTracked(from) && (to.offset - from.offset) % 4 === 0;
    this.add(this.numbers, to, keepsWords ? numbers << BigInt((to.offset - from.offset) / 4) : wordsOf(to));
  }

  loadPointer(place: Place): RegionSet {
    if (this.isBlurred || this.numbersIn(place) !== 0n) return this.addressable;
    return this.pointersIn(place) | this.regions.setOf(nullRegion);
  }

  private pointersIn({ regions }: Place): RegionSet {
    return this.regions
      .membersOf(regions)
      .reduce((set, region) => set | (this.pointers.get(region) ?? 0n), 0n);
  }

  /** The host fills buffers and by-value arguments, and so they are numbers throughout. */
  private numbersIn(place: Place): Words {
    const wordsIn = (region: Region): Words =>
      region.kind === 'argument' ? ALL_WORDS : (this.numbers.get(region) ?? 0n);
    return (
      this.regions.membersOf(place.regions).reduce((all, region) => all | wordsIn(region), 0n) &
      wordsOf(place)
    );
  }

  private add(table: Map<Region, bigint>, place: Place, bits: bigint): void {
    if (bits === 0n) return;
    for (const region of this.regions.membersOf(place.regions)) {
      const before = table.get(region) ?? 0n;
      // A pointer that is loaded from an argument may be any address anyway, so stores there need no record.
      if (region.kind !== 'allocation' || (before | bits) === before) continue;
      table.set(region, before | bits);
      this.growth++;
    }
  }
}
