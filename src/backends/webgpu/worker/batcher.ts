import { nanoseconds } from '../../../host/clock';
import { Edge, INLINE_BYTES, type TimeMark } from '../protocol';
import type { Faults } from './faults';
import type { HostLink } from './host-link';
import { PagePool, ReadbackPage, type Receiver, UploadArena, UploadPages } from './staging';
import { MAX_TIMESTAMPS, Timestamps } from './timestamps';

/** More would not keep the GPU busier. This also bounds the staging memory, and the wait at exit. */
const MAX_IN_FLIGHT = 4;
const MAX_BATCH_OPERATIONS = 256;
const TARGET_BATCH_MILLISECONDS = 4;

/** One submission to the GPU. */
class Batch {
  readonly openedAt = performance.now();
  operations = 0;
  /** The last command that is complete when this batch is. */
  serial: number | null = null;
  readback: ReadbackPage | null = null;
  /** What its timestamps mark. */
  readonly marks: TimeMark[] = [];
  /** Buffers to destroy once it has been submitted. */
  readonly garbage: GPUBuffer[] = [];
  submittedAt = 0n;
  done = false;

  constructor(readonly encoder: GPUCommandEncoder) {}
}

/** Gathers operations into submissions, and tells the host of those that have finished, in order. */
export class Batcher {
  readonly arena: UploadArena;
  private readonly queue: GPUQueue;
  private readonly uploadPages: UploadPages;
  private readonly readbackPages: PagePool<ReadbackPage>;
  private readonly timestamps: Timestamps | null;
  private readonly inFlight: Batch[] = [];
  private open: Batch | null = null;
  private openPass: GPUComputePassEncoder | null = null;
  /**
   * Operations in a batch. It adapts to their time: slow kernels are submitted one by one, and quick ones by the
   * hundred.
   */
  private operationLimit = 4;
  /** Made ahead for the next batch, with an open pass if the last one began with a dispatch. */
  private spare: { readonly encoder: GPUCommandEncoder; readonly pass: GPUComputePassEncoder | null } | null =
    null;
  private beganWithPass = false;
  /** The page of a small read, whose unmapping the host need not wait for. */
  private stillMapped: ReadbackPage | null = null;
  private isDraining = false;
  private lastRetiredAt = 0n;
  private estimatedUpTo = 0n;

  constructor(
    private readonly device: GPUDevice,
    private readonly host: HostLink,
    private readonly faults: Faults,
  ) {
    this.queue = device.queue;
    this.arena = new UploadArena(device);
    this.uploadPages = new UploadPages(device);
    this.readbackPages = new PagePool((capacity) => new ReadbackPage(device, capacity));
    this.timestamps = device.features.has('timestamp-query') ? new Timestamps(device) : null;
  }

  get isRunning(): boolean {
    return this.inFlight.length > 0;
  }

  get isSaturated(): boolean {
    return this.inFlight.length >= (this.isDraining ? 1 : MAX_IN_FLIGHT);
  }

  /** When the unsubmitted batch began, if there is one. */
  get openedAt(): number | null {
    return this.open?.openedAt ?? null;
  }

  /** For one operation outside a compute pass. */
  encoder(): GPUCommandEncoder {
    const { encoder } = this.addOperation();
    this.endPass();
    return encoder;
  }

  /** For one dispatch. */
  pass(): GPUComputePassEncoder {
    const batch = this.addOperation();
    this.beganWithPass ||= batch.operations === 1;
    this.openPass ??= batch.encoder.beginComputePass();
    return this.openPass;
  }

  writeChunk(buffer: GPUBuffer, offset: number, size: number, write: (bytes: Uint8Array) => void): void {
    const page = this.uploadPages.fill(size, write);
    this.encoder().copyBufferToBuffer(page, 0, buffer, offset, size);
    this.submit();
    this.uploadPages.recycle(page).catch(this.onRejection);
  }

  /** Better where the device's memory is the host's, for Dawn can then write in place. */
  writeChunkDirectly(buffer: GPUBuffer, offset: number, bytes: Uint8Array<ArrayBuffer>): void {
    this.submit();
    this.queue.writeBuffer(buffer, offset, bytes);
    this.submitEmptyBatch();
  }

  read(buffer: GPUBuffer, offset: number, size: number, receive: Receiver): void {
    if (this.open?.readback?.hasRoomFor(size) === false) this.submit();
    const encoder = this.encoder();
    this.open!.readback ??= this.readbackPages.take(size);
    this.open!.readback.add(encoder, buffer, offset, size, receive);
  }

  timestamp(mark: TimeMark): void {
    const encoder = this.encoder();
    const index = this.open!.marks.push(mark) - 1;
    this.timestamps?.write(encoder, index);
  }

  /** Operations that were written before this can still use the buffer. */
  destroy(buffer: GPUBuffer): void {
    this.addOperation().garbage.push(buffer);
  }

  /** Dawn keeps the memory of a destroyed buffer until a later submission has finished. This makes such a submission. */
  reclaimMemory(): void {
    this.submit();
    this.submitEmptyBatch();
  }

  /** Counts as saturated until the memory of all destroyed buffers is free. */
  drain(): void {
    this.reclaimMemory();
    this.isDraining = true;
  }

  endCommand(serial: number): void {
    const batch = this.open ?? this.inFlight.at(-1);
    if (batch) batch.serial = serial;
    else if (this.faults.first === null) this.host.complete(serial);
  }

  /** Uses the wait for the GPU for work that would otherwise delay the next command. */
  prepareNext(): void {
    this.unmapPage();
    if (this.spare || this.open) return;
    const encoder = this.device.createCommandEncoder();
    this.spare = { encoder, pass: this.beganWithPass ? encoder.beginComputePass() : null };
  }

  submitIfFull(): void {
    const batch = this.open;
    if (!batch) return;
    // A command's two timestamps stay together where they can: between batches the GPU may stand idle.
    const isTiming = batch.marks.at(-1)?.edge === Edge.Start;
    const limit = this.operationLimit + (isTiming ? MAX_BATCH_OPERATIONS : 0);
    if (batch.operations >= limit || batch.marks.length === MAX_TIMESTAMPS || this.arena.isFull)
      this.submit();
  }

  submit(): void {
    const batch = this.open;
    if (!batch) return;
    this.endPass();
    this.open = null;
    if (batch.marks.length > 0 && this.timestamps) this.readTimestamps(batch, this.timestamps);
    this.arena.upload(this.queue);
    batch.submittedAt = nanoseconds();
    this.queue.submit([batch.encoder.finish()]);
    for (const buffer of batch.garbage) buffer.destroy();
    this.inFlight.push(batch);
    (batch.readback?.map() ?? this.queue.onSubmittedWorkDone()).then(() => {
      batch.done = true;
    }, this.onRejection);
  }

  /**
   * Returns whether any batch had finished. After a fault none counts, because a lost device reports them all as
   * finished.
   */
  retire(): boolean {
    const before = this.inFlight.length;
    while (this.inFlight[0]?.done && this.faults.first === null) {
      const batch = this.inFlight.shift()!;
      if (batch.readback) {
        batch.readback.deliver();
        this.unmapPage();
        this.stillMapped = batch.readback;
        if (batch.readback.capacity > INLINE_BYTES) this.unmapPage();
      }
      if (batch.marks.length > 0 && !this.timestamps) this.estimateTimes(batch);
      if (batch.serial !== null) this.host.complete(batch.serial);
      this.adaptLimit(batch);
    }
    this.isDraining &&= this.isRunning;
    return this.inFlight.length < before;
  }

  private addOperation(): Batch {
    if (!this.open) {
      this.open = new Batch(this.spare?.encoder ?? this.device.createCommandEncoder());
      this.openPass = this.spare?.pass ?? null;
      this.spare = null;
      this.beganWithPass = false;
    }
    this.open.operations++;
    return this.open;
  }

  private unmapPage(): void {
    const page = this.stillMapped;
    if (!page) return;
    page.unmap();
    this.readbackPages.putBack(page, page.capacity);
    this.stillMapped = null;
  }

  private submitEmptyBatch(): void {
    this.addOperation();
    this.submit();
  }

  private endPass(): void {
    this.openPass?.end();
    this.openPass = null;
  }

  private readTimestamps(batch: Batch, timestamps: Timestamps): void {
    const resolved = timestamps.resolve(batch.encoder, batch.marks.length);
    batch.readback ??= this.readbackPages.take(0);
    batch.readback.add(batch.encoder, resolved, 0, batch.marks.length * 8, (bytes) => {
      const gpuTimes = new BigUint64Array(bytes.buffer, bytes.byteOffset, batch.marks.length);
      // After estimated times, the next ones must not start earlier.
      const times = timestamps.read(
        gpuTimes,
        this.estimatedUpTo > batch.submittedAt ? this.estimatedUpTo : batch.submittedAt,
      );
      if (times) this.host.post({ kind: 'times', marks: batch.marks, times });
      else this.estimateTimes(batch);
    });
  }

  /** Without GPU timestamps, the batch's own time is shared out evenly. */
  private estimateTimes(batch: Batch): void {
    const start = this.startOf(batch);
    const step = (nanoseconds() - start) / BigInt(Math.max(1, batch.marks.length - 1));
    const times = batch.marks.map((_, index) => start + step * BigInt(index));
    this.estimatedUpTo = times.at(-1)!;
    this.host.post({ kind: 'times', marks: batch.marks, times });
  }

  private startOf(batch: Batch): bigint {
    return batch.submittedAt > this.lastRetiredAt ? batch.submittedAt : this.lastRetiredAt;
  }

  private adaptLimit(batch: Batch): void {
    const now = nanoseconds();
    const milliseconds = Number(now - this.startOf(batch)) / 1e6;
    this.lastRetiredAt = now;
    if (milliseconds > TARGET_BATCH_MILLISECONDS) {
      this.operationLimit = Math.ceil((batch.operations * TARGET_BATCH_MILLISECONDS) / milliseconds);
    } else if (batch.operations >= this.operationLimit) {
      this.operationLimit = Math.min(this.operationLimit * 2, MAX_BATCH_OPERATIONS);
    }
  }

  private readonly onRejection = (error: Error): void =>
    this.faults.add(`a WebGPU buffer could not be mapped: ${error.message || error.name}`);
}
