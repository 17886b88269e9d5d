import cl from 'strictcl';
import { describe, expect, test, vi } from 'vitest';
import { openDevice } from '../../harness/opencl.mjs';
import { expectError, refusals } from '../support/refusals.mjs';

const { context, device, queue } = openDevice(cl.QUEUE_PROFILING_ENABLE);
const stranger = openDevice();
const statusOf = (event) => cl.getEventInfo(event, cl.EVENT_COMMAND_EXECUTION_STATUS);
const newQueue = (properties = 0) => cl.createCommandQueue(context, device, properties);
const marker = (on, waitList = null) => cl.enqueueMarkerWithWaitList(on, waitList, true);
const unset = () => cl.createUserEvent(context);

function setTo(status) {
  const event = unset();
  cl.setUserEventStatus(event, status);
  return event;
}

function completed(on = queue) {
  const event = marker(on);
  cl.waitForEvents([event]);
  return event;
}

const noEvent = ['INVALID_EVENT', { event: queue }, /must be an event, but is a command queue/];
const noQueue = ['INVALID_COMMAND_QUEUE', { queue: context }, /must be a command queue/];
const listRows = [
  ['INVALID_VALUE', { events: [] }, /empty/],
  ['INVALID_EVENT', { events: [undefined] }, /events\[0\]/],
  ['INVALID_CONTEXT', { events: [completed(), completed(stranger.queue)] }, /events\[1\] belongs to another/],
];

refusals('createUserEvent', () => ({ context }), [['INVALID_CONTEXT', { context: null }, /context/]]);
refusals('setUserEventStatus', () => ({ event: unset(), status: cl.COMPLETE }), [
  noEvent,
  ['INVALID_EVENT', { event: completed() }, /not a user event/],
  ['INVALID_VALUE', { status: cl.RUNNING }, /but is 1/],
  ['INVALID_VALUE', { status: -0.5 }, /but is -0.5/],
  ['INVALID_VALUE', { status: null }, /must be a whole number/],
  ['INVALID_OPERATION', { event: setTo(0) }, /already set/],
]);
refusals('waitForEvents', () => ({ events: [setTo(0), marker(queue)] }), [
  ...listRows,
  ['EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST', { events: [setTo(-7)] }, /set to -7/],
  ['INVALID_OPERATION', { events: [unset()] }, /nothing can set it/],
]);
refusals('getEventInfo', () => ({ event: unset(), param: cl.EVENT_CONTEXT }), [
  noEvent,
  ['INVALID_VALUE', { param: cl.PROFILING_COMMAND_END }, /not a query/],
]);
refusals('getEventProfilingInfo', () => ({ event: completed(), param: cl.PROFILING_COMMAND_END }), [
  noEvent,
  ['INVALID_VALUE', { param: cl.EVENT_CONTEXT }, /not a query/],
  ['PROFILING_INFO_NOT_AVAILABLE', { event: setTo(0) }, /user event/],
  ['PROFILING_INFO_NOT_AVAILABLE', { event: completed(stranger.queue) }, /CL_QUEUE_PROFILING_ENABLE/],
  [
    'PROFILING_INFO_NOT_AVAILABLE',
    { event: marker(newQueue(cl.QUEUE_PROFILING_ENABLE), [unset()]) },
    /not completed/,
  ],
]);
refusals('setEventCallback', () => ({ event: completed(), status: cl.RUNNING, callback() {} }), [
  noEvent,
  ['INVALID_VALUE', { status: cl.QUEUED }, /but is 3/],
  ['INVALID_VALUE', { callback: null }, /must be a function/],
]);
for (const name of ['retainEvent', 'releaseEvent']) refusals(name, () => ({ event: unset() }), [noEvent]);
for (const name of ['enqueueMarker', 'enqueueBarrier']) refusals(name, () => ({ queue }), [noQueue]);
for (const name of ['enqueueMarkerWithWaitList', 'enqueueBarrierWithWaitList']) {
  refusals(name, () => ({ queue, waitList: [completed()] }), [
    noQueue,
    ['INVALID_EVENT_WAIT_LIST', { waitList: completed() }, /must be an array, but is an event/],
    ['INVALID_CONTEXT', { queue: stranger.queue }, /waitList\[0\]/],
  ]);
}
refusals('enqueueWaitForEvents', () => ({ queue, events: [completed()] }), [noQueue, ...listRows]);

describe('commands behind a user event', () => {
  const cell = () => cl.createBuffer(context, cl.MEM_COPY_HOST_PTR, 4, Int32Array.of(0));
  const write = (on, buffer, value, waitList = null) =>
    cl.enqueueWriteBuffer(on, buffer, false, 0, 4, Int32Array.of(value), waitList, true);
  function read(buffer, on = queue) {
    const host = new Int32Array(1);
    cl.enqueueReadBuffer(on, buffer, true, 0, 4, host);
    return host[0];
  }

  test('keep their order in an in-order queue, and across queues', () => {
    const [gate, buffer, first, second] = [unset(), cell(), newQueue(), newQueue()];
    write(first, buffer, 1, [gate]);
    const last = write(second, buffer, 3, [write(first, buffer, 2)]);
    expect([statusOf(gate), statusOf(last), read(buffer)]).toEqual([cl.SUBMITTED, cl.QUEUED, 0]);
    cl.setUserEventStatus(gate, cl.COMPLETE);
    expect(read(buffer, second)).toBe(3);
  });

  test('let others pass in an out-of-order queue, but not past a barrier or into a marker', () => {
    const [gate, held, free] = [unset(), cell(), cell()];
    const unordered = newQueue(cl.QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    write(unordered, held, 1, [gate]);
    const everything = marker(unordered);
    cl.waitForEvents([write(unordered, free, 2)]);
    cl.enqueueBarrierWithWaitList(unordered);
    const late = write(unordered, held, 3);
    expect([statusOf(everything), statusOf(late), read(free), read(held)]).toEqual([
      cl.QUEUED,
      cl.QUEUED,
      2,
      0,
    ]);
    cl.setUserEventStatus(gate, cl.COMPLETE);
    cl.finish(unordered);
    expect([statusOf(everything), read(held)]).toEqual([cl.COMPLETE, 3]);
  });

  test('make a blocking call an error that enqueues nothing', () => {
    const [gate, buffer, on] = [unset(), cell(), newQueue()];
    const event = write(on, buffer, 1, [gate]);
    const blockingWrite = () => cl.enqueueWriteBuffer(on, buffer, true, 0, 4, Int32Array.of(2));
    for (const call of [blockingWrite, () => cl.finish(on), () => cl.waitForEvents([event])]) {
      expectError(call, 'CL_INVALID_OPERATION', /user event that has not been set/);
    }
    cl.setUserEventStatus(gate, cl.COMPLETE);
    expect(read(buffer, on)).toBe(1);
  });

  test('fail with it, and leave the queue usable', () => {
    const [gate, buffer, on] = [unset(), cell(), newQueue()];
    const second = write(on, buffer, 2, [write(on, buffer, 1, [gate])]);
    cl.setUserEventStatus(gate, -5);
    expect(statusOf(second)).toBeLessThan(0);
    expectError(
      () => cl.waitForEvents([second]),
      'CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST',
      /set to -5/,
    );
    expect(read(buffer, on)).toBe(0);
  });

  test('keep their objects alive', () => {
    const [gate, source, target, on] = [unset(), cell(), cell(), newQueue()];
    write(on, source, 9);
    const copy = cl.enqueueCopyBuffer(on, source, target, 0, 0, 4, [gate], true);
    cl.releaseMemObject(source);
    cl.releaseCommandQueue(on);
    cl.setUserEventStatus(gate, cl.COMPLETE);
    cl.waitForEvents([copy]);
    expect(read(target)).toBe(9);
  });

  test('are reported once if their host memory is gone', () => {
    const [gate, on, host] = [unset(), newQueue(), Int32Array.of(1)];
    cl.enqueueReadBuffer(on, cell(), false, 0, 4, host, [gate]);
    structuredClone(host.buffer, { transfer: [host.buffer] });
    cl.setUserEventStatus(gate, cl.COMPLETE);
    expectError(() => cl.finish(on), 'CL_INVALID_VALUE', /detached/);
    expect(cl.finish(on)).toBe(0);
  });

  test('are reported if the event is released unset', () => {
    const [gate, on] = [unset(), newQueue()];
    write(on, cell(), 1, [gate]);
    cl.releaseEvent(gate);
    expectError(() => cl.finish(on), 'CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST', /released before/);
  });

  test('fail a finishAsync that later commands follow', async () => {
    const [gate, later, on, host] = [unset(), unset(), newQueue(), Int32Array.of(1)];
    cl.enqueueReadBuffer(on, cell(), false, 0, 4, host, [gate]);
    const finishing = cl.finishAsync(on);
    marker(on, [later]);
    structuredClone(host.buffer, { transfer: [host.buffer] });
    cl.setUserEventStatus(gate, cl.COMPLETE);
    await expect(finishing).rejects.toMatchObject({ reason: expect.stringMatching(/detached/) });
  });

  test('can be awaited while a timer sets the event', async () => {
    const [gate, buffer, on] = [unset(), cell(), newQueue()];
    const event = write(on, buffer, 4, [gate]);
    setTimeout(() => cl.setUserEventStatus(gate, cl.COMPLETE), 1);
    await Promise.all([cl.finishAsync(on), cl.waitForEventsAsync([event, gate])]);
    expect(read(buffer)).toBe(4);
    await expect(cl.waitForEventsAsync([setTo(-1)])).rejects.toMatchObject({ code: -14 });
    await expect(cl.finishAsync(null)).rejects.toMatchObject({ message: 'Invalid command queue' });
  });
});

test('callbacks run later with their status, even after the event is released', async () => {
  const [gate, failing, calls] = [unset(), unset(), []];
  const event = marker(newQueue(), [gate]);
  const note = (name, status, handle) => calls.push([name, status, statusOf(handle) <= status]);
  for (const name of ['SUBMITTED', 'RUNNING', 'COMPLETE']) cl.setEventCallback(event, cl[name], note, name);
  cl.releaseEvent(event);
  cl.setEventCallback(failing, cl.COMPLETE, note, 'failing');
  cl.setUserEventStatus(gate, cl.COMPLETE);
  expect(calls).toEqual([]);
  await vi.waitFor(() => expect(calls).toHaveLength(3));
  cl.setUserEventStatus(failing, -3);
  await vi.waitFor(() => expect(calls).toHaveLength(4));
  expect(calls).toEqual([
    ['SUBMITTED', 2, true],
    ['RUNNING', 1, true],
    ['COMPLETE', 0, true],
    ['failing', -3, true],
  ]);
});

test('an event keeps its times in order after thousands of later ones', () => {
  const first = marker(queue);
  for (let count = 0; count < 2500; count++) marker(queue);
  cl.finish(queue);
  const times = ['QUEUED', 'SUBMIT', 'START', 'END', 'COMPLETE'].map((name) => {
    const [high, low] = cl.getEventProfilingInfo(first, cl[`PROFILING_COMMAND_${name}`]);
    return (BigInt(high) << 32n) + BigInt(low);
  });
  expect(times[0]).toBeGreaterThan(0n);
  expect(times).toEqual(times.toSorted((a, b) => Number(a - b)));
});
