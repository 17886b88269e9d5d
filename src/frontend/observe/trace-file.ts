/** Chrome's trace event format, as a JSON array. Viewers also take one that a crash has left without its end. */
import { openTraceFile, writeAll } from './output';

const BUFFERED_CHARACTERS = 1 << 16;

export interface Slice {
  readonly name: string;
  /** Milliseconds, as from `performance.now()`. */
  readonly start: number;
  readonly end: number;
  readonly args: Readonly<Record<string, string | number>>;
}

/** Slices on one row must not overlap, so a track gets as many rows as it has slices at one time. */
export class Track {
  readonly rows: { readonly id: number; freeFrom: number }[] = [];

  constructor(readonly name: string) {}
}

export class TraceFile {
  private readonly descriptor: number;
  private buffered = '[';
  private separator = '\n';
  private rowCount = 0;
  private closed = false;

  constructor(path: string) {
    this.descriptor = openTraceFile(path);
    this.write({ ph: 'M', name: 'process_name', args: { name: 'strictcl' } });
  }

  add(track: Track, { name, start, end, args }: Slice): void {
    const row = track.rows.find(({ freeFrom }) => freeFrom <= start) ?? this.addRow(track);
    row.freeFrom = end;
    const [from, to] = [Math.round(start * 1e6), Math.round(end * 1e6)];
    this.write({ ph: 'X', name, tid: row.id, ts: from / 1e3, dur: (to - from) / 1e3, args });
  }

  close(): void {
    writeAll(this.descriptor, `${this.buffered}\n]\n`);
    this.closed = true;
  }

  private addRow(track: Track): Track['rows'][number] {
    const row = { id: ++this.rowCount, freeFrom: 0 };
    track.rows.push(row);
    this.write({ ph: 'M', name: 'thread_name', tid: row.id, args: { name: track.name } });
    return row;
  }

  private write(record: object): void {
    if (this.closed) return;
    this.buffered += this.separator + JSON.stringify({ pid: process.pid, ...record });
    this.separator = ',\n';
    if (this.buffered.length < BUFFERED_CHARACTERS) return;
    writeAll(this.descriptor, this.buffered);
    this.buffered = '';
  }
}
