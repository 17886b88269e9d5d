/** The words of each fault that a kernel can have. */
import { counted } from '../../../common/counted';
import { CLError } from '../../../common/error';
import { isWrite } from '../../../compiler/analysis/accesses';
import type { AccessSite, WasmKernel } from '../../../compiler/back/wasm/interface';
import { describeLocation, excerpt } from '../../../compiler/log';
import type { KernelSignature } from '../../../compiler/signature';
import type { BoundLaunch } from '../inputs';
import { describeRegion, type RegionMemory, storedMemoryOf } from '../memory/regions';
import type { NdRange } from '../range';
import { Elsewhere, FaultKind, type FoundFault } from '../threads/faults';
import { ImageChecks } from './images';
import type { Conflict } from './races';
import { type AccessClass, classOf } from './shadow';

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

const nouns: Record<AccessClass, string> = {
  read: 'read',
  volatileRead: 'read',
  write: 'write',
  atomic: 'atomic update',
};

/** An invalid address below this is reported as a null pointer plus an index. */
const NEAR_NULL = 2 ** 24;
/** The compiler clamps a larger offset so that it cannot wrap, and its value then says nothing. */
const FAR_OFFSET = 2 ** 31 - 2 ** 24;

const STRAY_READ_NOTE =
  'If the kernel discards the value, STRICTCL_STRAY_READS=zero lets such reads give zero.';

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
    const action = nouns[classOf(site)];
    if (this.wasm.regions[site.slot]!.kind === 'null' && !memory.stored) return this.badPointer(access);
    if (offset < 0 || offset + site.size > this.sizeOf(access)) {
      const notes = !isWrite(site.kind) && Math.abs(offset) <= FAR_OFFSET ? [STRAY_READ_NOTE] : [];
      return this.report(
        `out-of-bounds ${action}`,
        access,
        this.place(access) + this.svmHint(access),
        ...notes,
      );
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

  private badPointer(access: Access): CLError {
    const { site, offset } = access;
    const action = nouns[classOf(site)];
    const place = `${counted(site.size, 'byte')} at address 0x${(offset >>> 0).toString(16)}`;
    if (Math.abs(offset) >= NEAR_NULL) {
      const hint = 'which is in no argument, and in no shared virtual memory given to clSetKernelExecInfo';
      return this.report(`${action} through a wild pointer`, access, `${place}, ${hint}`);
    }
    const nulls = this.signature.parameters.flatMap(({ kind, name }, index) =>
      kind === 'buffer' && !storedMemoryOf(this.range.launch.arguments[index]!)
        ? [`; argument ${index} '${name}' is null`]
        : [],
    );
    return this.report(`${action} through a null pointer`, access, place + nulls.join(''));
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
    const other = `${nouns[earlier.class]} by ${this.range.nameItem(earlier.group, earlier.item)}`;
    const note = this.source(earlier.at, `it races with this ${other}: ${hint}`);
    return this.report('data race', access, `${nouns[classOf(access.site)]} of ${this.place(access)}`, note);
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

  nameOf(slot: number): string {
    return describeRegion(this.wasm.regions[slot]!, this.signature, null).name;
  }

  place(access: Access): string {
    const { site, memory, offset } = access;
    const { name, elementSize } = describeRegion(
      this.wasm.regions[site.slot]!,
      this.signature,
      memory.stored,
    );
    const size = this.sizeOf(access);
    if (Math.abs(offset) > FAR_OFFSET)
      return `an offset of 2 GiB or more from ${name}, which has ${counted(size, 'byte')}`;
    const bytes = `${counted(site.size, 'byte')} at offset ${offset}`;
    // Without a type, the access itself is the best guess at an element.
    const element = elementSize ?? (offset % site.size === 0 && size % site.size === 0 ? site.size : 0);
    if (!element) return `${bytes} of ${name}, which has ${counted(size, 'byte')}`;
    const capacity = `${counted(Math.floor(size / element), 'element')} (${counted(size, 'byte')})`;
    return `index ${Math.floor(offset / element)} (${bytes}) of ${name}, which has ${capacity}`;
  }

  report(title: string, { group, item, at }: Origin, detail: string, ...notes: string[]): CLError {
    const heading = `${title} in kernel '${this.signature.name}' by ${this.range.nameItem(group, item)}`;
    return new CLError('CL_OUT_OF_RESOURCES', [heading, this.source(at, detail), ...notes].join('\n'));
  }

  source(at: number, message: string): string {
    const location = this.wasm.locations[at];
    return location ? `${describeLocation(location)}: ${message}\n${excerpt(location).trimEnd()}` : message;
  }
}
