/** The words of each fault that a kernel can have. */
import { CLError } from '../../../common/error';
import { isWrite } from '../../../compiler/analysis/accesses';
import type { AccessSite, WasmKernel } from '../../../compiler/back/wasm/interface';
import type { KernelSignature } from '../../../compiler/signature';
import {
  badPointer,
  describePlace,
  type Finding,
  faultReport,
  nameAccess,
  nameRegion,
  outOfBounds,
  type RegionAccess,
  withSource,
} from '../../translating/fault-reports';
import type { BoundLaunch } from '../inputs';
import type { RegionMemory } from '../memory/regions';
import type { NdRange } from '../range';
import { Elsewhere, FaultKind, type FoundFault } from '../threads/faults';
import { ImageChecks } from './images';
import type { Conflict } from './races';

/** One access by one work-item. The offset counts from the start of the memory. */
export interface Access {
  readonly site: AccessSite;
  readonly memory: RegionMemory;
  readonly offset: number;
  readonly at: number;
  readonly group: number;
  readonly item: number;
}

export type Origin = Pick<Access, 'group' | 'item' | 'at'>;

export class Reports {
  private readonly wasm: WasmKernel;
  private readonly range: NdRange;

  constructor(
    private readonly bound: BoundLaunch,
    private readonly signature: KernelSignature,
  ) {
    this.wasm = bound.wasm;
    this.range = bound.range;
  }

  /** For what the generated code has found. */
  of({ fault: { kind, item, at, subject, detail }, group: id }: FoundFault): CLError {
    const group = this.range.numberOf(id);
    switch (kind) {
      case FaultKind.Access: {
        const site = this.wasm.sites[subject]!;
        return this.badAccess({
          site,
          memory: this.bound.memories[site.slot]!,
          offset: detail,
          at,
          group,
          item,
        });
      }
      case FaultKind.ImageFormat:
        return new ImageChecks(this.bound, this).misfit(this.wasm.notices[subject]!, { group, item, at });
      case FaultKind.Barrier:
        return this.divergence({ group, item, at }, subject, detail);
      case FaultKind.SubGroup: {
        const absent = `${this.range.nameItem(group, subject)} is in the same sub-group, but does not reach this call`;
        return this.report('sub-group divergence', { group, item, at }, absent);
      }
      default:
        return new CLError(
          'CL_OUT_OF_RESOURCES',
          `kernel '${this.signature.name}' needs more stack than a thread has`,
        );
    }
  }

  /** Works out which check the access failed. */
  badAccess(access: Access): CLError {
    const { site, memory, offset } = access;
    const action = nameAccess(site.kind);
    const placed = this.inRegion(access);
    if (placed.region.kind === 'null' && !memory.stored)
      return this.reportOf(badPointer(placed, this.signature, this.range.launch, true), access);
    if (offset < 0 || offset + site.size > placed.regionSize) {
      const finding = outOfBounds(placed, this.signature);
      return this.reportOf({ ...finding, detail: finding.detail + this.svmHint(access) }, access);
    }
    if (isWrite(site.kind) && memory.writable === 0) {
      const cause = memory.stored ? '; it was created with CL_MEM_READ_ONLY' : '';
      return this.report(`${action} of read-only memory`, access, this.place(access) + cause);
    }
    const rule = `; the offset must be a multiple of ${site.align}`;
    return this.report(`misaligned ${action}`, access, this.place(access) + rule);
  }

  /** A pointer that was loaded is taken for one into the nearest memory that the launch knows. */
  private svmHint({ memory }: Access): string {
    const mayBeOther =
      memory.stored?.storage.address != null && this.wasm.inputs.some(({ kind }) => kind === 'address');
    return mayBeOther
      ? '; if the pointer is to other shared virtual memory, give that to clSetKernelExecInfo'
      : '';
  }

  /** Names just the part that is unset, which in a vector is often one lane. */
  uninitialised(access: Access): CLError {
    const defined = access.memory.defined!.subarray(access.offset, access.offset + access.site.size);
    const first = defined.indexOf(0);
    const end = defined.indexOf(1, first);
    const site = { ...access.site, size: (end < 0 ? defined.length : end) - first };
    const place = this.place({ ...access, site, offset: (access.offset + first) % this.sizeOf(access) });
    return this.report('uninitialised read', access, `${place}; nothing has written there`);
  }

  race(access: Access, earlier: Conflict): CLError {
    const hint =
      earlier.group !== access.group && this.range.observesGroups
        ? 'nothing orders different work-groups'
        : `no barrier(CLK_${access.memory.space.toUpperCase()}_MEM_FENCE) comes between them`;
    const other = `${nameAccess(earlier.class)} by ${this.range.nameItem(earlier.group, earlier.item)}`;
    const note = this.source(earlier.at, `it races with this ${other}: ${hint}`);
    return this.report('data race', access, `${nameAccess(access.site.kind)} of ${this.place(access)}`, note);
  }

  /** @param stop Where the other work-item stopped instead. */
  private divergence(origin: Origin, other: number, stop: number): CLError {
    const name = this.range.nameItem(origin.group, other);
    if (stop >= 0) {
      const note = this.source(stop, `${name} waits here instead`);
      return this.report('barrier divergence', origin, 'the group splits between two barriers', note);
    }
    const detail = `${name} ${stop === Elsewhere.End ? 'ends' : 'goes on'} without reaching this barrier`;
    return this.report('barrier divergence', origin, detail);
  }

  private sizeOf({ site, memory }: Access): number {
    const region = this.wasm.regions[site.slot]!;
    return region.kind === 'allocation' ? region.size : memory.size;
  }

  private inRegion(access: Access): RegionAccess {
    const { site, memory, offset } = access;
    const region = this.wasm.regions[site.slot]!;
    return { ...site, offset, region, regionSize: this.sizeOf(access), format: memory.stored?.image?.format };
  }

  nameOf(slot: number): string {
    return nameRegion(this.wasm.regions[slot]!, this.signature);
  }

  place(access: Access): string {
    return describePlace(this.inRegion(access), this.signature);
  }

  report(title: string, origin: Origin, detail: string, ...notes: string[]): CLError {
    return this.reportOf({ title, detail, notes }, origin);
  }

  reportOf(finding: Finding, { group, item, at }: Origin): CLError {
    const location = this.wasm.locations[at] ?? null;
    return faultReport(this.signature, this.range.nameItem(group, item), location, finding);
  }

  source(at: number, message: string): string {
    return withSource(this.wasm.locations[at] ?? null, message);
  }
}
