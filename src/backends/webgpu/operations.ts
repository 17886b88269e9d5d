import type { CLError } from '../../common/error';
import type { Size3 } from '../../common/size3';
import type { Command } from '../command';
import type { Connection } from './connection';
import {
  CHUNK_BYTES,
  Edge,
  LARGE_CHUNK_BYTES,
  LARGE_TRANSFER_BYTES,
  Op,
  type PipelineDescription,
  Slot,
} from './protocol';
import { RingWriter } from './ring';

/** Bytes of a GPU buffer, which the worker knows by number. */
export interface Span {
  readonly buffer: number;
  readonly offset: number;
  readonly size: number;
}

/** `at` is the chunk's offset within the span. */
export function forEachChunk({ buffer, offset, size }: Span, visit: (chunk: Span, at: number) => void): void {
  const step = size >= LARGE_TRANSFER_BYTES ? LARGE_CHUNK_BYTES : CHUNK_BYTES;
  for (let at = 0; at < size; at += step)
    visit({ buffer, offset: offset + at, size: Math.min(step, size - at) }, at);
}

/** One command on its way to the worker. */
export interface CommandEncoder {
  /** Writes its operations. */
  encode(): void;
  /** Whether the same command may get better operations later, so that these are not to be kept. */
  readonly isProvisional?: boolean;
  /** Whether a check may find a fault in it. */
  readonly mayFault?: boolean;
  /** Called after `encode`. It waits for the operations if they may have a fault. */
  awaitFault?(): CLError | null;
  /**
   * Changes a copy of its records into those of an updated command. Returns false if that takes more than new values.
   * @param end Where they end among the bytes.
   */
  amend?(command: Command, records: Uint8Array, end: number): boolean;
  /** Called as soon as it has its serial. */
  conclude(serial: number): void;
}

/** Writes the worker's operations, as `Op` lays them out. Offsets and sizes are multiples of 4, but for reads. */
export class Operations {
  readonly ring: RingWriter;
  private readonly words: Uint32Array;
  private timedSerial: number | null = null;

  constructor(private readonly connection: Connection) {
    this.ring = new RingWriter(connection);
    this.words = this.ring.words;
  }

  endCommand(serial: number, flush: boolean): void {
    const at = this.ring.append(Op.EndCommand, 2);
    this.words[at] = serial;
    this.words[at + 1] = flush ? 1 : 0;
    this.ring.publish();
  }

  /** Without an answer, a failure loses the device. */
  createBuffer(buffer: number, size: number, wantAnswer: boolean): void {
    this.record(Op.CreateBuffer, buffer, size, Number(wantAnswer));
  }

  destroyBuffer(buffer: number): void {
    this.record(Op.DestroyBuffer, buffer);
  }

  createPipeline(pipeline: number, description: PipelineDescription, wantAnswer: boolean): void {
    this.connection.send(description);
    this.record(Op.CreatePipeline, pipeline, Number(wantAnswer));
    // Compiling is no part of a command's time.
    if (this.timedSerial !== null) this.startTiming(this.timedSerial);
  }

  /** Nothing waits for it. A `compiled` message follows. */
  createPipelineAside(pipeline: number, description: PipelineDescription): void {
    this.connection.send(description);
    this.record(Op.CreatePipelineAside, pipeline);
    this.ring.publish();
  }

  destroyPipeline(pipeline: number): void {
    this.record(Op.DestroyPipeline, pipeline);
  }

  /** Returns where in the ring the caller must put the parameters. */
  dispatch(pipeline: number, groups: Size3, bindings: readonly Span[], parameterWords: number): number {
    const { words } = this;
    let at = this.ring.append(Op.Dispatch, 4 + bindings.length * 3 + parameterWords);
    words[at++] = pipeline;
    words[at++] = groups[0];
    words[at++] = groups[1];
    words[at++] = groups[2];
    for (const binding of bindings) {
      words[at++] = binding.buffer;
      words[at++] = binding.offset;
      words[at++] = binding.size;
    }
    return at;
  }

  /** The buffers must differ. */
  copy(source: Span, buffer: number, offset: number): void {
    this.record(Op.Copy, source.buffer, source.offset, buffer, offset, source.size);
  }

  clear({ buffer, offset, size }: Span): void {
    this.record(Op.Clear, buffer, offset, size);
  }

  /** Fewer bytes than a multiple of 4 are padded with anything. */
  write(buffer: number, offset: number, bytes: Uint8Array): void {
    const count = Math.ceil(bytes.length / 4);
    const at = this.ring.append(Op.Write, 3 + count);
    this.words[at] = buffer;
    this.words[at + 1] = offset;
    this.words[at + 2] = count * 4;
    this.ring.bytes.set(bytes, (at + 3) * 4);
  }

  writeFromAddress({ buffer, offset, size }: Span, address: bigint): void {
    this.record(Op.WriteFromAddress, buffer, offset, size, lowWord(address), highWord(address));
  }

  /** Gives the worker a copy of the bytes. */
  writeFromMessage(buffer: number, offset: number, bytes: Uint8Array): void {
    // A Buffer's own `slice` would share the bytes.
    this.connection.send(new Uint8Array(bytes).buffer);
    Atomics.add(this.connection.shared.control, Slot.SentBytes, bytes.length);
    this.record(Op.WriteFromMessage, buffer, offset);
  }

  get sentBytes(): number {
    return Atomics.load(this.connection.shared.control, Slot.SentBytes);
  }

  read({ buffer, offset, size }: Span, sink: number, address = 0n): void {
    this.record(Op.Read, buffer, offset, size, sink, lowWord(address), highWord(address));
  }

  startTiming(serial: number): void {
    this.timedSerial = serial;
    this.record(Op.Timestamp, serial, Edge.Start);
  }

  /** Compiling a pipeline restarts a command's timing. This prevents it, once a first part of the command has run. */
  keepStartTime(): void {
    this.timedSerial = null;
  }

  endTiming(serial: number): void {
    this.timedSerial = null;
    this.record(Op.Timestamp, serial, Edge.End);
  }

  close(): void {
    this.record(Op.Close);
    this.ring.publish();
  }

  private record(op: number, ...operands: number[]): void {
    const at = this.ring.append(op, operands.length);
    for (let i = 0; i < operands.length; i++) this.words[at + i] = operands[i]!;
  }
}

const lowWord = (address: bigint) => Number(address & 0xffff_ffffn);
const highWord = (address: bigint) => Number(address >> 32n);
