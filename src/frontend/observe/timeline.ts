/** Calls on one track, and the commands of each queue, at the times when the device ran them, on another. */

import { setInterval } from 'node:timers';
import { CLError } from '../../common/error';
import { volumeOf } from '../../common/size3';
import { onThreadExit } from '../../host/thread-exit';
import type { Queue } from '../../objects/command-queue';
import type { Event } from '../../objects/event';
import { Kernel } from '../../objects/kernel';
import type { AnyWork } from '../../objects/queue/work';
import type { CommandWatcher } from '../../objects/watchers';
import { constantName } from '../../spec/constant-names';
import { CL } from '../../spec/constants';
import { describeValue } from './describe';
import { type Slice, TraceFile, Track } from './trace-file';
import { type CallRecord, runningCall, type Tracer } from './tracing';

/** Asking for a status makes a back end submit its batch, so that is done only after so many commands or milliseconds. */
const SWEEP_COMMANDS = 1024;
const SWEEP_INTERVAL = 250;

interface PendingCommand extends Pick<Slice, 'name' | 'args' | 'arrow'> {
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
  /** The calls that have enqueued something, and not yet ended. */
  private readonly enqueuers = new Set<number>();
  private sweepAt = { commands: SWEEP_COMMANDS, time: 0 };

  constructor(path: string) {
    this.file = new TraceFile(path);
    // A process that is stopped while it idles has then lost nothing.
    setInterval(() => this.sweep(), SWEEP_INTERVAL).unref();
    // No back end has started yet, so this exit handler runs before theirs, while they can still give event times.
    onThreadExit(() => this.close());
  }

  called({ number, entryPoint, arguments: given, outcome, start, end, awaited }: CallRecord): void {
    this.file.add(awaited ? this.awaitedCalls : this.calls, {
      name: entryPoint,
      start,
      end,
      args: { arguments: given, outcome },
      arrow: this.enqueuers.delete(number) ? { number, side: 'out' } : null,
    });
    if (this.pending.length >= this.sweepAt.commands || end >= this.sweepAt.time) this.sweep();
  }

  enqueued(event: Event, work: AnyWork, since: number): void {
    const number = runningCall();
    if (number) this.enqueuers.add(number);
    event.hold();
    this.pending.push({ event, since, arrow: number ? { number, side: 'in' } : null, ...describeWork(work) });
  }

  private sweep(): void {
    const ended: PendingCommand[] = [];
    const running: PendingCommand[] = [];
    for (const command of this.pending)
      (command.event.status() > CL.COMPLETE ? running : ended).push(command);
    this.write(ended);
    for (const { event } of ended) event.drop();
    this.pending = running;
    this.sweepAt = {
      commands: Math.max(SWEEP_COMMANDS, 2 * running.length),
      time: performance.now() + SWEEP_INTERVAL,
    };
  }

  /** In the order of their starts, which needs the fewest rows. */
  private write(commands: readonly PendingCommand[]): void {
    for (const { event, since } of commands) {
      const times = timesOf(event);
      if (times) this.trackOf(event).calibrate(since, times.queued);
    }
    const placed = commands.map((command) => ({ event: command.event, slice: this.sliceOf(command) }));
    placed.sort((a, b) => a.slice.start - b.slice.start);
    for (const { event, slice } of placed) this.file.add(this.trackOf(event), slice);
  }

  /** A command that has no times shows as an instant, where it was enqueued. */
  private sliceOf({ event, since, name, args, arrow }: PendingCommand): Slice {
    const times = timesOf(event);
    const hostTime = (deviceTime: bigint) => this.trackOf(event).hostTime(deviceTime);
    return {
      name,
      start: times ? hostTime(times.started) : since,
      end: times ? hostTime(times.ended) : since,
      args: { ...args, status: times ? 'complete' : whyUntimed(event) },
      arrow,
    };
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
    this.write(this.pending);
    this.file.close();
    // Later exit handlers may still make calls.
    this.sweepAt = { commands: Infinity, time: Infinity };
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

function describeWork({ type, command, uses }: AnyWork): Pick<Slice, 'name' | 'args'> {
  const name = constantName(type) ?? `command 0x${type.toString(16)}`;
  if (command.kind === 'foreignTransfer')
    return { name, args: { bytes: volumeOf(command.footprint.region) } };
  if (command.kind !== 'launch')
    return { name, args: 'host' in command ? { bytes: command.host.length } : {} };
  const sizes = (list: readonly number[]) => list.slice(0, command.dimensions).join(' x ');
  return {
    name: uses.find((object) => object instanceof Kernel)?.signature.name ?? name,
    args: { global: sizes(command.global), local: command.local ? sizes(command.local) : 'automatic' },
  };
}
