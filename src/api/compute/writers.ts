/**
 * Tracks which submission last wrote each byte of an allocation. If that submission fails, so does every one that
 * reads the byte, until it is overwritten.
 */
import { Completion } from '../../objects/queue/completion';
import type { FailureRecord } from '../../objects/queue/failures';
import { RangeMap, type Ranges } from './range-map';

const SMALLEST_PRUNING = 64;
const BRANCHES = 16;
/** A power of `BRANCHES` that no allocation reaches. */
const ROOT_SIZE = 2 ** 48;

/**
 * A block of bytes with many writers. One completion stands for them all, or else a loop that writes an element and
 * reads the whole buffer would cost the square of its length.
 */
interface Block {
  readonly start: number;
  readonly size: number;
  readonly parts: (Block | undefined)[];
  /** Null until it is needed, and again after a write. */
  joint: Completion | null;
}

function newBlock(start: number, size: number): Block {
  return { start, size, parts: [], joint: null };
}

export class Writers {
  /** Bytes with no entry are good. */
  private readonly byByte = new RangeMap<Completion>();
  private root = newBlock(0, ROOT_SIZE);
  private pruneAt = SMALLEST_PRUNING;

  /** Adds to `inputs` the writers of these bytes that have failed or could yet fail, singly or as a group. */
  collect(ranges: Ranges, inputs: Set<Completion>): void {
    if (this.byByte.size <= BRANCHES || ranges.length !== 2) this.collectEach(ranges, inputs);
    else this.collectIn(this.root, ranges[0]!, ranges[1]!, inputs);
  }

  replace(ranges: Ranges, writer: Completion): void {
    this.update(ranges, () => writer);
  }

  /** For a writer that may leave any of the bytes as it was. */
  amend(ranges: Ranges, writer: Completion, record: FailureRecord): void {
    if (ranges.length === 0) return;
    const joints = new Map<Completion, Completion>();
    this.update(ranges, (earlier) => {
      if (!earlier || earlier === writer || earlier.hasSucceeded) return writer;
      if (earlier.failure) return earlier;
      if (!joints.has(earlier)) joints.set(earlier, Completion.all([earlier, writer]));
      return joints.get(earlier)!;
    });
    for (const joint of joints.values()) record.watch(joint);
  }

  private collectEach(ranges: Ranges, inputs: Set<Completion>): void {
    this.byByte.forEach(ranges, (writer) => {
      if (writer && !writer.hasSucceeded) inputs.add(writer);
    });
  }

  /** `start` and `end` lie within the block. */
  private collectIn(block: Block, start: number, end: number, inputs: Set<Completion>): void {
    if (this.byByte.countIn(start, end) <= BRANCHES) {
      this.collectEach([start, end], inputs);
    } else if (end - start < block.size) {
      this.collectInParts(block, start, end, inputs);
    } else {
      block.joint ??= Completion.all([...this.collectInParts(block, start, end, new Set())]);
      if (!block.joint.hasSucceeded) inputs.add(block.joint);
    }
  }

  private collectInParts(block: Block, start: number, end: number, inputs: Set<Completion>): Set<Completion> {
    const size = block.size / BRANCHES;
    for (let at = Math.floor((start - block.start) / size); block.start + at * size < end; at++) {
      const from = block.start + at * size;
      block.parts[at] ??= newBlock(from, size);
      this.collectIn(block.parts[at]!, Math.max(start, from), Math.min(end, from + size), inputs);
    }
    return inputs;
  }

  private update(ranges: Ranges, change: (earlier: Completion | undefined) => Completion): void {
    if (ranges.length === 0) return;
    this.byByte.update(ranges, change);
    dropJoints(this.root, ranges[0]!, ranges.at(-1)!);
    if (this.byByte.size < this.pruneAt) return;
    this.byByte.deleteWhere((writer) => writer.poll() && !writer.failure);
    this.pruneAt = Math.max(SMALLEST_PRUNING, 2 * this.byByte.size);
    this.root = newBlock(0, ROOT_SIZE);
  }
}

function dropJoints(block: Block, start: number, end: number): void {
  if (end <= block.start || block.start + block.size <= start) return;
  block.joint = null;
  for (const part of block.parts) if (part) dropJoints(part, start, end);
}
