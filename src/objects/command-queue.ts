import type { BackendQueue } from '../backends/backend';
import { untilAborted } from '../common/abort';
import { isSliceOver } from '../host/time-slice';
import { CL } from '../spec/constants';
import type { Context } from './context';
import type { Device } from './device';
import { Event } from './event';
import type { EventHandle } from './handle';
import { allOf } from './lifetime';
import { CLObject } from './object';
import { FailureRecord } from './queue/failures';
import { type Parking, parking, parkingFor } from './queue/parking';
import { Scheduler } from './queue/scheduler';
import { type AnyWork, marker, type Work } from './queue/work';
import { watchers } from './watchers';

export interface QueueSettings {
  /** CL_QUEUE_PROPERTIES bits. */
  readonly properties: number;
  /** Only for a queue on the device. */
  readonly size: number | null;
  /** The properties of extensions, by key. */
  readonly hints?: ReadonlyMap<number, number>;
  /** As the user gave it, with the closing 0; empty for none. */
  readonly propertyList: readonly number[];
}

export class Queue extends CLObject<'command queue'> {
  static readonly kind = {
    name: 'command queue',
    label: 'CLCommandQueue',
    invalid: 'CL_INVALID_COMMAND_QUEUE',
  } as const;
  readonly backend: BackendQueue;
  readonly scheduler: Scheduler;
  readonly failures: FailureRecord;
  readonly onDevice: boolean;
  readonly outOfOrder: boolean;
  readonly profiling: boolean;
  /** Whether the back end times its commands, for the user or for a timeline. */
  readonly timed: boolean;

  constructor(
    readonly context: Context,
    readonly device: Device,
    readonly settings: QueueSettings,
  ) {
    const { properties, size } = settings;
    const traced = watchers.commands ? device.info.DEVICE_QUEUE_PROPERTIES & CL.QUEUE_PROFILING_ENABLE : 0;
    const backend = context.backend.createQueue(device.backend, properties | traced, size, settings.hints);
    const failures = new FailureRecord();
    super(Queue.kind, allOf(backend, failures), [context]);
    this.failures = failures;
    this.backend = backend;
    this.onDevice = (properties & CL.QUEUE_ON_DEVICE) !== 0;
    this.outOfOrder = (properties & CL.QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) !== 0;
    this.profiling = (properties & CL.QUEUE_PROFILING_ENABLE) !== 0;
    this.timed = this.profiling || traced !== 0;
    this.scheduler = new Scheduler(this);
  }

  /** Where a launch without a wait list or an event can go directly, if nothing here would hold, skip or watch it. */
  get launcher(): BackendQueue['launcher'] {
    const isWatched = watchers.commands !== null || watchers.launches !== null;
    if (isWatched || this.scheduler.isHolding || this.context.mirrors?.isInUse) return null;
    return this.failures.blockingFault(true) ? null : this.backend.launcher;
  }

  /** Submits valid work, or holds it back until the user events before it are set. The flags take any truthy value. */
  enqueue(
    work: AnyWork,
    waitList: readonly Event[],
    blocking: unknown,
    wantEvent: unknown,
  ): EventHandle | undefined {
    if (blocking && parking.current) {
      const parked = parkingFor(this.scheduler.isHolding || waitList.some((event) => event.gated));
      if (parked) return this.enqueueParked(parked, work, waitList, Boolean(wantEvent));
    }
    if (wantEvent) return this.enqueueWithEvent(work, waitList, Boolean(blocking)).handle;
    if (watchers.commands) this.enqueueWithEvent(work, waitList, Boolean(blocking)).release();
    else {
      this.scheduler.schedule(work, waitList, Boolean(blocking), null);
      watchers.launches?.(this, work);
    }
    return undefined;
  }

  /** The caller owns the event's one reference. */
  enqueueWithEvent(work: AnyWork, waitList: readonly Event[], blocking: boolean): Event {
    const event = new Event(this.context, this, work.type);
    const since = watchers.commands ? performance.now() : 0;
    try {
      this.scheduler.schedule(work, waitList, blocking, event);
    } catch (error) {
      event.release();
      throw error;
    }
    watchers.commands?.enqueued(event, work, since);
    watchers.launches?.(this, work);
    return event;
  }

  finish(): void {
    const parked = parkingFor(this.scheduler.isHolding);
    if (parked) parked.park(this.finishAsync());
    else this.scheduler.finish();
  }

  /** Waits for the commands enqueued so far. */
  async finishAsync(signal?: AbortSignal): Promise<void> {
    if (this.backend.isIdle && !this.scheduler.isHolding && !isSliceOver()) return this.scheduler.finish();
    const event = this.enqueueWithEvent(marker, [], false);
    try {
      await this.reportUpTo(event, signal);
    } finally {
      event.release();
    }
  }

  async waitForRoom(bytes: number, signal?: AbortSignal): Promise<void> {
    this.hold();
    try {
      await this.context.roomWaiters.enter(this.backend, bytes, signal);
    } finally {
      this.drop();
    }
  }

  /** Compiles what the work needs, and runs nothing. */
  async warmUp({ command, uses }: Work): Promise<void> {
    const kept = [this, ...uses];
    for (const object of kept) object.hold();
    try {
      await this.backend.warmUp?.(command);
    } finally {
      for (const object of kept) object.drop();
    }
  }

  private enqueueParked(
    parked: Parking,
    work: AnyWork,
    waitList: readonly Event[],
    wantEvent: boolean,
  ): EventHandle | undefined {
    const event = this.enqueueWithEvent(work, waitList, false);
    const wait = async (): Promise<void> => {
      await this.reportUpTo(event);
      event.completion.failure?.markReported();
      if (event.completion.failure) throw event.completion.error;
      if (!wantEvent) event.release();
    };
    parked.park(wait());
    parked.onRefusal(() => event.release());
    return wantEvent ? event.handle : undefined;
  }

  /** Waits for a command, and throws the first unreported failure up to it. */
  private async reportUpTo(event: Event, signal?: AbortSignal): Promise<void> {
    this.hold();
    try {
      await untilAborted(event.settled(), signal);
      this.failures.poll();
      this.failures.throwUnreported(event.completion);
    } finally {
      this.drop();
    }
  }
}
