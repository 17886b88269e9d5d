// A driver may call a command complete before it says so of an earlier one in the same in-order queue, as NVIDIA's does.
import cl from 'strictcl';
import { afterEach, describe, expect, test } from 'vitest';
import { answering, real, standIn } from './stand-in.mjs';

/** Commands of this type seem to be running, whenever they are asked. */
let lateType = null;
let unset;

const { context, device, queue, build } = standIn({
  clGetPlatformInfo: answering('clGetPlatformInfo', { [cl.PLATFORM_NAME]: 'NVIDIA CUDA' }),
  clCreateContext(...args) {
    const made = real.clCreateContext(...args);
    unset = real.clCreateUserEvent(made, 0n);
    return made;
  },
  clGetEventInfo(event, ...query) {
    const type = new Uint32Array(1);
    real.clGetEventInfo(event, cl.EVENT_COMMAND_TYPE, 4, type, 0n);
    return real.clGetEventInfo(type[0] === lateType ? unset : event, ...query);
  },
});
const other = cl.createCommandQueue(context, device, 0);
const kernel = cl.createKernel(build('kernel void k() {}'), 'k');
const bufferOf = (value) => cl.createBuffer(context, cl.MEM_COPY_HOST_PTR, 4, Int32Array.of(value));
const source = bufferOf(7);
const launch = (on, waitList = null) =>
  cl.enqueueNDRangeKernel(on, kernel, 1, null, [1], null, waitList, true);
const read = (target, blocking) => cl.enqueueReadBuffer(queue, source, blocking, 0, 4, target, null, true);

afterEach(() => {
  lateType = null;
  cl.finish(queue);
});

const laterWaits = [
  ['a later launch', () => cl.waitForEvents([launch(queue)])],
  ['a later launch, awaited', () => cl.waitForEventsAsync([launch(queue)])],
  ['a later blocking read', () => read(new Int32Array(1), true)],
  ['its queue', () => cl.finish(queue)],
];

describe('behind the late marker of a release', () => {
  test.each([
    ['it', (event) => cl.waitForEvents([event])],
    ['it, awaited', (event) => cl.waitForEventsAsync([event])],
    ['a launch on another queue that follows it', (event) => cl.waitForEvents([launch(other, [event])])],
    ...laterWaits,
  ])('a read has arrived after a wait for %s', async (_, wait) => {
    lateType = cl.COMMAND_MARKER;
    launch(queue);
    cl.releaseMemObject(bufferOf(0));
    const target = new Int32Array(1);
    await wait(read(target, false));
    expect(target[0]).toBe(7);
  });
});

test.each(laterWaits)('a late read has arrived after a wait for %s', async (_, wait) => {
  lateType = cl.COMMAND_READ_BUFFER;
  const target = new Int32Array(1);
  read(target, false);
  await wait();
  expect(target[0]).toBe(7);
});
