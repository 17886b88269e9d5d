import type { Command, RectSide } from '../../backends/command';
import { endOf, linearFootprint } from '../../common/footprint';
import type { Size3 } from '../../common/size3';
import { MemObject } from '../../objects/memory';
import type { Queue } from '../../objects/queue';
import type { Work } from '../../objects/work';
import { CL } from '../../spec/constants';
import { MIGRATION_FLAGS } from '../../spec/memory-flags';
import { requireNotEmpty, requireSameContext } from '../../validation/common';
import { requireHostAccess } from '../../validation/memory-flags';
import {
  rectFootprint,
  requireHostBytes,
  requireInBounds,
  requireNoOverlap,
  requireNotFlat,
  requireRectInBounds,
  requireSamePitches,
  resolveRectSide,
  validatePattern,
} from '../../validation/transfer';
import { decodeHandles } from '../decode/handles';
import { decodeBufferFor, decodePattern } from '../decode/memory';
import { decodeArray, decodeFlags, decodeHostData, decodeSize, decodeSize3 } from '../decode/values';
import { emptyCommand, type Given } from './enqueue';

type GivenSide = readonly [origin: unknown, rowPitch: unknown, slicePitch: unknown];

export function transferBuffer(
  queue: Queue,
  direction: 'read' | 'write',
  given: Given<'buffer' | 'offset' | 'size' | 'host'>,
): Work {
  const buffer = decodeBufferFor(queue, given.buffer, 'buffer');
  const offset = decodeSize(given.offset, 'offset');
  const size = decodeSize(given.size, 'size');
  const array = decodeHostData(given.host, 'host');
  requireInBounds(buffer, offset, size, 'buffer');
  requireHostAccess(buffer, direction);
  const host = requireHostBytes(array, size, 'host');
  const reads = direction === 'read';
  const command: Command = {
    kind: reads ? 'readBuffer' : 'writeBuffer',
    buffer: buffer.backend,
    offset,
    host,
  };
  const type = reads ? CL.COMMAND_READ_BUFFER : CL.COMMAND_WRITE_BUFFER;
  return { type, command: size > 0 ? command : emptyCommand, uses: [buffer] };
}

export function transferRect(
  queue: Queue,
  direction: 'read' | 'write',
  given: Given<'buffer' | 'host' | 'region'> & { bufferSide: GivenSide; hostSide: GivenSide },
): Work {
  const buffer = decodeBufferFor(queue, given.buffer, 'buffer');
  const array = decodeHostData(given.host, 'host');
  const region = decodeRegion(given.region);
  const bufferSide = decodeSide(given.bufferSide, region, 'buffer');
  const hostSide = decodeSide(given.hostSide, region, 'host');
  requireRectInBounds(buffer, bufferSide, region, 'buffer');
  requireHostAccess(buffer, direction);
  const host = requireHostBytes(array, endOf(rectFootprint(hostSide, region)), 'host');
  return {
    type: direction === 'read' ? CL.COMMAND_READ_BUFFER_RECT : CL.COMMAND_WRITE_BUFFER_RECT,
    command: { kind: `${direction}Rect`, buffer: buffer.backend, bufferSide, host, hostSide, region },
    uses: [buffer],
  };
}

export function copyBuffer(
  queue: Queue,
  given: Given<'src' | 'dst' | 'srcOffset' | 'dstOffset' | 'size'>,
): Work {
  const src = decodeBufferFor(queue, given.src, 'src');
  const dst = decodeBufferFor(queue, given.dst, 'dst');
  const srcOffset = decodeSize(given.srcOffset, 'srcOffset');
  const dstOffset = decodeSize(given.dstOffset, 'dstOffset');
  const size = decodeSize(given.size, 'size');
  requireInBounds(src, srcOffset, size, 'src');
  requireInBounds(dst, dstOffset, size, 'dst');
  requireNoOverlap(src, linearFootprint(srcOffset, size), dst, linearFootprint(dstOffset, size));
  const command: Command = {
    kind: 'copyBuffer',
    src: src.backend,
    srcOffset,
    dst: dst.backend,
    dstOffset,
    size,
  };
  return { type: CL.COMMAND_COPY_BUFFER, command: size > 0 ? command : emptyCommand, uses: [src, dst] };
}

export function copyRect(
  queue: Queue,
  given: Given<'src' | 'dst' | 'region'> & { srcSide: GivenSide; dstSide: GivenSide },
): Work {
  const src = decodeBufferFor(queue, given.src, 'src');
  const dst = decodeBufferFor(queue, given.dst, 'dst');
  const region = decodeRegion(given.region);
  const srcSide = decodeSide(given.srcSide, region, 'src');
  const dstSide = decodeSide(given.dstSide, region, 'dst');
  requireRectInBounds(src, srcSide, region, 'src');
  requireRectInBounds(dst, dstSide, region, 'dst');
  if (src === dst) requireSamePitches(srcSide, dstSide);
  requireNoOverlap(src, rectFootprint(srcSide, region), dst, rectFootprint(dstSide, region));
  return {
    type: CL.COMMAND_COPY_BUFFER_RECT,
    command: { kind: 'copyRect', src: src.backend, srcSide, dst: dst.backend, dstSide, region },
    uses: [src, dst],
  };
}

export function fillBuffer(queue: Queue, given: Given<'buffer' | 'pattern' | 'offset' | 'size'>): Work {
  const buffer = decodeBufferFor(queue, given.buffer, 'buffer');
  const pattern = decodePattern(given.pattern);
  const offset = decodeSize(given.offset, 'offset');
  const size = decodeSize(given.size, 'size');
  requireInBounds(buffer, offset, size, 'buffer');
  validatePattern(pattern, offset, size);
  const command: Command = { kind: 'fillBuffer', buffer: buffer.backend, pattern, offset, size };
  return { type: CL.COMMAND_FILL_BUFFER, command: size > 0 ? command : emptyCommand, uses: [buffer] };
}

export function migrate(queue: Queue, given: Given<'memories' | 'flags'>): Work {
  const memories = decodeHandles(decodeArray(given.memories, 'memories'), MemObject, 'memories');
  requireNotEmpty(memories, 'memories');
  for (const [at, memory] of memories.entries()) requireSameContext(queue.context, memory, `memories[${at}]`);
  const flags = decodeFlags(given.flags, 'flags', MIGRATION_FLAGS);
  return {
    type: CL.COMMAND_MIGRATE_MEM_OBJECTS,
    command: { kind: 'migrate', memories: memories.map((memory) => memory.backend), flags },
    uses: memories,
  };
}

function decodeRegion(value: unknown): Size3 {
  const region = decodeSize3(value, 'region', 1);
  requireNotFlat(region);
  return region;
}

function decodeSide([origin, rowPitch, slicePitch]: GivenSide, region: Size3, name: string): RectSide {
  const side = {
    origin: decodeSize3(origin, `${name}Origin`, 0),
    rowPitch: decodeSize(rowPitch, `${name}RowPitch`),
    slicePitch: decodeSize(slicePitch, `${name}SlicePitch`),
  };
  return resolveRectSide(side, region, name);
}
