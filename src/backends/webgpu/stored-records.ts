import type { Command } from '../command';
import type { CommandEncoder } from './operations';
import { lengthOf, Op, opOf, RING_WORDS } from './protocol';
import type { RingWriter } from './ring';

/** The most words that go into the ring as one block. A command with more is not stored. */
const MAX_BLOCK_WORDS = RING_WORDS / 16;
/** With more, a command's last records may have overwritten its first in the ring. */
const MAX_COMMAND_RECORDS = 1024;

/** These only name buffers and pipelines, so doing them again does the command again. */
const isRepeatable = (op: number) => op === Op.Dispatch || op === Op.Copy || op === Op.Clear;

/** The ring records of one command buffer's commands. Consecutive commands mostly have adjacent records. */
export class StoredRecords {
  private words = new Uint32Array(256);
  private bytes = new Uint8Array(this.words.buffer);
  private used = 0;
  /** By position in the buffer: the command whose records are stored, where they lie, and how many words would fit. */
  private readonly commands: (Command | null)[];
  private readonly encoders: CommandEncoder[] = [];
  private readonly starts: Uint32Array;
  private readonly lengths: Uint32Array;
  private readonly rooms: Uint32Array;
  /** The pipelines' count of evictions when the records were stored. */
  private evictions = 0;

  constructor(
    private readonly ring: RingWriter,
    commandCount: number,
  ) {
    this.commands = Array(commandCount).fill(null);
    this.starts = new Uint32Array(commandCount);
    this.lengths = new Uint32Array(commandCount);
    this.rooms = new Uint32Array(commandCount);
  }

  has(position: number, command: Command): boolean {
    return this.commands[position] === command;
  }

  /** Returns whether the stored command could be changed into that one. */
  amend(position: number, command: Command): boolean {
    const end = 4 * (this.starts[position]! + this.lengths[position]!);
    if (!this.commands[position] || !this.encoders[position]!.amend?.(command, this.bytes, end)) return false;
    this.commands[position] = command;
    return true;
  }

  /** Drops all records if a pipeline has been evicted since they were stored, because any of them may name it. */
  dropIfOlderThan(evictions: number): void {
    if (evictions === this.evictions) return;
    this.evictions = evictions;
    this.commands.fill(null);
  }

  /** @param starts Where in the ring the command's records are, which it has just written. */
  store(position: number, command: Command, encoder: CommandEncoder, starts: readonly number[]): void {
    const source = this.ring.words;
    if (starts.length > MAX_COMMAND_RECORDS) return;
    let length = 0;
    for (let record = 0; record < starts.length; record++) {
      const header = source[starts[record]!]!;
      if (!isRepeatable(opOf(header))) return;
      length += lengthOf(header);
    }
    if (length > MAX_BLOCK_WORDS) return;

    let to = this.placeFor(position, length);
    for (let record = 0; record < starts.length; record++) {
      const start = starts[record]!;
      const end = start + lengthOf(source[start]!);
      for (let from = start; from < end; from++) this.words[to++] = source[from]!;
    }
    this.commands[position] = command;
    this.encoders[position] = encoder;
  }

  /**
   * Appends the stored commands from `first` on to the ring, and returns the position of the first that is not stored.
   */
  repeat(commands: readonly Command[], first: number): number {
    let start = 0;
    let end = 0;
    let position = first;
    for (; position < commands.length && this.has(position, commands[position]!); position++) {
      const next = this.starts[position]!;
      const length = this.lengths[position]!;
      if (next !== end || end - start + length > MAX_BLOCK_WORDS) {
        this.append(start, end);
        start = next;
      }
      end = next + length;
    }
    this.append(start, end);
    return position;
  }

  private append(start: number, end: number): void {
    if (end > start) this.ring.appendRecords(this.words.subarray(start, end));
  }

  /** An updated command takes the place of the old one, if it fits. */
  private placeFor(position: number, length: number): number {
    if (this.rooms[position]! < length) {
      this.starts[position] = this.claim(length);
      this.rooms[position] = length;
    }
    this.lengths[position] = length;
    return this.starts[position]!;
  }

  private claim(length: number): number {
    const start = this.used;
    this.used += length;
    if (this.used > this.words.length) {
      const grown = new Uint32Array(2 * this.used);
      grown.set(this.words);
      this.words = grown;
      this.bytes = new Uint8Array(grown.buffer);
    }
    return start;
  }
}
