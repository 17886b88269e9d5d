/** Checks that the work-items of a group agree at a barrier where they have published their flags. */
import { IDLE, Meeting } from '../../../compiler/ir/flags';
import { Elsewhere, Fault, FaultKind } from './faults';

/** Is told of each barrier that a group, or the sub-group from `firstItem` on, passes together. */
export interface BarrierListener {
  barrier(flags: number, at: number): void;
  subGroupBarrier(firstItem: number, flags: number): void;
}

/** A group has parted at a barrier. Those that came are halted, until it is known where `absent` goes. */
interface Split {
  readonly present: number;
  readonly absent: number;
  readonly at: number;
}

export class Meetings {
  private split: Split | null = null;

  constructor(
    private readonly subGroupSize: number,
    private readonly listener?: BarrierListener,
  ) {}

  /** @param stops A word for each work-item of the group. */
  meet(flags: number, at: number, stops: Int32Array): void {
    if (this.split) this.follow(this.split, flags, at, stops);
    else if (flags & Meeting.forSubGroups) this.inSubGroups(at, stops);
    else if (flags & Meeting.published) this.inGroup(at, stops);
  }

  private inGroup(at: number, stops: Int32Array): void {
    const other = firstDissenter(stops, 0, stops.length);
    if (other < 0) {
      if (!(stops[0]! & IDLE)) this.listener?.barrier(common(stops, 0, stops.length), at);
      return;
    }
    const [present, absent] = stops[0]! & IDLE ? [other, 0] : [0, other];
    this.split = { present, absent, at };
    for (const [item, flags] of stops.entries()) if (!(flags & IDLE)) stops[item] = Meeting.halted;
  }

  private follow({ present, absent, at }: Split, flags: number, now: number, stops: Int32Array): void {
    if (flags & Meeting.end) throw new Fault(FaultKind.Barrier, present, at, absent, Elsewhere.End);
    if (stops[absent]! & IDLE) return;
    if (flags & Meeting.forSubGroups) throw new Fault(FaultKind.Barrier, present, at, absent, Elsewhere.Past);
    throw absent < present
      ? new Fault(FaultKind.Barrier, absent, now, present, at)
      : new Fault(FaultKind.Barrier, present, at, absent, now);
  }

  /** The work-items of each sub-group must all have come, or all be idle. */
  private inSubGroups(at: number, stops: Int32Array): void {
    for (let first = 0; first < stops.length; first += this.subGroupSize) {
      const end = Math.min(stops.length, first + this.subGroupSize);
      const isIdle = stops[first]! & IDLE;
      const other = firstDissenter(stops, first, end);
      if (other >= 0) throw new Fault(FaultKind.SubGroup, isIdle ? other : first, at, isIdle ? first : other);
      if (!isIdle) this.listener?.subGroupBarrier(first, common(stops, first, end));
    }
  }
}

function firstDissenter(stops: Int32Array, first: number, end: number): number {
  for (let item = first + 1; item < end; item++) if ((stops[item]! ^ stops[first]!) & IDLE) return item;
  return -1;
}

/** The fences that all ask for. */
function common(stops: Int32Array, first: number, end: number): number {
  let flags = -1;
  for (let item = first; item < end; item++) flags &= stops[item]!;
  return flags;
}
