// The installed driver, under NVIDIA's name, with a log of the calls in which that one would wait.
import cl from 'strictcl';
import { expect, test } from 'vitest';
import { answering, real, standIn } from './stand-in.mjs';

const SOURCE = 'kernel void add(global int *p, int value) { p[0] += value; }';
const ALLOCATION_FAILURE = -4;
const LOCKED_BY_A_BUILD = [
  'clCreateCommandQueue',
  'clReleaseCommandQueue',
  'clEnqueueNDRangeKernel',
  'clEnqueueReadBuffer',
  'clEnqueueWriteBuffer',
  'clEnqueueMapBuffer',
  'clFlush',
  'clFinish',
  'clReleaseMemObject',
  'clReleaseEvent',
];

function openNvidia() {
  const state = {
    isRunning: false,
    isFull: false,
    isGated: false,
    gates: 0,
    freed: 0,
    waits: [],
    endBuild: null,
  };
  let unset;
  const changes = {
    clGetPlatformInfo: answering('clGetPlatformInfo', { [cl.PLATFORM_NAME]: 'NVIDIA CUDA' }),
    // A user event that is never set stands in for a command that still runs.
    clGetEventInfo(...args) {
      return real.clGetEventInfo(state.isRunning ? unset : args[0], ...args.slice(1));
    },
    clCreateContext(...args) {
      const context = real.clCreateContext(...args);
      unset = real.clCreateUserEvent(context, 0n);
      return context;
    },
    clReleaseMemObject(memory) {
      state.freed++;
      state.isFull = false;
      return real.clReleaseMemObject(memory);
    },
    clEnqueueNDRangeKernel: (...args) =>
      state.isFull ? ALLOCATION_FAILURE : real.clEnqueueNDRangeKernel(...args),
    clCreateUserEvent(...args) {
      state.isGated = true;
      state.gates++;
      return real.clCreateUserEvent(...args);
    },
    clReleaseEvent(event) {
      state.isGated = false;
      return real.clReleaseEvent(event);
    },
    clBuildProgram: Object.assign((...args) => real.clBuildProgram(...args), {
      async(...args) {
        state.endBuild = () => {
          state.endBuild = null;
          real.clBuildProgram.async(...args);
        };
      },
    }),
  };
  for (const name of LOCKED_BY_A_BUILD) {
    const call = changes[name] ?? real[name];
    changes[name] = (...args) => {
      if (state.endBuild && !state.isGated) state.waits.push(name);
      return call(...args);
    };
  }
  const driver = standIn(changes);
  const kernel = cl.createKernel(driver.build(SOURCE), 'add');
  const bufferOf = (value) => cl.createBuffer(driver.context, cl.MEM_COPY_HOST_PTR, 4, Int32Array.of(value));
  function add(buffer, value, queue = driver.queue) {
    cl.setKernelArg(kernel, 0, 'int*', buffer);
    cl.setKernelArg(kernel, 1, 'int', value);
    cl.enqueueNDRangeKernel(queue, kernel, 1, null, [1]);
  }
  return { ...driver, kernel, state, bufferOf, add };
}

const { context, device, queue, kernel, state, bufferOf, add } = openNvidia();
const kept = bufferOf(0);
const nextTimer = () => new Promise((resolve) => setTimeout(resolve, 2));

/** Leaves a launch that seems to run until `isRunning` is cleared. */
function keepRunning() {
  cl.finish(queue);
  Object.assign(state, { isRunning: true, freed: 0 });
  add(kept, 1);
}

test('memory is freed at once on an idle device, and otherwise when that has become idle', async () => {
  cl.releaseMemObject(bufferOf(1));
  expect(state.freed).toBe(1);
  keepRunning();
  cl.releaseMemObject(bufferOf(1));
  await nextTimer();
  expect(state.freed).toBe(0);
  state.isRunning = false;
  while (state.freed === 0) await nextTimer();
  expect(state.freed).toBe(1);
});

test('a launch that finds the device full gets the memory that was kept', () => {
  const buffer = bufferOf(40);
  keepRunning();
  cl.releaseMemObject(bufferOf(1));
  state.isFull = true;
  add(buffer, 2);
  state.isRunning = false;
  const result = new Int32Array(1);
  cl.enqueueReadBuffer(queue, buffer, true, 0, 4, result);
  expect([result[0], state.freed]).toEqual([42, 1]);
});

test('what is kept is bounded, and those who await room wait for it to be freed', async () => {
  const release = (count) => {
    for (let at = 0; at < count; at++) cl.releaseMemObject(cl.createBuffer(context, 0, 4));
  };
  keepRunning();
  release(4097);
  expect(state.freed).toBe(4097);
  release(2049);
  const room = cl.waitForRoomAsync(queue, 4);
  expect(await Promise.race([room, nextTimer().then(() => 'waiting')])).toBe('waiting');
  state.isRunning = false;
  await room;
  expect(state.freed).toBe(4097 + 2049);
});

test('replays behind running work go behind a user event, each with its own arguments', () => {
  const [total, result] = [bufferOf(0), new Int32Array(1)];
  const commandBuffer = cl.createCommandBufferKHR([queue]);
  for (let value = 1; value <= 20; value++) {
    cl.setKernelArg(kernel, 0, 'int*', total);
    cl.setKernelArg(kernel, 1, 'int', value);
    cl.commandNDRangeKernelKHR(commandBuffer, null, null, kernel, 1, null, [1], null);
  }
  cl.finalizeCommandBufferKHR(commandBuffer);
  state.gates = 0;
  for (let replay = 0; replay < 3; replay++) cl.enqueueCommandBufferKHR(null, commandBuffer);
  cl.enqueueReadBuffer(queue, total, true, 0, 4, result);
  // The first is of memory that no replay has launched yet.
  expect([result[0], state.gates]).toEqual([3 * 210, 2]);
});

test('requests are served during a build, with no call that its lock would hold', async () => {
  const built = cl.buildProgramAsync(cl.createProgramWithSource(context, SOURCE));
  await nextTimer();
  state.freed = 0;
  for (let request = 0; request < 20; request++) {
    const own = cl.createCommandQueue(context, device, 0);
    const [first, second, result] = [bufferOf(request), cl.createBuffer(context, 0, 4), new Int32Array(2)];
    cl.enqueueWriteBuffer(own, second, false, 0, 4, Int32Array.of(7));
    for (const [at, buffer] of [first, second].entries()) {
      add(buffer, 100, own);
      cl.enqueueReadBuffer(own, buffer, false, 0, 4, result.subarray(at));
      cl.releaseMemObject(buffer);
    }
    cl.flush(own);
    await cl.finishAsync(own);
    cl.releaseCommandQueue(own);
    expect([...result]).toEqual([100 + request, 107]);
  }
  expect(state.waits).toEqual([]);
  state.endBuild();
  await built;
  while (state.freed === 0) await nextTimer();
  expect(state.freed).toBe(40);
});
