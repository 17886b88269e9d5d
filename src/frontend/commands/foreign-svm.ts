/** The commands on shared virtual memory that differ when the program is in another process. */
import { linearFootprint } from '../../backends/formats/footprint';
import type { Queue } from '../../objects/command-queue';
import { svmViewAt } from '../../objects/foreign-svm';
import { mapsForWriting } from '../../objects/mapping';
import { ForeignPointer } from '../../objects/queue/foreign-memory';
import type { ForeignTransfer } from '../../objects/queue/foreign-transfers';
import { type AnyWork, emptyCommand, type QueueCommand } from '../../objects/queue/work';
import type { SvmAddress, SvmMap } from '../../objects/svm';
import { CL } from '../../spec/constants';
import { requireInAllocation, requireSvmSupport } from '../../validation/svm';
import { requireDisjoint } from '../../validation/transfer';
import { decodeSvmFor } from '../decode/memory';
import { decodeSize, type HostData, type Size } from '../decode/values';

function transferOf(
  transfer: ForeignTransfer['transfer'],
  pointer: ForeignPointer,
  size: number,
): QueueCommand {
  return size > 0
    ? { kind: 'foreignTransfer', transfer, pointer, footprint: linearFootprint(0, size) }
    : emptyCommand;
}

export function mapCommand({ allocation, pointer }: SvmAddress, { size, flags }: SvmMap): QueueCommand {
  const host = allocation.foreignPointer?.plus(pointer.offset);
  if (!host) return { kind: 'mapSvm', pointer, size, flags };
  return transferOf(
    { kind: 'readSvm', src: pointer },
    host,
    flags === CL.MAP_WRITE_INVALIDATE_REGION ? 0 : size,
  );
}

export function unmapCommand({ allocation, pointer }: SvmAddress, { size, flags }: SvmMap): QueueCommand {
  const host = allocation.foreignPointer?.plus(pointer.offset);
  if (!host) return { kind: 'unmapSvm', pointer };
  return transferOf({ kind: 'writeSvm', dst: pointer }, host, mapsForWriting(flags) ? size : 0);
}

/** Whether it points to ordinary memory of another process. */
export function isForeignHost(value: unknown): value is ForeignPointer {
  return ForeignPointer.is(value) && !svmViewAt(value);
}

/** An SVM copy with such memory on one side or both. */
export function copyForeignHost(queue: Queue, dst: HostData, src: HostData, size: Size): AnyWork {
  requireSvmSupport(queue.device);
  const length = decodeSize(size, 'size');
  const type = CL.COMMAND_SVM_MEMCPY;
  if (isForeignHost(dst) && isForeignHost(src)) {
    requireDisjoint(linearFootprint(src.address, length), linearFootprint(dst.address, length));
    return { type, command: transferOf({ kind: 'readSvm', src }, dst, length), uses: [] };
  }
  const name = isForeignHost(dst) ? 'src' : 'dst';
  const shared = decodeSvmFor(queue, isForeignHost(dst) ? src : dst, name);
  requireInAllocation(shared, length, name);
  const command = isForeignHost(dst)
    ? transferOf({ kind: 'readSvm', src: shared.pointer }, dst, length)
    : transferOf({ kind: 'writeSvm', dst: shared.pointer }, src as unknown as ForeignPointer, length);
  return { type, command, uses: [shared.allocation] };
}
