import { nanoseconds } from '../../host/clock';
import type { BackendMemory } from '../backend';
import type { Command } from '../command';
import type { InnerQueue } from '../translating/compiling-queue';
import { memoriesOf } from '../translating/waiting-commands';
import { GpuEvent } from './event';
import type { Gpu } from './gpu';
import type { GpuKernel } from './launch/kernel';
import type { GpuMemory } from './memory';
import { isRead, MemoryCommand } from './memory-commands';
import type { CommandEncoder } from './operations';
import { ReplayEncoder } from './replay';

/** Every queue is in order on the GPU, which an out-of-order one is allowed to be. */
export class GpuQueue implements InnerQueue {
  private lastSerial = 0;

  constructor(
    private readonly gpu: Gpu,
    private readonly profiling: boolean,
  ) {}

  submit(command: Command, blocking: boolean, wantEvent: boolean, mayDefer: boolean): GpuEvent | null {
    const { connection, timeline } = this.gpu;
    if (connection.lossReason !== null) throw connection.lossError();
    if (this.gpu.allocator.unconfirmed.size > 0) this.requireMemory(command, mayDefer);
    let event = wantEvent || isRead(command) ? new GpuEvent(this.gpu) : null;
    const encoder = this.encoderFor(command, event, blocking, mayDefer);
    // A replay's first commands may have been written by the time that a later one borrows.
    const mayRetry = mayDefer && command.kind !== 'replay';
    const { scratch } = this.gpu.allocator;
    if (wantEvent && this.profiling) {
      event!.profile = {
        queued: nanoseconds(),
        startAndEnd: timeline.timed(() => scratch.serve(encoder, mayRetry)),
      };
    } else {
      scratch.serve(encoder, mayRetry);
    }
    const fault = encoder.awaitFault?.();
    if (fault) {
      event ??= new GpuEvent(this.gpu);
      event.fail(fault);
    }
    this.lastSerial = timeline.endCommand(blocking);
    if (command.kind === 'launch' || command.kind === 'replay') timeline.lastLaunch = this.lastSerial;
    if (event) event.serial = this.lastSerial;
    encoder.conclude(this.lastSerial);

    if (blocking) timeline.complete(this.lastSerial);
    return wantEvent || fault || event?.fallible ? event : null;
  }

  prepare(command: Command): void {
    if (command.kind === 'launch') (command.kernel as GpuKernel).plan(command, true);
    else if (command.kind === 'replay') for (const step of command.commands) this.prepare(step);
  }

  progressTowardsRoom(bytes: number): Promise<void> | null {
    const { uploads, downloads, operations, timeline } = this.gpu;
    const hasRoom = uploads.hasRoomFor(bytes) && downloads.hasRoomFor(bytes) && !operations.ring.isHalfFull;
    return hasRoom ? null : timeline.progress();
  }

  awaitReadsInto(host: Uint8Array): void {
    this.gpu.downloads.awaitReadsInto(host);
  }

  flush(): void {
    this.gpu.timeline.flush(this.lastSerial);
  }

  finish(): void {
    this.gpu.timeline.complete(this.lastSerial);
  }

  release(): void {
    this.flush();
  }

  private requireMemory(command: Command, mayDefer: boolean): void {
    for (const memory of memoriesOf(command))
      this.gpu.allocator.requireMade((memory as BackendMemory as GpuMemory).buffer, mayDefer);
  }

  private encoderFor(
    command: Command,
    event: GpuEvent | null,
    blocking: boolean,
    mayDefer: boolean,
  ): CommandEncoder {
    if (command.kind === 'launch') return (command.kernel as GpuKernel).plan(command, mayDefer);
    if (command.kind === 'replay')
      return new ReplayEncoder(this.gpu, command, mayDefer, (step, defers) =>
        this.encoderFor(step, event, false, defers),
      );
    return new MemoryCommand(this.gpu, command, event, blocking);
  }
}
