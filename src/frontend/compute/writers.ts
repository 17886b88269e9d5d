/**
 * A failure follows its data. Each byte of an allocation knows the submission that it comes from, and whatever reads
 * the byte fails with that submission. So the bytes of a failed one stay spoiled until they are overwritten.
 */
import { Completion } from '../../objects/queue/completion';
import type { FailureRecord } from '../../objects/queue/failures';
import { RangeMap, type Ranges } from './range-map';

const SMALLEST_PRUNING = 64;

export class Writers {
  /** Bytes with no entry are good. */
  private readonly byByte = new RangeMap<Completion>();
  private pruneAt = SMALLEST_PRUNING;

  /** Adds the writers of these bytes that have failed or could yet fail. */
  collect(ranges: Ranges, inputs: Set<Completion>): void {
    this.byByte.forEach(ranges, (writer) => {
      if (writer && !writer.hasSucceeded) inputs.add(writer);
    });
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

  private update(ranges: Ranges, change: (earlier: Completion | undefined) => Completion): void {
    this.byByte.update(ranges, change);
    if (this.byByte.size < this.pruneAt) return;
    this.byByte.deleteWhere((writer) => writer.poll() && !writer.failure);
    this.pruneAt = Math.max(SMALLEST_PRUNING, 2 * this.byByte.size);
  }
}
