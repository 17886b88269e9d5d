/** Calls on one track, and the commands of each queue, at the times when the device ran them, on another. */
import { CLError } from '../../common/error';
import { onThreadExit } from '../../common/thread-exit';
import type { Event } from '../../objects/event';
import { Kernel } from '../../objects/kernel';
import type { Queue } from '../../objects/queue';
import type { CommandWatcher } from '../../objects/watchers';
import type { Work } from '../../objects/work';
import { constantName } from '../../spec/constant-names';
import { CL } from '../../spec/constants';
import { describeValue } from './describe';
import { type Slice, TraceFile, Track } from './trace-file';
import type { CallRecord, Tracer } from './tracing';

/** Asking for a status makes a back end submit its batch, so that is done rarely. */
const SMALLEST_SWEEP = 1024;

interface PendingCommand extends Pick<Slice, 'name' | 'args'> {
  readonly event: Event;
  readonly since: number;
}

/** Places a device's times on the host's clock. */
class QueueTrack extends Track {
  private origin: bigint | undefined;
  private offset = -Infinity;

  /** A device notes a command after the host began to enqueue it, so the largest difference is the best estimate. */
  calibrate(hostTime: number, queued: bigint): void {
    this.origin ??= queued;
    this.offset = Math.max(this.offset, hostTime - Number(queued - this.origin) / 1e6);
  }

  hostTime(deviceTime: bigint): number {
    return this.offset + Number(deviceTime - this.origin!) / 1e6;
  }
}

export class Timeline implements Tracer, CommandWatcher {
  private readonly file: TraceFile;
  private readonly calls = new Track('Calls');
  private readonly awaitedCalls = new Track('Awaited calls');
  private readonly queues = new WeakMap<Queue, QueueTrack>();
  private pending: PendingCommand[] = [];
  private sweepAt = SMALLEST_SWEEP;

  constructor(path: string) {
    this.file = new TraceFile(path);
    // This comes before any back end has started, and so runs before theirs, after which they stop answering.
    onThreadExit(() => this.close());
  }

  called({ entryPoint, arguments: given, outcome, start, end, awaited }: CallRecord): void {
    const slice = { name: entryPoint, start, end, args: { arguments: given, outcome } };
    this.file.add(awaited ? this.awaitedCalls : this.calls, slice);
  }

  enqueued(event: Event, work: Work, since: number): void {
    event.hold();
    this.pending.push({ event, since, ...describeWork(work) });
    if (this.pending.length >= this.sweepAt) this.sweep();
  }

  private sweep(): void {
    const ended: PendingCommand[] = [];
    const running: PendingCommand[] = [];
    for (const command of this.pending)
      (command.event.status() > CL.COMPLETE ? running : ended).push(command);
    for (const { event, since } of ended) {
      const times = timesOf(event);
      if (times) this.trackOf(event).calibrate(since, times.queued);
    }
    for (const command of ended) {
      this.write(command);
      command.event.drop();
    }
    this.pending = running;
    this.sweepAt = Math.max(SMALLEST_SWEEP, 2 * running.length);
  }

  /** A command that has no times shows as an instant, where it was enqueued. */
  private write({ event, since, name, args }: PendingCommand): void {
    const track = this.trackOf(event);
    const times = timesOf(event);
    const [start, end] = times
      ? [track.hostTime(times.started), track.hostTime(times.ended)]
      : [since, since];
    this.file.add(track, {
      name,
      start,
      end,
      args: { ...args, status: times ? 'complete' : whyUntimed(event) },
    });
  }

  private trackOf(event: Event): QueueTrack {
    const queue = event.queue!;
    if (!this.queues.has(queue))
      this.queues.set(
        queue,
        new QueueTrack(`${describeValue(queue.handle)} on ${queue.device.info.DEVICE_NAME}`),
      );
    return this.queues.get(queue)!;
  }

  private close(): void {
    this.sweep();
    for (const command of this.pending) this.write(command);
    this.file.close();
  }
}

function timesOf({ completion: { times } }: Event) {
  return times instanceof CLError ? null : times;
}

function whyUntimed(event: Event): string {
  const status = event.status();
  if (status < 0) return `failed with ${new CLError(status, '').codeName}`;
  return status === CL.COMPLETE ? 'complete, without device times' : 'unfinished at exit';
}

function describeWork({ type, command, uses }: Work): Pick<Slice, 'name' | 'args'> {
  const name = constantName(type) ?? `command 0x${type.toString(16)}`;
  if (typeof command === 'function') return { name, args: {} };
  if (command.kind !== 'launch')
    return { name, args: 'host' in command ? { bytes: command.host.length } : {} };
  const sizes = (list: readonly number[]) => list.slice(0, command.dimensions).join(' x ');
  return {
    name: uses.find((object) => object instanceof Kernel)?.signature.name ?? name,
    args: { global: sizes(command.global), local: command.local ? sizes(command.local) : 'automatic' },
  };
}
