/** NVIDIA's driver makes callers wait where the specification lets them go on. Each file here avoids one such wait. */
import { CLError } from '../../../../common/error';
import type { Pointer } from '../../driver/functions';
import { StagingPool } from '../../memory/staging';
import { RunningBuilds } from './builds';
import { DeferredFrees, type WatchedContext } from './frees';
import { PinnedMemory } from './pinned';
import { RepeatedLaunches } from './replays';
import { SideQueue } from './side-queue';

/** One for each context. */
export class WaitAvoidance {
  readonly builds: RunningBuilds;
  readonly frees: DeferredFrees;
  readonly sideQueue: SideQueue;
  readonly pinned: StagingPool;
  readonly repeats = new RepeatedLaunches();
  private readonly pinnedMemory: PinnedMemory;

  /** @param device The context's first. */
  constructor(
    private readonly context: WatchedContext,
    device: Pointer,
    deviceMemorySize: number,
  ) {
    this.builds = new RunningBuilds(context, device);
    this.frees = new DeferredFrees(context, this.builds, deviceMemorySize);
    this.sideQueue = new SideQueue(context, device);
    this.pinnedMemory = new PinnedMemory(context, this.sideQueue, this.builds);
    this.pinned = new StagingPool(this.pinnedMemory);
  }

  /** If the error is for lack of device memory, gives back all that is kept here. Returns whether to try again. */
  recoverFrom(error: unknown): boolean {
    const lacksMemory = error instanceof CLError && error.codeName === 'CL_MEM_OBJECT_ALLOCATION_FAILURE';
    if (!lacksMemory || (this.frees.isEmpty && this.pinnedMemory.bytes === 0)) return false;
    this.context.waitForSubmittedWork();
    this.pinned.freeSpares();
    this.frees.freeAll();
    return true;
  }

  release(): void {
    this.pinned.freeSpares();
    this.sideQueue.release();
  }
}
