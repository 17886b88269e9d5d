/** Buffers, pipes, and what all memory objects have in common. */
import { CLError } from '../../common/error';
import { Context } from '../../objects/context';
import { svmViewAt } from '../../objects/foreign-svm';
import type { ContextHandle, MemoryHandle } from '../../objects/handle';
import { memoryInfo, pipeInfo } from '../../objects/info/memory';
import { type Info, queryInfo } from '../../objects/info/table';
import { BufferObject, MemObject, PipeObject } from '../../objects/memory';
import { ForeignPointer } from '../../objects/queue/foreign-memory';
import { CL } from '../../spec/constants';
import { MEMORY_FLAGS, PIPE_FLAGS } from '../../spec/memory-flags';
import {
  requirePipeSupport,
  validateBuffer,
  validatePipeSize,
  validateSubBufferRegion,
  validateSubBufferSource,
} from '../../validation/memory';
import { findSvmPointer, requireInAllocation } from '../../validation/svm';
import { decodeHandle, releaseHandle } from '../decode/handles';
import {
  decodeBuffer,
  decodeInitialData,
  decodeMemoryProperties,
  decodePipe,
  withInitialBytes,
} from '../decode/memory';
import {
  decodeCallback,
  decodeFlags,
  decodeRecord,
  decodeSize,
  decodeUint,
  type Flags,
  type HostData,
  isNull,
  type Nullable,
  type Properties,
  type Size,
} from '../decode/values';

export function createBuffer(
  context: ContextHandle,
  flags: Flags,
  size: Size,
  host?: Nullable<HostData>,
): MemoryHandle {
  return createBufferWithProperties(context, null, flags, size, host);
}

export function createBufferWithProperties(
  context: ContextHandle,
  properties: Properties,
  flags: Flags,
  size: Size,
  host?: Nullable<HostData>,
): MemoryHandle {
  const settings = {
    context: decodeHandle(context, Context, 'context'),
    propertyList: decodeMemoryProperties(properties),
    flags: decodeFlags(flags, 'flags', MEMORY_FLAGS),
    size: decodeSize(size, 'size', 'CL_INVALID_BUFFER_SIZE'),
  };
  const given = decodeInitialData(host);
  const array =
    (ForeignPointer.is(given) && settings.flags & CL.MEM_USE_HOST_PTR && svmViewAt(given)) || given;
  validateBuffer(settings.context, settings.flags, settings.size, array);

  const address =
    array instanceof Uint8Array
      ? findSvmPointer(settings.context, array, 'host', 'CL_INVALID_HOST_PTR')
      : null;
  if (address) requireInAllocation(address, settings.size, 'host', 'CL_INVALID_BUFFER_SIZE');
  const source = address?.pointer.svm.bytes.subarray(address.pointer.offset) ?? array;
  const svm = settings.flags & CL.MEM_USE_HOST_PTR ? address : null;
  const svmHost = svm && ForeignPointer.is(given) ? given : null;
  return withInitialBytes(source, settings.size, (data, foreignHost) =>
    BufferObject.create({ ...settings, svm, foreignHost: foreignHost ?? svmHost }, data),
  ).handle;
}

export function createSubBuffer(
  buffer: MemoryHandle,
  flags: Flags,
  createType: number,
  region: { readonly origin: Size; readonly size: Size },
): MemoryHandle {
  const parent = decodeBuffer(buffer, 'buffer');
  const ownFlags = decodeFlags(flags, 'flags', MEMORY_FLAGS);
  validateSubBufferSource(parent, ownFlags, decodeUint(createType, 'createType'));
  const fields = decodeRecord(region, 'region');
  const origin = decodeSize(fields.origin, 'region.origin');
  const size = decodeSize(fields.size, 'region.size');
  validateSubBufferRegion(parent, origin, size);
  return parent.createSubBuffer(ownFlags, origin, size).handle;
}

export function createPipe(
  context: ContextHandle,
  flags: Flags,
  packetSize: number,
  maxPackets: number,
  properties?: null,
): MemoryHandle {
  const owner = decodeHandle(context, Context, 'context');
  requirePipeSupport(owner);
  const pipeFlags = decodeFlags(flags, 'flags', PIPE_FLAGS);
  if (!isNull(properties)) throw new CLError('CL_INVALID_VALUE', 'properties must be null');
  const size = decodeUint(packetSize, 'packetSize', 'CL_INVALID_PIPE_SIZE');
  const count = decodeUint(maxPackets, 'maxPackets', 'CL_INVALID_PIPE_SIZE');
  validatePipeSize(owner, size, count);
  return new PipeObject(owner, pipeFlags, size, count).handle;
}

export function getPipeInfo(pipe: MemoryHandle, param: number): Info<typeof pipeInfo> {
  const subject = decodePipe(pipe, 'pipe');
  return queryInfo(pipeInfo, subject, decodeUint(param, 'param'), subject.context.platform.version);
}

export function getMemObjectInfo(memory: MemoryHandle, param: number): Info<typeof memoryInfo> {
  const subject = decodeHandle(memory, MemObject, 'memory');
  return queryInfo(memoryInfo, subject, decodeUint(param, 'param'), subject.context.platform.version);
}

export function retainMemObject(memory: MemoryHandle): void {
  decodeHandle(memory, MemObject, 'memory').retain();
}

export function releaseMemObject(memory: MemoryHandle): void {
  releaseHandle(memory, MemObject, 'memory');
}

export function setMemObjectDestructorCallback<Data>(
  memory: MemoryHandle,
  callback: (memory: MemoryHandle, userData: Data) => void,
  userData?: Data,
): void {
  const target = decodeHandle(memory, MemObject, 'memory');
  decodeCallback(callback);
  target.onDestroy((handle) => callback(handle, userData as Data));
}
