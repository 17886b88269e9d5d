/**
 * Work for the host that follows a command: delivering a staged read, or freeing what the command used. The driver
 * gets no callback, so this is polled at every point where a caller could learn that a command has ended.
 */
import { MAX_BYTES_IN_FLIGHT } from '../../in-flight';
import type { NativeEvent } from './event';
import type { NativeQueue } from './queue';

export interface FollowUp {
  readonly event: NativeEvent;
  /** The host array that a read will fill. */
  readonly target: Uint8Array | null;
  readonly stagedBytes: number;
  run(): void;
}

/** Past this, or the bound on bytes, a new command first waits for the oldest. That holds back a host that outruns the device. */
const MAX_FOLLOW_UPS = 4096;
const IDLE_SWEEP_MS = 20;

export class FollowUps {
  /** All of them, each with its place in the order of submission. */
  private readonly pending = new Map<FollowUp, number>();
  private readonly byQueue = new Map<NativeQueue, Set<FollowUp>>();
  private readonly byTarget = new Map<ArrayBufferLike, Set<FollowUp>>();
  private submitted = 0;
  private stagedBytes = 0;
  private leftByLastSweep = 0;
  private idleSweep: ReturnType<typeof setInterval> | null = null;

  add(followUp: FollowUp): void {
    followUp.event.hold();
    this.pending.set(followUp, this.submitted++);
    this.stagedBytes += followUp.stagedBytes;
    addTo(this.byQueue, followUp.event.queue, followUp);
    if (followUp.target) addTo(this.byTarget, followUp.target.buffer, followUp);
    this.idleSweep ??= setInterval(() => this.sweepWhileIdle(), IDLE_SWEEP_MS).unref();
  }

  /** Runs the follow-ups of all commands that have ended, in the order of submission. */
  sweep(): void {
    if (this.pending.size === 0) return;
    const ended: FollowUp[] = [];
    // A command may end just after it was polled and before one that waited for it is, so poll until nothing changes.
    for (let before = -1; before < ended.length; ) {
      before = ended.length;
      this.takeEnded(ended);
    }
    ended.sort((a, b) => this.pending.get(a)! - this.pending.get(b)!);
    for (const followUp of ended) {
      this.pending.delete(followUp);
      this.stagedBytes -= followUp.stagedBytes;
      if (followUp.target) removeFrom(this.byTarget, followUp.target.buffer, followUp);
    }
    this.leftByLastSweep = this.pending.size;
    for (const followUp of ended) {
      followUp.run();
      followUp.event.isSwept = true;
      followUp.event.release();
    }
  }

  /**
   * At a limit, waits until half of the room is free. Below it, sweeps only when the follow-ups have doubled in number.
   * Both keep the average cost of a command constant.
   */
  makeRoomFor(bytes: number): void {
    const isFull = this.pending.size >= MAX_FOLLOW_UPS || this.stagedBytes + bytes > MAX_BYTES_IN_FLIGHT;
    if (isFull) {
      let [count, total] = [this.pending.size, this.stagedBytes + bytes];
      for (const oldest of this.pending.keys()) {
        if (count <= MAX_FOLLOW_UPS / 2 && total <= MAX_BYTES_IN_FLIGHT / 2) break;
        oldest.event.waitForDriver();
        count--;
        total -= oldest.stagedBytes;
      }
    }
    if (isFull || this.pending.size > 2 * this.leftByLastSweep) this.sweep();
  }

  progressTowardsRoom(bytes: number): Promise<void> | null {
    if (this.pending.size < MAX_FOLLOW_UPS / 2 && this.stagedBytes + bytes <= MAX_BYTES_IN_FLIGHT)
      return null;
    const [oldest] = this.pending.keys();
    return oldest?.event.settled() ?? null;
  }

  /** Delivers the reads that are still on their way into these bytes. */
  settleReadsInto(host: Uint8Array): void {
    if (this.byTarget.size === 0) return;
    for (const { event, target } of this.byTarget.get(host.buffer) ?? []) {
      if (overlap(target!, host)) event.wait();
    }
  }

  private takeEnded(ended: FollowUp[]): void {
    for (const [queue, waiting] of this.byQueue) {
      // A command on another queue may have waited for a read, so one that only seems to be running must not hide it.
      let asksOnlyReads = false;
      for (const followUp of waiting) {
        if (asksOnlyReads && !followUp.target) continue;
        if (hasEnded(followUp.event)) {
          ended.push(followUp);
          removeFrom(this.byQueue, queue, followUp);
        } else if (queue.inOrder && followUp.target) break;
        else asksOnlyReads = queue.inOrder;
      }
    }
  }

  private sweepWhileIdle(): void {
    for (const queue of this.byQueue.keys()) queue.ensureFlushed();
    this.sweep();
    if (this.pending.size > 0) return;
    clearInterval(this.idleSweep!);
    this.idleSweep = null;
  }
}

function hasEnded(event: NativeEvent): boolean {
  if (!event.isOvertaken) return event.hasEnded();
  // Of a marker, nothing more has to be known.
  if (event.fallible) event.waitForDriver();
  return true;
}

function overlap(a: Uint8Array, b: Uint8Array): boolean {
  return a.byteOffset < b.byteOffset + b.length && b.byteOffset < a.byteOffset + a.length;
}

function addTo<Key>(groups: Map<Key, Set<FollowUp>>, key: Key, followUp: FollowUp): void {
  groups.set(key, (groups.get(key) ?? new Set<FollowUp>()).add(followUp));
}

function removeFrom<Key>(groups: Map<Key, Set<FollowUp>>, key: Key, followUp: FollowUp): void {
  const group = groups.get(key)!;
  group.delete(followUp);
  if (group.size === 0) groups.delete(key);
}
