/** Byte ranges that ascend and do not overlap, flat: start, end, start, end. */
export type Ranges = readonly number[];

interface Entry<T> {
  readonly start: number;
  end: number;
  value: T;
}

/** Spreading more into a call could overflow the stack. */
const LONGEST_SPLICE = 4096;

/** A value for each byte of some ranges. */
export class RangeMap<T> {
  private entries: Entry<T>[] = [];

  get size(): number {
    return this.entries.length;
  }

  get ranges(): Ranges {
    return this.entries.flatMap(({ start, end }) => [start, end]);
  }

  /** How many entries end in a range, which is within one of how many it touches. */
  countIn(start: number, end: number): number {
    return this.firstEndingAfter(end) - this.firstEndingAfter(start);
  }

  /** Visits the pieces of the ranges in order, with undefined for those that have no value. */
  forEach(ranges: Ranges, visit: (value: T | undefined, start: number, end: number) => void): void {
    const { entries } = this;
    for (let at = 0; at < ranges.length; at += 2) {
      const end = ranges[at + 1]!;
      let position = ranges[at]!;
      for (let index = this.firstEndingAfter(position); position < end; ) {
        const entry = entries[index];
        const isInside = entry !== undefined && entry.start <= position;
        const stop = Math.min(end, isInside ? entry.end : (entry?.start ?? end));
        visit(isInside ? entry.value : undefined, position, stop);
        if (isInside) index++;
        position = stop;
      }
    }
  }

  /** Gives each piece of the ranges the value that follows from its old one. */
  update(ranges: Ranges, change: (old: T | undefined) => T): void {
    if (ranges.length === 0) return;
    const { entries } = this;
    const from = this.firstEndingAfter(ranges[0]!);
    const first = entries[from];
    if (ranges.length === 2 && first && first.start === ranges[0] && first.end === ranges[1]) {
      first.value = change(first.value);
      return;
    }
    const fresh: Entry<T>[] = [];
    const keep = (value: T | undefined, start: number, end: number) => {
      const last = fresh.at(-1);
      if (last && last.end === start && last.value === value) last.end = end;
      else if (value !== undefined) fresh.push({ start, end, value });
    };
    let position = first?.start ?? Infinity;
    for (let at = 0; at < ranges.length; at += 2) {
      this.forEach([position, ranges[at]!], keep);
      position = ranges[at + 1]!;
      this.forEach([ranges[at]!, position], (old, start, end) => keep(change(old), start, end));
    }
    let to = this.firstEndingAfter(position);
    const tail = entries[to];
    if (tail && tail.start < position) keep(entries[to++]!.value, position, tail.end);
    if (fresh.length <= LONGEST_SPLICE) entries.splice(from, to - from, ...fresh);
    else this.entries = entries.slice(0, from).concat(fresh, entries.slice(to));
  }

  deleteWhere(isStale: (value: T) => boolean): void {
    this.entries = this.entries.filter(({ value }) => !isStale(value));
  }

  private firstEndingAfter(position: number): number {
    let [low, high] = [0, this.entries.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.entries[middle]!.end <= position) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
