/**
 * The launch that is running, as all threads see it. Its groups are cut into chunks, which threads claim in order. Each
 * thread that joins takes a seat, with scratch memory of its own. The calling thread has seat 0.
 */
import type { Size3 } from '../../../common/size3';
import { nanoseconds } from '../../../host/clock';

export interface JobPlan {
  /** The number of the kernel's module. */
  readonly module: number;
  readonly groups: Size3;
  readonly chunkSize: number;
  /** How many workers may join. */
  readonly helpers: number;
  /** The address of seat 0's scratch, and the distance to the next. */
  readonly scratch: number;
  readonly scratchSize: number;
  /** Where the work-items publish their flags, in a scratch. */
  readonly stops: number;
  readonly subGroupSize: number;
  /** The memory must be at least this large. */
  readonly memorySize: number;
}

/** The words from `Fixed.stopFrom` on. Those that threads poll have a cache line each. */
enum Word {
  StopFrom = 0,
  PollsLeft,
  /** OPEN, plus the number of threads that have joined and not left. */
  State = 32,
  /** Changes when workers are called. */
  Call = 64,
  NextChunk = 96,
  NextSeat,
  WantsSignal,
}

const OPEN = 1 << 30;
const WORDS = 128;
const PLAN_NUMBERS = 11;

export class Job {
  private readonly words: Int32Array;
  private readonly numbers: Float64Array;
  /** When the first chunk was claimed, and when a thread last left. */
  readonly times: BigInt64Array;

  constructor(readonly memory: WebAssembly.Memory) {
    this.words = new Int32Array(memory.buffer, 0, WORDS);
    this.times = new BigInt64Array(memory.buffer, 4 * WORDS, 2);
    this.numbers = new Float64Array(memory.buffer, 4 * WORDS + 16, PLAN_NUMBERS);
  }

  /**
   * Only once the last has ended.
   * @param polls See `Fixed.pollsLeft`.
   */
  open(
    { module, groups, chunkSize, helpers, scratch, scratchSize, stops, subGroupSize, memorySize }: JobPlan,
    polls = 0,
  ): void {
    const { words } = this;
    this.numbers.set([
      module,
      ...groups,
      chunkSize,
      helpers,
      scratch,
      scratchSize,
      stops,
      subGroupSize,
      memorySize,
    ]);
    words[Word.StopFrom] = words[Word.NextChunk] = words[Word.NextSeat] = words[Word.WantsSignal] = 0;
    words[Word.PollsLeft] = polls;
    Atomics.store(words, Word.State, OPEN);
  }

  /** Only for a thread that has joined, or the one that opened it. */
  get plan(): JobPlan {
    const at = (index: number): number => this.numbers[index]!;
    return {
      module: at(0),
      groups: [at(1), at(2), at(3)],
      chunkSize: at(4),
      helpers: at(5),
      scratch: at(6),
      scratchSize: at(7),
      stops: at(8),
      subGroupSize: at(9),
      memorySize: at(10),
    };
  }

  get hasEnded(): boolean {
    return Atomics.load(this.words, Word.State) === 0;
  }

  /** How many seats workers have asked for. */
  get seatsTaken(): number {
    return Atomics.load(this.words, Word.NextSeat);
  }

  /** Returns false if no chunk is left. */
  join(): boolean {
    for (;;) {
      const state = Atomics.load(this.words, Word.State);
      if (!(state & OPEN)) return false;
      if (Atomics.compareExchange(this.words, Word.State, state, state + 1) === state) return true;
    }
  }

  takeSeat(): number {
    return Atomics.add(this.words, Word.NextSeat, 1) + 1;
  }

  /** Numbers count from 1. */
  claimChunk(): number {
    return Atomics.add(this.words, Word.NextChunk, 1) + 1;
  }

  /** Lets no more threads join. */
  close(): void {
    Atomics.and(this.words, Word.State, ~OPEN);
  }

  /** Returns whether the job has ended with that, and its caller has asked for a signal. */
  leave(): boolean {
    if (Atomics.sub(this.words, Word.State, 1) !== 1) return false;
    Atomics.notify(this.words, Word.State);
    return Atomics.exchange(this.words, Word.WantsSignal, 0) === 1;
  }

  /** Returns false if it has already ended. */
  askForSignal(): boolean {
    Atomics.store(this.words, Word.WantsSignal, 1);
    return !this.hasEnded;
  }

  /** The first chunk that must not run, or 0. */
  get stopsFrom(): number {
    return Atomics.load(this.words, Word.StopFrom);
  }

  stopFrom(chunk: number): void {
    for (let old = this.stopsFrom; old === 0 || old > chunk; old = this.stopsFrom)
      Atomics.compareExchange(this.words, Word.StopFrom, old, chunk);
  }

  waitForEnd(spinMs: number): void {
    for (let state = -1; state !== 0; state = Atomics.load(this.words, Word.State))
      this.waitWhile(Word.State, state, spinMs);
  }

  get calls(): number {
    return Atomics.load(this.words, Word.Call);
  }

  call(workers: number): void {
    Atomics.add(this.words, Word.Call, 1);
    Atomics.notify(this.words, Word.Call, workers);
  }

  waitForCall(calls: number, spinMs: number): void {
    this.waitWhile(Word.Call, calls, spinMs);
  }

  /** Waking a thread takes longer than a small launch. */
  private waitWhile(word: Word, value: number, spinMs: number): void {
    const until = nanoseconds() + BigInt(Math.round(spinMs * 1e6));
    while (Atomics.load(this.words, word) === value)
      if (nanoseconds() > until) Atomics.wait(this.words, word, value);
  }
}
