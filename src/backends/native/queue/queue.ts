import { CL } from '../../../spec/constants';
import type { BackendEvent, BackendQueue } from '../../backend';
import type { Command, Launch } from '../../command';
import { check, words } from '../driver/calls';
import { type Api, type EventArguments, NULL, type Pointer } from '../driver/functions';
import { Scratch } from '../driver/scratch';
import type { NativeKernel } from '../programs/kernel';
import { enqueueOnDevice } from './commands';
import { hostMemoryGone, NativeEvent } from './event';
import type { FollowUps } from './follow-ups';
import type { QueueContext } from './queue-context';
import { submitSequence } from './sequence';
import { type Transfer, transferOf } from './transfers';

const eventOut = new Scratch(8);
const shortWaitList = new Scratch(8 * 32);
const NO_EVENT: EventArguments = [0, NULL, NULL];
const WITH_EVENT: EventArguments = [0, NULL, eventOut.address];

export class NativeQueue implements BackendQueue {
  readonly api: Api;
  readonly followUps: FollowUps;
  readonly launcher: NativeQueue | null;
  /** How many commands the driver has accepted. */
  commandCount = 0;
  /** Whether commands may still be running. */
  private busy = false;
  private flushed = true;
  private lastBarrier: NativeEvent | null = null;

  constructor(
    readonly context: QueueContext,
    readonly handle: Pointer,
    readonly inOrder: boolean,
  ) {
    this.api = context.api;
    this.followUps = context.thread.followUps;
    this.launcher = context.quirks.failsLaunchesSilently ? null : this;
    context.hold();
    context.queues.add(this);
    context.thread.liveQueues.add(this);
  }

  submit(command: Command, waitFor: readonly BackendEvent[], blocking: boolean, wantEvent: boolean) {
    const isWatched =
      this.context.quirks.failsLaunchesSilently && (command.kind === 'launch' || command.kind === 'replay');
    const event = this.submitAsAsked(command, waitFor, blocking, wantEvent || isWatched);
    if (isWatched && event) event.fallible = true;
    return event;
  }

  launchAtOnce(launch: Launch): void {
    (launch.kernel as NativeKernel).launch(this.handle, launch, NO_EVENT);
    this.accept(false);
  }

  private submitAsAsked(
    command: Command,
    waitFor: readonly BackendEvent[],
    blocking: boolean,
    wantEvent: boolean,
  ) {
    if (command.kind === 'launch' && waitFor.length === 0 && !blocking) {
      (command.kernel as NativeKernel).launch(this.handle, command, wantEvent ? WITH_EVENT : NO_EVENT);
      return this.accept(wantEvent);
    }
    const event = this.enqueue(command, waitFor as readonly NativeEvent[], blocking, wantEvent);
    if (blocking && event) event.wait();
    else if (blocking) this.followUps.sweep();
    if (wantEvent || (blocking ? event?.failure() : event?.fallible)) return event;
    event?.release();
    return null;
  }

  progressTowardsRoom(bytes: number): Promise<void> | null {
    return this.followUps.progressTowardsRoom(bytes);
  }

  awaitReadsInto(host: Uint8Array): void {
    this.followUps.settleReadsInto(host);
  }

  flush(): void {
    this.flushed = true;
    check(this.api.clFlush(this.handle), 'clFlush');
  }

  /** Ignores a failure, which shows in the status of the commands. */
  ensureFlushed(): void {
    if (!this.flushed) this.api.clFlush(this.handle);
    this.flushed = true;
  }

  finish(): void {
    const status = this.api.clFinish(this.handle);
    this.markIdle();
    this.followUps.sweep();
    check(status, 'clFinish');
  }

  /** An event that ends with the commands submitted so far, or null if nothing can be running. */
  markSubmittedWork(): NativeEvent | null {
    if (!this.busy) return null;
    // A queue that takes no marker has lost its device.
    if (this.api.clEnqueueMarkerWithWaitList(this.handle, ...WITH_EVENT) !== CL.SUCCESS) return null;
    const marker = this.accept(true);
    this.ensureFlushed();
    return marker;
  }

  afterSubmittedWork(run: () => void): void {
    const event = this.markSubmittedWork();
    if (event) this.followUps.add({ event, target: null, stagedBytes: 0, run });
    else run();
    event?.release();
  }

  release(): void {
    this.lastBarrier?.release();
    this.followUps.makeRoomFor(0);
    this.afterSubmittedWork(() => {
      this.markIdle();
      this.context.thread.liveQueues.delete(this);
      this.context.queues.delete(this);
      this.api.clReleaseCommandQueue(this.handle);
      this.context.release();
    });
  }

  /** May return an event that was not asked for. A blocking command that returns none has ended. */
  private enqueue(command: Command, waitFor: readonly NativeEvent[], blocking: boolean, wantEvent: boolean) {
    if (command.kind === 'replay')
      return submitSequence(this, command.commands, waitFor, wantEvent || blocking);
    if (command.kind === 'barrier' && !this.inOrder) return this.chainBarrier(command, waitFor);
    const { quirks } = this.context;
    const restated = quirks.restate(command);
    const detour = quirks.detour(restated, this.context);
    if (detour) {
      try {
        return submitSequence(this, detour.commands, waitFor, wantEvent || blocking);
      } finally {
        detour.temporary?.release();
      }
    }
    const transfer = transferOf(restated, this.api, this.handle, this.followUps);
    if (transfer) return this.transfer(transfer, waitFor, blocking, wantEvent);
    return this.run(restated, waitFor, wantEvent || blocking);
  }

  private run(command: Command, waitFor: readonly NativeEvent[], wantEvent: boolean) {
    return this.call(waitFor, wantEvent, (events) => enqueueOnDevice(this.api, this.handle, command, events));
  }

  /** PoCL lets a barrier with a wait list overtake the barrier before it. */
  private chainBarrier(barrier: Command, waitFor: readonly NativeEvent[]): NativeEvent {
    const earlier = this.lastBarrier;
    const all = earlier && waitFor.length > 0 ? [...waitFor, earlier] : waitFor;
    const event = this.run(barrier, all, true)!;
    earlier?.release();
    event.hold();
    this.lastBarrier = event;
    return event;
  }

  private transfer(
    transfer: Transfer,
    waitFor: readonly NativeEvent[],
    blocking: boolean,
    wantEvent: boolean,
  ) {
    const { region, isRead } = transfer;
    if (blocking || !isRead) this.followUps.settleReadsInto(region.host);
    if (!region.isIntact) throw hostMemoryGone();
    const direct = this.context.svmAddressOf(region.host) ?? (blocking ? region.host : null);
    if (direct === null || transfer.needsPacking) return this.stage(transfer, waitFor);
    const event = this.call(waitFor, wantEvent, (events) =>
      transfer.enqueue(direct, region.rows, blocking, events),
    );
    // A blocking write may return as soon as the driver has its own copy.
    if (blocking && isRead && this.inOrder) this.markIdle();
    return event;
  }

  private stage(transfer: Transfer, waitFor: readonly NativeEvent[]): NativeEvent {
    const { region, isRead } = transfer;
    this.followUps.makeRoomFor(region.size);
    const pool = this.context.thread.staging;
    const staging = pool.take(region.size);
    let event: NativeEvent;
    try {
      if (!isRead) staging.pack(region);
      event = this.call(waitFor, true, (events) => transfer.enqueue(staging.address, null, false, events))!;
    } catch (error) {
      pool.giveBack(staging);
      throw error;
    }
    const run = () => {
      if (isRead && !event.failure()) staging.unpack(region);
      event.target = null;
      pool.giveBack(staging);
    };
    event.fallible = true;
    if (isRead) event.target = region;
    this.followUps.add({ event, target: isRead ? region.host : null, stagedBytes: region.size, run });
    return event;
  }

  private call(given: readonly NativeEvent[], wantEvent: boolean, enqueue: (events: EventArguments) => void) {
    // What a driver does with a failed event in a wait list is undefined.
    const waitFor = given.length === 0 ? given : given.filter((event) => !event.failedInDriver);
    if (waitFor.length === 0) {
      enqueue(wantEvent ? WITH_EVENT : NO_EVENT);
      return this.accept(wantEvent);
    }
    // A command need not start before the queues that it waits for have been flushed.
    for (const { queue } of waitFor) if (queue !== this) queue.ensureFlushed();
    enqueue([waitFor.length, waitList(waitFor), wantEvent ? eventOut.address : NULL]);
    return this.accept(wantEvent);
  }

  /** Takes note of the command that the driver has just accepted. */
  private accept(hasEvent: boolean): NativeEvent | null {
    this.commandCount++;
    this.busy = true;
    this.flushed = false;
    return hasEvent ? new NativeEvent(this, eventOut.pointers[0]!) : null;
  }

  private markIdle(): void {
    this.busy = false;
    this.flushed = true;
  }
}

function waitList(events: readonly NativeEvent[]): Pointer | BigUint64Array {
  if (events.length > shortWaitList.pointers.length) return words(events.map(({ handle }) => handle));
  for (let index = 0; index < events.length; index++) shortWaitList.pointers[index] = events[index]!.handle;
  return shortWaitList.address;
}
