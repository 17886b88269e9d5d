import type { Location, SourceFile } from './diagnostics';

/** A location as people read it. Lines and columns count from 1, and lines follow `#line`. */
export interface Position {
  readonly line: number;
  readonly column: number;
}

const lineStartsByFile = new WeakMap<SourceFile, number[]>();

function lineStarts(file: SourceFile): number[] {
  const original = file.renumbered?.original ?? file;
  let starts = lineStartsByFile.get(original);
  if (!starts) {
    starts = [original.text.startsWith('\ufeff') ? 1 : 0];
    for (const end of original.text.matchAll(/\r\n?|\n/g)) starts.push(end.index + end[0].length);
    lineStartsByFile.set(original, starts);
  }
  return starts;
}

export function positionOf({ file, offset }: Location): Position {
  const starts = lineStarts(file);
  let low = 0;
  let high = starts.length - 1;
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (starts[middle]! <= offset) low = middle;
    else high = middle - 1;
  }
  return {
    line: low + 1 + (file.renumbered?.lineShift ?? 0),
    column: Math.max(1, offset - starts[low]! + 1),
  };
}
