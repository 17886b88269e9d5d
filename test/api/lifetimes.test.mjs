import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import cl from 'strictcl';
import { expect, test, vi } from 'vitest';
import { openDevice } from '../../harness/opencl.mjs';
import { expectError } from '../support/refusals.mjs';

setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc');
const nextTurn = () => new Promise(setImmediate);
const countOf = (context) => cl.getContextInfo(context, cl.CONTEXT_REFERENCE_COUNT);

test("counts show only the user's references", () => {
  const { context, queue, device } = openDevice();
  cl.createBuffer(context, 0, 4);
  cl.enqueueMarker(queue, true);
  cl.retainContext(context);
  expect([countOf(context), cl.getCommandQueueInfo(queue, cl.QUEUE_REFERENCE_COUNT)]).toEqual([2, 1]);
  cl.releaseContext(context);
  expect(countOf(context)).toBe(1);
  cl.releaseDevice(device);
  expect(cl.getDeviceInfo(device, cl.DEVICE_REFERENCE_COUNT)).toBe(1);
});

test('a released handle is refused, until a query on a child gives it back', () => {
  const { context, queue } = openDevice();
  cl.releaseContext(context);
  expectError(() => cl.createUserEvent(context), 'CL_INVALID_CONTEXT', /has been released/);
  expectError(() => cl.releaseContext(context), 'CL_INVALID_CONTEXT', /has been released/);
  expect(cl.getCommandQueueInfo(queue, cl.QUEUE_CONTEXT)).toBe(context);
  cl.retainContext(context);
  cl.releaseCommandQueue(queue);
  expect(countOf(context)).toBe(1);
});

test('releasing what a query returned is forgiven, once for each query', () => {
  const { context, queue } = openDevice();
  cl.releaseContext(cl.getCommandQueueInfo(queue, cl.QUEUE_CONTEXT));
  cl.releaseEvent(cl.createUserEvent(context));
  cl.releaseContext(context);
  expectError(() => cl.releaseContext(context), 'CL_INVALID_CONTEXT', /no reference left/);
});

test('destructors run after the last child has gone, last first', async () => {
  const { context, queue } = openDevice();
  const calls = [];
  for (const name of ['first', 'second']) {
    cl.setContextDestructorCallback(context, (data, handle) => calls.push([data, handle === context]), name);
  }
  cl.releaseContext(context);
  await nextTurn();
  cl.releaseCommandQueue(queue);
  expect(calls).toEqual([]);
  await nextTurn();
  expect(calls).toEqual([
    ['second', true],
    ['first', true],
  ]);
});

test('an event outlives its queue and its context', () => {
  const { context, queue } = openDevice();
  const event = cl.enqueueMarker(queue, true);
  cl.releaseCommandQueue(queue);
  cl.releaseContext(context);
  cl.waitForEvents([event]);
  expect(cl.getEventInfo(event, cl.EVENT_COMMAND_EXECUTION_STATUS)).toBe(cl.COMPLETE);
});

test('the collector frees a context with all that was leaked in it', async () => {
  const destroyed = vi.fn();
  (() => {
    const { context, queue } = openDevice();
    cl.enqueueFillBuffer(queue, cl.createBuffer(context, 0, 4), 1, 0, 4, null, true);
    cl.createUserEvent(context);
    cl.createProgramWithSource(context, '');
    cl.finish(queue);
    cl.setContextDestructorCallback(context, destroyed);
  })();
  await vi.waitFor(
    () => {
      collectGarbage();
      expect(destroyed).toHaveBeenCalledOnce();
    },
    { timeout: 20_000 },
  );
});
