/** The program, as far as the server can reach into it. One of its threads does the reaching. */
import { readSync } from 'node:fs';
import type { Footprint } from '../../../backends/formats/footprint';
import { isTight } from '../../../backends/formats/footprint';
import { CLError } from '../../../common/error';
import { volumeOf } from '../../../common/size3';
import { pollUntil } from '../../../host/thread-exit';
import {
  ForeignPointer,
  type ForeignProcess,
  type ForeignRange,
  type SharedBlock,
} from '../../../objects/queue/foreign-memory';
import { Header, Service, Step } from '../protocol';
import { type Channel, DATA_BYTES, type Lane } from './channel';
import { Reservations } from './reservations';
import { SharedHeap } from './shared-heap';

const STANDARD_OUTPUT = 1;

export class Client implements ForeignProcess {
  /** The lane of the call that is being served. */
  caller: Lane | null = null;
  private readonly heap: SharedHeap;
  private readonly reservations: Reservations;
  private printedBytes = 0;

  constructor(readonly channel: Channel) {
    this.heap = new SharedHeap(channel.helpers, (offset, size) => this.lane.run(Step.Map, offset, size));
    this.reservations = new Reservations(
      channel.load(Header.PageSize),
      (address, size) => this.lane.run(Step.Reserve, address, size) === 1,
      (address, size) => this.lane.run(Step.Unreserve, address, size),
    );
  }

  /** Outside any call, a thread of the driver's own runs the steps. */
  private get lane(): Lane {
    if (this.caller) return this.caller;
    const lane = this.channel.lane(Service.Steps);
    pollUntil(() => lane.isOpen || lane.accept(), Infinity);
    return lane;
  }

  share(size: number): SharedBlock {
    return this.heap.take(size);
  }

  startCopy(to: number, from: number, footprint: Footprint): void {
    const { offset, region, rowPitch, slicePitch } = footprint;
    const [width, rows, slices] = isTight(footprint) ? [volumeOf(region), 1, 1] : region;
    const { lane } = this;
    lane.add(Step.Copy, to + offset, from + offset, width, rows, rowPitch, slices, slicePitch);
    lane.startSteps();
  }

  finishCopy(): void {
    this.lane.finishSteps();
  }

  reserve(range: ForeignRange): boolean {
    return this.reservations.add(range);
  }

  unreserve(range: ForeignRange): void {
    this.reservations.delete(range);
  }

  callStack(): string | null {
    return this.caller && this.textOf(Step.CallStack).trimEnd();
  }

  workingFolder(): string {
    return this.textOf(Step.WorkingFolder);
  }

  /** As many of these bytes as the program has. */
  readUpTo(address: number, size: number): Buffer {
    const pieces: Buffer[] = [];
    for (let done = 0; done < size; done += DATA_BYTES) {
      const piece = this.peek(address + done, Math.min(size - done, DATA_BYTES), false);
      pieces.push(piece);
      if (piece.length < DATA_BYTES) break;
    }
    return Buffer.concat(pieces);
  }

  read(address: number, size: number, name: string): Buffer {
    const bytes = this.readUpTo(address, size);
    if (bytes.length === size) return bytes;
    throw unreadable(name, address + bytes.length);
  }

  /** Without its NUL. */
  readString(address: number, name: string): Buffer {
    const pieces: Buffer[] = [];
    for (let at = address; ; at += DATA_BYTES) {
      const piece = this.peek(at, DATA_BYTES, true);
      if (piece.at(-1) === 0) return Buffer.concat([...pieces, piece.subarray(0, -1)]);
      if (piece.length < DATA_BYTES) throw unreadable(name, at + piece.length);
      pieces.push(piece);
    }
  }

  /** Passes on what kernels have printed. It goes to where the program's standard output leads now. */
  relayOutput(): void {
    const start = this.printedBytes;
    for (let count = 1; count > 0; this.printedBytes += count) {
      const { lane } = this;
      count = readSync(STANDARD_OUTPUT, lane.data, 0, DATA_BYTES, this.printedBytes);
      if (count > 0) lane.run(Step.Print, count);
    }
    if (this.printedBytes > start) this.channel.helpers.discard(STANDARD_OUTPUT, 0, this.printedBytes);
  }

  private peek(address: number, size: number, isString: boolean): Buffer {
    const { lane } = this;
    return Buffer.from(lane.data.subarray(0, lane.run(Step.Peek, address, size, Number(isString))));
  }

  private textOf(step: number): string {
    const { lane } = this;
    return Buffer.from(lane.data.subarray(0, lane.run(step))).toString();
  }
}

function unreadable(name: string, address: number): CLError {
  return new CLError(
    'CL_INVALID_VALUE',
    `${name} leads to ${new ForeignPointer(address)}, which cannot be read`,
  );
}
