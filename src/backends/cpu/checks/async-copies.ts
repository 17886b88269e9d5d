/**
 * Checks the async copies and waits of one group at a time.
 *
 * Work-items take turns between barriers, and a wait ends in one. So the first to make its nth call since the last barrier
 * sets what the others' nth must be. A copy is in flight from then until the barrier of a wait that names its event.
 */
import type { CLError } from '../../../common/error';
import { volumeOf } from '../../../common/size3';
import { isWrite } from '../../../compiler/analysis/accesses';
import { Header, type NoticeSite, type NoticeValues } from '../../../compiler/back/wasm/interface';
import type { NoticeSubject } from '../../../compiler/ir/ir';
import type { BoundLaunch } from '../inputs';
import { arena } from '../memory/arena';
import type { PointerMap } from '../memory/pointer-map';
import { sizeAt } from '../threads/faults';
import { type CopyRange, CopyRanges } from './copy-ranges';
import type { Access, Origin, Reports } from './reports';

/** A copy, a wait or one of its events, as the first work-item made it. */
interface Call {
  readonly site: NoticeSite;
  readonly origin: Origin;
  readonly values: NoticeValues;
  copy?: Copy;
}

class Copy {
  destination!: CopyRange<Copy>;
  source!: CopyRange<Copy>;

  /** @param number Counts the group's copies from 1. */
  constructor(
    readonly call: Call,
    readonly number: number,
    readonly event: number,
  ) {}
}

/** The arguments behind the values of each notice. */
const argumentNames: Partial<Record<NoticeSubject['kind'], readonly string[]>> = {
  copyStart: ['the destination', 'the source', 'the number of elements', 'the stride', 'the event'],
  wait: ['the number of events'],
  waitEvent: ['an event in the list'],
};

const nameOf = ({ subject }: NoticeSite): string => ('name' in subject ? subject.name : 'wait_group_events');

export class AsyncCopies {
  /** Since the last barrier: the calls, and how many of them each work-item has made. */
  private calls: Call[] = [];
  private made: number[] = [];
  /** By event, in the order of their starts. */
  private readonly inFlight = new Map<number, Copy[]>();
  private readonly destinations = new CopyRanges<Copy>();
  private readonly sources = new CopyRanges<Copy>();
  private started = 0;
  /** The copy whose share the running work-item is moving. */
  private current: Copy | null = null;

  constructor(
    private readonly bound: BoundLaunch,
    private readonly reports: Reports,
    private readonly pointers: PointerMap | null,
  ) {}

  get areInFlight(): boolean {
    return this.inFlight.size > 0;
  }

  /** Gives the event of a copy. */
  notice(site: NoticeSite, origin: Origin, values: NoticeValues): number {
    this.current = null;
    const { subject } = site;
    if (subject.kind === 'copyEnd') return 0;
    const index = this.made[origin.item] ?? 0;
    this.made[origin.item] = index + 1;
    const call: Call = { site, origin, values };
    if (index < this.calls.length) this.requireSame(this.calls[index]!, call);
    else {
      this.calls.push(call);
      if (subject.kind === 'copyStart') call.copy = this.start(call, subject.elementSize);
    }
    this.current = this.calls[index]!.copy ?? null;
    return this.current?.event ?? 0;
  }

  /** For each access while copies are in flight. Those of a copy itself are held against the copies before it. */
  check(access: Access): void {
    const { memory, offset, site } = access;
    const isEarlier = ({ number }: Copy): boolean => number < (this.current?.number ?? Infinity);
    const writer = this.destinations.find(memory, offset, site.size, isEarlier);
    if (writer) throw this.tooEarly(access, writer, 'writes');
    const reader = isWrite(site.kind) && this.sources.find(memory, offset, site.size, isEarlier);
    if (reader) throw this.tooEarly(access, reader, 'reads');
  }

  meeting(): void {
    if (this.calls.length === 0) return;
    this.requireAllCame();
    for (const { site, values } of this.calls) if (site.subject.kind === 'waitEvent') this.finish(values[0]);
    this.calls = [];
    this.made = [];
  }

  leaveGroup(): void {
    this.meeting();
    this.started = 0;
    const [copies] = this.inFlight.values();
    if (!copies) return;
    const { site, origin } = copies[0]!.call;
    const [to, from] = site.slots.map((slot) => this.reports.nameOf(slot));
    const detail = `the kernel ends before wait_group_events is given the event of this copy from ${from} to ${to}`;
    throw this.reports.report('async copy without a wait', origin, detail);
  }

  private start(call: Call, size: number): Copy {
    const [, , count, stride, event] = call.values;
    const number = ++this.started;
    const copy = new Copy(call, number, event || number);
    const rangeOf = (side: 0 | 1): CopyRange<Copy> => {
      const [slot, given] = [call.site.slots[side]!, call.values[side]];
      const own = this.bound.memories[slot]!;
      const pointers = own.space === 'local' ? null : this.pointers;
      const memory = pointers?.find({ kind: 'read', slot, size, align: 1 }, given) ?? own;
      const offset = pointers ? memory.found : given;
      // The stride is for the global side. What lies out of bounds is reported when it is reached.
      const step = size * (memory.space === 'local' ? 1 : stride);
      const fitting = offset < 0 ? 0 : step === 0 ? 1 : Math.ceil((memory.size - offset) / step);
      return { owner: copy, memory, offset, size, step: step || size, count: Math.min(count, fitting) };
    };
    [copy.destination, copy.source] = [rangeOf(0), rangeOf(1)];
    this.destinations.add(copy.destination);
    this.sources.add(copy.source);
    if (!this.inFlight.has(copy.event)) this.inFlight.set(copy.event, []);
    this.inFlight.get(copy.event)!.push(copy);
    return copy;
  }

  private finish(event: number): void {
    for (const { destination, source } of this.inFlight.get(event) ?? []) {
      this.destinations.remove(destination);
      this.sources.remove(source);
    }
    this.inFlight.delete(event);
  }

  private requireSame(first: Call, { site, origin, values }: Call): void {
    const { reports } = this;
    if (origin.at !== first.origin.at || site.subject.kind !== first.site.subject.kind) {
      const note = reports.source(first.origin.at, `${this.nameItem(first.origin)} makes this call instead`);
      throw reports.report('async copy divergence', origin, 'the group splits between two calls', note);
    }
    const index = values.findIndex(
      (value, at) => value !== first.values[at] || site.slots[at] !== first.site.slots[at],
    );
    if (index < 0) return;
    const show = ({ slots }: NoticeSite, given: NoticeValues): string | number =>
      index < slots.length ? `offset ${given[index]} of ${reports.nameOf(slots[index]!)}` : given[index]!;
    const what = `${argumentNames[site.subject.kind]![index]} of ${nameOf(site)}`;
    const other = this.nameItem(first.origin);
    // The numbers of events mean nothing to the user.
    const isEvent = site.subject.kind === 'waitEvent' || index === values.length - 1;
    const detail = isEvent
      ? `${what} is not the one that ${other} gives`
      : `${what} is ${show(site, values)}, but for ${other} it is ${show(first.site, first.values)}`;
    throw reports.report('async copy with differing arguments', origin, detail);
  }

  private requireAllCame(): void {
    const items = volumeOf(sizeAt(arena().view, this.bound.workspace.scratch + Header.localSize));
    for (let item = 0; item < items; item++) {
      const missed = this.calls[this.made[item] ?? 0];
      if (!missed) continue;
      const detail = `${this.nameItem({ ...missed.origin, item })} does not reach this call of ${nameOf(missed.site)}`;
      throw this.reports.report('async copy divergence', missed.origin, detail);
    }
  }

  private tooEarly(access: Access, { call }: Copy, use: 'reads' | 'writes'): CLError {
    const { reports } = this;
    // The access may come before the copy in the source, and still not be over when another work-item starts the copy.
    const hint =
      this.calls.indexOf(call) >= (this.made[access.item] ?? 0)
        ? `${this.nameItem(call.origin)} has started it: no barrier comes between them`
        : 'wait_group_events has not been given its event';
    const action = isWrite(access.site.kind) ? 'write' : 'read';
    const note = reports.source(call.origin.at, `this copy ${use} there, and ${hint}`);
    return reports.report(`${action} during an async copy`, access, reports.place(access), note);
  }

  private nameItem({ group, item }: Origin): string {
    return this.bound.range.nameItem(group, item);
  }
}
