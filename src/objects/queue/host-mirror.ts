/**
 * Keeps a CL_MEM_USE_HOST_PTR array and its memory object alike, as a driver does that works on the array itself.
 *
 * The program and a kernel may change different bytes at the same time. So each side passes on only the bytes in which
 * it differs from a baseline, which is what both held when they were last synchronized.
 */
import type { BackendMemory, ImageDescription } from '../../backends/backend';
import type { Command } from '../../backends/command';
import { CLError } from '../../common/error';
import type { Size3 } from '../../common/size3';
import type { ForeignRange } from './foreign-memory';

/** Bytes of a mirror, from `start` up to `end`. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** The shape of an image that owns its memory. */
export interface MirroredImage extends Pick<ImageDescription, 'rowPitch' | 'slicePitch'> {
  readonly region: Size3;
}

/** Bytes are compared in blocks of this size, and one by one only in a block that both sides have changed. */
const BLOCK = 16 << 10;

export class HostMirror {
  private readonly size: number;
  private baseline: Uint8Array;
  /** Where reads of the memory object land. It differs from the baseline only until they have been merged. */
  private incoming: Uint8Array | null = null;
  private holds = 1;

  /** @param memory Holds what `array` does. */
  constructor(
    readonly array: Uint8Array,
    private readonly memory: BackendMemory,
    private readonly image: MirroredImage | null,
  ) {
    this.size = array.length;
    this.baseline = copyOf(array);
  }

  /** False once the program has detached or shrunk the array. The memory object is then no longer mirrored. */
  get isAttached(): boolean {
    return this.array.length >= this.size;
  }

  /** Whether a view shares bytes with the array. */
  overlaps({ buffer, byteOffset, length }: Uint8Array): boolean {
    const start = byteOffset - this.array.byteOffset;
    return buffer === this.array.buffer && start < this.size && start + length > 0;
  }

  /** Whether a span of this mirror shares bytes with another mirror. */
  sharesBytesWith(other: HostMirror, { start, end }: Span): boolean {
    return other.overlaps(this.array.subarray(start, end));
  }

  // These two matter only to a mirror of another process's memory.
  liesIn(_range: ForeignRange): boolean {
    return false;
  }
  refresh(_span: Span): void {}

  hold(): void {
    this.holds++;
  }

  drop(): void {
    if (--this.holds === 0) this.free();
  }

  /** The part of a span that holds the program's changes, if it has made any. */
  changedIn(span: Span): Span | null {
    const changed = differenceIn(this.array, this.baseline, span);
    return changed && this.image ? { start: 0, end: this.size } : changed;
  }

  /** Only if all reads have been merged. Call `markUploaded` once it has been submitted. */
  upload(span: Span): Command {
    return this.transfer('write', this.array, span);
  }

  markUploaded({ start, end }: Span): void {
    const bytes = this.array.subarray(start, end);
    this.baseline.set(bytes, start);
    this.incoming?.set(bytes, start);
  }

  /** Call `merge` once it has completed. */
  download(span: Span): Command {
    this.incoming ??= copyOf(this.baseline);
    return this.transfer('read', this.incoming, span);
  }

  /** Gives the array the bytes that the device has changed. */
  merge({ start, end }: Span): void {
    const { array, baseline } = this;
    const incoming = this.incoming!;
    if (!this.isAttached) return;
    for (let from = start; from < end; from += BLOCK) {
      const to = Math.min(end, from + BLOCK);
      if (areEqual(incoming, baseline, from, to)) continue;
      const block = incoming.subarray(from, to);
      if (areEqual(array, baseline, from, to)) array.set(block, from);
      else if (!areEqual(array, incoming, from, to))
        for (let at = from; at < to; at++) if (incoming[at] !== baseline[at]) array[at] = incoming[at]!;
      baseline.set(block, from);
    }
  }

  /** A program may keep the handle of a released object, and with it this mirror. */
  protected free(): void {
    this.baseline = new Uint8Array(0);
    this.incoming = null;
  }

  protected changedByDeviceIn(span: Span): Span | null {
    return differenceIn(this.incoming!, this.baseline, span);
  }

  /** An image's span is all of it. */
  private transfer(direction: 'read' | 'write', bytes: Uint8Array, { start, end }: Span): Command {
    const { memory, image } = this;
    if (image) return { kind: `${direction}Image`, image: memory, origin: [0, 0, 0], host: bytes, ...image };
    return { kind: `${direction}Buffer`, buffer: memory, offset: start, host: bytes.subarray(start, end) };
  }
}

/** The span from the first to the last block in which two arrays differ. */
function differenceIn(a: Uint8Array, b: Uint8Array, { start, end }: Span): Span | null {
  if (areEqual(a, b, start, end)) return null;
  let [from, to] = [start, end];
  while (to - from > BLOCK && areEqual(a, b, from, from + BLOCK)) from += BLOCK;
  while (to - from > BLOCK && areEqual(a, b, to - BLOCK, to)) to -= BLOCK;
  return { start: from, end: to };
}

function areEqual(a: Uint8Array, b: Uint8Array, start: number, end: number): boolean {
  return Buffer.compare(a.subarray(start, end), b.subarray(start, end)) === 0;
}

function copyOf(bytes: Uint8Array): Uint8Array {
  try {
    return new Uint8Array(bytes);
  } catch {
    const reason = `CL_MEM_USE_HOST_PTR needs a copy of the array's ${bytes.length} bytes, and there is no memory for one`;
    throw new CLError('CL_OUT_OF_HOST_MEMORY', reason);
  }
}
