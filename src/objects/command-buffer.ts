import { CL } from '../spec/constants';
import type { Queue } from './command-queue';
import type { Context } from './context';
import { CLObject } from './object';
import { Recording, type Step } from './recording';

export interface CommandBufferSettings {
  readonly mutable: boolean;
  /** Whether the user promises that no update gives a launch more work-groups. */
  readonly boundsGroups: boolean;
  /** As the user gave it, with the closing 0; empty for none. */
  readonly propertyList: readonly number[];
}

/** All buffers count together, so that a sync point of another buffer is known to be wrong. */
let lastSyncPoint = 0;
const LARGEST_SYNC_POINT = 0xffff_ffff;

export class CommandBuffer extends CLObject<'command buffer'> {
  static readonly kind = {
    name: 'command buffer',
    label: 'CLCommandBuffer',
    invalid: 'CL_INVALID_COMMAND_BUFFER_KHR',
  } as const;
  readonly context: Context;
  readonly recording: Recording;
  finalized = false;
  private readonly syncPoints = new Set<number>();

  constructor(
    readonly queue: Queue,
    readonly settings: CommandBufferSettings,
  ) {
    const recording = new Recording();
    super(CommandBuffer.kind, recording, [queue]);
    this.context = queue.context;
    this.recording = recording;
  }

  /** A CL_COMMAND_BUFFER_STATE_* value. */
  get state(): number {
    if (!this.finalized) return CL.COMMAND_BUFFER_STATE_RECORDING_KHR;
    return this.recording.isComplete
      ? CL.COMMAND_BUFFER_STATE_EXECUTABLE_KHR
      : CL.COMMAND_BUFFER_STATE_FINALIZED_KHR;
  }

  hasSyncPoint(syncPoint: number): boolean {
    return this.syncPoints.has(syncPoint);
  }

  record(step: Step): { syncPoint: number; position: number } {
    lastSyncPoint = (lastSyncPoint % LARGEST_SYNC_POINT) + 1;
    this.syncPoints.add(lastSyncPoint);
    return { syncPoint: lastSyncPoint, position: this.recording.append(step) };
  }
}
