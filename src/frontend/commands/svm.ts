import type { Command } from '../../backends/command';
import { linearFootprint } from '../../backends/formats/footprint';
import type { Queue } from '../../objects/command-queue';
import { emptyCommand, type Work } from '../../objects/queue/work';
import { CL } from '../../spec/constants';
import { MIGRATION_FLAGS } from '../../spec/memory-flags';
import { requireNotEmpty } from '../../validation/common';
import { findSvmPointer, requireInAllocation, requireSvmSupport } from '../../validation/svm';
import { requireDisjoint, requireHostBytes, validatePattern } from '../../validation/transfer';
import { decodePattern, decodeSvmFor, type Pattern } from '../decode/memory';
import {
  decodeArray,
  decodeFlags,
  decodeHostData,
  decodeList,
  decodeSize,
  type Flags,
  type HostData,
  isNull,
  type Nullable,
  type Size,
} from '../decode/values';

export function copySvm(queue: Queue, dst: HostData, src: HostData, size: Size): Work {
  requireSvmSupport(queue.device);
  const dstView = decodeHostData(dst, 'dst');
  const srcView = decodeHostData(src, 'src');
  const length = decodeSize(size, 'size');
  if (srcView.buffer === dstView.buffer) {
    requireDisjoint(linearFootprint(srcView.byteOffset, length), linearFootprint(dstView.byteOffset, length));
  }
  const target = copySide(queue, dstView, length, 'dst');
  const source = copySide(queue, srcView, length, 'src');
  const command: Command = { kind: 'copySvm', src: source.memory, dst: target.memory, size: length };
  return {
    type: CL.COMMAND_SVM_MEMCPY,
    command: length > 0 ? command : emptyCommand,
    uses: [...source.uses, ...target.uses],
  };
}

function copySide(queue: Queue, view: Uint8Array, size: number, name: string) {
  const address = findSvmPointer(queue.context, view, name);
  if (!address) return { memory: requireHostBytes(view, size, name), uses: [] };
  requireInAllocation(address, size, name);
  return { memory: address.pointer, uses: [address.allocation] };
}

export function fillSvm(queue: Queue, svm: HostData, pattern: Pattern, size: Size): Work {
  requireSvmSupport(queue.device);
  const address = decodeSvmFor(queue, svm, 'svm');
  const bytes = decodePattern(pattern);
  const length = decodeSize(size, 'size');
  validatePattern(bytes, address.pointer.offset, length);
  requireInAllocation(address, length, 'svm');
  const command: Command = { kind: 'fillSvm', pointer: address.pointer, pattern: bytes, size: length };
  return {
    type: CL.COMMAND_SVM_MEMFILL,
    command: length > 0 ? command : emptyCommand,
    uses: [address.allocation],
  };
}

export function migrateSvm(
  queue: Queue,
  pointers: readonly HostData[],
  sizes: Nullable<readonly Size[]>,
  flags: Flags,
): Work {
  requireSvmSupport(queue.device);
  const addresses = decodeList(pointers, 'pointers', (item, name) => decodeSvmFor(queue, item, name));
  requireNotEmpty(addresses, 'pointers');
  const sizeList = isNull(sizes) ? null : decodeArray(sizes, 'sizes');
  const ranges = addresses.map((address, at) => {
    const { allocation, pointer } = address;
    const size = sizeList ? decodeSize(sizeList[at], `sizes[${at}]`) : 0;
    requireInAllocation(address, size, `pointers[${at}]`);
    // A size of 0 stands for the whole allocation.
    return size > 0 ? { pointer, size } : { pointer: { ...pointer, offset: 0 }, size: allocation.size };
  });
  return {
    type: CL.COMMAND_SVM_MIGRATE_MEM,
    command: { kind: 'migrateSvm', ranges, flags: decodeFlags(flags, 'flags', MIGRATION_FLAGS) },
    uses: addresses.map(({ allocation }) => allocation),
  };
}
