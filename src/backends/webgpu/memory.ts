import type { BackendMemory, BackendSampler, ImageDescription } from '../backend';
import type { Allocator } from './allocator';
import type { Span } from './operations';

/** A GPU buffer, which lives as long as any memory object over it. */
class Allocation {
  private users = 0;

  constructor(
    private readonly allocator: Allocator,
    readonly whole: Span,
  ) {}

  retain(): void {
    this.users++;
  }

  release(): void {
    if (--this.users === 0) this.allocator.free(this.whole);
  }
}

/** A buffer, sub-buffer or image. */
export class GpuMemory implements BackendMemory, Span {
  readonly buffer: number;

  private constructor(
    private readonly allocation: Allocation,
    readonly offset: number,
    readonly size: number,
    readonly image: ImageDescription | null,
  ) {
    this.buffer = allocation.whole.buffer;
    allocation.retain();
  }

  static allocate(allocator: Allocator, size: number, image: ImageDescription | null): GpuMemory {
    return new GpuMemory(new Allocation(allocator, allocator.allocate(size)), 0, size, image);
  }

  view(offset: number, size: number, image: ImageDescription | null): GpuMemory {
    return new GpuMemory(this.allocation, this.offset + offset, size, image);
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
