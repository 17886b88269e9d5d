// An AbortSignal ends a wait, and nothing else.
import { getEventListeners } from 'node:events';
import { createRequire } from 'node:module';
import { setImmediate as nextTurn } from 'node:timers/promises';
import cl from 'strictcl';
import { Context } from 'strictcl/compute';
import node3d from 'strictcl/node-3d';
import { describe, expect, test } from 'vitest';
import { openDevice } from '../../harness/opencl.mjs';
import { scratchFolder } from '../../harness/strictcl-command.mjs';
import { holdBack } from '../support/compute.mjs';

const reason = new Error('the client has left');
const listenersOf = (signal) => getEventListeners(signal, 'abort').length;

async function expectAbort(wait) {
  const controller = new AbortController();
  const waiting = wait({ signal: controller.signal });
  controller.abort(reason);
  await expect(waiting).rejects.toBe(reason);
  expect(listenersOf(controller.signal)).toBe(0);
}

/** A read of [7] that waits for a user event. */
function heldRead() {
  const { context, queue } = openDevice();
  const gate = cl.createUserEvent(context);
  const buffer = cl.createBuffer(context, cl.MEM_COPY_HOST_PTR, 4, Int32Array.of(7));
  const array = new Int32Array(1);
  const event = cl.enqueueReadBuffer(queue, buffer, false, 0, 4, array, [gate], true);
  return { queue, gate, array, event };
}

describe.each([
  ['finishAsync', ({ queue }, options) => cl.finishAsync(queue, options)],
  ['waitForEventsAsync', ({ event }, options) => cl.waitForEventsAsync([event], options)],
  ['finishAsync of node-3d', ({ queue }, options) => node3d.finishAsync(queue, options)],
])('%s', (_, wait) => {
  test('rejects with the reason, and the command still runs', async () => {
    const held = heldRead();
    await expectAbort((options) => wait(held, options));
    await expect(wait(held, { signal: AbortSignal.abort(reason) })).rejects.toBe(reason);
    cl.setUserEventStatus(held.gate, cl.COMPLETE);
    await wait(held);
    expect([...held.array]).toEqual([7]);
  });

  test('leaves a later failure to the next call', async () => {
    const held = heldRead();
    await expectAbort((options) => wait(held, options));
    structuredClone(held.array.buffer, { transfer: [held.array.buffer] });
    cl.setUserEventStatus(held.gate, cl.COMPLETE);
    await new Promise((resolve) => cl.setEventCallback(held.event, cl.COMPLETE, resolve));
    await nextTurn();
    expect(() => cl.finish(held.queue)).toThrow(
      expect.objectContaining({ reason: expect.stringContaining('detached') }),
    );
  });

  test('shares one listener among many waits, and removes it when they end', async () => {
    const held = heldRead();
    const { signal } = new AbortController();
    const waits = Array.from({ length: 20 }, () => wait(held, { signal }));
    expect(listenersOf(signal)).toBe(1);
    cl.setUserEventStatus(held.gate, cl.COMPLETE);
    await Promise.all(waits);
    expect(listenersOf(signal)).toBe(0);
  });

  test.each([
    [new AbortController().signal, /must be { signal }, but are an AbortSignal/],
    [{ signal: new AbortController() }, /signal must be an AbortSignal/],
    [{ timeout: 5 }, /the key "timeout"/],
  ])('refuses options that would never abort (%#)', async (options, message) => {
    const held = heldRead();
    cl.setUserEventStatus(held.gate, cl.COMPLETE);
    await expect(wait(held, options)).rejects.toMatchObject({ reason: expect.stringMatching(message) });
  });
});

test('the index that `map` passes is still ignored', async () => {
  const queues = [openDevice().queue, openDevice().queue];
  expect(await Promise.all(queues.map(cl.finishAsync))).toEqual([cl.SUCCESS, cl.SUCCESS]);
});

test('an aborted build goes on, and one that is aborted beforehand never starts', async () => {
  const { context, device } = openDevice();
  const program = cl.createProgramWithSource(context, 'kernel void k() { missing(); }');
  const info = (param) => cl.getProgramBuildInfo(program, device, param);
  const build = (options) => cl.buildProgramAsync(program, null, '', options);
  await expect(build({ signal: AbortSignal.abort(reason) })).rejects.toBe(reason);
  expect(info(cl.PROGRAM_BUILD_STATUS)).toBe(cl.BUILD_NONE);
  await expectAbort(build);
  await expect.poll(() => info(cl.PROGRAM_BUILD_STATUS), { timeout: 60_000 }).toBe(cl.BUILD_ERROR);
  expect(info(cl.PROGRAM_BUILD_LOG)).toContain('missing');
});

describe('strictcl/compute', () => {
  const context = new Context();

  test.each([
    ['wait', ({ task }, options) => task.wait(options)],
    ['profile', ({ task }, options) => task.profile(options)],
    ['finish', ({ queue }, options) => queue.finish(options)],
    ['read', ({ queue, buffer }, options) => queue.read(buffer, options)],
    ['reduce', ({ queue, buffer }, options) => queue.reduce('sum', buffer, options)],
    ['buildProgramAsync', (_, options) => context.buildProgramAsync('kernel void k() {}', options)],
  ])('%s can be aborted, and tried again', async (_, wait) => {
    const queue = context.createQueue({ profiling: true });
    const buffer = context.createBuffer(Int32Array.of(7));
    const held = { queue, buffer, ...holdBack(queue) };
    await expectAbort((options) => wait(held, options));
    await expect(wait(held, { signal: AbortSignal.abort(reason) })).rejects.toBe(reason);
    await expect(wait(held, { sigal: 1 })).rejects.toThrow('has the key "sigal"');
    held.open();
    const { signal } = new AbortController();
    await wait(held, { signal });
    expect(listenersOf(signal)).toBe(0);
    expect([...(await queue.read(buffer, { signal }))]).toEqual([7]);
  });

  test('a failure after an abort is left for finish', async () => {
    const queue = context.createQueue();
    const { open } = holdBack(queue);
    const failing = queue.submit((group) => group.hostTask(() => Promise.reject(new Error('no input'))));
    await expectAbort((options) => failing.wait(options));
    await expectAbort((options) => queue.finish(options));
    open();
    await expect(queue.finish()).rejects.toThrow('no input');
  });

  const { runScript } = scratchFolder();
  const opening = `const { Context } = require(${JSON.stringify(createRequire(import.meta.url).resolve('strictcl/compute'))});
    const context = new Context(), queue = context.createQueue(), controller = new AbortController();
    setTimeout(() => controller.abort('aborted'), 20);`;

  test('a process ends by itself once the wait for an endless host task is aborted', () => {
    const script = `${opening}
      queue.submit((group) => group.hostTask(() => new Promise(() => {})))
        .wait({ signal: controller.signal }).catch(console.log);`;
    expect(runScript(script)).toMatchObject({
      status: 0,
      stdout: 'aborted\n',
      stderr: '',
    });
  });

  test.runIf(process.env.STRICTCL_BACKEND === 'cpu')(
    'and so with an endless kernel, once all is disposed',
    () => {
      const script = `${opening}
      const program = context.buildProgram('kernel void k(volatile global int *stop) { while (!*stop); }');
      const stop = context.createBuffer(Int32Array, 1);
      queue.singleTask(program.kernels.k(stop));
      queue.finish({ signal: controller.signal }).catch((reason) => {
        console.log(reason);
        for (const object of [stop, program, queue, context]) object.dispose();
      });`;
      expect(runScript(script)).toMatchObject({ status: 0, stdout: 'aborted\n', stderr: '' });
    },
  );
});
