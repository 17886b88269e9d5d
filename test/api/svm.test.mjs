import cl from 'strictcl';
import { describe, expect, test } from 'vitest';
import { openMemory, ramp, subBuffer } from '../support/memory.mjs';
import { blockingRow, queueRows, stranger } from '../support/memory-refusals.mjs';
import { refusals } from '../support/refusals.mjs';

const memory = openMemory();
const { context, queue, hasSvm } = memory;
const allocate = () => cl.SVMAlloc(context, 0, 64, 0);
const from = (offset, svm = allocate()) => new Uint8Array(svm, offset, 1);

function pointerRows(name, wrap = (pointer) => pointer) {
  const freed = allocate();
  cl.SVMFree(context, freed);
  return [
    ['INVALID_VALUE', { [name]: wrap(ramp(64)) }, /neither an ArrayBuffer from SVMAlloc/],
    ['INVALID_VALUE', { [name]: wrap(freed) }, /freed|detached/],
    ['INVALID_VALUE', { [name]: wrap(cl.SVMAlloc(stranger.context, 0, 64)) }, /another context/],
  ];
}

function describeRefusals() {
  const svm = allocate();

  refusals('SVMAlloc', () => ({ context, flags: cl.MEM_READ_ONLY, size: 8, alignment: 128 }), [
    ['INVALID_CONTEXT', { context: null }, /context/],
    ['INVALID_ARG_VALUE', { flags: cl.MEM_USE_HOST_PTR }, /0x8/],
    ['INVALID_ARG_VALUE', { flags: cl.MEM_READ_ONLY | cl.MEM_WRITE_ONLY }, /exclude each other/],
    ['INVALID_ARG_VALUE', { flags: cl.MEM_SVM_ATOMICS }, /without CL_MEM_SVM_FINE_GRAIN_BUFFER/],
    ['INVALID_ARG_VALUE', { size: 0 }, /but is 0/],
    ['INVALID_ARG_VALUE', { size: 2 ** 50 }, /CL_DEVICE_MAX_MEM_ALLOC_SIZE/],
    ['INVALID_ARG_VALUE', { alignment: 3 }, /power of two/],
    ['INVALID_ARG_VALUE', { alignment: 256 }, /up to 128/],
  ]);

  refusals('SVMFree', () => ({ context, svm: allocate() }), [
    ...pointerRows('svm'),
    ['INVALID_VALUE', { svm: from(4) }, /starts 4 bytes into/],
  ]);

  refusals(
    'enqueueSVMFree',
    () => ({ queue, pointers: [allocate(), null], callback: null, userData: null, waitList: null }),
    [
      ...queueRows(),
      ...pointerRows('pointers', (pointer) => [pointer]),
      ['INVALID_VALUE', { pointers: [] }, /empty/],
      ['INVALID_VALUE', { pointers: [svm, svm] }, /twice/],
    ],
  );

  refusals(
    'enqueueSVMMemcpy',
    () => ({ queue, blocking: true, dst: from(56, svm), src: svm, size: 8, waitList: null }),
    [
      ...queueRows(),
      blockingRow(memory),
      ['INVALID_VALUE', { dst: null }, /dst must be/],
      ['INVALID_VALUE', { src: null }, /src must be/],
      ['INVALID_VALUE', { size: 9 }, /dst starts at byte 56 of an allocation of 64 bytes, but size is 9/],
      ['INVALID_VALUE', { src: ramp(7) }, /src holds 7 bytes/],
      ['MEM_COPY_OVERLAP', { src: from(49, svm) }, /from byte 56/],
    ],
  );

  refusals('enqueueSVMMemFill', () => ({ queue, svm: from(56), pattern: ramp(4), size: 8, waitList: null }), [
    ...queueRows(),
    ...pointerRows('svm'),
    ['INVALID_VALUE', { svm: from(2) }, /offset is 2/],
    ['INVALID_VALUE', { pattern: ramp(3) }, /power of two/],
    ['INVALID_VALUE', { size: 6 }, /size is 6/],
    ['INVALID_VALUE', { size: 12 }, /size is 12/],
  ]);

  refusals(
    'enqueueSVMMap',
    () => ({ queue, blocking: true, mapFlags: cl.MAP_READ, svm: allocate(), size: 64, waitList: null }),
    [
      ...queueRows(),
      ...pointerRows('svm'),
      blockingRow(memory),
      ['INVALID_VALUE', { size: 0 }, /size is 0/],
      ['INVALID_VALUE', { size: 65 }, /size is 65/],
      ['INVALID_VALUE', { mapFlags: 16 }, /0x10/],
    ],
  );

  function mapped(pointer) {
    cl.enqueueSVMMap(queue, true, cl.MAP_READ, pointer, 8);
    return pointer;
  }
  refusals('enqueueSVMUnmap', () => ({ queue, svm: mapped(from(8)), waitList: null }), [
    ...queueRows(),
    ...pointerRows('svm'),
    ['INVALID_VALUE', { svm: mapped(from(8)).buffer }, /no mapped region starts at byte 0/],
  ]);

  refusals(
    'enqueueSVMMigrateMem',
    () => ({ queue, pointers: [from(8), svm], sizes: [56, 0], flags: 0, waitList: null }),
    [
      ...queueRows(),
      ...pointerRows('pointers', (pointer) => [pointer]),
      ['INVALID_VALUE', { pointers: null }, /empty/],
      ['INVALID_VALUE', { sizes: [57, 0] }, /pointers\[0\] starts at byte 8/],
      ['INVALID_VALUE', { sizes: [8] }, /sizes\[1\]/],
      ['INVALID_VALUE', { flags: 4 }, /0x4/],
    ],
  );

  refusals('createBuffer', () => ({ context, flags: cl.MEM_USE_HOST_PTR, size: 64, host: svm }), [
    ['INVALID_BUFFER_SIZE', { size: 65 }, /allocation of 64 bytes/],
  ]);
}

if (hasSvm) describe('on a device with shared virtual memory', describeRefusals);

test.runIf(hasSvm)('only a USE_HOST_PTR buffer and its sub-buffers use an SVM pointer', () => {
  const [used, copied] = [cl.MEM_USE_HOST_PTR, cl.MEM_COPY_HOST_PTR].map((flags) =>
    memory.bufferOf(allocate(), flags),
  );
  const answers = [used, subBuffer(used, 0, 8), copied].map((one) =>
    cl.getMemObjectInfo(one, cl.MEM_USES_SVM_POINTER),
  );
  expect(answers).toEqual([true, true, false]);
});

test.runIf(hasSvm)('a callback of enqueueSVMFree gets its data, and is left to free the memory', async () => {
  const svm = allocate();
  const args = await new Promise((resolve) =>
    cl.enqueueSVMFree(queue, [svm], (...got) => resolve(got), 'data'),
  );
  expect(args.slice(0, 2)).toEqual(['data', queue]);
  expect(cl.SVMFree(context, svm)).toBe(cl.SUCCESS);
});

test.runIf(!hasSvm)('a device without shared virtual memory answers as the appendix says', () => {
  expect(allocate).toThrow(cl.INVALID_ARG_VALUE.message);
  expect(cl.SVMFree(context, ramp(8))).toBe(cl.SUCCESS);
  expect(() => cl.enqueueSVMMemcpy(queue, true, ramp(8), ramp(8), 8)).toThrow(cl.INVALID_OPERATION.message);
});
