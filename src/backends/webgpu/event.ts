import { CLError } from '../../common/error';
import { CL } from '../../spec/constants';
import type { BackendEvent, EventTimes } from '../backend';
import type { Gpu } from './gpu';

const HOST_MEMORY_GONE = 'the host memory of a read was detached or shrunk before it finished';

/** The status of one command. A read always has one, even if its caller asked for none. */
export class GpuEvent implements BackendEvent {
  serial = Infinity;
  fallible = false;
  profile: { readonly queued: bigint; readonly startAndEnd: readonly bigint[] } | null = null;
  private error: CLError | null = null;
  /** The host memory that a read has yet to fill, and the length that it must keep. */
  private target: { readonly host: Uint8Array; readonly length: number } | null = null;

  constructor(private readonly gpu: Gpu) {}

  expectDelivery(host: Uint8Array): void {
    this.fallible = true;
    this.target = { host, length: host.length };
  }

  fail(error: CLError): void {
    this.error = error;
  }

  /** Fails the command if its host memory has gone. */
  canDeliver(): boolean {
    if (this.target && this.target.host.length < this.target.length)
      this.error ??= new CLError('CL_INVALID_VALUE', HOST_MEMORY_GONE);
    return this.error === null;
  }

  status(): number {
    const { timeline, connection } = this.gpu;
    // Read the loss first. Nothing completes after one, so the look at completed commands that follows is final.
    const lost = connection.lossReason !== null;
    const completed = timeline.hasCompleted(this.serial);
    if (!completed && lost) this.error ??= connection.lossError();
    if (completed || lost) return this.error?.code ?? CL.COMPLETE;
    connection.ensureProgress(() => timeline.hasCompleted(this.serial));
    return CL.SUBMITTED;
  }

  markDelivered(): void {
    this.target = null;
  }

  failure(): CLError | null {
    this.canDeliver();
    return this.error;
  }

  wait(): void {
    this.gpu.timeline.wait(this.serial);
  }

  settled(): Promise<void> {
    return this.gpu.timeline.settled(this.serial);
  }

  times(): EventTimes {
    const { queued, startAndEnd } = this.profile!;
    const [started, ended] = startAndEnd as [bigint, bigint];
    return { queued, submitted: queued, started, ended, completed: ended };
  }

  hold(): void {}

  release(): void {}
}
