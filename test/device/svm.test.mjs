import cl from 'strictcl';
import { describe, expect, test } from 'vitest';
import { openMemory, ramp } from '../support/memory.mjs';

const { context, queue, hasSvm, contents } = openMemory();

function svmOf(bytes) {
  const svm = cl.SVMAlloc(context, 0, bytes.byteLength, 0);
  cl.enqueueSVMMemcpy(queue, true, svm, bytes, bytes.byteLength);
  return svm;
}

function read(svm) {
  const bytes = new Uint8Array(svm.byteLength);
  cl.enqueueSVMMemcpy(queue, true, bytes, svm, bytes.length);
  return bytes;
}

describe.runIf(hasSvm)('shared virtual memory', () => {
  test('is copied between interior pointers', () => {
    const [src, dst] = [svmOf(ramp(8, 50)), svmOf(ramp(8))];
    cl.enqueueSVMMemcpy(queue, false, new Uint8Array(dst, 5, 1), new Uint8Array(src, 2), 3);
    expect([...read(dst)]).toEqual([1, 2, 3, 4, 5, 52, 53, 54]);
  });

  test('is filled from an interior pointer, and keeps its contents when migrated', () => {
    const svm = svmOf(ramp(8));
    cl.enqueueSVMMemFill(queue, new Uint8Array(svm, 2), Uint8Array.of(70, 71), 4);
    cl.enqueueSVMMigrateMem(queue, [svm], null, 0);
    expect([...read(svm)]).toEqual([1, 2, 70, 71, 70, 71, 7, 8]);
  });

  test('takes turns with a buffer as the argument of one kernel', () => {
    const program = cl.createProgramWithSource(
      context,
      'kernel void add(uchar n, global uchar *x) { *x += n; }',
    );
    cl.buildProgram(program);
    const kernel = cl.createKernel(program, 'add');
    const [svm, buffer] = [svmOf(ramp(1)), cl.createBuffer(context, cl.MEM_COPY_HOST_PTR, 1, ramp(1, 50))];
    cl.setKernelArg(kernel, 0, 'uchar', 10);
    for (let round = 0; round < 2; round++) {
      cl.setKernelArgSVMPointer(kernel, 1, svm);
      cl.enqueueTask(queue, kernel);
      cl.setKernelArg(kernel, 1, 'uchar*', buffer);
      cl.enqueueTask(queue, kernel);
    }
    expect([...read(svm), ...contents(buffer)]).toEqual([21, 70]);
  });

  test('is shared with a kernel between maps', () => {
    const source = 'kernel void twice(global int *x) { x[get_global_id(0)] *= 2; }';
    const program = cl.createProgramWithSource(context, source);
    cl.buildProgram(program);
    const kernel = cl.createKernel(program, 'twice');
    const numbers = new Int32Array(cl.SVMAlloc(context, 0, 16, 0));

    cl.enqueueSVMMap(queue, true, cl.MAP_WRITE, numbers, 16);
    numbers.set([1, 2, 3, 4]);
    cl.enqueueSVMUnmap(queue, numbers);
    cl.setKernelArgSVMPointer(kernel, 0, numbers.subarray(1));
    cl.enqueueNDRangeKernel(queue, kernel, 1, null, [2], null);
    cl.enqueueSVMMap(queue, true, cl.MAP_READ, numbers, 16);
    expect([...numbers]).toEqual([1, 4, 6, 4]);
  });

  test('is the memory of a USE_HOST_PTR buffer, which keeps it after a free', () => {
    const svm = svmOf(ramp(8));
    const buffer = cl.createBuffer(context, cl.MEM_USE_HOST_PTR, 8, svm);
    cl.enqueueFillBuffer(queue, buffer, Uint8Array.of(9), 0, 2);
    const mapped = new Uint8Array(cl.enqueueMapBuffer(queue, buffer, true, cl.MAP_WRITE, 0, 8));
    mapped[7] = 77;
    cl.enqueueUnmapMemObject(queue, buffer, mapped);
    expect([...read(svm)]).toEqual([9, 9, 3, 4, 5, 6, 7, 77]);
    cl.SVMFree(context, svm);
    expect([...contents(buffer)]).toEqual([9, 9, 3, 4, 5, 6, 7, 77]);
  });

  test('initialises a buffer from an interior pointer, however short its view', () => {
    const svm = svmOf(ramp(8));
    cl.enqueueSVMMap(queue, true, cl.MAP_READ, svm, 8);
    const pointer = new Uint8Array(svm, 2, 1);
    expect(contents(cl.createBuffer(context, cl.MEM_COPY_HOST_PTR, 4, pointer))).toEqual(ramp(4, 3));
  });

  test('outlives a free while a command that was enqueued before still waits', () => {
    const svm = svmOf(ramp(8));
    const host = new Uint8Array(8);
    const start = cl.createUserEvent(context);
    cl.enqueueSVMMemcpy(queue, false, host, svm, 8, [start]);
    cl.enqueueSVMFree(queue, [svm]);
    cl.setUserEventStatus(start, cl.COMPLETE);
    cl.finish(queue);
    expect(host).toEqual(ramp(8));
  });
});
