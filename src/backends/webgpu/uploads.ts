import { type Footprint, isTight, linearFootprint, tightFootprint } from '../formats/footprint';
import { packedRows } from '../formats/rows';
import { MAX_BYTES_IN_FLIGHT } from '../in-flight';
import type { Allocator } from './allocator';
import type { Blitter } from './blitter';
import { type GpuFootprint, inBuffer } from './gpu-footprint';
import { addressOf } from './host-address';
import { forEachChunk, type Operations, type Span } from './operations';
import { INLINE_BYTES } from './protocol';
import type { Requests } from './requests';

/** Larger writes are not copied through the ring: the caller waits while the worker takes them from where they are. */
const MAX_COPIED_BYTES = 1 << 20;
/** A worker that is busy gets copies from this size on as messages instead. So does one whose ring is filling up. */
const LEAST_SENT_BYTES = 4 << 10;

/** Brings host memory to the GPU. The bytes have been taken when a method returns. */
export class Uploads {
  constructor(
    private readonly operations: Operations,
    private readonly requests: Requests,
    private readonly allocator: Allocator,
    private readonly blitter: Blitter,
  ) {}

  hasRoomFor(bytes: number): boolean {
    return this.operations.sentBytes + bytes <= MAX_BYTES_IN_FLIGHT;
  }

  write(buffer: number, offset: number, bytes: Uint8Array, blocking: boolean): void {
    const start = Math.min((4 - (offset % 4)) % 4, bytes.length);
    const end = bytes.length - ((bytes.length - start) % 4);
    if (start > 0) this.writeWithinWord(buffer, offset, bytes.subarray(0, start));
    if (end < bytes.length) this.writeWithinWord(buffer, offset + end, bytes.subarray(end));
    this.writeWords(
      buffer,
      offset + start,
      end - start === bytes.length ? bytes : bytes.subarray(start, end),
      blocking,
    );
  }

  writeRect(to: GpuFootprint, host: Uint8Array, from: Footprint, blocking: boolean): void {
    const bytes = packedRows(host, from);
    if (isTight(to)) this.write(to.buffer, to.offset, bytes, blocking);
    else this.writeThroughScratch(to, bytes, blocking);
  }

  /** For a word-aligned place where up to 3 bytes after the last may be overwritten, as at the end of a buffer. */
  writeWords(buffer: number, offset: number, bytes: Uint8Array, blocking: boolean): void {
    const words = { buffer, offset, size: bytes.length - (bytes.length % 4) };
    const isPassed =
      words.size >= LEAST_SENT_BYTES && ((!blocking && this.send(words, bytes)) || this.lend(words, bytes));
    for (let at = isPassed ? words.size : 0; at < bytes.length; at += INLINE_BYTES) {
      const whole = at === 0 && bytes.length <= INLINE_BYTES;
      this.operations.write(buffer, offset + at, whole ? bytes : bytes.subarray(at, at + INLINE_BYTES));
    }
  }

  /** Returns false if it need not, or may not. */
  private send(target: Span, bytes: Uint8Array): boolean {
    const { operations } = this;
    const wouldWait =
      target.size > MAX_COPIED_BYTES ? this.requests.isWorkerBusy : operations.ring.isHalfFull;
    if (!wouldWait || !this.hasRoomFor(target.size)) return false;
    forEachChunk(target, ({ buffer, offset, size }, at) =>
      operations.writeFromMessage(buffer, offset, bytes.subarray(at, at + size)),
    );
    return true;
  }

  private lend(target: Span, bytes: Uint8Array): boolean {
    const address = target.size > MAX_COPIED_BYTES ? addressOf(bytes) : null;
    if (address === null) return false;
    forEachChunk(target, (chunk, at) => this.operations.writeFromAddress(chunk, address + BigInt(at)));
    this.operations.ring.drain();
    return true;
  }

  private writeWithinWord(buffer: number, offset: number, bytes: Uint8Array): void {
    this.writeThroughScratch(inBuffer(buffer, 0, linearFootprint(offset, bytes.length)), bytes, false);
  }

  private writeThroughScratch(to: GpuFootprint, bytes: Uint8Array, blocking: boolean): void {
    this.allocator.scratch.lend(bytes.length, ({ buffer }) => {
      this.writeWords(buffer, 0, bytes, blocking);
      this.blitter.copy(inBuffer(buffer, 0, tightFootprint(to.region)), to);
    });
  }
}
