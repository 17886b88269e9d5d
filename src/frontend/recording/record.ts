/** What all calls that record a command share. */

import { CLError } from '../../common/error';
import { CommandBuffer } from '../../objects/command-buffer';
import type { CommandBufferHandle } from '../../objects/handle';
import { requireRecording, requireSyncPoint } from '../../validation/command-buffer';
import type { BuildWork } from '../commands/enqueue';
import { decodeHandle } from '../decode/handles';
import {
  decodeList,
  decodeProperties,
  decodeUint,
  isNull,
  type Nullable,
  type Properties,
} from '../decode/values';
import { type EntryPointName, parametersOf, positionOf } from '../prototypes';

/** Only cl_khr_command_buffer_multi_device allows a queue here. */
export type NoQueue = null | undefined;
export type SyncPoints = Nullable<readonly number[]>;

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

/** Makes the call that records a command other than a launch, and returns its sync point. */
export function recorded<Args extends unknown[]>(
  entryPoint: EntryPointName,
  build: BuildWork<Args>,
): (
  commandBuffer: CommandBufferHandle,
  queue: NoQueue,
  properties: Properties,
  ...args: [...Args, syncPoints?: SyncPoints]
) => number {
  const [, , , ...afterProperties] = parametersOf(entryPoint, 'js');
  const syncPointsAt = positionOf(afterProperties, 'sync_point_wait_list');
  return (commandBuffer: unknown, queue: unknown, properties: unknown, ...args: unknown[]): number => {
    const buffer = decodeRecordingBuffer(commandBuffer, queue);
    decodeProperties(properties, [], 'CL_INVALID_VALUE');
    const { command, uses } = build(buffer.queue, ...(args as Args));
    validateSyncPoints(buffer, args[syncPointsAt]);
    return buffer.record({ command, uses }).syncPoint;
  };
}
