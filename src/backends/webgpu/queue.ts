import type { BackendEvent, BackendQueue } from '../backend';
import type { Command, Launch } from '../command';
import { GpuEvent } from './event';
import type { Gpu } from './gpu';
import type { GpuKernel } from './launch/kernel';
import { isRead, MemoryCommand } from './memory-commands';

/** Every queue is in order on the GPU, which an out-of-order one is allowed to be. */
export class GpuQueue implements BackendQueue {
  private lastSerial = 0;
  private readonly failures: GpuEvent[] = [];

  constructor(
    private readonly gpu: Gpu,
    private readonly profiling: boolean,
  ) {}

  submit(
    command: Command,
    waitFor: readonly BackendEvent[],
    blocking: boolean,
    wantEvent: boolean,
  ): GpuEvent | null {
    const { connection, timeline } = this.gpu;
    if (connection.lossReason !== null) throw connection.lossError();
    const needsEvent = wantEvent || waitFor.length > 0 || isRead(command);
    const event = needsEvent ? new GpuEvent(this.gpu, this.failures) : null;
    for (const cause of waitFor) event!.dependOn(cause as GpuEvent);
    const timedEvent = this.profiling && wantEvent ? event : null;

    if (event?.hasFailed) this.endCommand(event, blocking);
    else if (command.kind === 'launch') this.launch(command, event, timedEvent, blocking);
    else
      this.runMemoryCommand(
        new MemoryCommand(this.gpu, command, event, blocking),
        event,
        timedEvent,
        blocking,
      );

    if (blocking) {
      timeline.complete(this.lastSerial);
      this.throwUntoldFailure();
    }
    return wantEvent ? event : null;
  }

  flush(): void {
    this.gpu.timeline.flush(this.lastSerial);
  }

  finish(): void {
    this.gpu.timeline.complete(this.lastSerial);
    this.throwUntoldFailure();
  }

  release(): void {
    this.flush();
  }

  private launch(command: Launch, event: GpuEvent | null, timedEvent: GpuEvent | null, flush: boolean): void {
    const kernel = command.kernel as GpuKernel;
    const queued = timedEvent ? process.hrtime.bigint() : 0n;
    // Compiling comes first, so that it is no part of the kernel's time.
    const plan = kernel.plan(command);
    if (timedEvent) this.profile(timedEvent, queued, () => kernel.run(plan));
    else kernel.run(plan);
    this.endCommand(event, flush);
    // What a kernel prints should appear even if nobody waits for it.
    if (kernel.prints) void this.gpu.timeline.settled(this.lastSerial);
  }

  private runMemoryCommand(
    command: MemoryCommand,
    event: GpuEvent | null,
    timedEvent: GpuEvent | null,
    blocking: boolean,
  ): void {
    if (timedEvent) this.profile(timedEvent, process.hrtime.bigint(), () => command.run());
    else command.run();
    this.endCommand(event, blocking);
    command.conclude(this.lastSerial);
  }

  private profile(event: GpuEvent, queued: bigint, run: () => void): void {
    event.profile = { queued, startAndEnd: this.gpu.timeline.timed(run) };
  }

  private endCommand(event: GpuEvent | null, flush: boolean): void {
    this.lastSerial = this.gpu.timeline.endCommand(flush);
    if (event) event.serial = this.lastSerial;
  }

  private throwUntoldFailure(): void {
    if (this.failures.length === 0) return;
    const untold = this.failures.splice(0).find((event) => !event.told);
    if (untold) throw untold.failure();
  }
}
