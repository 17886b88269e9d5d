/** The calls that record a command. Each takes the arguments of its enqueue call, and returns a sync point. */
import type { CommandBufferHandle, KernelHandle, MutableCommandHandle } from '../../objects/handle';
import { Kernel } from '../../objects/kernel';
import { marker } from '../../objects/queue/work';
import { copyBuffer, copyRect, fillBuffer } from '../commands/buffer';
import { copyBufferToImage, copyImage, copyImageToBuffer, fillImage } from '../commands/image';
import { copySvm, fillSvm } from '../commands/svm';
import { decodeHandle } from '../decode/handles';
import type { Bool, Nullable, Properties, Size } from '../decode/values';
import { recordLaunch } from '../recording/launch';
import { decodeRecordingBuffer, type NoQueue, recorded, type SyncPoints } from '../recording/record';

type Sizes = Nullable<readonly Size[]>;

export interface MutableLaunch {
  readonly syncPoint: number;
  readonly mutableCommand: MutableCommandHandle;
}

type LaunchResult<Flag> = Flag extends true | 1
  ? MutableLaunch
  : Flag extends false | 0 | undefined
    ? number
    : MutableLaunch | number;

/** Takes the kernel's arguments as they are now. With `wantMutable` it also returns a handle for updates. */
export function commandNDRangeKernelKHR<const Flag extends Bool | undefined = undefined>(
  commandBuffer: CommandBufferHandle,
  queue: NoQueue,
  properties: Properties,
  kernel: KernelHandle,
  dimensions: number,
  offset: Sizes,
  global: Sizes,
  local?: Sizes,
  syncPoints?: SyncPoints,
  wantMutable?: Flag,
): LaunchResult<Flag> {
  const buffer = decodeRecordingBuffer(commandBuffer, queue);
  const given = { properties, dimensions, offset, global, local, syncPoints };
  const { syncPoint, command } = recordLaunch(buffer, decodeHandle(kernel, Kernel, 'kernel'), given);
  return (wantMutable ? { syncPoint, mutableCommand: command.handle } : syncPoint) as LaunchResult<Flag>;
}

/** Every command follows the one before it, so a barrier has nothing left to do. */
export const commandBarrierWithWaitListKHR: (
  commandBuffer: CommandBufferHandle,
  queue?: NoQueue,
  properties?: Properties,
  syncPoints?: SyncPoints,
) => number = recorded('clCommandBarrierWithWaitListKHR', () => marker);

export const commandCopyBufferKHR = recorded('clCommandCopyBufferKHR', copyBuffer);
export const commandCopyBufferRectKHR = recorded('clCommandCopyBufferRectKHR', copyRect);
export const commandCopyBufferToImageKHR = recorded('clCommandCopyBufferToImageKHR', copyBufferToImage);
export const commandCopyImageKHR = recorded('clCommandCopyImageKHR', copyImage);
export const commandCopyImageToBufferKHR = recorded('clCommandCopyImageToBufferKHR', copyImageToBuffer);
export const commandFillBufferKHR = recorded('clCommandFillBufferKHR', fillBuffer);
export const commandFillImageKHR = recorded('clCommandFillImageKHR', fillImage);
export const commandSVMMemcpyKHR = recorded('clCommandSVMMemcpyKHR', copySvm);
export const commandSVMMemFillKHR = recorded('clCommandSVMMemFillKHR', fillSvm);
