/** The buffer in which checked kernels leave their faults. One serves all, as each such launch is waited for. */
import type { Size3 } from '../../common/size3';
import { FAULT_LOG_SIZE, LogHeader, LogRecord, MAX_RECORDS } from '../../compiler/fault-log';
import type { Gpu } from './gpu';
import type { Span } from './operations';

export interface LoggedFault {
  /** Indices into the kernel's `FaultTables`. */
  readonly site: number;
  readonly call: number;
  readonly values: Int32Array;
  readonly globalId: Size3;
}

export class FaultLog {
  private made: Span | null = null;

  constructor(private readonly gpu: Gpu) {}

  get span(): Span {
    this.made ??= this.gpu.allocator.allocate(FAULT_LOG_SIZE, false);
    return this.made;
  }

  /** Waits for all operations so far. Gives the fault of the lowest work-item, and leaves the log empty. */
  take(): LoggedFault | null {
    const count = Math.min(this.read(LogHeader.length)[LogHeader.count]!, MAX_RECORDS);
    if (count === 0) return null;
    const words = this.read(LogHeader.length + count * LogRecord.length);
    this.gpu.operations.clear(this.span);
    const faults = Array.from({ length: count }, (_, at) =>
      parse(words.subarray(LogHeader.length + at * LogRecord.length)),
    );
    return faults.sort(({ globalId: a }, { globalId: b }) => a[2] - b[2] || a[1] - b[1] || a[0] - b[0])[0]!;
  }

  private read(count: number): Uint32Array {
    const { downloads, timeline } = this.gpu;
    const words = new Uint32Array(count);
    const collect = downloads.readNow({ ...this.span, size: 4 * count }, new Uint8Array(words.buffer));
    timeline.complete(timeline.endCommand(true));
    collect();
    return words;
  }
}

function parse(record: Uint32Array): LoggedFault {
  const [x, y, z] = record.subarray(LogRecord.globalId);
  return {
    site: record[LogRecord.site]! - 1,
    call: record[LogRecord.call]!,
    values: Int32Array.from(record.subarray(LogRecord.values, LogRecord.globalId)),
    globalId: [x!, y!, z!],
  };
}
