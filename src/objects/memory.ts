import type { BackendMemory } from '../backends/backend';
import type { KernelArgument } from '../backends/command';
import type { Footprint } from '../backends/formats/footprint';
import { CL } from '../spec/constants';
import { HOST_ACCESS, HOST_POINTER, KERNEL_ACCESS, PIPE_FLAGS } from '../spec/memory-flags';
import type { Context } from './context';
import type { MemoryHandle } from './handle';
import { allOf, type Resource } from './lifetime';
import { CLObject } from './object';
import { OpenMappings } from './open-mappings';
import { foreign } from './queue/foreign-host';
import type { ForeignPointer } from './queue/foreign-memory';
import { ForeignMirror } from './queue/foreign-mirror';
import { HostMirror, type MirroredImage } from './queue/host-mirror';
import type { MirroredMemory, MirrorSet } from './queue/mirror-set';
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
  /** Where the host data lies in another process. `host` is then only a copy, for the time of the call. */
  readonly foreignHost?: ForeignPointer | null;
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
  /** Under CL_MEM_USE_HOST_PTR, one of these two is set. */
  readonly host: Uint8Array | null;
  readonly foreignHost: ForeignPointer | null;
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
  /** Of the root, if that uses a host array on a device that shares the host's memory. */
  readonly mirror: HostMirror | null;
  readonly argument: KernelArgument;

  /**
   * @param type A CL_MEM_OBJECT_* value.
   * @param image Its shape, if it is one.
   */
  constructor(
    readonly type: number,
    readonly backend: BackendMemory,
    settings: MemorySettings,
    image: MirroredImage | null = null,
  ) {
    const { context, size, parent = null, offset = 0, svm = null } = settings;
    const rootOffset = (parent?.rootOffset ?? 0) + offset;
    const mirror = parent ? parent.mirror : newMirror(backend, settings, image);
    const kernelsWrite = (settings.flags & CL.MEM_READ_ONLY) === 0;
    const place = mirror && { mirror, offset: rootOffset, size, kernelsWrite };
    const resource = place ? mirrored(context.mirrors!, backend, place, parent === null) : backend;
    super(MemObject.kind, resource, [parent ?? svm?.allocation ?? context]);
    this.mirror = mirror;
    this.argument = { kind: 'memory', memory: backend };
    this.context = context;
    this.flags = settings.flags;
    this.size = size;
    this.propertyList = settings.propertyList ?? [];
    const host = settings.host ?? (parent?.host?.length ? parent.host.subarray(offset, offset + size) : null);
    this.foreignHost = (host && settings.foreignHost) ?? parent?.foreignHost?.plus(offset) ?? null;
    this.host = this.foreignHost ? null : host;
    this.svm = svm;
    this.parent = parent;
    this.offset = offset;
    this.root = parent?.root ?? this;
    this.rootOffset = rootOffset;
    this.mappings = parent?.mappings ?? new OpenMappings();
  }

  /** A footprint within this object, moved to the one that owns the memory. */
  inRoot(footprint: Footprint): Footprint {
    return { ...footprint, offset: this.rootOffset + footprint.offset };
  }

  /** A destructor tells the program that the object's commands have ended, so the array must hold their results. */
  override onDestroy(destructor: (handle: MemoryHandle) => void): void {
    const { mirror, context, foreignHost, size } = this;
    if (mirror) super.onDestroy(afterCommands(context.mirrors!, mirror, destructor));
    else super.onDestroy(foreignHost ? afterMaps(foreignHost, size, destructor) : destructor);
  }

  protected override onLastRelease(): void {
    if (this.mapCount === 0) return;
    for (const mapping of this.mappings.startingIn(this.rootOffset, this.rootOffset + this.size)) {
      if (mapping.region.memory === this) mapping.close();
    }
  }
}

function newMirror(
  backend: BackendMemory,
  { context, host, foreignHost, svm }: MemorySettings,
  image: MirroredImage | null,
) {
  if (!host || svm || !context.mirrors) return null;
  try {
    return foreignHost
      ? new ForeignMirror(foreignHost, host, backend, image)
      : new HostMirror(host, backend, image);
  } catch (error) {
    backend.release();
    throw error;
  }
}

function mirrored(
  mirrors: MirrorSet,
  backend: BackendMemory,
  place: MirroredMemory,
  isRoot: boolean,
): Resource {
  mirrors.add(backend, place);
  const release = (): void => {
    mirrors.delete(backend);
    if (isRoot) place.mirror.drop();
  };
  return allOf({ release }, backend);
}

/** Not a method, so that the closure cannot refer to the object and keep it from being collected. */
function afterCommands(mirrors: MirrorSet, mirror: HostMirror, destructor: (handle: MemoryHandle) => void) {
  return (handle: MemoryHandle) => {
    mirrors.finish(mirror);
    destructor(handle);
  };
}

function afterMaps({ address }: ForeignPointer, size: number, destructor: (handle: MemoryHandle) => void) {
  return (handle: MemoryHandle) => {
    foreign.host!.awaitReadsInto({ start: address, end: address + size });
    destructor(handle);
  };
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

/** For each group of flags, a child that gives none inherits its parent's. */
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
