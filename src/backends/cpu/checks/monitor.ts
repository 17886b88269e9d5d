/** Is called for each monitored access of one launch: finds its memory, checks it, and feeds the optional checks. */
import { CLError } from '../../../common/error';
import { volumeOf } from '../../../common/size3';
import { isHostMemory, isWrite } from '../../../compiler/analysis/accesses';
import type { AccessSite, NoticeValues } from '../../../compiler/back/wasm/interface';
import type { AccessKind } from '../../../compiler/ir/ir';
import { allocate } from '../../in-memory/storage';
import type { CompiledVariant } from '../compiled-variant';
import type { BoundLaunch } from '../inputs';
import { arena } from '../memory/arena';
import { PointerMap } from '../memory/pointer-map';
import type { RegionMemory } from '../memory/regions';
import type { Observer } from '../threads/runner';
import { AsyncCopies } from './async-copies';
import { ImageChecks } from './images';
import { type Conflict, RaceDetector, type Watch } from './races';
import { type Access, Reports } from './reports';
import { classOf, type Shadow, shadowsFor } from './shadow';

/** Two writes to one place. It is harmless if the second changes nothing, as when many work-items raise a flag. */
interface Overwrite {
  readonly access: Access;
  readonly earlier: Conflict;
  readonly before: Uint8Array;
}

/** What a site's sound accesses need where races are all that is tracked, worked out once for the launch. */
interface Shortcut {
  /** The highest offset that may take it, which is negative if none may. */
  readonly last: number;
  readonly lowBits: number;
  readonly address: number;
  /** How far apart the copies of neighbouring work-items lie. */
  readonly frameSize: number;
  readonly watch: Watch | null;
}

export class Monitor implements Observer {
  private readonly reports: Reports;
  private readonly sites: readonly AccessSite[];
  private readonly memories: readonly RegionMemory[];
  /** Null where each pointer stays within its argument. */
  private readonly pointers: PointerMap | null;
  /** By slot. */
  private readonly isOfHost: readonly boolean[];
  private readonly images: ImageChecks;
  private readonly copies: AsyncCopies | null;
  private readonly races: RaceDetector | null = null;
  private readonly shadows: ReadonlyMap<RegionMemory, Shadow> = new Map();
  /** By site. */
  private readonly shortcuts: readonly Shortcut[];
  /** False while the next access has more to do than its shortcut does. */
  private isSettled = true;
  private readonly overwrites: Overwrite[] = [];
  /** What the last access has written to a slot, and where it belongs. */
  private unsaved: { readonly slot: Uint8Array; readonly home: Uint8Array } | null = null;
  /** What the last copy has read, if that is tracked. */
  private copied: Uint8Array | null = null;
  private isInAsyncCopy = false;
  private group = 0;

  constructor(
    private readonly bound: BoundLaunch,
    private readonly variant: CompiledVariant,
  ) {
    const { wasm, range, memories } = bound;
    const { checks, signature } = variant;
    const groupSize = volumeOf(range.local);
    this.reports = new Reports(bound, signature);
    this.sites = wasm.sites;
    this.memories = memories;
    this.pointers = PointerMap.isNeededFor(range.launch, variant.usesAddresses)
      ? new PointerMap(range.launch, wasm.regions, memories, bound.addresses)
      : null;
    this.isOfHost = wasm.regions.map(
      (region) =>
        isHostMemory(region, signature) &&
        !(region.kind === 'argument' && signature.parameters[region.index]!.kind === 'image'),
    );
    this.images = new ImageChecks(bound, this.reports);
    this.copies = checks.async ? new AsyncCopies(bound, this.reports, this.pointers) : null;
    for (const memory of checks.uninit ? memories : []) {
      const copies = memory.space === 'private' && wasm.hasBarriers ? groupSize : 1;
      if (memory.space === 'private' || memory.space === 'local')
        memory.defined = allocate(copies * memory.size);
    }
    if (checks.races) {
      const { pointers } = this;
      this.shadows = shadowsFor(
        [...memories, ...(pointers?.memories ?? [])],
        wasm.sites,
        (site, memory) => memories[site.slot] === memory || (pointers !== null && memory.space === 'global'),
      );
      this.races = this.raceDetector(groupSize);
    }
    this.shortcuts = wasm.sites.map((site, number) => this.shortcutFor(site, number));
  }

  private raceDetector(groupSize: number): RaceDetector {
    if (this.bound.range.groupCount * groupSize >= 2 ** 32)
      throw new CLError(
        'CL_OUT_OF_RESOURCES',
        'STRICTCL_CHECK=races takes fewer than 2^32 work-items in a launch',
      );
    return new RaceDetector(groupSize, this.variant.subGroupSize, (earlier, { site, memory }, at, item) =>
      this.conflict(this.describe(site, memory, earlier.offset, at, item), earlier),
    );
  }

  private shortcutFor({ kind, slot, size, align }: AccessSite, number: number): Shortcut {
    const memory = this.memories[slot]!;
    const isPlain =
      memory.address !== null && !this.variant.checks.uninit && !(this.pointers && this.isOfHost[slot]);
    return {
      last: isPlain ? (isWrite(kind) ? memory.writable : memory.size) - size : -1,
      lowBits: align - 1,
      address: (memory.address ?? 0) | 0,
      frameSize: this.frameOf(memory, 1),
      watch: this.watchFor(number, memory),
    };
  }

  private watchFor(site: number, memory: RegionMemory): Watch | null {
    const shadow = this.shadows.get(memory);
    return shadow ? this.races!.watch(site, this.sites[site]!.size, memory, shadow) : null;
  }

  enterGroup(number: number): void {
    this.group = number;
    this.races?.enterGroup(number);
    for (const memory of this.memories) if (memory.space === 'local') memory.defined?.fill(0);
  }

  leaveGroup(): void {
    this.settle();
    this.copies?.leaveGroup();
  }

  meeting(): void {
    this.copies?.meeting();
  }

  notice(number: number, at: number, item: number, ...values: NoticeValues): number {
    this.settle();
    const site = this.bound.wasm.notices[number]!;
    const origin = { group: this.group, item, at };
    const { kind } = site.subject;
    this.isInAsyncCopy = kind === 'copyStart';
    if (kind === 'imageFormat') throw this.images.misfit(site, origin);
    if (kind === 'imageAccess') {
      if (this.variant.checks.images) this.images.checkSampling(site, origin, values);
      this.images.checkBounds(site, origin, values);
      return 0;
    }
    this.isSettled = false;
    return this.copies?.notice(site, origin, values) ?? 0;
  }

  barrier(flags: number): void {
    this.races?.barrier(flags);
  }

  subGroupBarrier(firstItem: number, flags: number): void {
    this.races?.subGroupBarrier(firstItem, flags);
  }

  declare(slot: number, item: number): void {
    const memory = this.memories[slot]!;
    const start = this.startOf(memory, item);
    memory.defined?.fill(0, start, start + memory.size);
  }

  access(number: number, offset: number, at: number, item: number): number {
    const { last, lowBits, address, frameSize, watch } = this.shortcuts[number]!;
    if (offset < 0 || offset > last || offset & lowBits || !this.isSettled)
      return this.fullAccess(number, offset, at, item);
    if (watch) this.races!.access(watch, offset, at, item);
    return (address + Math.imul(item, frameSize) + offset) | 0;
  }

  private fullAccess(number: number, given: number, at: number, item: number): number {
    this.settle();
    const site = this.sites[number]!;
    const { slot, size, kind } = site;
    const isOfHost = this.isOfHost[slot]!;
    const memory = isOfHost && this.pointers ? this.pointers.find(site, given) : this.memories[slot]!;
    const offset = isOfHost && this.pointers ? memory.found : given;
    const writes = isWrite(kind);
    if (offset < 0 || offset + size > (writes ? memory.writable : memory.size) || offset & (site.align - 1)) {
      const access = this.describe(number, memory, offset, at, item);
      const isStray = !writes && offset % site.align === 0 && memory.size > 0;
      if (isStray && this.variant.checks.strayReadsGiveZero) return this.strayRead(access);
      throw this.reports.badAccess(access);
    }

    if (this.copies?.areInFlight) this.copies.check(this.describe(number, memory, offset, at, item));
    const { watch: usual } = this.shortcuts[number]!;
    const watch = usual?.memory === memory ? usual : this.watchFor(number, memory);
    if (watch) this.races!.access(watch, offset, at, item);
    const use = this.isInAsyncCopy ? (writes ? 'copyTo' : 'copyFrom') : kind;
    if (use === 'copyFrom') this.copied = null;
    const start = this.startOf(memory, item);
    if (memory.defined && !this.trackDefined(use, size, memory.defined, start + offset))
      throw this.reports.uninitialised(this.describe(number, memory, start + offset, at, item));
    if (memory.address === null) return this.throughSlot(site, memory, offset);
    return memory.address + this.frameOf(memory, item) + offset;
  }

  /** Finishes with the last access, which has been made by now. */
  settle(): void {
    if (this.unsaved) {
      this.unsaved.home.set(this.unsaved.slot);
      this.unsaved = null;
    }
    while (this.overwrites.length > 0) {
      const { access, earlier, before } = this.overwrites.pop()!;
      const now = access.memory.bytesAt(earlier.offset, earlier.size);
      if (before.some((byte, at) => byte !== now[at])) throw this.reports.race(access, earlier);
    }
    this.isSettled = !this.copies?.areInFlight;
  }

  /** Where a work-item's own copy starts among the marks of private memory. */
  private startOf({ space, size }: RegionMemory, item: number): number {
    return space === 'private' && this.bound.wasm.hasBarriers ? item * size : 0;
  }

  private frameOf({ space }: RegionMemory, item: number): number {
    const { hasBarriers, frameSize } = this.bound.wasm;
    return space === 'private' && hasBarriers ? item * frameSize : 0;
  }

  private slotFor({ kind, size }: AccessSite): Uint8Array {
    return arena().bytesAt(this.bound.workspace.slot(kind === 'copyFrom' ? 1 : 0), size);
  }

  /** The kernel works on a copy of bytes that lie outside the arena. */
  private throughSlot(site: AccessSite, memory: RegionMemory, offset: number): number {
    const [slot, home] = [this.slotFor(site), memory.bytesAt(offset, site.size)];
    slot.set(home);
    if (isWrite(site.kind)) this.unsaved = { slot, home };
    this.isSettled = false;
    return slot.byteOffset;
  }

  private strayRead({ site, memory, offset, item }: Access): number {
    const slot = this.slotFor(site).fill(0);
    const [first, end] = [Math.max(offset, 0), Math.min(offset + site.size, memory.size)];
    if (first < end)
      slot.set(memory.bytesAt(this.frameOf(memory, item) + first, end - first), first - offset);
    this.copied = null;
    return slot.byteOffset;
  }

  private conflict(granule: Access, earlier: Conflict): void {
    const access = { ...granule, site: { ...granule.site, size: earlier.size } };
    if (earlier.class !== 'write' || classOf(access.site) !== 'write')
      throw this.reports.race(access, earlier);
    this.isSettled = false;
    this.overwrites.push({
      access,
      earlier,
      before: access.memory.bytesAt(earlier.offset, earlier.size).slice(),
    });
  }

  /**
   * Marks what is written, and returns whether all that is read has been. A copy may move padding and unset
   * fields, which are only a fault once they are read.
   */
  private trackDefined(kind: AccessKind, size: number, defined: Uint8Array, offset: number): boolean {
    if (kind === 'copyFrom') this.copied = defined.subarray(offset, offset + size);
    else if (kind === 'copyTo' && this.copied) defined.set(this.copied, offset);
    else {
      const marks = kind === 'write' || kind === 'atomicStore' || kind === 'copyTo';
      for (let at = offset; at < offset + size; at++) {
        if (marks) defined[at] = 1;
        else if (defined[at] === 0) return false;
      }
    }
    return true;
  }

  private describe(site: number, memory: RegionMemory, offset: number, at: number, item: number): Access {
    return { site: this.sites[site]!, memory, offset, at, group: this.group, item };
  }
}
