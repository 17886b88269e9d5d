type Koffi = typeof import('koffi');

let koffi: Koffi | null | undefined;

/** Null where koffi cannot load. The back end works without it, but for its shortcuts. */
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
