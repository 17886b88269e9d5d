/** The calls that record a command. Each takes the arguments of its enqueue call, and returns a sync point. */
import type {
  CommandBufferHandle,
  KernelHandle,
  MemoryHandle,
  MutableCommandHandle,
} from '../../objects/handle';
import { Kernel } from '../../objects/kernel';
import { idleStep } from '../../objects/recording';
import { copyBuffer, copyRect, fillBuffer } from '../commands/buffer';
import { copyImage, copyImageAndBuffer, fillImage } from '../commands/image';
import { copySvm, fillSvm } from '../commands/svm';
import { decodeHandle } from '../decode/handles';
import type { Coordinates } from '../decode/memory';
import type { Bool, HostData, Nullable, Size } from '../decode/values';
import { recordLaunch } from '../recording/launch';
import { decodeRecordingBuffer, record } from '../recording/record';

/** Only cl_khr_command_buffer_multi_device allows a queue here. */
type NoQueue = null | undefined;
type Properties = Nullable<readonly Size[]>;
type Sizes = Nullable<readonly Size[]>;
type SyncPoints = Nullable<readonly number[]>;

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

export function commandBarrierWithWaitListKHR(
  commandBuffer: CommandBufferHandle,
  queue?: NoQueue,
  properties?: Properties,
  syncPoints?: SyncPoints,
): number {
  return record(commandBuffer, queue, properties, () => idleStep, syncPoints);
}

export function commandCopyBufferKHR(
  commandBuffer: CommandBufferHandle,
  queue: NoQueue,
  properties: Properties,
  src: MemoryHandle,
  dst: MemoryHandle,
  srcOffset: Size,
  dstOffset: Size,
  size: Size,
  syncPoints?: SyncPoints,
): number {
  const given = { src, dst, srcOffset, dstOffset, size };
  return record(commandBuffer, queue, properties, (target) => copyBuffer(target, given), syncPoints);
}

export function commandCopyBufferRectKHR(
  commandBuffer: CommandBufferHandle,
  queue: NoQueue,
  properties: Properties,
  src: MemoryHandle,
  dst: MemoryHandle,
  srcOrigin: Coordinates,
  dstOrigin: Coordinates,
  region: Coordinates,
  srcRowPitch: Size,
  srcSlicePitch: Size,
  dstRowPitch: Size,
  dstSlicePitch: Size,
  syncPoints?: SyncPoints,
): number {
  const srcSide = [srcOrigin, srcRowPitch, srcSlicePitch] as const;
  const dstSide = [dstOrigin, dstRowPitch, dstSlicePitch] as const;
  const given = { src, srcSide, dst, dstSide, region };
  return record(commandBuffer, queue, properties, (target) => copyRect(target, given), syncPoints);
}

export function commandCopyBufferToImageKHR(
  commandBuffer: CommandBufferHandle,
  queue: NoQueue,
  properties: Properties,
  buffer: MemoryHandle,
  image: MemoryHandle,
  offset: Size,
  origin: Coordinates,
  region: Coordinates,
  syncPoints?: SyncPoints,
): number {
  const given = { image, buffer, origin, region, offset };
  return record(
    commandBuffer,
    queue,
    properties,
    (target) => copyImageAndBuffer(target, 'copyBufferToImage', given),
    syncPoints,
  );
}

export function commandCopyImageKHR(
  commandBuffer: CommandBufferHandle,
  queue: NoQueue,
  properties: Properties,
  src: MemoryHandle,
  dst: MemoryHandle,
  srcOrigin: Coordinates,
  dstOrigin: Coordinates,
  region: Coordinates,
  syncPoints?: SyncPoints,
): number {
  const given = { src, dst, srcOrigin, dstOrigin, region };
  return record(commandBuffer, queue, properties, (target) => copyImage(target, given), syncPoints);
}

export function commandCopyImageToBufferKHR(
  commandBuffer: CommandBufferHandle,
  queue: NoQueue,
  properties: Properties,
  image: MemoryHandle,
  buffer: MemoryHandle,
  origin: Coordinates,
  region: Coordinates,
  offset: Size,
  syncPoints?: SyncPoints,
): number {
  const given = { image, buffer, origin, region, offset };
  return record(
    commandBuffer,
    queue,
    properties,
    (target) => copyImageAndBuffer(target, 'copyImageToBuffer', given),
    syncPoints,
  );
}

export function commandFillBufferKHR(
  commandBuffer: CommandBufferHandle,
  queue: NoQueue,
  properties: Properties,
  buffer: MemoryHandle,
  pattern: HostData | number,
  offset: Size,
  size: Size,
  syncPoints?: SyncPoints,
): number {
  const given = { buffer, pattern, offset, size };
  return record(commandBuffer, queue, properties, (target) => fillBuffer(target, given), syncPoints);
}

export function commandFillImageKHR(
  commandBuffer: CommandBufferHandle,
  queue: NoQueue,
  properties: Properties,
  image: MemoryHandle,
  color: HostData,
  origin: Coordinates,
  region: Coordinates,
  syncPoints?: SyncPoints,
): number {
  const given = { image, color, origin, region };
  return record(commandBuffer, queue, properties, (target) => fillImage(target, given), syncPoints);
}

export function commandSVMMemcpyKHR(
  commandBuffer: CommandBufferHandle,
  queue: NoQueue,
  properties: Properties,
  dst: HostData,
  src: HostData,
  size: Size,
  syncPoints?: SyncPoints,
): number {
  const given = { dst, src, size };
  return record(commandBuffer, queue, properties, (target) => copySvm(target, given), syncPoints);
}

export function commandSVMMemFillKHR(
  commandBuffer: CommandBufferHandle,
  queue: NoQueue,
  properties: Properties,
  svm: HostData,
  pattern: HostData | number,
  size: Size,
  syncPoints?: SyncPoints,
): number {
  const given = { svm, pattern, size };
  return record(commandBuffer, queue, properties, (target) => fillSvm(target, given), syncPoints);
}
