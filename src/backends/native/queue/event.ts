import { CLError } from '../../../common/error';
import { CL } from '../../../spec/constants';
import type { BackendEvent, EventTimes } from '../../backend';
import { check, driverError } from '../driver/calls';
import { NULL, type Pointer } from '../driver/functions';
import { Scratch } from '../driver/scratch';
import type { HostRegion } from '../memory/host-region';
import type { NativeQueue } from './queue';

export const NO_EVENTS: readonly NativeEvent[] = [];
const scratch = new Scratch(8);

export class NativeEvent implements BackendEvent {
  /** True for a staged transfer, which can fail on the host or in the driver with nobody waiting for it. */
  fallible = false;
  /** What a staged read has yet to fill. */
  target: HostRegion | null = null;
  /** Whether its follow-up has run, and with it those of the commands that it waited for. */
  isSwept = false;
  private driverStatus: number = CL.QUEUED;
  private error: CLError | null = null;
  private holds = 1;
  /** If this event stands for a sequence of commands: the event of the first. */
  private beginning: NativeEvent | null = null;
  /** The fallible events of that sequence, whose failures count as this one's. */
  private parts = NO_EVENTS;
  private readonly position: number;

  constructor(
    readonly queue: NativeQueue,
    readonly handle: Pointer,
  ) {
    this.position = ++queue.eventCount;
  }

  /** Whether the order of its queue says that it has ended. NVIDIA's driver may take a while longer to say so. */
  get isOvertaken(): boolean {
    return this.position <= this.queue.endedEventCount;
  }

  /** As far as is known without asking the driver. */
  get failedInDriver(): boolean {
    return this.driverStatus < CL.COMPLETE;
  }

  /** Whether the driver has finished with the command. If so, the host can see what it wrote. */
  hasEnded(): boolean {
    if (this.driverStatus > CL.COMPLETE) {
      const status = this.queryStatus();
      // Only a wait makes the command's writes visible to the host. Reading CL_COMPLETE does not.
      if (status === CL.COMPLETE) this.waitForDriver();
      else this.record(status);
    }
    return this.driverStatus <= CL.COMPLETE;
  }

  status(): number {
    if (this.driverStatus > CL.COMPLETE) this.queue.ensureFlushed();
    // Rusticl may still call a flushed command queued, after our callback has said that it is submitted.
    if (!this.hasEnded()) return Math.min(this.driverStatus, CL.SUBMITTED);
    if (!this.isSwept) this.queue.followUps.sweep();
    return this.failure()?.code ?? CL.COMPLETE;
  }

  failure(): CLError | null {
    if (this.target?.isIntact === false) this.error ??= hostMemoryGone();
    for (let at = 0; at < this.parts.length; at++) this.error ??= this.parts[at]!.failure();
    return this.error;
  }

  wait(): void {
    this.waitForDriver();
    if (!this.isSwept) this.queue.followUps.sweep();
  }

  /** Unlike `wait`, this runs no follow-ups, so staged reads stay undelivered. */
  waitForDriver(): void {
    if (this.driverStatus <= CL.COMPLETE) return;
    const status = this.queue.api.clWaitForEvents(1, scratch.holdPointer(this.handle));
    // The event's own status says more than the wait's, but a lost device may never update it.
    const own = status === CL.SUCCESS ? status : this.queryStatus();
    this.record(own <= CL.COMPLETE ? own : status);
  }

  async settled(): Promise<void> {
    this.hold();
    await this.queue.context.thread.poller.whenSettled(this);
    this.release();
  }

  /** Makes this event stand for all the commands from `first` to its own. */
  standFor(first: NativeEvent | null, fallibleParts: readonly NativeEvent[]): void {
    first?.hold();
    this.beginning?.release();
    this.beginning = first;
    this.parts = [...fallibleParts, ...this.parts];
    this.fallible ||= fallibleParts.length > 0;
  }

  times(): EventTimes {
    const first = this.beginning ?? this;
    const ended = this.time(CL.PROFILING_COMMAND_END);
    const submitted = first.time(CL.PROFILING_COMMAND_SUBMIT);
    return {
      // Intel's runtime leaves this 0 for markers and barriers.
      queued: first.time(CL.PROFILING_COMMAND_QUEUED) || submitted,
      submitted,
      started: first.time(CL.PROFILING_COMMAND_START),
      ended,
      completed: this.queue.context.mayHaveChildKernels ? this.time(CL.PROFILING_COMMAND_COMPLETE) : ended,
    };
  }

  hold(): void {
    this.holds++;
  }

  release(): void {
    if (--this.holds > 0) return;
    const { api, avoidance } = this.queue.context;
    if (avoidance) avoidance.builds.releaseEvent(this.handle);
    else api.clReleaseEvent(this.handle);
    this.beginning?.release();
  }

  private queryStatus(): number {
    const { clGetEventInfo } = this.queue.api;
    const status = clGetEventInfo(this.handle, CL.EVENT_COMMAND_EXECUTION_STATUS, 4, scratch.address, NULL);
    return status === CL.SUCCESS ? scratch.ints[0]! : status;
  }

  private record(status: number): void {
    this.driverStatus = status;
    if (status === CL.COMPLETE && this.queue.inOrder && !this.isOvertaken)
      this.queue.endedEventCount = this.position;
    if (status < 0) this.error ??= driverError(status, 'run of a command');
  }

  private time(param: number): bigint {
    const status = this.queue.api.clGetEventProfilingInfo(this.handle, param, 8, scratch.address, NULL);
    check(status, 'clGetEventProfilingInfo');
    return scratch.pointers[0]!;
  }
}

export function hostMemoryGone(): CLError {
  return new CLError(
    'CL_INVALID_VALUE',
    'The host array of a transfer was detached or shrunk before it ended.',
  );
}
