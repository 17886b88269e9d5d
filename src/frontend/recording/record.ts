/** What all calls that record a command share. */
import type { Command } from '../../backends/command';
import { CLError } from '../../common/error';
import { CommandBuffer } from '../../objects/command-buffer';
import type { Queue } from '../../objects/queue';
import type { Step } from '../../objects/recording';
import type { Work } from '../../objects/work';
import { requireRecording, requireSyncPoint } from '../../validation/command-buffer';
import { decodeHandle } from '../decode/handles';
import { decodeList, decodeProperties, decodeUint, isNull } from '../decode/values';

export function decodeCommandBuffer(value: unknown): CommandBuffer {
  return decodeHandle(value, CommandBuffer, 'commandBuffer');
}

/** The first two arguments of a recording call. */
export function decodeRecordingBuffer(commandBuffer: unknown, queue: unknown): CommandBuffer {
  const buffer = decodeCommandBuffer(commandBuffer);
  if (!isNull(queue)) {
    throw new CLError(
      'CL_INVALID_COMMAND_QUEUE',
      'queue must be null: a command is recorded for the queue that its command buffer was made with',
    );
  }
  requireRecording(buffer);
  return buffer;
}

/** Commands run in the order of their recording, which satisfies every valid list. */
export function validateSyncPoints(buffer: CommandBuffer, syncPoints: unknown): void {
  const status = 'CL_INVALID_SYNC_POINT_WAIT_LIST_KHR';
  const check = (item: unknown, name: string) =>
    requireSyncPoint(buffer, decodeUint(item, name, status), name);
  decodeList(syncPoints, 'syncPoints', check, status);
}

/** As queries give a list back: with the closing 0, or empty for NULL. Its values must have been validated. */
export function propertyListOf(properties: ReadonlyMap<number, unknown> | null): number[] {
  return properties ? [...[...properties].flat().map((item) => Number(item ?? 0)), 0] : [];
}

/** Records a command other than a launch, and returns its sync point. */
export function record(
  commandBuffer: unknown,
  queue: unknown,
  properties: unknown,
  build: (queue: Queue) => Work | Step,
  syncPoints: unknown,
): number {
  const buffer = decodeRecordingBuffer(commandBuffer, queue);
  decodeProperties(properties, [], 'CL_INVALID_VALUE');
  const { command, uses } = build(buffer.queue);
  validateSyncPoints(buffer, syncPoints);
  return buffer.record({ command: command as Command, uses }).syncPoint;
}
