/**
 * Chrome's trace event format, as a JSON array. Each record is written at once, because viewers also take an array that
 * a crash has left without its end.
 */
import { openTraceFile, writeAll } from '../../host/trace-files';

export interface Slice {
  readonly name: string;
  /** Milliseconds, as from `performance.now()`. */
  readonly start: number;
  readonly end: number;
  readonly args: Readonly<Record<string, string | number>>;
  /** An arrow leads from the slice that is the `out` of a number to each that is an `in` of it. */
  readonly arrow: { readonly number: number; readonly side: 'out' | 'in' } | null;
}

interface Row {
  readonly id: number;
  freeFrom: number;
}

/** Slices on one row must not overlap, so a track gets as many rows as it has slices at one time. */
export class Track {
  readonly rows: Row[] = [];

  constructor(readonly name: string) {}
}

export class TraceFile {
  private readonly descriptor: number;
  private separator = '[\n';
  private rowCount = 0;
  private closed = false;

  constructor(path: string) {
    this.descriptor = openTraceFile(path);
    this.write({ ph: 'M', name: 'process_name', args: { name: 'strictcl' } });
  }

  add(track: Track, { name, start, end, args, arrow }: Slice): void {
    const row = track.rows.find(({ freeFrom }) => freeFrom <= start) ?? this.addRow(track);
    row.freeFrom = end;
    // Viewers count whole nanoseconds. Rounding both ends alike keeps slices that touch from overlapping.
    const [from, to] = [Math.round(start * 1e6), Math.round(end * 1e6)];
    const flow = arrow && { bind_id: arrow.number, [`flow_${arrow.side}`]: true };
    this.write({ ph: 'X', name, tid: row.id, ts: from / 1e3, dur: (to - from) / 1e3, args, ...flow });
  }

  close(): void {
    writeAll(this.descriptor, '\n]\n');
    this.closed = true;
  }

  private addRow(track: Track): Row {
    const row = { id: ++this.rowCount, freeFrom: 0 };
    track.rows.push(row);
    this.write({ ph: 'M', name: 'thread_name', tid: row.id, args: { name: track.name } });
    return row;
  }

  private write(record: object): void {
    if (this.closed) return;
    writeAll(this.descriptor, this.separator + JSON.stringify({ pid: process.pid, ...record }));
    this.separator = ',\n';
  }
}
