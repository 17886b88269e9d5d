import { milliseconds } from '../../../host/clock';
import { type MessagePort, receiveMessageOnPort } from '../../../host/workers';
import { Parking, type PipelineDescription, Slot, type WorkerMessage, type WorkerSetup } from '../protocol';
import { SharedCopy } from '../shared-copy';
import { changesBefore } from '../spin';
import { CopyHelpers } from './copy-helpers';

/** The worker's end of the shared state and the port. */
export class HostLink {
  readonly ring: Uint32Array;
  readonly mailbox: Uint8Array;
  readonly helpers: CopyHelpers;
  private readonly control: Int32Array;
  private readonly port: MessagePort;
  private readonly sharedCopy: SharedCopy;

  constructor({ shared, port }: WorkerSetup) {
    this.ring = shared.ring;
    this.mailbox = shared.mailbox;
    this.control = shared.control;
    this.port = port;
    this.sharedCopy = new SharedCopy(shared.sharedCopy);
    this.helpers = new CopyHelpers(this.sharedCopy);
  }

  get head(): number {
    return Atomics.load(this.control, Slot.Head);
  }

  /** Spins for that long at most. */
  headMovesWithin(limitMs: number, tail: number): boolean {
    return changesBefore(milliseconds() + limitMs, this.control, Slot.Head, tail);
  }

  get parkingRequested(): boolean {
    return Atomics.load(this.control, Slot.Parking) === Parking.Requested;
  }

  releaseRingUpTo(tail: number): void {
    Atomics.store(this.control, Slot.Tail, tail);
    this.announce();
  }

  complete(serial: number): void {
    Atomics.store(this.control, Slot.Completed, serial);
    this.announce();
  }

  post(message: WorkerMessage, transfer: ArrayBuffer[] = []): void {
    this.port.postMessage(message, transfer);
    Atomics.add(this.control, Slot.Messages, 1);
    this.announce();
  }

  /** Copies to or from the host's memory. The host is blocked meanwhile, and helps with the copy. */
  copyTogether(target: bigint, source: bigint, size: number): void {
    this.sharedCopy.run(target, source, size, () => this.announce());
  }

  takePipelineDescription(): PipelineDescription {
    return receiveMessageOnPort(this.port)!.message;
  }

  takeSentBytes(): Uint8Array<ArrayBuffer> {
    const bytes = new Uint8Array<ArrayBuffer>(receiveMessageOnPort(this.port)!.message);
    Atomics.sub(this.control, Slot.SentBytes, bytes.length);
    return bytes;
  }

  /** @param tail Wakes for records past this position; if null, records do not wake it. */
  sleep(tail: number | null, limitMs: number): void {
    const rings = Atomics.load(this.control, Slot.Doorbell);
    if (tail !== null) Atomics.store(this.control, Slot.Sleeping, 1);
    const idle = tail === null || (tail === this.head && !this.parkingRequested);
    if (idle) Atomics.wait(this.control, Slot.Doorbell, rings, limitMs);
    Atomics.store(this.control, Slot.Sleeping, 0);
  }

  /** Returns only if the host needs the worker again. */
  park(): void {
    Atomics.compareExchange(this.control, Slot.Parking, Parking.Requested, Parking.Parked);
    this.announce();
    while (Atomics.wait(this.control, Slot.Parking, Parking.Parked) !== 'not-equal');
  }

  markEnded(): void {
    Atomics.store(this.control, Slot.Parking, Parking.Ended);
    this.announce();
  }

  private announce(): void {
    Atomics.add(this.control, Slot.Progress, 1);
    Atomics.notify(this.control, Slot.Progress);
  }
}
