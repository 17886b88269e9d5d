import { type Footprint, isTight, linearFootprint, tightFootprint } from '../formats/footprint';
import { packedRows } from '../formats/rows';
import type { Allocator } from './allocator';
import type { Blitter } from './blitter';
import { type GpuFootprint, inBuffer } from './gpu-footprint';
import { addressOf } from './host-address';
import { forEachChunk, type Operations } from './operations';
import { INLINE_BYTES } from './protocol';

/** Larger writes are not copied through the ring: the caller waits while the worker takes them from where they are. */
const MAX_COPIED_BYTES = 1 << 20;

/** Brings host memory to the GPU. The bytes have been taken when a method returns. */
export class Uploads {
  constructor(
    private readonly operations: Operations,
    private readonly allocator: Allocator,
    private readonly blitter: Blitter,
  ) {}

  write(buffer: number, offset: number, bytes: Uint8Array): void {
    const start = Math.min((4 - (offset % 4)) % 4, bytes.length);
    const end = bytes.length - ((bytes.length - start) % 4);
    if (start > 0) this.writeWithinWord(buffer, offset, bytes.subarray(0, start));
    if (end < bytes.length) this.writeWithinWord(buffer, offset + end, bytes.subarray(end));
    this.writeWords(
      buffer,
      offset + start,
      end - start === bytes.length ? bytes : bytes.subarray(start, end),
    );
  }

  writeRect(to: GpuFootprint, host: Uint8Array, from: Footprint): void {
    const bytes = packedRows(host, from);
    if (isTight(to)) this.write(to.buffer, to.offset, bytes);
    else this.writeThroughScratch(to, bytes);
  }

  /** For a word-aligned place where up to 3 bytes after the last may be overwritten, as at the end of a buffer. */
  writeWords(buffer: number, offset: number, bytes: Uint8Array): void {
    const address = bytes.length > MAX_COPIED_BYTES ? addressOf(bytes) : null;
    const lent = address === null ? 0 : bytes.length - (bytes.length % 4);
    if (address !== null) {
      forEachChunk({ buffer, offset, size: lent }, (chunk, at) =>
        this.operations.writeFromAddress(chunk, address + BigInt(at)),
      );
      this.operations.ring.drain();
    }
    for (let at = lent; at < bytes.length; at += INLINE_BYTES) {
      const whole = at === 0 && bytes.length <= INLINE_BYTES;
      this.operations.write(buffer, offset + at, whole ? bytes : bytes.subarray(at, at + INLINE_BYTES));
    }
  }

  private writeWithinWord(buffer: number, offset: number, bytes: Uint8Array): void {
    this.writeThroughScratch(inBuffer(buffer, 0, linearFootprint(offset, bytes.length)), bytes);
  }

  private writeThroughScratch(to: GpuFootprint, bytes: Uint8Array): void {
    this.allocator.withScratch(bytes.length, ({ buffer }) => {
      this.writeWords(buffer, 0, bytes);
      this.blitter.copy(inBuffer(buffer, 0, tightFootprint(to.region)), to);
    });
  }
}
