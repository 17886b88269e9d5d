/** Lets the worker use the host's memory in place, which spares a large transfer one copy. */
import { optionalKoffi } from '../../host/addons';

/** Null without koffi. Only valid while this thread runs none of the user's code, which could move or free the memory. */
export function addressOf(bytes: Uint8Array): bigint | null {
  return optionalKoffi()?.address(bytes) ?? null;
}

export function bytesAt(address: bigint, size: number): Uint8Array<ArrayBuffer> {
  return new Uint8Array(optionalKoffi()!.view(address, size));
}
