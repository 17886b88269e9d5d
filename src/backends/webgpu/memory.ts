import type { BackendMemory, BackendSampler, ImageDescription } from '../backend';
import type { Allocator } from './allocator';
import type { Span } from './operations';

/** A GPU buffer, which lives as long as any memory object over it. */
class Allocation {
  private users = 0;

  constructor(
    private readonly allocator: Allocator,
    readonly whole: Span,
    /** Without the padding of `whole`. */
    readonly size: number,
  ) {}

  retain(): void {
    this.users++;
  }

  release(): void {
    if (--this.users > 0) return;
    this.allocator.addresses.forget(this);
    this.allocator.free(this.whole);
  }
}

/** A buffer, sub-buffer or image. */
export class GpuMemory implements BackendMemory, Span {
  readonly buffer: number;
  readonly isPart: boolean;

  private constructor(
    private readonly allocation: Allocation,
    readonly offset: number,
    readonly size: number,
    readonly image: ImageDescription | null,
  ) {
    this.buffer = allocation.whole.buffer;
    this.isPart = size < allocation.size;
    allocation.retain();
  }

  static allocate(allocator: Allocator, size: number, image: ImageDescription | null): GpuMemory {
    return new GpuMemory(new Allocation(allocator, allocator.allocate(size, true), size), 0, size, image);
  }

  /** The flat address of each, or 0. */
  static addressesOf(memories: readonly (GpuMemory | null)[], { addresses }: Allocator): number[] {
    addresses.place(memories.flatMap((memory) => memory?.allocation ?? []));
    return memories.map((memory) => (memory ? addresses.baseOf(memory.allocation) + memory.offset : 0));
  }

  view(offset: number, size: number, image: ImageDescription | null): GpuMemory {
    return new GpuMemory(this.allocation, this.offset + offset, size, image);
  }

  retain(): void {
    this.allocation.retain();
  }

  release(): void {
    this.allocation.release();
  }
}

/** Kernels are specialised for their samplers, so the GPU holds nothing. */
export class GpuSampler implements BackendSampler {
  constructor(readonly bits: number) {}

  release(): void {}
}
