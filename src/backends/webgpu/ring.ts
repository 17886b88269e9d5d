import type { Connection } from './connection';
import { headerOf, Op, RING_WORDS, Slot } from './protocol';

/** Appends records to the shared ring. A host that runs ahead waits here for room, so memory stays bounded. */
export class RingWriter {
  readonly words: Uint32Array;
  readonly bytes: Uint8Array;
  private readonly control: Int32Array;
  private head = 0;
  /** While `recordsOf` runs, where each new record starts. */
  private starts: number[] | null = null;
  /** The ring is known to be free up to here, so records that end before it need not read the worker's position. */
  private knownFreeEnd = RING_WORDS;

  constructor(private readonly connection: Connection) {
    this.words = connection.shared.ring;
    this.bytes = new Uint8Array(this.words.buffer);
    this.control = connection.shared.control;
  }

  /** Starts a record, and returns where its operands go. Fill them in before the next call. */
  append(op: number, operands: number): number {
    const length = operands + 1;
    if (this.head + length >= this.knownFreeEnd) this.makeRoom(length);
    const start = this.head;
    this.words[start] = headerOf(op, length);
    this.head += length;
    this.starts?.push(start);
    return start + 1;
  }

  /** Appends whole records, which fill a small part of the ring at most. */
  appendRecords(records: Uint32Array): void {
    if (this.head + records.length >= this.knownFreeEnd) this.makeRoom(records.length);
    this.words.set(records, this.head);
    this.head += records.length;
  }

  /** Lets a command write its records, and returns where each of them starts. */
  recordsOf(command: { encode(): void }): number[] {
    this.starts = [];
    try {
      command.encode();
      return this.starts;
    } finally {
      this.starts = null;
    }
  }

  /** Lets the worker see the records so far. */
  publish(): void {
    Atomics.store(this.control, Slot.Head, this.head);
    if (Atomics.load(this.control, Slot.Sleeping) === 1) this.connection.wakeWorker();
  }

  /** Waits until the worker has taken every record, which is long before the GPU has done them. */
  drain(): void {
    this.waitFor(() => this.tail === this.head);
  }

  get isHalfFull(): boolean {
    return (this.head - this.tail + RING_WORDS) % RING_WORDS > RING_WORDS / 2;
  }

  private get tail(): number {
    return Atomics.load(this.control, Slot.Tail);
  }

  /** The head never catches up with the tail, because that would look like an empty ring. */
  private makeRoom(length: number): void {
    if (this.head + length >= RING_WORDS) {
      this.waitFor(() => this.tail > length && this.tail <= this.head);
      this.words[this.head] = Op.Wrap;
      this.head = 0;
    } else {
      this.waitFor(() => this.tail <= this.head || this.tail > this.head + length);
    }
    const { tail } = this;
    this.knownFreeEnd = tail > this.head ? tail : RING_WORDS;
  }

  private waitFor(condition: () => boolean): void {
    this.publish();
    if (!this.connection.waitUntil(condition)) throw this.connection.lossError();
  }
}
