/** Lets the worker use the host's memory in place, which spares a large transfer one copy. */
type Koffi = typeof import('koffi');

let koffi: Koffi | null | undefined;

/** Null where koffi cannot load: transfers then take the slower way. */
export function optionalKoffi(): Koffi | null {
  if (koffi === undefined) {
    try {
      koffi = require('koffi') as Koffi;
    } catch {
      koffi = null;
    }
  }
  return koffi;
}

/** Only valid while this thread runs none of the user's code, which could move or free the memory. */
export function addressOf(bytes: Uint8Array): bigint | null {
  return optionalKoffi()?.address(bytes) ?? null;
}

export function bytesAt(address: bigint, size: number): Uint8Array<ArrayBuffer> {
  return new Uint8Array(optionalKoffi()!.view(address, size));
}
