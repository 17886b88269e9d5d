import type { Command, RectSide } from '../../backends/command';
import { linearFootprint, rectFootprint } from '../../backends/formats/footprint';
import type { Size3 } from '../../common/size3';
import type { Queue } from '../../objects/command-queue';
import type { MemoryHandle } from '../../objects/handle';
import { MemObject } from '../../objects/memory';
import { emptyCommand, type Work } from '../../objects/queue/work';
import { CL } from '../../spec/constants';
import { MIGRATION_FLAGS } from '../../spec/memory-flags';
import { requireNotEmpty, requireSameContext } from '../../validation/common';
import { requireHostAccess } from '../../validation/memory-flags';
import {
  requireInBounds,
  requireNoOverlap,
  requireNotFlat,
  requireRectInBounds,
  requireSamePitches,
  resolveRectSide,
  validatePattern,
} from '../../validation/transfer';
import { decodeHandles } from '../decode/handles';
import {
  type Coordinates,
  decodeBufferFor,
  decodeHostMemory,
  decodePattern,
  type Pattern,
} from '../decode/memory';
import {
  type Bool,
  decodeArray,
  decodeBlocking,
  decodeFlags,
  decodeSize,
  decodeSize3,
  type Flags,
  type HostData,
  type Size,
} from '../decode/values';
import { type Transfer, transferCommand } from './enqueue';

export function transferBuffer(direction: 'read' | 'write') {
  const kind = `${direction}Buffer` as const;
  const type = direction === 'read' ? CL.COMMAND_READ_BUFFER : CL.COMMAND_WRITE_BUFFER;
  return (
    queue: Queue,
    buffer: MemoryHandle,
    blocking: Bool,
    offset: Size,
    size: Size,
    host: HostData,
  ): Transfer => {
    const memory = decodeBufferFor(queue, buffer, 'buffer');
    const start = decodeSize(offset, 'offset');
    const length = decodeSize(size, 'size');
    const array = decodeHostMemory(host, 'host');
    requireInBounds(memory, start, length, 'buffer');
    requireHostAccess(memory, direction);
    const command = transferCommand(
      { kind, buffer: memory.backend, offset: start },
      array,
      linearFootprint(0, length),
    );
    return {
      type,
      command: length > 0 ? command : emptyCommand,
      uses: [memory],
      blocking: decodeBlocking(blocking),
    };
  };
}

export function transferRect(direction: 'read' | 'write') {
  const kind = `${direction}Rect` as const;
  const type = direction === 'read' ? CL.COMMAND_READ_BUFFER_RECT : CL.COMMAND_WRITE_BUFFER_RECT;
  return (
    queue: Queue,
    buffer: MemoryHandle,
    blocking: Bool,
    bufferOrigin: Coordinates,
    hostOrigin: Coordinates,
    region: Coordinates,
    bufferRowPitch: Size,
    bufferSlicePitch: Size,
    hostRowPitch: Size,
    hostSlicePitch: Size,
    host: HostData,
  ): Transfer => {
    const memory = decodeBufferFor(queue, buffer, 'buffer');
    const array = decodeHostMemory(host, 'host');
    const extent = decodeRegion(region);
    const bufferSide = decodeSide('buffer', extent, bufferOrigin, bufferRowPitch, bufferSlicePitch);
    const hostSide = decodeSide('host', extent, hostOrigin, hostRowPitch, hostSlicePitch);
    requireRectInBounds(memory, bufferSide, extent, 'buffer');
    requireHostAccess(memory, direction);
    const transfer = { kind, buffer: memory.backend, bufferSide, hostSide, region: extent };
    const command = transferCommand(transfer, array, rectFootprint(hostSide, extent));
    return { type, command, uses: [memory], blocking: decodeBlocking(blocking) };
  };
}

export function copyBuffer(
  queue: Queue,
  src: MemoryHandle,
  dst: MemoryHandle,
  srcOffset: Size,
  dstOffset: Size,
  size: Size,
): Work {
  const source = decodeBufferFor(queue, src, 'src');
  const target = decodeBufferFor(queue, dst, 'dst');
  const from = decodeSize(srcOffset, 'srcOffset');
  const to = decodeSize(dstOffset, 'dstOffset');
  const length = decodeSize(size, 'size');
  requireInBounds(source, from, length, 'src');
  requireInBounds(target, to, length, 'dst');
  requireNoOverlap(source, linearFootprint(from, length), target, linearFootprint(to, length));
  const command: Command = {
    kind: 'copyBuffer',
    src: source.backend,
    srcOffset: from,
    dst: target.backend,
    dstOffset: to,
    size: length,
  };
  return {
    type: CL.COMMAND_COPY_BUFFER,
    command: length > 0 ? command : emptyCommand,
    uses: [source, target],
  };
}

export function copyRect(
  queue: Queue,
  src: MemoryHandle,
  dst: MemoryHandle,
  srcOrigin: Coordinates,
  dstOrigin: Coordinates,
  region: Coordinates,
  srcRowPitch: Size,
  srcSlicePitch: Size,
  dstRowPitch: Size,
  dstSlicePitch: Size,
): Work {
  const source = decodeBufferFor(queue, src, 'src');
  const target = decodeBufferFor(queue, dst, 'dst');
  const extent = decodeRegion(region);
  const srcSide = decodeSide('src', extent, srcOrigin, srcRowPitch, srcSlicePitch);
  const dstSide = decodeSide('dst', extent, dstOrigin, dstRowPitch, dstSlicePitch);
  requireRectInBounds(source, srcSide, extent, 'src');
  requireRectInBounds(target, dstSide, extent, 'dst');
  if (source === target) requireSamePitches(srcSide, dstSide);
  requireNoOverlap(source, rectFootprint(srcSide, extent), target, rectFootprint(dstSide, extent));
  return {
    type: CL.COMMAND_COPY_BUFFER_RECT,
    command: { kind: 'copyRect', src: source.backend, srcSide, dst: target.backend, dstSide, region: extent },
    uses: [source, target],
  };
}

export function fillBuffer(
  queue: Queue,
  buffer: MemoryHandle,
  pattern: Pattern,
  offset: Size,
  size: Size,
): Work {
  const memory = decodeBufferFor(queue, buffer, 'buffer');
  const bytes = decodePattern(pattern);
  const start = decodeSize(offset, 'offset');
  const length = decodeSize(size, 'size');
  requireInBounds(memory, start, length, 'buffer');
  validatePattern(bytes, start, length);
  const command: Command = {
    kind: 'fillBuffer',
    buffer: memory.backend,
    pattern: bytes,
    offset: start,
    size: length,
  };
  return { type: CL.COMMAND_FILL_BUFFER, command: length > 0 ? command : emptyCommand, uses: [memory] };
}

export function migrate(queue: Queue, memories: readonly MemoryHandle[], flags: Flags): Work {
  const objects = decodeHandles(decodeArray(memories, 'memories'), MemObject, 'memories');
  requireNotEmpty(objects, 'memories');
  for (const [at, memory] of objects.entries()) requireSameContext(queue.context, memory, `memories[${at}]`);
  const command: Command = {
    kind: 'migrate',
    memories: objects.map((memory) => memory.backend),
    flags: decodeFlags(flags, 'flags', MIGRATION_FLAGS),
  };
  return { type: CL.COMMAND_MIGRATE_MEM_OBJECTS, command, uses: objects };
}

function decodeRegion(value: unknown): Size3 {
  const region = decodeSize3(value, 'region', 1);
  requireNotFlat(region);
  return region;
}

function decodeSide(
  name: string,
  region: Size3,
  origin: unknown,
  rowPitch: unknown,
  slicePitch: unknown,
): RectSide {
  const side = {
    origin: decodeSize3(origin, `${name}Origin`, 0),
    rowPitch: decodeSize(rowPitch, `${name}RowPitch`),
    slicePitch: decodeSize(slicePitch, `${name}SlicePitch`),
  };
  return resolveRectSide(side, region, name);
}
