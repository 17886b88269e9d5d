/**
 * Memory for non-blocking transfers. It comes from C's heap, so the driver can still use it after this thread has
 * ended.
 */

import { CLError } from '../../../common/error';
import { forEachRun } from '../../formats/rows';
import { copyMemory } from '../driver/copy-memory';
import type { Pointer } from '../driver/functions';
import { koffi } from '../driver/koffi';
import type { HostRegion } from './host-region';

export class Staging {
  /** @param capacity May be more than what was asked for. */
  constructor(
    readonly address: Pointer,
    readonly capacity: number,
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
const MAX_SPARE_BYTES = 64 << 20;
/** koffi counts the elements of an allocation in 32 bits. */
const UNIT = koffi.array('uint8_t', SMALLEST_BLOCK);

export class StagingPool {
  /** Used blocks by size. Reuse saves the page faults of fresh memory, which cost more than the copy. */
  private readonly spares = new Map<number, Staging[]>();
  private spareBytes = 0;

  take(size: number): Staging {
    const capacity = capacityFor(size);
    const spare = this.spares.get(capacity)?.pop();
    if (spare) {
      this.spareBytes -= capacity;
      return spare;
    }
    try {
      return new Staging(koffi.alloc(UNIT, capacity / SMALLEST_BLOCK) as Pointer, capacity);
    } catch {
      const reason = `A non-blocking transfer needs a copy of its ${size} bytes, and there is no memory for one.`;
      throw new CLError('CL_OUT_OF_HOST_MEMORY', reason);
    }
  }

  giveBack(staging: Staging): void {
    const { capacity } = staging;
    if (this.spareBytes + capacity > MAX_SPARE_BYTES) {
      koffi.free(staging.address);
      return;
    }
    this.spareBytes += capacity;
    const blocks = this.spares.get(capacity);
    if (blocks) blocks.push(staging);
    else this.spares.set(capacity, [staging]);
  }
}

function capacityFor(size: number): number {
  if (size > MAX_SPARE_BYTES) return Math.ceil(size / SMALLEST_BLOCK) * SMALLEST_BLOCK;
  return Math.max(SMALLEST_BLOCK, 2 ** Math.ceil(Math.log2(size)));
}
