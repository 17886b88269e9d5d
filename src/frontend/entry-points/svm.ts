/** Shared virtual memory. An allocation is an ArrayBuffer, and a view of it stands for a pointer into it. */

import type { Queue } from '../../objects/command-queue';
import { Context } from '../../objects/context';
import type { ContextHandle, QueueHandle } from '../../objects/handle';
import { emptyCommand, type Work } from '../../objects/queue/work';
import { SvmAllocation } from '../../objects/svm';
import { CL } from '../../spec/constants';
import { MAP_FLAGS, SVM_FLAGS } from '../../spec/memory-flags';
import { requireNotEmpty } from '../../validation/common';
import { validateMapRequest } from '../../validation/map';
import {
  requireFreedOnce,
  requireInAllocation,
  requireSvmMapped,
  requireSvmPointer,
  requireSvmSupport,
  requireWholeAllocation,
  SVM_ALLOCATION_FAILED,
  supportsSvm,
  validateSvmAllocation,
} from '../../validation/svm';
import { enqueued } from '../commands/enqueue';
import { copyForeignHost, isForeignHost, mapCommand, unmapCommand } from '../commands/foreign-svm';
import { copySvm, fillSvm, migrateSvm } from '../commands/svm';
import {
  decodeHandle,
  decodeHostQueue,
  decodeWaitList,
  type Enqueued,
  type WaitList,
} from '../decode/handles';
import { decodeSvmFor } from '../decode/memory';
import {
  type Bool,
  decodeBlocking,
  decodeCallback,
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

export function SVMAlloc(
  context: ContextHandle,
  flags: Flags,
  size: Size,
  alignment?: Nullable<number>,
): ArrayBuffer {
  const owner = decodeHandle(context, Context, 'context');
  const svmFlags = decodeFlags(flags, 'flags', SVM_FLAGS, SVM_ALLOCATION_FAILED);
  const length = decodeSize(size, 'size', SVM_ALLOCATION_FAILED);
  const boundary = decodeSize(alignment ?? 0, 'alignment', SVM_ALLOCATION_FAILED);
  validateSvmAllocation(owner, svmFlags, length, boundary);
  const { foreignPointer, backend } = new SvmAllocation(owner, svmFlags, length, boundary);
  // Only the C driver gets a foreign pointer, so the public type leaves that out.
  return (foreignPointer ?? backend.bytes.buffer) as ArrayBuffer;
}

export function SVMFree(context: ContextHandle, svm: Nullable<HostData>): void {
  const owner = decodeHandle(context, Context, 'context');
  if (isNull(svm) || !owner.devices.some(supportsSvm)) return;
  decodeAllocation(owner, svm, 'svm').release();
}

/** With a callback, freeing the pointers is left to it. */
export function enqueueSVMFree<Data>(
  queue: QueueHandle,
  pointers: Nullable<readonly HostData[]>,
  callback?: Nullable<(queue: QueueHandle, pointers: HostData[], userData: Data) => void>,
  userData?: Data,
  waitList?: WaitList,
  wantEvent?: Bool,
): Enqueued {
  const target = decodeSvmQueue(queue);
  const list = decodeList(pointers, 'pointers', (item) => item as HostData);
  if (!isNull(pointers)) requireNotEmpty(list, 'pointers');
  const events = decodeWaitList(waitList, target.context);
  const work: Work = { type: CL.COMMAND_SVM_FREE, command: emptyCommand, uses: [] };

  if (isNull(callback)) {
    const allocations = list.flatMap((item, at) =>
      isNull(item) ? [] : [decodeAllocation(target.context, item, `pointers[${at}]`)],
    );
    requireFreedOnce(allocations);
    const handle = target.enqueue({ ...work, uses: allocations }, events, false, wantEvent);
    for (const allocation of allocations) allocation.release();
    return handle;
  }

  decodeCallback(callback);
  const event = target.enqueueWithEvent(work, events, false);
  event.notify(CL.COMPLETE, (_, status) => {
    if (status === CL.COMPLETE) callback(target.expose(), list, userData as Data);
  });
  if (wantEvent) return event.handle;
  event.release();
  return undefined;
}

export const enqueueSVMMemcpy = enqueued(
  'clEnqueueSVMMemcpy',
  (queue, blocking: Bool, dst: HostData, src: HostData, size: Size) => ({
    ...(isForeignHost(dst) || isForeignHost(src) ? copyForeignHost : copySvm)(queue, dst, src, size),
    blocking: decodeBlocking(blocking),
  }),
);
export const enqueueSVMMemFill = enqueued('clEnqueueSVMMemFill', fillSvm);
export const enqueueSVMMigrateMem = enqueued('clEnqueueSVMMigrateMem', migrateSvm);

export function enqueueSVMMap(
  queue: QueueHandle,
  blocking: Bool,
  mapFlags: Flags,
  svm: HostData,
  size: Size,
  waitList?: WaitList,
  wantEvent?: Bool,
): Enqueued {
  const target = decodeSvmQueue(queue);
  const flags = decodeFlags(mapFlags, 'mapFlags', MAP_FLAGS);
  const address = decodeSvmFor(target, svm, 'svm');
  const length = decodeSize(size, 'size');
  validateMapRequest(flags, length);
  requireInAllocation(address, length, 'svm');
  const { allocation, pointer } = address;
  const map = { size: length, flags };
  const work = { type: CL.COMMAND_SVM_MAP, command: mapCommand(address, map), uses: [allocation] };
  const event = target.enqueue(
    work,
    decodeWaitList(waitList, target.context),
    decodeBlocking(blocking),
    wantEvent,
  );
  allocation.addMap(pointer.offset, map);
  return event;
}

export function enqueueSVMUnmap(
  queue: QueueHandle,
  svm: HostData,
  waitList?: WaitList,
  wantEvent?: Bool,
): Enqueued {
  const target = decodeSvmQueue(queue);
  const address = decodeSvmFor(target, svm, 'svm');
  requireSvmMapped(address);
  const { allocation, pointer } = address;
  const work = {
    type: CL.COMMAND_SVM_UNMAP,
    command: unmapCommand(address, allocation.lastMapAt(pointer.offset)),
    uses: [allocation],
  };
  const event = target.enqueue(work, decodeWaitList(waitList, target.context), false, wantEvent);
  allocation.removeLastMap(pointer.offset);
  return event;
}

function decodeSvmQueue(queue: unknown): Queue {
  const target = decodeHostQueue(queue);
  requireSvmSupport(target.device);
  return target;
}

function decodeAllocation(context: Context, value: unknown, name: string): SvmAllocation {
  return requireWholeAllocation(requireSvmPointer(context, decodeHostData(value, name), name), name);
}
