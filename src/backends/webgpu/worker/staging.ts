/** The memory through which bytes travel to and from the GPU. All of it is reused. */
import { roundUp } from '../../../common/size3';
import { CHUNK_BYTES, INLINE_BYTES, LARGE_CHUNK_BYTES } from '../protocol';

const ARENA_BYTES = 4 * INLINE_BYTES;

/**
 * Gathers a batch's small writes and parameters, so that they go up in one `writeBuffer`. The queue orders that after
 * the batch before, so one buffer serves all batches, and bind groups over it stay valid.
 */
export class UploadArena {
  readonly buffer: GPUBuffer;
  private readonly words = new Uint32Array(ARENA_BYTES / 4);
  private used = 0;

  constructor(device: GPUDevice) {
    const { UNIFORM, COPY_SRC, COPY_DST } = GPUBufferUsage;
    this.buffer = device.createBuffer({ size: ARENA_BYTES, usage: UNIFORM | COPY_SRC | COPY_DST });
  }

  /** Whether the next operation might not fit. */
  get isFull(): boolean {
    return this.used > ARENA_BYTES - INLINE_BYTES;
  }

  /** Returns the byte offset that the words will have in `buffer`. */
  add(source: Uint32Array, start: number, count: number, alignment: number): number {
    const offset = roundUp(this.used, alignment);
    if (count > 64) this.words.set(source.subarray(start, start + count), offset / 4);
    else for (let i = 0; i < count; i++) this.words[offset / 4 + i] = source[start + i]!;
    this.used = offset + count * 4;
    return offset;
  }

  upload(queue: GPUQueue): void {
    if (this.used > 0) queue.writeBuffer(this.buffer, 0, this.words.buffer, 0, this.used);
    this.used = 0;
  }
}

/** The idle pages of one kind, in a few sizes. */
export class PagePool<Page> {
  private readonly sizes = [INLINE_BYTES, CHUNK_BYTES, LARGE_CHUNK_BYTES].map((capacity) => ({
    capacity,
    idle: [] as Page[],
  }));

  constructor(private readonly create: (capacity: number) => Page) {}

  /** A page that holds at least so many bytes. */
  take(size: number): Page {
    const { capacity, idle } = this.smallestFor(size);
    return idle.pop() ?? this.create(capacity);
  }

  putBack(page: Page, capacity: number): void {
    this.smallestFor(capacity).idle.push(page);
  }

  private smallestFor(size: number) {
    return this.sizes.find(({ capacity }) => size <= capacity)!;
  }
}

/** Mapped buffers for the chunks of large writes. */
export class UploadPages {
  private readonly pool: PagePool<GPUBuffer>;

  constructor(device: GPUDevice) {
    const usage = GPUBufferUsage.MAP_WRITE | GPUBufferUsage.COPY_SRC;
    this.pool = new PagePool((size) => device.createBuffer({ size, usage, mappedAtCreation: true }));
  }

  /** Returns an unmapped buffer that starts with what `write` has put there. */
  fill(size: number, write: (bytes: Uint8Array) => void): GPUBuffer {
    const page = this.pool.take(size);
    write(new Uint8Array(page.getMappedRange(0, size)));
    page.unmap();
    return page;
  }

  /** Call this once the copy from the page has been submitted. */
  async recycle(page: GPUBuffer): Promise<void> {
    await page.mapAsync(GPUMapMode.WRITE);
    this.pool.putBack(page, page.size);
  }
}

/** Takes the bytes while they are mapped; it must not keep the view. */
export type Receiver = (bytes: Uint8Array) => void;

/** Each page keeps this much free for its batch's timestamps, and for aligning a read. */
const PAGE_SLACK = 8 << 10;

/** The mappable buffer into which one batch copies all that it reads. */
export class ReadbackPage {
  private readonly buffer: GPUBuffer;
  private reads: { readonly start: number; readonly size: number; readonly receive: Receiver }[] = [];
  private used = 0;

  constructor(
    device: GPUDevice,
    readonly capacity: number,
  ) {
    const usage = GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST;
    this.buffer = device.createBuffer({ size: capacity + PAGE_SLACK, usage });
  }

  hasRoomFor(size: number): boolean {
    return this.used + size <= this.capacity;
  }

  add(encoder: GPUCommandEncoder, source: GPUBuffer, offset: number, size: number, receive: Receiver): void {
    const lead = offset % 4;
    const span = roundUp(lead + size, 4);
    encoder.copyBufferToBuffer(source, offset - lead, this.buffer, this.used, span);
    this.reads.push({ start: this.used + lead, size, receive });
    this.used += roundUp(span, 8);
  }

  map(): Promise<unknown> {
    return this.buffer.mapAsync(GPUMapMode.READ, 0, this.used);
  }

  deliver(): void {
    const mapped = this.buffer.getMappedRange(0, this.used);
    for (const { start, size, receive } of this.reads) receive(new Uint8Array(mapped, start, size));
  }

  /** Leaves the page empty. */
  unmap(): void {
    this.buffer.unmap();
    this.reads = [];
    this.used = 0;
  }
}
