/** Memory for non-blocking transfers. It is C's and not V8's, so that not even the end of a thread takes it from the driver. */
import koffi from 'koffi';
import { CLError } from '../../../common/error';
import type { Pointer } from '../driver/functions';

export interface Staging {
  readonly address: Pointer;
  /** May be longer than what was asked for. */
  readonly bytes: Uint8Array;
}

const SMALLEST_BLOCK = 256;
const MAX_SPARE_BYTES = 64 << 20;
/** koffi counts the elements of an allocation in 32 bits. */
const UNIT = koffi.array('uint8_t', SMALLEST_BLOCK);

/** Used blocks by size. Reuse saves the page faults of fresh memory, which cost more than the copy. */
const spares = new Map<number, Staging[]>();
let spareBytes = 0;

export function takeStaging(size: number): Staging {
  const capacity = capacityFor(size);
  const spare = spares.get(capacity)?.pop();
  if (spare) {
    spareBytes -= capacity;
    return spare;
  }
  let address: Pointer | undefined;
  try {
    address = koffi.alloc(UNIT, capacity / SMALLEST_BLOCK) as Pointer;
    return { address, bytes: new Uint8Array(koffi.view(address, capacity)) };
  } catch {
    if (address) koffi.free(address);
    const reason = `A non-blocking transfer needs a copy of its ${size} bytes, and there is no memory for one.`;
    throw new CLError('CL_OUT_OF_HOST_MEMORY', reason);
  }
}

export function returnStaging(staging: Staging): void {
  const capacity = staging.bytes.length;
  if (spareBytes + capacity > MAX_SPARE_BYTES) {
    koffi.free(staging.address);
    return;
  }
  spareBytes += capacity;
  const blocks = spares.get(capacity);
  if (blocks) blocks.push(staging);
  else spares.set(capacity, [staging]);
}

function capacityFor(size: number): number {
  if (size > MAX_SPARE_BYTES) return Math.ceil(size / SMALLEST_BLOCK) * SMALLEST_BLOCK;
  return Math.max(SMALLEST_BLOCK, 2 ** Math.ceil(Math.log2(size)));
}
