import { milliseconds } from '../../host/clock';
import { copyMemory } from '../../host/copy-memory';
import { changesBefore } from './spin';

/** Small enough to share a chunk out evenly. Each piece has a fixed cost. */
const PIECE_BYTES = 512 << 10;
// Indices of the counters.
const UNCLAIMED = 0;
const UNFINISHED = 1;
const FAILED = 2;

export const SHARED_COPY_BYTES = 40;

/**
 * A copy that the worker starts and that the waiting host and any helpers join in, piece by piece.
 */
export class SharedCopy {
  private readonly counters: Int32Array;
  /** Target address, source address and size. They do not change while any piece is unfinished. */
  private readonly job: BigUint64Array;

  constructor(readonly memory: SharedArrayBuffer) {
    this.counters = new Int32Array(memory, 0, 3);
    this.job = new BigUint64Array(memory, 16, 3);
  }

  /** For the worker. Returns when all is copied, whether or not help came. If it throws, nobody is copying. */
  run(target: bigint, source: bigint, size: number, callForHelp: () => void): void {
    const pieces = Math.ceil(size / PIECE_BYTES);
    this.job.set([target, source, BigInt(size)]);
    Atomics.store(this.counters, UNFINISHED, pieces);
    Atomics.store(this.counters, UNCLAIMED, pieces);
    Atomics.notify(this.counters, UNCLAIMED);
    callForHelp();
    this.help();
    while (Atomics.load(this.counters, UNFINISHED) > 0);
    if (Atomics.exchange(this.counters, FAILED, 0)) copyMemory(target, source, size);
  }

  /** For a helper. It may return when there are none. */
  awaitPieces(spinMs: number): void {
    const unclaimed = Atomics.load(this.counters, UNCLAIMED);
    if (unclaimed <= 0 && !changesBefore(milliseconds() + spinMs, this.counters, UNCLAIMED, unclaimed))
      Atomics.wait(this.counters, UNCLAIMED, unclaimed);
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
    const start = piece * PIECE_BYTES;
    const size = Math.min(PIECE_BYTES, total - start);
    copyMemory(this.job[0]! + BigInt(start), this.job[1]! + BigInt(start), size);
  }
}
