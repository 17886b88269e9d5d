import { CLError } from '../common/error';
import type { NDRange } from '../common/size3';
import type { CommandBuffer } from '../objects/command-buffer';
import type { Queue } from '../objects/command-queue';
import type { MutableCommand } from '../objects/mutable-command';
import { CL } from '../spec/constants';
import { requireSameContext } from './common';
import { requireAttached } from './transfer';

export function requireOneQueue(queues: readonly unknown[]): void {
  if (queues.length === 1) return;
  throw new CLError('CL_INVALID_VALUE', `queues must hold one queue, but holds ${queues.length}`);
}

export function requireRecording(buffer: CommandBuffer): void {
  if (buffer.finalized) throw new CLError('CL_INVALID_OPERATION', 'commandBuffer has already been finalized');
}

function requireFinalized(buffer: CommandBuffer): void {
  if (!buffer.finalized) throw new CLError('CL_INVALID_OPERATION', 'commandBuffer has not been finalized');
}

export function requireSyncPoint(buffer: CommandBuffer, syncPoint: number, name: string): void {
  if (buffer.hasSyncPoint(syncPoint)) return;
  throw new CLError(
    'CL_INVALID_SYNC_POINT_WAIT_LIST_KHR',
    `${name} is ${syncPoint}, which is not a sync point of this command buffer`,
  );
}

export function requireExecutable(buffer: CommandBuffer): void {
  requireFinalized(buffer);
  if (!buffer.recording.isComplete) {
    throw new CLError(
      'CL_INVALID_OPERATION',
      'commandBuffer has a launch with arguments that are not set. Set them with updateMutableCommandsKHR.',
    );
  }
  requireAttached(buffer.recording.hostViews, 'a recorded copy');
}

/** Whether `queue` can stand in for the one that the buffer was made with. */
export function requireCompatibleQueue(buffer: CommandBuffer, queue: Queue): void {
  if (queue.onDevice) {
    throw new CLError(
      'CL_INCOMPATIBLE_COMMAND_QUEUE_KHR',
      'queues[0] has CL_QUEUE_ON_DEVICE, which command buffers do not support',
    );
  }
  if (queue.device !== buffer.queue.device) {
    throw new CLError('CL_INVALID_DEVICE', "queues[0] is on another device than the command buffer's queue");
  }
  requireSameContext(buffer.context, queue, 'queues[0]');
}

export function requireUpdatable(buffer: CommandBuffer): void {
  requireFinalized(buffer);
  if (buffer.settings.mutable) return;
  throw new CLError('CL_INVALID_OPERATION', 'commandBuffer was made without CL_COMMAND_BUFFER_MUTABLE_KHR');
}

export function requireCommandOf(buffer: CommandBuffer, command: MutableCommand): void {
  if (command.buffer === buffer) return;
  throw new CLError('CL_INVALID_MUTABLE_COMMAND_KHR', 'command belongs to another command buffer');
}

type Field = Extract<keyof typeof CL, `MUTABLE_DISPATCH_${string}`>;

export function requireUpdatableField(command: MutableCommand, field: Field): void {
  if (command.settings.updatableFields & CL[field]) return;
  throw new CLError('CL_INVALID_OPERATION', `command was recorded without CL_${field} as an updatable field`);
}

export function requireSameDimensions({ dimensions }: NDRange, workDim: number): void {
  if (workDim === 0 || workDim === dimensions) return;
  throw new CLError('CL_INVALID_OPERATION', `workDim is ${workDim}, but was recorded as ${dimensions}`);
}

/** @param range Valid for the command's kernel. */
export function validateNewRange(command: MutableCommand, range: NDRange): void {
  const wasUniform = isUniform(command.state.range);
  if (isUniform(range) !== wasUniform) {
    throw new CLError(
      'CL_INVALID_OPERATION',
      `the local size ${wasUniform ? 'divided' : 'did not divide'} the global size when the launch was recorded, ` +
        'and an update cannot change that',
    );
  }
  const { maxGroups } = command.settings;
  if (maxGroups === Infinity || groupCountOf(range) <= maxGroups) return;
  throw new CLError(
    'CL_INVALID_OPERATION',
    `the launch would have ${groupCountOf(range)} work-groups, but ` +
      `CL_MUTABLE_DISPATCH_ASSERT_NO_ADDITIONAL_WORK_GROUPS_KHR promised at most ${maxGroups}`,
  );
}

function isUniform({ global, local }: NDRange): boolean {
  return !local || global.every((size, at) => size % local[at]! === 0);
}

/** Only for a range with a local size. */
export function groupCountOf({ global, local }: NDRange): number {
  return global.reduce((count, size, at) => count * Math.ceil(size / local![at]!), 1);
}
