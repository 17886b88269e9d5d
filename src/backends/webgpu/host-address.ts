/** Lets the worker use the host's memory in place, which spares a large transfer one copy. */
import { canViewMemory, loadKoffi } from '../../host/addons';

/**
 * Null where `bytesAt` cannot work. Only valid while this thread runs none of the user's code, which could move or free
 * the memory.
 */
export function addressOf(bytes: Uint8Array): bigint | null {
  return canViewMemory() ? loadKoffi().address(bytes) : null;
}

export function bytesAt(address: bigint, size: number): Uint8Array<ArrayBuffer> {
  return new Uint8Array(loadKoffi().view(address, size));
}
