/** Moves bytes to and from the other process, in the order in which a driver inside it would touch them. */
import type { BackendEvent } from '../../backends/backend';
import { endOf, type Footprint, linearFootprint } from '../../backends/formats/footprint';
import { CL } from '../../spec/constants';
import {
  type ForeignPointer,
  type ForeignProcess,
  type ForeignRange,
  rangesOverlap,
  type SharedBlock,
} from './foreign-memory';

/** Rows of the other process's memory, and the block that stands in for them. Both may be the same memory. */
export interface StandIn {
  readonly pointer: ForeignPointer;
  readonly footprint: Footprint;
  readonly block: SharedBlock;
}

/** A read into a block, whose bytes have yet to reach the other process. */
interface Delivery extends StandIn, ForeignRange {
  readonly event: BackendEvent;
  /** Deliveries with the same one end in the order of their submission. */
  readonly sequence: object;
}

/** Past these, a read first waits for the oldest. */
const MAX_DELIVERIES = 1024;
const MAX_UNDELIVERED_BYTES = 1 << 30;

export class ForeignHost {
  private deliveries: Delivery[] = [];
  private undeliveredBytes = 0;
  private isWatching = false;

  constructor(readonly process: ForeignProcess) {}

  /** Lends `use` a copy of the bytes at a pointer. */
  withCopyOf<Result>(pointer: ForeignPointer, size: number, use: (bytes: Uint8Array) => Result): Result {
    const block = this.process.share(size);
    try {
      const standIn = { pointer, footprint: linearFootprint(0, size), block };
      this.awaitReadsInto(rangeOf(standIn));
      this.fetch(standIn);
      return use(block.bytes);
    } finally {
      block.drop();
    }
  }

  fetch({ pointer, footprint, block }: StandIn): void {
    this.copy(block.address, pointer.address, footprint);
  }

  store({ pointer, footprint, block }: StandIn): void {
    this.copy(pointer.address, block.address, footprint);
  }

  /** Stores the block once `event` has completed. */
  expect(standIn: StandIn, event: BackendEvent, sequence: object): void {
    event.hold();
    standIn.block.hold();
    this.undeliveredBytes += standIn.block.bytes.length;
    this.deliveries.push({ ...standIn, ...rangeOf(standIn), event, sequence });
    while (this.deliveries.length > MAX_DELIVERIES || this.isOverBudget)
      this.deliver(this.deliveries.shift()!);
    if (!this.isWatching) void this.watch();
  }

  /** Call it before the program can learn that any command has ended. */
  deliverEnded(): void {
    if (this.deliveries.length === 0) return;
    const running = new Set<object>();
    this.deliverIf(({ event, sequence }) => {
      if (!running.has(sequence) && event.status() <= CL.COMPLETE) return true;
      running.add(sequence);
      return false;
    });
  }

  /** @param sequence Of a later read. Those that end before it in any case need no wait. */
  awaitReadsInto(range: ForeignRange, sequence: object | null = null): void {
    const mustWait = (delivery: Delivery) => delivery.sequence !== sequence && rangesOverlap(delivery, range);
    const last = this.deliveries.findLastIndex(mustWait);
    if (last < 0) return;
    // The earlier ones of their sequences go first, or they could later overwrite these bytes.
    const sequences = new Set(this.deliveries.filter(mustWait).map((delivery) => delivery.sequence));
    this.deliverIf((delivery, at) => at <= last && sequences.has(delivery.sequence));
  }

  private get isOverBudget(): boolean {
    return this.deliveries.length > 1 && this.undeliveredBytes > MAX_UNDELIVERED_BYTES;
  }

  private deliverIf(isDue: (delivery: Delivery, at: number) => boolean): void {
    const all = this.deliveries;
    const due = all.map(isDue);
    this.deliveries = all.filter((_, at) => !due[at]);
    for (const [at, delivery] of all.entries()) if (due[at]) this.deliver(delivery);
  }

  private deliver(delivery: Delivery): void {
    const { event, block } = delivery;
    event.wait();
    if (event.status() === CL.COMPLETE) this.store(delivery);
    this.undeliveredBytes -= block.bytes.length;
    event.release();
    block.drop();
  }

  /** A program may watch its memory, and make no call at all. */
  private async watch(): Promise<void> {
    this.isWatching = true;
    await null;
    while (this.deliveries.length > 0) {
      await this.deliveries[0]!.event.settled();
      this.deliverEnded();
    }
    this.isWatching = false;
  }

  private copy(to: number, from: number, footprint: Footprint): void {
    if (to === from) return;
    this.process.startCopy(to, from, footprint);
    this.process.finishCopy();
  }
}

export function rangeOf({ pointer, footprint }: Omit<StandIn, 'block'>): ForeignRange {
  return { start: pointer.address + footprint.offset, end: pointer.address + endOf(footprint) };
}

/** The C driver sets `host` before the first call. From then on, all host pointers are foreign. */
export const foreign: { host: ForeignHost | null } = { host: null };
