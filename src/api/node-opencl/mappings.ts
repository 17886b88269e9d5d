/** In node-opencl a mapping is the ArrayBuffer itself, which carries its event and pitches. */
import * as core from '../../frontend/entry-points';

function asArrayBuffer<Mapped extends core.MappedBuffer>(mapped: Mapped): ArrayBuffer & Mapped {
  for (const [key, value] of Object.entries(mapped)) {
    Object.defineProperty(mapped.buffer, key, { value, configurable: true, writable: true });
  }
  return mapped.buffer as ArrayBuffer & Mapped;
}

export const enqueueMapBuffer = (...args: Parameters<typeof core.enqueueMapBuffer>) =>
  asArrayBuffer(core.enqueueMapBuffer(...args));

export const enqueueMapImage = (...args: Parameters<typeof core.enqueueMapImage>) =>
  asArrayBuffer(core.enqueueMapImage(...args));
