/**
 * CL_MEM_USE_HOST_PTR on devices that share the host's memory. No driver may keep a pointer to an array, so a command
 * that uses one is preceded by a write of what the program has changed, and followed by a read of what it may have
 * written. That read is merged into the array before the program can learn that the command has ended.
 */
import type { BackendEvent, BackendMemory, BackendQueue } from '../../backends/backend';
import type { Command } from '../../backends/command';
import type { ForeignRange } from './foreign-memory';
import type { HostMirror, Span } from './host-mirror';
import { memoryUsesOf } from './memory-uses';
import { type CommandSink, hostViewsOf } from './work';

/** Where in a mirror a memory object lies. */
export interface MirroredMemory {
  readonly mirror: HostMirror;
  readonly offset: number;
  readonly size: number;
  readonly kernelsWrite: boolean;
}

interface MirrorUse {
  readonly mirror: HostMirror;
  used: Span;
  written: Span | null;
}

interface Pending {
  readonly command: BackendEvent;
  /** Null if the command only reads. */
  readonly download: { readonly event: BackendEvent; readonly span: Span } | null;
}

/** The mirrors of one context. */
export class MirrorSet {
  private readonly memories = new Map<BackendMemory, MirroredMemory>();
  /** The commands of a mirror run one after the other, even on different queues, so that no read overtakes another. */
  private readonly pending = new Map<HostMirror, Pending[]>();
  private isWatching = false;

  get isInUse(): boolean {
    return this.memories.size > 0 || this.pending.size > 0;
  }

  add(memory: BackendMemory, place: MirroredMemory): void {
    this.memories.set(memory, place);
  }

  delete(memory: BackendMemory): void {
    this.memories.delete(memory);
  }

  /** The queue, with the writes and reads that its commands need. */
  around(queue: BackendQueue): CommandSink {
    return { submit: (...args) => this.submit(queue, ...args) };
  }

  /** Brings the arrays up to date with the commands that have ended. */
  update(): void {
    if (this.pending.size === 0) return;
    for (const [mirror, commands] of this.pending) {
      const running = commands.findIndex(({ command }) => command.status() > 0);
      this.conclude(mirror, running < 0 ? commands.length : running);
    }
  }

  /** Blocks until the array is up to date with all commands. */
  finish(mirror: HostMirror): void {
    this.conclude(mirror, this.pending.get(mirror)?.length ?? 0);
  }

  /** Blocks until that memory of another process is up to date with all commands. */
  finishThoseAt(range: ForeignRange): void {
    this.finishWriters((mirror) => mirror.liesIn(range));
  }

  private submit(
    queue: BackendQueue,
    command: Command,
    waitFor: readonly BackendEvent[],
    blocking: boolean,
    wantEvent: boolean,
  ): BackendEvent | null {
    const uses = this.usesOf(command);
    const own = isReadInPlace(command, uses) ? uses[0]!.mirror : null;
    for (const view of hostViewsOf(command))
      this.finishWriters((mirror) => mirror !== own && mirror.overlaps(view));
    if (uses.length === 0) return queue.submit(command, waitFor, blocking, wantEvent);

    for (const use of uses) this.upload(queue, use);
    const before = [...waitFor, ...uses.flatMap(({ mirror }) => this.lastEventOf(mirror))];
    const event = queue.submit(command, before, blocking, true)!;
    try {
      for (const { mirror, written } of uses) {
        const download = written && {
          event: queue.submit(mirror.download(written), [event], false, true)!,
          span: written,
        };
        event.hold();
        this.addPending(mirror, { command: event, download });
      }
      this.update();
    } catch (error) {
      event.release();
      throw error;
    }
    if (wantEvent || event.fallible || event.failure()) return event;
    event.release();
    return null;
  }

  private upload(queue: BackendQueue, { mirror, used }: MirrorUse): void {
    queue.awaitReadsInto(mirror.array.subarray(used.start, used.end));
    this.finishWriters((other) => other !== mirror && mirror.sharesBytesWith(other, used));
    mirror.refresh(used);
    if (!mirror.changedIn(used)) return;
    // A download that is still running would overwrite the program's change with older bytes.
    if (this.pending.get(mirror)?.some(({ download }) => download)) this.finish(mirror);
    const changed = mirror.changedIn(used);
    if (!changed) return;
    const command = queue.submit(mirror.upload(changed), this.lastEventOf(mirror), false, true)!;
    this.addPending(mirror, { command, download: null });
    mirror.markUploaded(changed);
  }

  private usesOf(command: Command): MirrorUse[] {
    const uses = new Map<HostMirror, MirrorUse>();
    for (const { memory, start, end, by } of memoryUsesOf(command)) {
      const place = this.memories.get(memory);
      if (!place?.mirror.isAttached) continue;
      const { mirror, offset, size, kernelsWrite } = place;
      const span = { start: offset + start, end: offset + Math.min(end, size) };
      const use = uses.get(mirror) ?? { mirror, used: span, written: null };
      use.used = hullOf(use.used, span);
      if (by === 'writer' || (by === 'kernel' && kernelsWrite)) use.written = hullOf(use.written, span);
      uses.set(mirror, use);
    }
    return [...uses.values()];
  }

  /** An array can also be the host data of a transfer, or serve a second memory object. */
  private finishWriters(isInTheWay: (mirror: HostMirror) => boolean): void {
    for (const [mirror, commands] of this.pending) {
      if (isInTheWay(mirror) && commands.some(({ download }) => download)) this.finish(mirror);
    }
  }

  private lastEventOf(mirror: HostMirror): BackendEvent[] {
    const last = this.pending.get(mirror)?.at(-1);
    return last ? [last.download?.event ?? last.command] : [];
  }

  private addPending(mirror: HostMirror, entry: Pending): void {
    if (!this.pending.has(mirror)) {
      mirror.hold();
      this.pending.set(mirror, []);
    }
    this.pending.get(mirror)!.push(entry);
    if (!this.isWatching) void this.watch();
  }

  /** Releases the events and updates the arrays, even if the program never waits or polls. */
  private async watch(): Promise<void> {
    this.isWatching = true;
    await null;
    for (let [mirror] = this.pending.keys(); mirror; [mirror] = this.pending.keys()) {
      await this.lastEventOf(mirror)[0]!.settled();
      this.update();
    }
    this.isWatching = false;
  }

  /** Waits for the first `count` commands of a mirror, and merges what they wrote. */
  private conclude(mirror: HostMirror, count: number): void {
    if (count === 0) return;
    const commands = this.pending.get(mirror)!;
    let written: Span | null = null;
    for (const { command, download } of commands.splice(0, count)) {
      (download?.event ?? command).wait();
      if (download) written = hullOf(written, download.span);
      download?.event.release();
      command.release();
    }
    if (commands.length === 0) this.pending.delete(mirror);
    if (written) mirror.merge(written);
    if (commands.length === 0) mirror.drop();
  }
}

function hullOf(a: Span | null, b: Span): Span {
  return a ? { start: Math.min(a.start, b.start), end: Math.max(a.end, b.end) } : b;
}

/**
 * Whether it reads a buffer into the very bytes that mirror it, as a map does. A merge would write the same values, so
 * the read need not wait for one.
 */
function isReadInPlace(command: Command, [use]: readonly MirrorUse[]): boolean {
  if (command.kind !== 'readBuffer' || !use) return false;
  const { array } = use.mirror;
  return (
    command.host.buffer === array.buffer && command.host.byteOffset === array.byteOffset + use.used.start
  );
}
