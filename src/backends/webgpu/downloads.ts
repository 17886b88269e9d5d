import { MAX_BYTES_IN_FLIGHT } from '../in-flight';
import type { Connection } from './connection';
import { addressOf } from './host-address';
import { forEachChunk, type Operations, type Span } from './operations';
import { INLINE_BYTES, Sink } from './protocol';
import type { Timeline } from './timeline';

/** Takes a read's bytes in order, a chunk at a time. `at` is the chunk's offset within the read. */
export type Deliver = (chunk: Uint8Array, at: number) => void;

interface AwaitedChunk {
  readonly deliver: Deliver;
  readonly at: number;
}

/** The part of one block of host memory that reads have yet to fill, and the last of those reads. */
interface Claim {
  start: number;
  end: number;
  serial: number;
}

/**
 * Brings GPU memory to the host. The worker only writes to the user's memory while the user's thread waits for it.
 * Otherwise the bytes come as messages, and this thread delivers them.
 */
export class Downloads {
  private awaited: AwaitedChunk[] = [];
  private delivered = 0;
  private undeliveredBytes = 0;
  private readonly claims = new WeakMap<ArrayBufferLike, Claim>();

  constructor(
    private readonly connection: Connection,
    private readonly operations: Operations,
    private readonly timeline: Timeline,
  ) {
    connection.listeners.data = ({ bytes }) => this.receive(bytes);
  }

  /** The caller must wait for the command, then call the result. */
  readNow(source: Span, host: Uint8Array): () => void {
    if (source.size <= INLINE_BYTES) {
      this.operations.read(source, Sink.Mailbox);
      return () => host.set(this.connection.shared.mailbox.subarray(0, source.size));
    }
    const address = addressOf(host);
    if (address === null) {
      this.readLater(source, (chunk, at) => host.set(chunk, at));
    } else {
      this.awaitReadsInto(host);
      forEachChunk(source, (chunk, at) => this.operations.read(chunk, Sink.Address, address + BigInt(at)));
    }
    return () => {};
  }

  hasRoomFor(bytes: number): boolean {
    return this.undeliveredBytes + bytes <= MAX_BYTES_IN_FLIGHT;
  }

  readLater(source: Span, deliver: Deliver): void {
    this.connection.receiveMessages();
    if (this.undeliveredBytes > MAX_BYTES_IN_FLIGHT) {
      this.operations.ring.publish();
      this.connection.waitUntil(() => this.undeliveredBytes <= MAX_BYTES_IN_FLIGHT);
    }
    forEachChunk(source, (chunk, at) => {
      this.awaited.push({ deliver, at });
      this.undeliveredBytes += chunk.size;
      this.operations.read(chunk, Sink.Message);
    });
  }

  /** Notes that a command will write to this memory. */
  claim(host: Uint8Array, serial: number): void {
    const claim = { start: host.byteOffset, end: host.byteOffset + host.length, serial };
    const earlier = this.claims.get(host.buffer);
    if (earlier && !this.timeline.hasCompleted(earlier.serial)) {
      claim.start = Math.min(claim.start, earlier.start);
      claim.end = Math.max(claim.end, earlier.end);
    }
    this.claims.set(host.buffer, claim);
  }

  awaitReadsInto(host: Uint8Array): void {
    if (this.undeliveredBytes === 0) return;
    const claim = this.claims.get(host.buffer);
    if (claim && claim.start < host.byteOffset + host.length && host.byteOffset < claim.end) {
      this.timeline.complete(claim.serial);
    }
  }

  private receive(bytes: Uint8Array): void {
    const { deliver, at } = this.awaited[this.delivered++]!;
    if (this.delivered * 2 >= this.awaited.length) {
      this.awaited = this.awaited.slice(this.delivered);
      this.delivered = 0;
    }
    this.undeliveredBytes -= bytes.length;
    deliver(bytes, at);
  }
}

/** Puts the chunks of a read together, for those who need all of it at once. */
export function whenWhole(size: number, use: (bytes: Uint8Array) => void): Deliver {
  let whole: Uint8Array | undefined;
  return (chunk, at) => {
    if (chunk.length === size) {
      use(chunk);
      return;
    }
    whole ??= new Uint8Array(size);
    whole.set(chunk, at);
    if (at + chunk.length === size) use(whole);
  };
}
