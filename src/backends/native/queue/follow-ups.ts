/**
 * Work for the host that follows a command: delivering a staged read, or freeing what the command used. The driver
 * gets no callback, so this is polled at every point where a caller could learn that a command has ended.
 */
import type { NativeEvent } from './event';
import type { NativeQueue } from './queue';

export interface FollowUp {
  readonly event: NativeEvent;
  /** The host array that a read will fill. */
  readonly target: Uint8Array | null;
  readonly stagedBytes: number;
  run(): void;
}

/** Past these, a new command first waits for the oldest, so that a host which outruns the device stays bounded. */
const MAX_STAGED_BYTES = 256 << 20;
const MAX_FOLLOW_UPS = 4096;
const IDLE_SWEEP_MS = 20;

/** All of them, each with its place in the order of submission. */
const followUps = new Map<FollowUp, number>();
const byQueue = new Map<NativeQueue, Set<FollowUp>>();
const byTarget = new Map<ArrayBufferLike, Set<FollowUp>>();
let submitted = 0;
let stagedBytes = 0;
let leftByLastSweep = 0;
let idleSweep: NodeJS.Timeout | null = null;

export function follow(followUp: FollowUp): void {
  followUp.event.hold();
  followUps.set(followUp, submitted++);
  stagedBytes += followUp.stagedBytes;
  addTo(byQueue, followUp.event.queue, followUp);
  if (followUp.target) addTo(byTarget, followUp.target.buffer, followUp);
  idleSweep ??= setInterval(sweepWhileIdle, IDLE_SWEEP_MS).unref();
}

/** Runs the follow-ups of all commands that have ended, in the order of submission. */
export function sweep(): void {
  if (followUps.size === 0) return;
  const ended: FollowUp[] = [];
  // A command may end just after it was polled and before one that waited for it is, so poll until nothing changes.
  for (let before = -1; before < ended.length; ) {
    before = ended.length;
    takeEnded(ended);
  }
  ended.sort((a, b) => followUps.get(a)! - followUps.get(b)!);
  for (const followUp of ended) {
    followUps.delete(followUp);
    stagedBytes -= followUp.stagedBytes;
    if (followUp.target) removeFrom(byTarget, followUp.target.buffer, followUp);
  }
  leftByLastSweep = followUps.size;
  for (const followUp of ended) {
    followUp.run();
    followUp.event.isSwept = true;
    followUp.event.release();
  }
}

/** Sweeps only when the number has doubled, and frees half when full, so that the cost of a command stays constant. */
export function makeRoomFor(bytes: number): void {
  const isFull = followUps.size >= MAX_FOLLOW_UPS || stagedBytes + bytes > MAX_STAGED_BYTES;
  if (isFull) {
    let [count, total] = [followUps.size, stagedBytes + bytes];
    for (const oldest of followUps.keys()) {
      if (count <= MAX_FOLLOW_UPS / 2 && total <= MAX_STAGED_BYTES / 2) break;
      oldest.event.waitForDriver();
      count--;
      total -= oldest.stagedBytes;
    }
  }
  if (isFull || followUps.size > 2 * leftByLastSweep) sweep();
}

/** Delivers the reads that are still on their way into these bytes. */
export function settleReadsInto(host: Uint8Array): void {
  if (byTarget.size === 0) return;
  for (const { event, target } of byTarget.get(host.buffer) ?? []) {
    if (overlap(target!, host)) event.wait();
  }
}

function takeEnded(ended: FollowUp[]): void {
  for (const [queue, waiting] of byQueue) {
    for (const followUp of waiting) {
      if (followUp.event.hasEnded()) {
        ended.push(followUp);
        removeFrom(byQueue, queue, followUp);
      } else if (queue.inOrder) break;
    }
  }
}

function sweepWhileIdle(): void {
  for (const queue of byQueue.keys()) queue.ensureFlushed();
  sweep();
  if (followUps.size > 0) return;
  clearInterval(idleSweep!);
  idleSweep = null;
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
