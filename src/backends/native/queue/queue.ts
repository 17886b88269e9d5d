import { CLError } from '../../../common/error';
import { CL } from '../../../spec/constants';
import type { BackendEvent, BackendQueue } from '../../backend';
import type { Command, Launch } from '../../command';
import { check, words } from '../driver/calls';
import { type Api, type EventArguments, NULL, type Pointer } from '../driver/functions';
import { Scratch } from '../driver/scratch';
import type { NativeKernel } from '../programs/kernel';
import { behindUserEvent } from '../quirks/nvidia-waits/user-event';
import { enqueueOnDevice } from './commands';
import { deferLaunches } from './deferred-launches';
import { hostMemoryGone, NativeEvent, NO_EVENTS } from './event';
import type { FollowUps } from './follow-ups';
import type { QueueContext } from './queue-context';
import { submitSequence } from './sequence';
import { stageTransfer } from './staged-transfer';
import { type Transfer, transferOf } from './transfers';

const eventOut = new Scratch(8);
const shortWaitList = new Scratch(8 * 32);
const MARKER: Command = { kind: 'marker' };
const NO_EVENT: EventArguments = [0, NULL, NULL];
const WITH_EVENT: EventArguments = [0, NULL, eventOut.address];

export class NativeQueue implements BackendQueue {
  readonly api: Api;
  readonly followUps: FollowUps;
  /** How many commands the driver has accepted, without our own markers. */
  commandCount = 0;
  eventCount = 0;
  /** How many of the first events are known to have ended. */
  endedEventCount = 0;
  /** Whether commands may still be running. */
  isBusy = false;
  private flushed = true;
  private lastBarrier: NativeEvent | null = null;

  /** @param isPlain Whether it has no properties, and is on its context's first device. */
  constructor(
    readonly context: QueueContext,
    readonly handle: Pointer,
    readonly inOrder: boolean,
    private readonly isPlain: boolean,
  ) {
    this.api = context.api;
    this.followUps = context.thread.followUps;
    context.hold();
    context.queues.add(this);
    context.thread.liveQueues.add(this);
  }

  get launcher(): NativeQueue | null {
    return this.context.quirks.failsLaunchesSilently || this.isLockedByBuild ? null : this;
  }

  /** If so, commands go behind a user event. */
  private get isLockedByBuild(): boolean {
    return Boolean(this.context.avoidance?.builds.ended);
  }

  submit(command: Command, waitFor: readonly BackendEvent[], blocking: boolean, wantEvent: boolean) {
    const isWatched =
      (this.context.quirks.failsLaunchesSilently &&
        (command.kind === 'launch' || command.kind === 'replay')) ||
      (!blocking && this.isLockedByBuild);
    const event = this.submitAsAsked(command, waitFor, blocking, wantEvent || isWatched);
    if (isWatched && event) event.fallible = true;
    return event;
  }

  launchAtOnce(launch: Launch, wantEvent = false): NativeEvent | null {
    try {
      return this.launch(launch, NO_EVENTS, wantEvent);
    } catch (error) {
      if (!this.context.avoidance?.recoverFrom(error)) throw error;
      return this.launch(launch, NO_EVENTS, wantEvent);
    }
  }

  /** Only the driver's call, which never waits for earlier commands on our account. */
  launch(launch: Launch, waitFor: readonly NativeEvent[], wantEvent: boolean): NativeEvent | null {
    (launch.kernel as NativeKernel).launch(this.handle, launch, this.eventArguments(waitFor, wantEvent));
    return this.accept(wantEvent);
  }

  private submitAsAsked(
    command: Command,
    waitFor: readonly BackendEvent[],
    blocking: boolean,
    wantEvent: boolean,
  ) {
    if (command.kind === 'launch' && waitFor.length === 0 && !blocking && !this.isLockedByBuild)
      return this.launchAtOnce(command, wantEvent);
    const event = this.enqueue(command, waitFor as readonly NativeEvent[], blocking, wantEvent);
    if (blocking && event) event.wait();
    else if (blocking) this.followUps.sweep();
    if (wantEvent || (blocking ? event?.failure() : event?.fallible)) return event;
    event?.release();
    return null;
  }

  progressTowardsRoom(bytes: number): Promise<void> | null {
    return (
      this.followUps.progressTowardsRoom(bytes) ?? this.context.avoidance?.frees.progressTowardsRoom() ?? null
    );
  }

  awaitReadsInto(host: Uint8Array): void {
    this.followUps.settleReadsInto(host);
  }

  flush(): void {
    if (this.flushed) return;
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
    if (status === CL.SUCCESS) this.endedEventCount = this.eventCount;
    this.markIdle();
    this.followUps.sweep();
    check(status, 'clFinish');
  }

  /** An event that ends with the commands submitted so far, or null if nothing can be running. */
  markSubmittedWork(): NativeEvent | null {
    if (!this.isBusy) return null;
    const { commandCount } = this;
    try {
      const marker = this.run(MARKER, NO_EVENTS, true);
      this.ensureFlushed();
      return marker;
    } catch (error) {
      if (!(error instanceof CLError)) throw error;
      // A queue that takes no marker has lost its device.
      this.markIdle();
      return null;
    } finally {
      this.commandCount = commandCount;
    }
  }

  afterSubmittedWork(action: () => void): void {
    this.followSubmittedWork(action)?.release();
  }

  async submittedWork(): Promise<void> {
    const marker = this.followSubmittedWork(() => {});
    await marker?.settled();
    marker?.release();
  }

  private followSubmittedWork(action: () => void): NativeEvent | null {
    const event = this.markSubmittedWork();
    const { commandCount } = this;
    const run = (): void => {
      if (commandCount === this.commandCount) this.markIdle();
      action();
    };
    if (event) this.followUps.add({ event, target: null, stagedBytes: 0, run });
    else run();
    return event;
  }

  release(): void {
    this.lastBarrier?.release();
    this.followUps.makeRoomFor(0);
    this.afterSubmittedWork(() => {
      this.context.thread.liveQueues.delete(this);
      this.context.queues.delete(this);
      if (this.context.avoidance) this.context.avoidance.builds.releaseQueue(this.handle, this.isPlain);
      else this.api.clReleaseCommandQueue(this.handle);
      this.context.release();
    });
  }

  /** May return an event that was not asked for. A blocking command that returns none has ended. */
  private enqueue(command: Command, waitFor: readonly NativeEvent[], blocking: boolean, wantEvent: boolean) {
    if (command.kind === 'replay') return this.replay(command.commands, waitFor, blocking, wantEvent);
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

  private replay(
    commands: readonly Command[],
    waitFor: readonly NativeEvent[],
    blocking: boolean,
    wantEvent: boolean,
  ) {
    const repeats = this.context.avoidance?.repeats;
    if (this.isBusy && this.inOrder && !blocking && repeats?.mayBeDeferred(commands))
      return deferLaunches(this, commands, waitFor);
    const event = submitSequence(this, commands, waitFor, wantEvent || blocking);
    repeats?.note(commands);
    return event;
  }

  private run(command: Command, waitFor: readonly NativeEvent[], wantEvent: boolean) {
    return this.call(waitFor, false, wantEvent, (events) =>
      enqueueOnDevice(this.api, this.handle, command, events),
    );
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
    const event = this.call(waitFor, blocking, wantEvent, (events) =>
      transfer.enqueue(direct, region.rows, blocking, events),
    );
    // A blocking write may return as soon as the driver has its own copy.
    if (blocking && isRead && this.inOrder) {
      this.endedEventCount = this.eventCount;
      this.markIdle();
    }
    return event;
  }

  private stage(transfer: Transfer, waitFor: readonly NativeEvent[]): NativeEvent {
    return stageTransfer(
      this.context,
      transfer,
      (address) =>
        this.call(waitFor, false, true, (events) => transfer.enqueue(address, null, false, events))!,
    );
  }

  /** @param blocks Whether `enqueue` waits for its command. */
  private call(
    given: readonly NativeEvent[],
    blocks: boolean,
    wantEvent: boolean,
    enqueue: (events: EventArguments) => void,
  ) {
    const events = this.eventArguments(given, wantEvent);
    const isDeferred = !blocks && this.isLockedByBuild;
    try {
      if (isDeferred) behindUserEvent(this.context, this, () => enqueue(events));
      else enqueue(events);
    } catch (error) {
      if (!this.context.avoidance?.recoverFrom(error)) throw error;
      enqueue(events);
    }
    const event = this.accept(wantEvent);
    // A blocking call flushes too.
    this.flushed = isDeferred || blocks;
    return event;
  }

  private eventArguments(given: readonly NativeEvent[], wantEvent: boolean): EventArguments {
    // What a driver does with a failed event in a wait list is undefined.
    const waitFor = given.length === 0 ? given : given.filter((event) => !event.failedInDriver);
    if (waitFor.length === 0) return wantEvent ? WITH_EVENT : NO_EVENT;
    // A command need not start before the queues that it waits for have been flushed.
    for (const { queue } of waitFor) if (queue !== this) queue.ensureFlushed();
    return [waitFor.length, waitList(waitFor), wantEvent ? eventOut.address : NULL];
  }

  /** Takes note of the command that the driver has just accepted. */
  private accept(hasEvent: boolean): NativeEvent | null {
    this.commandCount++;
    this.isBusy = true;
    this.flushed = false;
    return hasEvent ? new NativeEvent(this, eventOut.pointers[0]!) : null;
  }

  private markIdle(): void {
    this.isBusy = false;
    this.flushed = true;
  }
}

function waitList(events: readonly NativeEvent[]): Pointer | BigUint64Array {
  if (events.length > shortWaitList.pointers.length) return words(events.map(({ handle }) => handle));
  for (let index = 0; index < events.length; index++) shortWaitList.pointers[index] = events[index]!.handle;
  return shortWaitList.address;
}
