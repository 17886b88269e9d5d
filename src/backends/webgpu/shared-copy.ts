import { bytesAt } from './host-address';

/** Enough to share a chunk out evenly. Each piece has a fixed cost. */
const pieceBytesOf = (size: number) => Math.max(512 << 10, Math.ceil(size / 8));
// Indices of the counters.
const UNCLAIMED = 0;
const UNFINISHED = 1;
const FAILED = 2;

export const SHARED_COPY_BYTES = 40;

/**
 * A copy that the worker starts and the waiting host joins in, piece by piece. One huge `memcpy` bypasses the caches,
 * and that of a chunk does not. Copying chunks on one thread would therefore run at half the speed.
 */
export class SharedCopy {
  private readonly counters: Int32Array;
  /** Target address, source address and size. They do not change while any piece is unfinished. */
  private readonly job: BigUint64Array;

  constructor(memory: SharedArrayBuffer) {
    this.counters = new Int32Array(memory, 0, 3);
    this.job = new BigUint64Array(memory, 16, 3);
  }

  /** For the worker. Returns when all is copied, whether or not help came. If it throws, nobody is copying. */
  run(target: bigint, source: bigint, size: number, callForHelp: () => void): void {
    const pieces = Math.ceil(size / pieceBytesOf(size));
    this.job.set([target, source, BigInt(size)]);
    Atomics.store(this.counters, UNFINISHED, pieces);
    Atomics.store(this.counters, UNCLAIMED, pieces);
    callForHelp();
    this.help();
    while (Atomics.load(this.counters, UNFINISHED) > 0);
    if (Atomics.exchange(this.counters, FAILED, 0)) bytesAt(target, size).set(bytesAt(source, size));
  }

  /** Returns whether there was anything to do. */
  help(): boolean {
    let helped = false;
    while (Atomics.load(this.counters, UNCLAIMED) > 0) {
      const piece = Atomics.sub(this.counters, UNCLAIMED, 1) - 1;
      if (piece < 0) break;
      try {
        this.copyPiece(piece);
      } catch {
        // Neither side may leave while the other uses the memory. The worker tries again alone, and reports a failure.
        Atomics.store(this.counters, FAILED, 1);
      }
      Atomics.sub(this.counters, UNFINISHED, 1);
      helped = true;
    }
    return helped;
  }

  private copyPiece(piece: number): void {
    const total = Number(this.job[2]!);
    const start = piece * pieceBytesOf(total);
    const size = Math.min(pieceBytesOf(total), total - start);
    bytesAt(this.job[0]! + BigInt(start), size).set(bytesAt(this.job[1]! + BigInt(start), size));
  }
}
