/** Decoders of memory objects, and of the records that describe them. */
import type { ImageFormat } from '../../backends/backend';
import { CLError } from '../../common/error';
import type { Queue } from '../../objects/command-queue';
import type { MemoryHandle } from '../../objects/handle';
import { type ImageLayout, ImageObject } from '../../objects/image';
import { BufferObject, MemObject, PipeObject } from '../../objects/memory';
import { foreign } from '../../objects/queue/foreign-host';
import { ForeignPointer, type HostMemory } from '../../objects/queue/foreign-memory';
import type { SvmAddress } from '../../objects/svm';
import { CL } from '../../spec/constants';
import type { ErrorName } from '../../spec/errors';
import type { ImageExtent } from '../../spec/image-types';
import { requireSameContext } from '../../validation/common';
import { requireImageType, requireImageUsable, validateFormat } from '../../validation/image';
import { requireAlignedSubBuffer } from '../../validation/memory';
import { requireSvmPointer } from '../../validation/svm';
import { requireHostBytes } from '../../validation/transfer';
import { decodeHandle } from './handles';
import {
  decodeHostData,
  decodeProperties,
  decodeRecord,
  decodeSize,
  decodeUint,
  type HostData,
  isNull,
  type Nullable,
  type Size,
} from './values';

/** An origin or a region: one to three numbers. */
export type Coordinates = readonly Size[];

/** A number is an `int` if it can be, and else a `double`. */
export type Pattern = HostData | number;

export interface ChannelFormat {
  readonly channel_order: number;
  readonly channel_data_type: number;
}

/** Fields that do not apply to the type are ignored. The default is a 1D image of one pixel. */
export interface ImageDescriptor {
  readonly type?: number;
  readonly width?: Size;
  readonly height?: Size;
  readonly depth?: Size;
  readonly array_size?: Size;
  readonly row_pitch?: Size;
  readonly slice_pitch?: Size;
  readonly num_mip_levels?: number;
  readonly num_samples?: number;
  /** The buffer or 2D image whose memory the image shares. */
  readonly buffer?: Nullable<MemoryHandle>;
}

function wrongKind(memory: MemObject, name: string, wanted: string): CLError {
  return new CLError('CL_INVALID_MEM_OBJECT', `${name} must be ${wanted}, but is a ${memory.noun}`);
}

export function decodeBuffer(value: unknown, name: string): BufferObject {
  const memory = decodeHandle(value, MemObject, name);
  if (memory instanceof BufferObject) return memory;
  throw wrongKind(memory, name, 'a buffer');
}

export function decodeImage(value: unknown, name: string): ImageObject {
  const memory = decodeHandle(value, MemObject, name);
  if (memory instanceof ImageObject) return memory;
  throw wrongKind(memory, name, 'an image');
}

export function decodePipe(value: unknown, name: string): PipeObject {
  const memory = decodeHandle(value, MemObject, name);
  if (memory instanceof PipeObject) return memory;
  throw wrongKind(memory, name, 'a pipe');
}

export function decodeBufferOrImage(value: unknown, name: string): MemObject {
  const memory = decodeHandle(value, MemObject, name);
  if (memory instanceof PipeObject) throw wrongKind(memory, name, 'a buffer or an image');
  return memory;
}

/** A buffer that commands of `queue` can use. */
export function decodeBufferFor(queue: Queue, value: unknown, name: string): BufferObject {
  const buffer = decodeBuffer(value, name);
  requireSameContext(queue.context, buffer, name);
  requireAlignedSubBuffer(queue.device, buffer, name);
  return buffer;
}

/** An image that commands of `queue` can use. */
export function decodeImageFor(queue: Queue, value: unknown, name: string): ImageObject {
  const image = decodeImage(value, name);
  requireSameContext(queue.context, image, name);
  requireImageUsable(queue.device, image, name);
  return image;
}

export function decodeSvmFor(queue: Queue, value: unknown, name: string): SvmAddress {
  return requireSvmPointer(queue.context, decodeHostData(value, name), name);
}

/** The `host` that a memory object is made with. */
export function decodeInitialData(value: unknown): HostMemory | null {
  return isNull(value) ? null : decodeHostMemory(value, 'host', 'CL_INVALID_HOST_PTR');
}

/** Host data whose length the other arguments imply. */
export function decodeHostMemory(value: unknown, name: string, status?: ErrorName): HostMemory {
  return ForeignPointer.is(value) ? value : decodeHostData(value, name, status);
}

/** Calls `create` with exactly `size` bytes of a memory object's initial data. */
export function withInitialBytes<Result>(
  host: HostMemory | null,
  size: number,
  create: (data: Uint8Array | null, foreignHost: ForeignPointer | null) => Result,
): Result {
  if (ForeignPointer.is(host)) return foreign.host!.withCopyOf(host, size, (data) => create(data, host));
  return create(host && requireHostBytes(host, size, 'host', 'CL_INVALID_HOST_PTR'), null);
}

/** OpenCL defines no properties for memory objects, so a list can only be empty. Returns it as a query does. */
export function decodeMemoryProperties(value: unknown): number[] {
  return decodeProperties(value, [], 'CL_INVALID_PROPERTY') ? [0] : [];
}

/** A copy of a fill's `Pattern`. */
export function decodePattern(value: unknown): Uint8Array {
  if (typeof value !== 'number') return decodeHostData(value, 'pattern').slice();
  return new Uint8Array(((value | 0) === value ? Int32Array.of(value) : Float64Array.of(value)).buffer);
}

export function decodeFormat(value: unknown): ImageFormat {
  const status = 'CL_INVALID_IMAGE_FORMAT_DESCRIPTOR';
  const fields = decodeRecord(value, 'format', status);
  const format = {
    channelOrder: decodeUint(fields.channel_order, 'channel_order (in C, image_channel_order)', status),
    channelType: decodeUint(
      fields.channel_data_type,
      'channel_data_type (in C, image_channel_data_type)',
      status,
    ),
  };
  validateFormat(format);
  return format;
}

/** Unknown fields are ignored, as in the other bindings, unless that would silently give the image another shape. */
function requireNoLostShape(fields: Record<string, unknown>): void {
  const status = 'CL_INVALID_IMAGE_DESCRIPTOR';
  for (const field of ['type', 'width', 'height', 'depth']) {
    if (!isNull(fields[field]) || isNull(fields[`image_${field}`])) continue;
    throw new CLError(
      status,
      `description has image_${field}, as in C, but here that field is called ${field}`,
    );
  }
  const { type, height } = fields;
  if (isNull(type) && typeof height === 'number' && height > 1)
    throw new CLError(
      status,
      `description has a height of ${height}, but no type such as MEM_OBJECT_IMAGE2D`,
    );
}

/** The layout's pitches may still be 0. */
export function decodeDescriptor(
  value: unknown,
  format: ImageFormat,
  pitchStatus: ErrorName,
): { layout: ImageLayout; parent: MemObject | null } {
  const status = 'CL_INVALID_IMAGE_DESCRIPTOR';
  const fields = decodeRecord(value, 'description', status);
  requireNoLostShape(fields);
  const type = decodeUint(fields.type ?? CL.MEM_OBJECT_IMAGE1D, 'type', status);
  const { axes } = requireImageType(type, status);
  const extent = (axis: ImageExtent, field: string, missing: number): number =>
    axes.some(([name]) => name === axis)
      ? decodeSize(fields[field] ?? missing, field, 'CL_INVALID_IMAGE_SIZE')
      : 1;
  for (const field of ['num_mip_levels', 'num_samples']) {
    const count = decodeUint(fields[field] ?? 0, field, status);
    if (count !== 0) throw new CLError(status, `${field} must be 0, but is ${count}`);
  }
  const layout = {
    type,
    format,
    width: extent('width', 'width', 1),
    height: extent('height', 'height', 1),
    depth: extent('depth', 'depth', 1),
    arraySize: extent('arraySize', 'array_size', 0),
    rowPitch: decodeSize(fields.row_pitch ?? 0, 'row_pitch', pitchStatus),
    slicePitch: decodeSize(fields.slice_pitch ?? 0, 'slice_pitch', pitchStatus),
  };
  const { buffer } = fields;
  return { layout, parent: isNull(buffer) ? null : decodeHandle(buffer, MemObject, 'buffer', status) };
}
