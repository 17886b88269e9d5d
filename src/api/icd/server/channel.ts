/** The server's end of the shared memory: the header, and the lanes on which calls arrive. */
import type { Helpers } from '../helpers';
import { HEAP_START, Header, Lane as Layout, PREFETCH_BYTES, STEP_BYTES, Step, Turn } from '../protocol';

/** An unsigned 64-bit value. It is a BigInt only if a number cannot hold it. */
export type Word = number | bigint;

const TWO_32 = 2 ** 32;
export const DATA_BYTES = Layout.Bytes - Layout.Data;
/** Leaves room for the step that ends the list. */
const MAX_STEPS = (Layout.Data - Layout.Steps) / STEP_BYTES - 1;

export function readWord(view: DataView, at: number): Word {
  const high = view.getUint32(at + 4, true);
  return high < 2 ** 21 ? high * TWO_32 + view.getUint32(at, true) : view.getBigUint64(at, true);
}

/** A negative number is stored as C would. */
export function writeWord(view: DataView, at: number, word: Word): void {
  if (typeof word === 'bigint') {
    view.setBigUint64(at, word, true);
    return;
  }
  view.setUint32(at, word >>> 0, true);
  view.setUint32(at + 4, Math.floor(word / TWO_32) >>> 0, true);
}

export class Channel {
  readonly view: DataView;
  readonly bytes: Uint8Array;
  readonly counters: Uint32Array;
  /** Of the header, in this process and in the client. */
  readonly address: number;
  readonly clientAddress: number;
  private readonly lanes: Lane[] = [];

  /** @param onClientDeath Must not return. */
  constructor(
    readonly helpers: Helpers,
    readonly onClientDeath: () => never,
  ) {
    this.address = helpers.map(0, HEAP_START, false);
    if (!this.address) throw new Error('the server has no room for its shared memory: is ulimit -v set?');
    const memory = helpers.view(this.address, HEAP_START);
    this.view = new DataView(memory);
    this.bytes = new Uint8Array(memory);
    this.counters = new Uint32Array(memory);
    this.clientAddress = this.headerAddress(Header.Base);
  }

  load(offset: number): number {
    return Atomics.load(this.counters, offset >> 2);
  }

  store(offset: number, value: number): void {
    Atomics.store(this.counters, offset >> 2, value);
  }

  headerAddress(offset: number): number {
    return Number(readWord(this.view, offset));
  }

  lane(index: number): Lane {
    this.lanes[index] ??= new Lane(this, Header.Bytes + index * Layout.Bytes);
    return this.lanes[index];
  }
}

/** One thread's call: its arguments, and the steps that the thread is to run. */
export class Lane {
  /** Where steps leave their bytes. */
  readonly data: Uint8Array;
  /** Whether a call has arrived that has not been answered. */
  isOpen = false;
  private readonly view: DataView;
  private stepCount = 0;
  private dataUsed = 0;
  private isRunningSteps = false;

  constructor(
    private readonly channel: Channel,
    private readonly start: number,
  ) {
    this.view = channel.view;
    this.data = channel.bytes.subarray(start + Layout.Data, start + Layout.Bytes);
  }

  get functionIndex(): number {
    return this.view.getUint32(this.start + Layout.Function, true);
  }

  /** Opens the lane if a new call has arrived. */
  accept(): boolean {
    if (this.isOpen || this.channel.load(this.start + Layout.Turn) !== Turn.Call) return false;
    this.isOpen = true;
    return true;
  }

  word(at: number): Word {
    return readWord(this.view, this.start + Layout.Words + 8 * at);
  }

  /** Where in the channel the bytes behind an argument lie, or -1 if they did not come with the call. */
  prefetched(at: number): number {
    const isThere = this.view.getUint32(this.start + Layout.Prefetched, true) & (1 << at);
    return isThere ? this.start + Layout.Prefetch + at * PREFETCH_BYTES : -1;
  }

  /** Adds a step to those that the thread runs next. */
  add(step: number, ...operands: Word[]): void {
    if (this.stepCount === MAX_STEPS) this.startSteps();
    this.append(step, operands);
  }

  /** Adds steps that write these bytes into the client's memory. */
  poke(address: number, bytes: Uint8Array): void {
    for (let done = 0; done < bytes.length; ) {
      if (this.dataUsed === DATA_BYTES || this.stepCount === MAX_STEPS) this.startSteps();
      this.finishSteps();
      const size = Math.min(bytes.length - done, DATA_BYTES - this.dataUsed);
      this.data.set(size === bytes.length ? bytes : bytes.subarray(done, done + size), this.dataUsed);
      const from = this.channel.clientAddress + this.start + Layout.Data + this.dataUsed;
      this.append(Step.Copy, [address + done, from, size, 1, 0, 1, 0]);
      this.dataUsed += size;
      done += size;
    }
  }

  /** Has the thread run one step, after those that were added, and gives its result. */
  run(step: number, ...operands: Word[]): number {
    this.add(step, ...operands);
    this.startSteps();
    this.finishSteps();
    return Number(readWord(this.view, this.start + Layout.Result));
  }

  startSteps(): void {
    this.append(Step.Yield, []);
    this.isRunningSteps = true;
    this.handOver(Turn.Client);
  }

  finishSteps(): void {
    if (!this.isRunningSteps) return;
    this.isRunningSteps = false;
    if (!this.channel.helpers.awaitSteps(this.channel.address + this.start)) this.channel.onClientDeath();
  }

  /** Ends the call, once the thread has run the steps that were added. */
  answer(result: Word): void {
    this.append(Step.Return, [result]);
    this.isOpen = false;
    this.handOver(Turn.Answer);
  }

  private append(step: number, operands: readonly Word[]): void {
    this.finishSteps();
    const at = this.start + Layout.Steps + this.stepCount++ * STEP_BYTES;
    writeWord(this.view, at, step);
    for (let index = 0; index < operands.length; index++)
      writeWord(this.view, at + 8 * (index + 1), operands[index]!);
  }

  private handOver(turn: number): void {
    const { channel, start } = this;
    this.stepCount = this.dataUsed = 0;
    channel.store(start + Layout.Turn, turn);
    if (channel.load(start + Layout.ClientWaits)) channel.helpers.wake(channel.address + start + Layout.Turn);
  }
}
