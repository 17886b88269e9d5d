import cl from 'strictcl';
import { expect, test } from 'vitest';
import { buildProgram, openDevice, runKernel } from '../../harness/opencl.mjs';
import { expectError } from '../support/refusals.mjs';

const opened = openDevice();
const { context, queue } = opened;
const program = buildProgram(
  opened,
  `typedef struct { char tag; float2 at; short counts[3]; } Item;
   kernel void unpack(global int *out, char c, uint u, long l, float3 v, Item item, global int *absent) {
     int values[] = { c, u, l >> 32, l, v.z, item.tag, item.at.y, item.counts[2], absent == 0 };
     for (int i = 0; i < 9; i++) out[i] = values[i];
   }
   kernel void store(global int *out, int index, int value) { out[index] = value; }`,
);

function openStore() {
  const buffer = cl.createBuffer(context, cl.MEM_COPY_HOST_PTR, 12, new Int32Array(3));
  const kernel = cl.createKernel(program, 'store');
  cl.setKernelArg(kernel, 0, 'int*', buffer);
  const set = (index, value) => {
    cl.setKernelArg(kernel, 1, 'int', index);
    cl.setKernelArg(kernel, 2, 'int', value);
  };
  const read = () => {
    const host = new Int32Array(3);
    cl.enqueueReadBuffer(queue, buffer, true, 0, 12, host);
    return [...host];
  };
  return { kernel, set, read };
}

test('scalars, BigInts, padded vectors, structs and null buffers arrive', () => {
  const out = new Int32Array(9);
  const item = { tag: -4, at: [5, 6], counts: [7, 8, -9] };
  runKernel(opened, program, 'unpack', [out, -1, 2 ** 32 - 2, (3n << 32n) + 5n, [1, 2, 3], item, null], 1);
  expect([...out]).toEqual([-1, -2, 3, 5, 3, -4, 6, -9, 1]);
});

test('a launch that is held back keeps the arguments that it was enqueued with', () => {
  const { kernel, set, read } = openStore();
  const gate = cl.createUserEvent(context);
  for (const index of [0, 1, 2]) {
    set(index, 10 + index);
    cl.enqueueTask(queue, kernel, [gate]);
  }
  cl.releaseKernel(kernel);
  cl.setUserEventStatus(gate, cl.COMPLETE);
  expect(read()).toEqual([10, 11, 12]);
});

test('a clone starts with the same arguments and then goes its own way, and a refusal changes none', () => {
  const { kernel, set, read } = openStore();
  set(0, 7);
  const clone = cl.cloneKernel(kernel);
  set(2, 9);
  cl.enqueueTask(queue, kernel);
  cl.releaseKernel(kernel);
  expectError(() => cl.setKernelArg(clone, 2, 'int', 0.5), 'CL_INVALID_ARG_VALUE');
  cl.enqueueTask(queue, clone);
  expect(read()).toEqual([7, 0, 9]);
});

test('a type that a parameter has taken before still has each value checked', () => {
  const { kernel, set, read } = openStore();
  const released = cl.createBuffer(context, 0, 12);
  cl.releaseMemObject(released);
  set(1, 5);
  for (const value of [2 ** 31, 0.5, '6', null])
    expectError(() => cl.setKernelArg(kernel, 2, 'int', value), 'CL_INVALID_ARG_VALUE');
  expectError(() => cl.setKernelArg(kernel, 2, 'float', 6), 'CL_INVALID_ARG_VALUE');
  expectError(() => cl.setKernelArg(kernel, 0, 'int*', released), 'CL_INVALID_MEM_OBJECT');
  cl.enqueueNDRangeKernel(queue, kernel, 1, null, [1]);
  expect(read()).toEqual([0, 5, 0]);
});

test('launches that go to the device at once, and those behind a held command, each keep their arguments', () => {
  const { kernel, set, read } = openStore();
  const gate = cl.createUserEvent(context);
  for (const index of [0, 1, 2]) {
    set(index, 20 + index);
    cl.enqueueNDRangeKernel(queue, kernel, 1, null, [1]);
    if (index === 0) cl.enqueueMarkerWithWaitList(queue, [gate]);
  }
  set(0, -1);
  cl.setUserEventStatus(gate, cl.COMPLETE);
  expect(read()).toEqual([20, 21, 22]);
});
