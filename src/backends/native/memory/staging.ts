/** Memory for non-blocking transfers. It is not JavaScript's, so the driver can still use it after this thread has ended. */

import { copyMemory } from '../../../host/copy-memory';
import { forEachRun } from '../../formats/rows';
import type { Pointer } from '../driver/functions';
import { koffi } from '../driver/koffi';
import type { HostRegion } from './host-region';

export class Staging {
  /** @param capacity May be more than what was asked for. */
  constructor(
    readonly address: Pointer,
    readonly capacity: number,
    readonly free: () => void,
  ) {}

  /** Takes the region's rows, without their padding. */
  pack({ host, rows }: HostRegion): void {
    forEachRun(rows, (hostAt, packedAt, size) => {
      const run = host.subarray(hostAt, hostAt + size);
      copyMemory(this.address + BigInt(packedAt), run, run.length);
    });
  }

  unpack({ host, rows }: HostRegion): void {
    forEachRun(rows, (hostAt, packedAt, size) => {
      const run = host.subarray(hostAt, hostAt + size);
      copyMemory(run, this.address + BigInt(packedAt), run.length);
    });
  }
}

const SMALLEST_BLOCK = 256;
export const LARGEST_POOLED_BLOCK = 64 << 20;
/** Leaves room for small blocks beside the largest. */
const MAX_SPARE_BYTES = 80 << 20;
/** koffi counts the elements of an allocation in 32 bits. */
const UNIT = koffi.array('uint8_t', SMALLEST_BLOCK);

export interface StagingSource {
  /** Null if it has none to give. */
  allocate(capacity: number): Staging | null;
  /** Frees it, now or later. */
  retire(staging: Staging): void;
}

export const C_HEAP: StagingSource = {
  allocate(capacity) {
    try {
      const address = koffi.alloc(UNIT, capacity / SMALLEST_BLOCK) as Pointer;
      return new Staging(address, capacity, () => koffi.free(address));
    } catch {
      return null;
    }
  },
  retire: (staging) => staging.free(),
};

export class StagingPool {
  /** Used blocks by size. Reuse saves the page faults of fresh memory, which cost more than the copy. */
  private readonly spares = new Map<number, Staging[]>();
  private spareBytes = 0;

  constructor(private readonly source: StagingSource) {}

  take(size: number): Staging | null {
    const capacity = capacityFor(size);
    return this.takeSpare(capacity) ?? this.source.allocate(capacity);
  }

  /** Over the limit, the largest spares go first: a new small block costs far more for each byte. */
  giveBack(staging: Staging): void {
    const { capacity } = staging;
    const blocks = this.spares.get(capacity);
    if (blocks) blocks.push(staging);
    else this.spares.set(capacity, [staging]);
    this.spareBytes += capacity;
    while (this.spareBytes > MAX_SPARE_BYTES)
      this.source.retire(this.takeSpare(Math.max(...this.spares.keys()))!);
  }

  freeSpares(): void {
    for (const spare of [...this.spares.values()].flat()) spare.free();
    this.spares.clear();
    this.spareBytes = 0;
  }

  private takeSpare(capacity: number): Staging | undefined {
    const blocks = this.spares.get(capacity);
    if (!blocks) return undefined;
    if (blocks.length === 1) this.spares.delete(capacity);
    this.spareBytes -= capacity;
    return blocks.pop();
  }
}

function capacityFor(size: number): number {
  if (size > LARGEST_POOLED_BLOCK) return Math.ceil(size / SMALLEST_BLOCK) * SMALLEST_BLOCK;
  return Math.max(SMALLEST_BLOCK, 2 ** Math.ceil(Math.log2(size)));
}
