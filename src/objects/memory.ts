import type { BackendMemory } from '../backends/backend';
import type { Footprint } from '../common/footprint';
import { CL } from '../spec/constants';
import { HOST_ACCESS, HOST_POINTER, KERNEL_ACCESS, PIPE_FLAGS } from '../spec/memory-flags';
import type { Context } from './context';
import { CLObject } from './object';
import { OpenMappings } from './open-mappings';
import type { SvmAddress } from './svm';

/** What every kind of memory object is made with. */
export interface MemorySettings {
  readonly context: Context;
  /** As the user gave them, with those inherited from the parent. */
  readonly flags: number;
  readonly size: number;
  /** As the user gave it, with the closing 0; empty for none. */
  readonly propertyList?: readonly number[];
  /** The user's array, under CL_MEM_USE_HOST_PTR. */
  readonly host?: Uint8Array | null;
  readonly svm?: SvmAddress | null;
  /** The object whose memory this one shares, from `offset` on. */
  readonly parent?: MemObject | null;
  readonly offset?: number;
}

export abstract class MemObject extends CLObject<'memory object'> {
  static readonly kind = {
    name: 'memory object',
    label: 'CLMemory',
    invalid: 'CL_INVALID_MEM_OBJECT',
  } as const;
  /** As messages say it: `2D image`. */
  abstract readonly noun: string;
  readonly context: Context;
  readonly flags: number;
  readonly size: number;
  readonly propertyList: readonly number[];
  readonly host: Uint8Array | null;
  readonly svm: SvmAddress | null;
  readonly parent: MemObject | null;
  readonly offset: number;
  /** The object that owns the memory, and where in it this one starts. */
  readonly root: MemObject;
  readonly rootOffset: number;
  /** Shared with the root. */
  readonly mappings: OpenMappings;
  /** How many of those are of this object. */
  mapCount = 0;

  /** @param type A CL_MEM_OBJECT_* value. */
  constructor(
    readonly type: number,
    readonly backend: BackendMemory,
    settings: MemorySettings,
  ) {
    const { context, size, parent = null, offset = 0, svm = null } = settings;
    super(MemObject.kind, backend, [parent ?? svm?.allocation ?? context]);
    this.context = context;
    this.flags = settings.flags;
    this.size = size;
    this.propertyList = settings.propertyList ?? [];
    this.host = settings.host ?? (parent?.host?.length ? parent.host.subarray(offset, offset + size) : null);
    this.svm = svm;
    this.parent = parent;
    this.offset = offset;
    this.root = parent?.root ?? this;
    this.rootOffset = (parent?.rootOffset ?? 0) + offset;
    this.mappings = parent?.mappings ?? new OpenMappings();
  }

  /** A footprint within this object, moved to the one that owns the memory. */
  inRoot(footprint: Footprint): Footprint {
    return { ...footprint, offset: this.rootOffset + footprint.offset };
  }

  protected override onLastRelease(): void {
    if (this.mapCount === 0) return;
    for (const mapping of this.mappings.startingIn(this.rootOffset, this.rootOffset + this.size)) {
      if (mapping.region.memory === this) mapping.abandon();
    }
  }
}

export class BufferObject extends MemObject {
  readonly noun = 'buffer';

  /** @param data Exactly `size` bytes, if `flags` ask for any. */
  static create(settings: MemorySettings, data: Uint8Array | null): BufferObject {
    const { context, flags, size, svm } = settings;
    const backend = svm
      ? context.backend.createSvmBuffer!(backendFlags(flags), svm.pointer.svm, svm.pointer.offset, size)
      : context.backend.createBuffer(backendFlags(flags), size, data);
    return new BufferObject(CL.MEM_OBJECT_BUFFER, backend, { ...settings, host: keptHost(flags, data) });
  }

  createSubBuffer(ownFlags: number, offset: number, size: number): BufferObject {
    const { context } = this;
    const flags = inheritFlags(ownFlags, this);
    const backend = context.backend.createSubBuffer(this.backend, flags & KERNEL_ACCESS, offset, size);
    return new BufferObject(CL.MEM_OBJECT_BUFFER, backend, { context, flags, size, parent: this, offset });
  }
}

export class PipeObject extends MemObject {
  readonly noun = 'pipe';

  constructor(
    context: Context,
    flags: number,
    readonly packetSize: number,
    readonly maxPackets: number,
  ) {
    const backend = context.backend.createPipe!(flags & KERNEL_ACCESS, packetSize, maxPackets);
    super(CL.MEM_OBJECT_PIPE, backend, {
      context,
      flags: flags || PIPE_FLAGS,
      size: packetSize * maxPackets,
    });
  }
}

/** Each group of flags that a child leaves open is its parent's. */
export function inheritFlags(flags: number, parent: MemObject): number {
  const inherit = (group: number) => flags & group || parent.flags & group;
  return inherit(KERNEL_ACCESS) | inherit(HOST_ACCESS) | inherit(HOST_POINTER);
}

export function backendFlags(flags: number): number {
  return flags & (KERNEL_ACCESS | CL.MEM_ALLOC_HOST_PTR);
}

export function keptHost(flags: number, data: Uint8Array | null): Uint8Array | null {
  return flags & CL.MEM_USE_HOST_PTR ? data : null;
}
