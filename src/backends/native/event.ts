import { CLError } from '../../common/error';
import { CL } from '../../spec/constants';
import type { BackendEvent, EventTimes } from '../backend';
import { check, driverError } from './calls';
import { NULL, type Pointer } from './functions';
import { sweep } from './in-flight';
import { whenSettled } from './poller';
import type { NativeQueue } from './queue';
import { Scratch } from './scratch';

export const NO_EVENTS: readonly NativeEvent[] = [];
const scratch = new Scratch(8);

export class NativeEvent implements BackendEvent {
  /** A staged read can still fail on the host, after the driver has completed it. */
  awaitsDelivery = false;
  private driverStatus: number = CL.QUEUED;
  private error: CLError | null = null;
  private holds = 1;
  /** Of the first command, if this event stands for several. */
  private beginning: NativeEvent | null = null;

  /** @param earlierReads The undelivered reads that this command waits for, whose failure the driver cannot pass on. */
  constructor(
    readonly queue: NativeQueue,
    readonly handle: Pointer,
    private earlierReads: readonly NativeEvent[],
  ) {}

  /** The undelivered reads whose failure would fail a command that waits for this one. */
  get undeliveredReads(): readonly NativeEvent[] {
    if (this.awaitsDelivery) return [this];
    return this.earlierReads.length === 0
      ? NO_EVENTS
      : this.earlierReads.filter((read) => read.awaitsDelivery);
  }

  /** As far as is known without asking the driver. */
  get hasFailed(): boolean {
    if (!this.error && this.earlierReads.some((read) => read.error)) this.error = waitListFailure();
    return this.error !== null;
  }

  /** Whether the driver has finished with the command. */
  hasEnded(): boolean {
    if (this.driverStatus <= CL.COMPLETE) return true;
    const { clGetEventInfo } = this.queue.api;
    const status = clGetEventInfo(this.handle, CL.EVENT_COMMAND_EXECUTION_STATUS, 4, scratch.address, NULL);
    this.record(status === CL.SUCCESS ? scratch.ints[0]! : status);
    return this.driverStatus <= CL.COMPLETE;
  }

  status(): number {
    if (this.driverStatus > CL.COMPLETE) this.queue.ensureFlushed();
    if (!this.hasEnded()) return this.driverStatus;
    sweep();
    return this.hasFailed ? this.error!.code : CL.COMPLETE;
  }

  failure(): CLError | null {
    if (!this.hasFailed) return null;
    this.queue.markTold(this.error!);
    return this.error;
  }

  fail(error: CLError): void {
    if (this.hasFailed) return;
    this.error = error;
    this.queue.noteFailure(error);
  }

  /** Ends `awaitsDelivery`, and drops the earlier reads so that a chain of them can be collected. */
  markDelivered(): void {
    this.awaitsDelivery = false;
    if (!this.hasFailed) this.earlierReads = NO_EVENTS;
  }

  wait(): void {
    this.waitForDriver();
    sweep();
  }

  /** Delivers nothing. */
  waitForDriver(): void {
    if (this.driverStatus <= CL.COMPLETE) return;
    const status = this.queue.api.clWaitForEvents(1, scratch.holdPointer(this.handle));
    // The event's own status says more than the wait's, but a lost device may never update it.
    if (status === CL.SUCCESS || !this.hasEnded()) this.record(status);
  }

  async settled(): Promise<void> {
    this.hold();
    await whenSettled(this);
    this.release();
  }

  /** Makes this event stand for all the commands from `first` to its own. */
  startWith(first: NativeEvent): void {
    first.hold();
    this.beginning = first;
  }

  times(): EventTimes {
    const first = this.beginning ?? this;
    const ended = this.time(CL.PROFILING_COMMAND_END);
    return {
      queued: first.time(CL.PROFILING_COMMAND_QUEUED),
      submitted: first.time(CL.PROFILING_COMMAND_SUBMIT),
      started: first.time(CL.PROFILING_COMMAND_START),
      ended,
      completed: this.queue.mayHaveChildKernels ? this.time(CL.PROFILING_COMMAND_COMPLETE) : ended,
    };
  }

  /** Keeps the driver's event until a matching `release`. */
  hold(): void {
    this.holds++;
  }

  release(): void {
    if (--this.holds > 0) return;
    this.queue.api.clReleaseEvent(this.handle);
    this.beginning?.release();
  }

  private record(status: number): void {
    this.driverStatus = status;
    if (status < 0) this.fail(driverError(status, 'run of a command'));
  }

  private time(param: number): bigint {
    const status = this.queue.api.clGetEventProfilingInfo(this.handle, param, 8, scratch.address, NULL);
    check(status, 'clGetEventProfilingInfo');
    return scratch.pointers[0]!;
  }
}

export function waitListFailure(): CLError {
  return new CLError('CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST', 'A command in the wait list failed.');
}
