/** What generated code calls while it runs: the reports of the standing checks, and the optional checks. */
import { CLError } from '../../common/error';
import { volumeOf } from '../../common/size3';
import { type AccessSite, isWrite, type JsKernel, type JsRuntime } from '../../compiler/back/js/interface';
import type { KernelSignature } from '../../compiler/signature';
import { subGroupSizeOf } from '../../compiler/sub-group-size';
import type { PointerMap } from './pointer-map';
import { type Conflict, RaceDetector } from './races';
import type { NdRange } from './range';
import type { RegionMemory } from './regions';
import { type Access, Reports } from './reports';
import { attachShadows, classOf } from './shadow';

/** The state of one launch. */
export interface Run {
  readonly range: NdRange;
  /** By slot. */
  readonly memories: readonly RegionMemory[];
  /** Only for a `located` variant. */
  readonly pointers: PointerMap | null;
}

/** Two writes to one place. It is harmless if the second changes nothing, as when many work-items raise a flag. */
interface Overwrite {
  readonly access: Access;
  readonly earlier: Conflict;
  readonly before: Uint8Array;
}

export class Monitor implements JsRuntime<RegionMemory> {
  readonly subGroupSize: number;
  private run: Run | null = null;
  private races: RaceDetector | null = null;
  private overwrites: Overwrite[] = [];
  private group = 0;

  constructor(
    private readonly js: JsKernel,
    private readonly signature: KernelSignature,
  ) {
    this.subGroupSize = subGroupSizeOf(signature, 0);
  }

  get reports(): Reports {
    return new Reports(this.js, this.signature, this.run!.range);
  }

  begin(run: Run, findsRaces: boolean): void {
    this.run = run;
    if (!findsRaces) return;
    const { memories, pointers, range } = run;
    if (range.groupCount * volumeOf(range.local) >= 2 ** 32) {
      throw new CLError(
        'CL_OUT_OF_RESOURCES',
        'STRICTCL_CHECK=races takes fewer than 2^32 work-items in a launch',
      );
    }
    attachShadows(
      [...memories, ...(pointers?.memories ?? [])],
      this.js.sites,
      (site, memory) => memories[site.slot] === memory || (pointers !== null && memory.space === 'global'),
    );
    this.races = new RaceDetector(
      volumeOf(range.local),
      this.subGroupSize,
      (earlier, site, memory, at, item) =>
        this.conflict(this.access(site, memory, earlier.offset, at, item), earlier),
    );
  }

  /** Lets go of the launch's buffers. */
  end(): void {
    this.run = null;
    this.races = null;
    this.overwrites = [];
  }

  enterGroup(number: number): void {
    this.group = number;
    this.races?.enterGroup(number);
    for (const memory of this.run!.memories) if (memory.space === 'local') memory.defined?.fill(0);
  }

  barrier(flags: number): void {
    this.races?.barrier(flags);
  }

  subGroupBarrier(firstItem: number, flags: number): void {
    this.races?.subGroupBarrier(firstItem, flags);
  }

  fault(site: number, offset: number, at: number, item: number): Error {
    const memory = this.run!.memories[this.js.sites[site]!.slot]!;
    return this.reports.badAccess(this.access(site, memory, offset, at, item));
  }

  locate(number: number, offset: number, at: number, item: number): RegionMemory {
    const site = this.js.sites[number]!;
    const memory = this.run!.pointers!.find(site, offset);
    const { found } = memory;
    const limit = isWrite(site) ? memory.writable : memory.readable;
    if (found >= 0 && found + site.size <= limit && found % site.align === 0) return memory;
    throw this.reports.badAccess(this.access(number, memory, found, at, item));
  }

  observe(number: number, memory: RegionMemory, offset: number, at: number, item: number): void {
    const site = this.js.sites[number]!;
    if (memory.shadow) this.races!.access(number, site.size, memory, offset, at, item);
    if (memory.defined && !trackDefined(site, memory.defined, offset)) {
      throw this.reports.uninitialised(this.access(number, memory, offset, at, item));
    }
  }

  private conflict(granule: Access, earlier: Conflict): void {
    const access = { ...granule, site: { ...granule.site, size: earlier.size } };
    if (earlier.class !== 'write' || classOf(access.site) !== 'write')
      throw this.reports.race(access, earlier);
    const before = access.memory.bytes.slice(earlier.offset, earlier.offset + earlier.size);
    this.overwrites.push({ access, earlier, before });
  }

  written(): void {
    while (this.overwrites.length > 0) {
      const { access, earlier, before } = this.overwrites.pop()!;
      const { bytes } = access.memory;
      if (before.some((byte, at) => byte !== bytes[earlier.offset + at]))
        throw this.reports.race(access, earlier);
    }
  }

  /** A struct may be copied with its padding and unset fields, which are only a fault once they are read. */
  copied(to: RegionMemory, toOffset: number, from: RegionMemory, fromOffset: number, size: number): void {
    if (from.defined) to.defined?.set(from.defined.subarray(fromOffset, fromOffset + size), toOffset);
    else to.defined?.fill(1, toOffset, toOffset + size);
  }

  declared(memory: RegionMemory, offset: number, size: number): void {
    memory.defined?.fill(0, offset, offset + size);
  }

  private access(site: number, memory: RegionMemory, offset: number, at: number, item: number): Access {
    return { site: this.js.sites[site]!, memory, offset, at, group: this.group, item };
  }
}

/** Marks what is written, and returns whether all that is read has been. */
function trackDefined({ kind, size }: AccessSite, defined: Uint8Array, offset: number): boolean {
  if (kind === 'copyFrom' || kind === 'copyTo') return true;
  for (let at = offset; at < offset + size; at++) {
    if (kind === 'write' || kind === 'atomicStore') defined[at] = 1;
    else if (defined[at] === 0) return false;
  }
  return true;
}
