import type { Command } from '../../backends/command';
import { linearFootprint } from '../../common/footprint';
import type { Queue } from '../../objects/queue';
import type { Work } from '../../objects/work';
import { CL } from '../../spec/constants';
import { MIGRATION_FLAGS } from '../../spec/memory-flags';
import { requireNotEmpty } from '../../validation/common';
import { findSvmPointer, requireInAllocation, requireSvmSupport } from '../../validation/svm';
import { requireDisjoint, requireHostBytes, validatePattern } from '../../validation/transfer';
import { decodePattern, decodeSvmFor } from '../decode/memory';
import { decodeArray, decodeFlags, decodeHostData, decodeList, decodeSize, isNull } from '../decode/values';
import { emptyCommand, type Given } from './enqueue';

export function copySvm(queue: Queue, given: Given<'dst' | 'src' | 'size'>): Work {
  requireSvmSupport(queue.device);
  const dstView = decodeHostData(given.dst, 'dst');
  const srcView = decodeHostData(given.src, 'src');
  const size = decodeSize(given.size, 'size');
  if (srcView.buffer === dstView.buffer) {
    requireDisjoint(linearFootprint(srcView.byteOffset, size), linearFootprint(dstView.byteOffset, size));
  }
  const dst = copySide(queue, dstView, size, 'dst');
  const src = copySide(queue, srcView, size, 'src');
  const command: Command = { kind: 'copySvm', src: src.memory, dst: dst.memory, size };
  return {
    type: CL.COMMAND_SVM_MEMCPY,
    command: size > 0 ? command : emptyCommand,
    uses: [...src.uses, ...dst.uses],
  };
}

function copySide(queue: Queue, view: Uint8Array, size: number, name: string) {
  const address = findSvmPointer(queue.context, view, name);
  if (!address) return { memory: requireHostBytes(view, size, name), uses: [] };
  requireInAllocation(address, size, name);
  return { memory: address.pointer, uses: [address.allocation] };
}

export function fillSvm(queue: Queue, given: Given<'svm' | 'pattern' | 'size'>): Work {
  requireSvmSupport(queue.device);
  const address = decodeSvmFor(queue, given.svm, 'svm');
  const pattern = decodePattern(given.pattern);
  const size = decodeSize(given.size, 'size');
  validatePattern(pattern, address.pointer.offset, size);
  requireInAllocation(address, size, 'svm');
  const command: Command = { kind: 'fillSvm', pointer: address.pointer, pattern, size };
  return {
    type: CL.COMMAND_SVM_MEMFILL,
    command: size > 0 ? command : emptyCommand,
    uses: [address.allocation],
  };
}

export function migrateSvm(queue: Queue, given: Given<'pointers' | 'sizes' | 'flags'>): Work {
  requireSvmSupport(queue.device);
  const addresses = decodeList(given.pointers, 'pointers', (item, name) => decodeSvmFor(queue, item, name));
  requireNotEmpty(addresses, 'pointers');
  const sizes = isNull(given.sizes) ? null : decodeArray(given.sizes, 'sizes');
  const ranges = addresses.map((address, at) => {
    const { allocation, pointer } = address;
    const size = sizes ? decodeSize(sizes[at], `sizes[${at}]`) : 0;
    requireInAllocation(address, size, `pointers[${at}]`);
    // A size of 0 stands for the whole allocation.
    return size > 0 ? { pointer, size } : { pointer: { ...pointer, offset: 0 }, size: allocation.size };
  });
  const flags = decodeFlags(given.flags, 'flags', MIGRATION_FLAGS);
  return {
    type: CL.COMMAND_SVM_MIGRATE_MEM,
    command: { kind: 'migrateSvm', ranges, flags },
    uses: addresses.map(({ allocation }) => allocation),
  };
}
