/** Making buffers, sub-buffers and pipes. */
import { CLError } from '../common/error';
import type { Context } from '../objects/context';
import type { Device } from '../objects/device';
import type { BufferObject, MemObject } from '../objects/memory';
import { CL } from '../spec/constants';
import { requireSupport } from './common';
import { validateChildFlags, validateHostPresence, validateMemoryFlags } from './memory-flags';
import { requireInBounds } from './transfer';

export function largestAllocation(context: Context): number {
  return Math.max(...context.devices.map((device) => device.info.DEVICE_MAX_MEM_ALLOC_SIZE));
}

export function validateBuffer(context: Context, flags: number, size: number, host: object | null): void {
  validateMemoryFlags(flags);
  const limit = largestAllocation(context);
  if (size === 0 || size > limit) {
    throw new CLError(
      'CL_INVALID_BUFFER_SIZE',
      `size must be from 1 to CL_DEVICE_MAX_MEM_ALLOC_SIZE (${limit}), but is ${size}`,
    );
  }
  validateHostPresence(flags, host);
}

export function validateSubBufferSource(buffer: BufferObject, flags: number, createType: number): void {
  if (buffer.parent) throw new CLError('CL_INVALID_MEM_OBJECT', 'buffer is itself a sub-buffer');
  validateMemoryFlags(flags);
  validateChildFlags(flags, buffer);
  if (createType === CL.BUFFER_CREATE_TYPE_REGION) return;
  throw new CLError(
    'CL_INVALID_VALUE',
    `createType must be CL_BUFFER_CREATE_TYPE_REGION, but is 0x${createType.toString(16)}`,
  );
}

export function validateSubBufferRegion(buffer: BufferObject, origin: number, size: number): void {
  requireInBounds(buffer, origin, size, 'buffer');
  if (size === 0) throw new CLError('CL_INVALID_BUFFER_SIZE', 'region.size is 0');
  const alignments = buffer.context.devices.map(baseAlignment);
  if (alignments.some((alignment) => origin % alignment === 0)) return;
  throw misaligned('region.origin is', origin, Math.min(...alignments));
}

export function requireAlignedSubBuffer(device: Device, buffer: MemObject, name: string): void {
  if (buffer.offset % baseAlignment(device) === 0) return;
  throw misaligned(`${name} is a sub-buffer at`, buffer.offset, baseAlignment(device));
}

function baseAlignment(device: Device): number {
  return device.info.DEVICE_MEM_BASE_ADDR_ALIGN / 8;
}

function misaligned(subject: string, offset: number, alignment: number): CLError {
  return new CLError(
    'CL_MISALIGNED_SUB_BUFFER_OFFSET',
    `${subject} ${offset}, which is not a multiple of CL_DEVICE_MEM_BASE_ADDR_ALIGN (${alignment} bytes)`,
  );
}

export function requirePipeSupport(context: Context): void {
  requireSupport(context, 'pipes', (device) => device.info.DEVICE_PIPE_SUPPORT);
}

export function validatePipeSize(context: Context, packetSize: number, maxPackets: number): void {
  const limit = Math.max(...context.devices.map((device) => device.info.DEVICE_PIPE_MAX_PACKET_SIZE));
  if (packetSize === 0 || packetSize > limit) {
    throw new CLError(
      'CL_INVALID_PIPE_SIZE',
      `packetSize must be from 1 to CL_DEVICE_PIPE_MAX_PACKET_SIZE (${limit}), but is ${packetSize}`,
    );
  }
  if (maxPackets === 0) throw new CLError('CL_INVALID_PIPE_SIZE', 'maxPackets is 0');
}
