/**
 * Shared virtual memory for another process. That gets pages of its own at the device's addresses, so pointers mean the
 * same on both sides. Maps and unmaps copy between the two, which is all that coarse-grained memory needs.
 */
import type { BackendSvm } from '../backends/backend';
import { CLError } from '../common/error';
import { foreign } from './queue/foreign-host';
import type { ForeignPointer } from './queue/foreign-memory';

/** If the program uses an address already, a request this large makes the driver look elsewhere than in its heap. */
const RETRY_BYTES = 64 << 20;
const MAX_ATTEMPTS = 4;

/** The live allocations, by address. */
const sorted: { readonly start: number; readonly bytes: Uint8Array }[] = [];

function countUpTo(address: number): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sorted[middle]!.start <= address) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The allocation's own bytes from a pointer on, or null if it points into none. */
export function svmViewAt({ address }: ForeignPointer): Uint8Array | null {
  const found = sorted[countUpTo(address) - 1];
  return found && address - found.start < found.bytes.length
    ? found.bytes.subarray(address - found.start)
    : null;
}

/** Gives an allocation whose addresses the other process has reserved, and what frees those. */
export function allocateForeignSvm(
  allocate: (size: number) => BackendSvm,
  size: number,
): [BackendSvm, unreserve: () => void] {
  const host = foreign.host!;
  const collisions: BackendSvm[] = [];
  try {
    while (collisions.length < MAX_ATTEMPTS) {
      const svm = allocate(collisions.length === 0 ? size : Math.max(size, RETRY_BYTES));
      const range = { start: Number(svm.address!), end: Number(svm.address!) + size };
      if (!host.process.reserve(range)) {
        collisions.push(svm);
        continue;
      }
      sorted.splice(countUpTo(range.start), 0, { start: range.start, bytes: svm.bytes.subarray(0, size) });
      const unreserve = (): void => {
        host.awaitReadsInto(range);
        sorted.splice(countUpTo(range.start) - 1, 1);
        host.process.unreserve(range);
      };
      return [svm, unreserve];
    }
  } finally {
    for (const svm of collisions) svm.release();
  }
  throw new CLError('CL_MEM_OBJECT_ALLOCATION_FAILURE', "the program already uses the device's addresses");
}
