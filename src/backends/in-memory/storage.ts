import { CLError } from '../../common/error';

/** Bytes in pages, each allocated when it is first used. Kernels need the whole in one page. */
export class Storage {
  /** A byte for each byte: 1 once something has written it. Null if all count as written. */
  defined: Storage | null = null;
  /** The address that kernels see, for shared virtual memory. Other storage gets one when a launch needs it. */
  address: number | null = null;
  protected pages: Uint8Array[] = [];
  private users = 0;

  constructor(
    readonly size: number,
    private readonly pageSize = size,
    private readonly onFree?: () => void,
  ) {}

  static over(bytes: Uint8Array, onFree?: () => void): Storage {
    const storage = new Storage(bytes.length, bytes.length, onFree);
    storage.pages[0] = bytes;
    return storage;
  }

  /** The bytes from `offset`: `size` of them, or fewer where a page ends. */
  piece(offset: number, size: number): Uint8Array {
    const index = Math.floor(offset / this.pageSize) || 0;
    const start = index * this.pageSize;
    this.pages[index] ??= this.newPage(Math.max(0, Math.min(this.pageSize, this.size - start)));
    const page = this.pages[index];
    if (offset - start < page.length) return page.subarray(offset - start, offset - start + size);
    throw new CLError('CL_INVALID_VALUE', 'the host memory that the command uses was detached or has shrunk');
  }

  protected newPage(size: number): Uint8Array {
    return allocate(size);
  }

  /** The two ranges must be the same or apart. */
  copyFrom(source: Storage, sourceOffset: number, offset: number, size: number): void {
    for (let done = 0; done < size; ) {
      const from = source.piece(sourceOffset + done, size - done);
      const to = this.piece(offset + done, from.length);
      copyBytes(to, to.length < from.length ? from.subarray(0, to.length) : from);
      done += to.length;
    }
    if (source.defined) this.defined?.copyFrom(source.defined, sourceOffset, offset, size);
    else this.markDefined(offset, size);
  }

  fill(pattern: Uint8Array, offset: number, size: number): void {
    for (let done = 0; done < size; ) {
      const piece = this.piece(offset + done, size - done);
      const phase = done % pattern.length;
      const rotated = phase ? Buffer.concat([pattern.subarray(phase), pattern.subarray(0, phase)]) : pattern;
      fillBytes(piece, rotated);
      done += piece.length;
    }
    this.markDefined(offset, size);
  }

  markDefined(offset: number, size: number): void {
    this.defined?.fill(DEFINED, offset, size);
  }

  retain(): void {
    this.users++;
  }

  /** The last release frees the bytes, even if the user keeps a handle. */
  release(): void {
    if (--this.users === 0) this.free();
  }

  protected free(): void {
    this.pages = [];
    this.defined = null;
    this.onFree?.();
  }
}

const DEFINED = Uint8Array.of(1);
const LEAST_BULK_COPY = 4096;

export function fillBytes(bytes: Uint8Array, pattern: Uint8Array): void {
  Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).fill(pattern);
}

/** Of equal lengths. On shared memory `set` goes word by word, at half the speed or less, where `fill` is a memcpy. */
export function copyBytes(to: Uint8Array, from: Uint8Array): void {
  if (to.length < LEAST_BULK_COPY) to.set(from);
  else fillBytes(to, from);
}

/** @param user What needs the bytes, if that is not the program's own memory. */
export function allocate(size: number, user?: string): Uint8Array {
  try {
    return new Uint8Array(new ArrayBuffer(size));
  } catch {
    const reason = `the host has no room for ${size} more bytes${user ? `, which ${user} needs` : ''}`;
    throw new CLError('CL_MEM_OBJECT_ALLOCATION_FAILURE', reason);
  }
}
