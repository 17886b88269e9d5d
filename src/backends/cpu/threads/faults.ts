/** A fault as numbers, which the thread that finds it leaves in its scratch for the calling thread to put into words. */
import type { Size3 } from '../../../common/size3';
import { Header } from '../../../compiler/back/wasm/interface';

export enum FaultKind {
  None,
  /** `subject` is the site, and `detail` the offset. */
  Access,
  /** `subject` is the work-item that does not come, and `detail` where it stops instead: an `at`, or an `Elsewhere`. */
  Barrier,
  /** `subject` is the work-item that does not come. */
  SubGroup,
  /** `subject` is the notice of an image function that does not fit the format. */
  ImageFormat,
  /** The thread's stack has run out. */
  Stack,
}

export enum Elsewhere {
  End = -1,
  Past = -2,
}

export class Fault {
  constructor(
    readonly kind: FaultKind,
    readonly item = 0,
    readonly at = 0,
    readonly subject = 0,
    readonly detail = 0,
  ) {}
}

export interface FoundFault {
  readonly fault: Fault;
  readonly chunk: number;
  readonly group: Size3;
}

export const sizeAt = (view: DataView, address: number): Size3 => [
  view.getUint32(address, true),
  view.getUint32(address + 4, true),
  view.getUint32(address + 8, true),
];

export function writeFault(
  view: DataView,
  scratch: number,
  { kind, item, at, subject, detail }: Fault,
): void {
  for (const [index, value] of [kind, item, at, subject, detail].entries())
    view.setInt32(scratch + Header.spare + 4 * index, value, true);
}

export function clearFault(view: DataView, scratch: number): void {
  view.setInt32(scratch + Header.spare, FaultKind.None, true);
}

export function readFault(view: DataView, scratch: number): FoundFault | null {
  const word = (index: number): number => view.getInt32(scratch + Header.spare + 4 * index, true);
  if (word(0) === FaultKind.None) return null;
  return {
    fault: new Fault(word(0), word(1), word(2), word(3), word(4)),
    chunk: view.getInt32(scratch + Header.chunk, true),
    group: sizeAt(view, scratch + Header.groupId),
  };
}
