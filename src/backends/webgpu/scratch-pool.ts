import { NotReady } from '../translating/not-ready';
import type { Allocator } from './allocator';
import type { Span } from './operations';

const MIN_SIZE = 64 << 10;
const MAX_KEPT_SIZE = 32 << 20;
/** A launch may borrow for its packed arguments, its printing and its private variables at once. */
const MAX_KEPT = 3;

/** The buffers that commands borrow. Operations run in order, so the next borrower may have one at once. */
export class ScratchPool {
  /** How often one has been lent. */
  loans = 0;
  /** Smallest first. */
  private readonly idle: Span[] = [];
  private mayDefer = false;

  constructor(private readonly allocator: Allocator) {}

  /**
   * Lets a command borrow, and then frees what is not worth keeping.
   * @param mayDefer If so, it throws `NotReady` rather than wait for a new buffer, which is kept for the next try. The
   * command must change nothing but scratch buffers until it has borrowed its last.
   */
  serve(command: { encode(): void }, mayDefer: boolean): void {
    const { loans } = this;
    this.mayDefer = mayDefer;
    try {
      command.encode();
    } catch (error) {
      if (!(error instanceof NotReady)) this.trim();
      throw error;
    }
    if (this.loans !== loans) this.trim();
  }

  /** Lends a buffer of at least that size. */
  lend<Result>(size: number, use: (scratch: Span) => Result): Result {
    const scratch = this.take(size);
    this.loans++;
    try {
      return use(scratch);
    } finally {
      this.putBack(scratch);
    }
  }

  private take(size: number): Span {
    const { allocator, idle, mayDefer } = this;
    const generous = Math.max(MIN_SIZE, 2 ** Math.ceil(Math.log2(size)));
    const at = idle.findIndex((each) => each.size >= size);
    const scratch =
      at < 0
        ? allocator.allocate(generous <= MAX_KEPT_SIZE ? generous : size, mayDefer)
        : idle.splice(at, 1)[0]!;
    try {
      allocator.requireMade(scratch.buffer, mayDefer);
    } catch (error) {
      if (error instanceof NotReady) this.putBack(scratch);
      else allocator.free(scratch);
      throw error;
    }
    return scratch;
  }

  private putBack(scratch: Span): void {
    this.idle.push(scratch);
    this.idle.sort((a, b) => a.size - b.size);
  }

  private trim(): void {
    const { allocator, idle } = this;
    while (idle.length > 0 && idle.at(-1)!.size > MAX_KEPT_SIZE) allocator.free(idle.pop()!);
    while (idle.length > MAX_KEPT) allocator.free(idle.shift()!);
  }
}
