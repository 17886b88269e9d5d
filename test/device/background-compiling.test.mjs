// Builds and first launches that leave the calling thread free.
import cl from 'strictcl';
import { Context } from 'strictcl/compute';
import { describe, expect, test } from 'vitest';
import { buildKernel, openDevice, setArguments } from '../../harness/opencl.mjs';
import { inCountedProcess, mixed, mixer, ONLY_READING } from '../support/counted-process.mjs';

const { STRICTCL_TEST_SETUP: setup } = process.env;
const opened = openDevice();
const { context, device, queue } = opened;
let lastKey = 0;

/** A kernel that no earlier test has compiled, on a buffer of its own. */
function newMixer(start = Uint32Array.of(1, 2)) {
  const key = ++lastKey;
  const kernel = buildKernel(opened, mixer(), `-DKEY=${key}`);
  const [buffer] = setArguments(opened, kernel, [start]).values();
  const launch = (on = queue, waitList = null) =>
    cl.enqueueNDRangeKernel(on, kernel, 1, null, [start.length], null, waitList, true);
  const read = (blocking, on = queue, waitList = null, into = new Uint32Array(start.length)) => {
    cl.enqueueReadBuffer(on, buffer, blocking, 0, into.byteLength, into, waitList);
    return into;
  };
  return { kernel, buffer, launch, read, mix: (...values) => Uint32Array.from(values, (x) => mixed(x, key)) };
}

describe.skipIf(setup === 'native')('our compiler', () => {
  const program = `const context = new Context(), queue = context.createQueue();
    const programs = await Promise.all([1, 2, 3].map((KEY) =>
      context.buildProgramAsync(${JSON.stringify(mixer())}, { defines: { KEY } })));
    const buffer = context.createBuffer(Uint32Array.of(9));
    for (const { kernels } of programs) queue.parallelFor(1, kernels.mix_up(buffer));
    return (await queue.read(buffer))[0];`;
  const result = mixed(mixed(mixed(9, 1), 2), 3);

  test('never runs on the thread of a program that awaits', async () => {
    expect(await inCountedProcess(program)).toEqual({ result, builds: 0, translations: 0 });
  });

  test('keeps those who await room waiting, whichever queues hold the transfers', async () => {
    const SIZE = 64 << 20;
    const [large, host] = [cl.createBuffer(context, 0, SIZE), new Uint8Array(SIZE)];
    const queues = [1, 2, 3, 4].map(() => cl.createCommandQueue(context, device, 0));
    const launches = queues.map((own) => {
      const launched = newMixer().launch(own);
      cl.enqueueReadBuffer(own, large, false, 0, SIZE, host);
      return launched;
    });
    await cl.waitForRoomAsync(queue, SIZE);
    const statuses = launches.map((event) => cl.getEventInfo(event, cl.EVENT_COMMAND_EXECUTION_STATUS));
    expect(Math.min(...statuses)).toBeLessThan(cl.QUEUED);
    await Promise.all(queues.map((own) => cl.finishAsync(own)));
    cl.releaseMemObject(large);
  });

  test('has nothing left to do for a launch that was warmed up, which did not run it', async () => {
    const warmed = `const context = new Context(), queue = context.createQueue();
      const { mix_up } = (await context.buildProgramAsync(${JSON.stringify(mixer())}, { defines: { KEY: 1 } })).kernels;
      const buffer = context.createBuffer(Uint32Array.of(9)), result = new Uint32Array(1);
      await queue.warmUp(1, mix_up(buffer));
      queue.parallelFor(1, mix_up(buffer));
      cl.enqueueReadBuffer(queue.handle, buffer.handle, true, 0, 4, result);
      return result[0];`;
    expect(await inCountedProcess(warmed)).toEqual({ result: mixed(9, 1), builds: 0, translations: 0 });
  });

  test.runIf(setup === 'cpu')('ends for a graph that needs more variants than a kernel keeps', async () => {
    const bits = [0, 1, 2, 3, 4, 5, 6];
    const source = `kernel void add(global int *sum, ${bits.map((bit) => `global const int *p${bit}`)}) {
      ${bits.map((bit) => `if (p${bit}) *sum += *p${bit} << ${bit};`).join(' ')} }`;
    const replayed = `const context = new Context(), queue = context.createQueue(), recorder = queue.record();
      const { add } = (await context.buildProgramAsync(${JSON.stringify(source)})).kernels;
      const [sum, one] = [0, 1].map((value) => context.createBuffer(Int32Array.of(value)));
      for (let n = 0; n < 66; n++) recorder.singleTask(add(sum, ...[${bits}].map((bit) => (n >> bit & 1 ? one : null))));
      queue.replay(recorder.finalize());
      return (await queue.read(sum))[0];`;
    expect(await inCountedProcess(replayed)).toMatchObject({ result: (65 * 66) / 2 });
  });

  test.runIf(setup === 'cpu')('runs there if no thread may start', async () => {
    expect(await inCountedProcess(program, {}, ONLY_READING)).toEqual({ result, builds: 3, translations: 3 });
  });
});

describe('behind a first launch', () => {
  test('commands keep their order, and a write keeps the bytes that it was given', async () => {
    const { buffer, launch, read, mix } = newMixer();
    const data = Uint32Array.of(7, 8);
    launch();
    const first = read(false);
    cl.enqueueWriteBuffer(queue, buffer, false, 0, 8, data);
    data.fill(0);
    launch();
    const second = read(false);
    await cl.finishAsync(queue);
    expect([first, second]).toEqual([mix(1, 2), mix(7, 8)]);
  });

  test('a blocking call need not wait for the event loop', () => {
    const { launch, read, mix } = newMixer();
    launch();
    cl.flush(queue);
    expect(read(true)).toEqual(mix(1, 2));
  });

  test('polling alone leads to its end', () => {
    const event = newMixer().launch();
    cl.flush(queue);
    let status = cl.QUEUED;
    while (status > cl.COMPLETE) status = cl.getEventInfo(event, cl.EVENT_COMMAND_EXECUTION_STATUS);
    expect(status).toBe(cl.COMPLETE);
  });

  test.each(['blocks', 'awaits'])('another queue that %s for its event sees its result', async (how) => {
    const { launch, read, mix } = newMixer();
    const other = cl.createCommandQueue(context, device, 0);
    const result = read(how === 'blocks', other, [launch()]);
    await cl.finishAsync(other);
    expect(result).toEqual(mix(1, 2));
  });

  test.each([
    ['awaits', 6],
    ['awaits', 6000],
    ['polls', 6],
    ['blocks', 6000],
  ])('two queues may wait for each other in turn, in a program that %s, %i times', async (how, turns) => {
    const { buffer, launch, read, mix } = newMixer();
    const queues = [queue, cl.createCommandQueue(context, device, 0)];
    let last = launch();
    for (let turn = 1; turn < turns; turn++)
      last = cl.enqueueMarkerWithWaitList(queues[turn % 2], [last], true);
    last = cl.enqueueCopyBuffer(queue, buffer, buffer, 0, 4, 4, [last], true);
    last = launch(queues[1], [last]);
    for (const each of queues) cl.flush(each);
    if (how === 'awaits') await cl.waitForEventsAsync([last]);
    while (how === 'polls' && cl.getEventInfo(last, cl.EVENT_COMMAND_EXECUTION_STATUS) > cl.COMPLETE);
    expect(read(true, queues[1])).toEqual(mix(...mix(1, 1)));
  });

  test('its kernel, program and buffer may be released', async () => {
    const { kernel, buffer, launch, read, mix } = newMixer();
    launch();
    const result = read(false);
    const program = cl.getKernelInfo(kernel, cl.KERNEL_PROGRAM);
    cl.releaseKernel(kernel);
    cl.releaseProgram(program);
    cl.releaseMemObject(buffer);
    await cl.finishAsync(queue);
    expect(result).toEqual(mix(1, 2));
  });

  test('a launch that is invalid is still refused by its call', async () => {
    const { kernel, launch } = newMixer();
    launch();
    expect(() => cl.enqueueNDRangeKernel(queue, kernel, 1, null, [3], [2])).toThrow(
      expect.objectContaining({ codeName: 'CL_INVALID_WORK_GROUP_SIZE' }),
    );
    await cl.finishAsync(queue);
  });
});

test('warming up refuses what the launch would, and outlasts the release of its arguments', async () => {
  const { kernel, buffer } = newMixer();
  await expect(cl.warmUpAsync(queue, kernel, 1, null, [3], [2])).rejects.toMatchObject({
    codeName: 'CL_INVALID_WORK_GROUP_SIZE',
  });
  const warmed = cl.warmUpAsync(queue, kernel, 1, null, [2]);
  cl.releaseMemObject(buffer);
  cl.releaseKernel(kernel);
  await warmed;
});

test('a build that fails in the background gives the log of a blocking one', async () => {
  const source = 'kernel void k(global int *p) { p[0] = missing; }';
  const context = new Context();
  const error = await context.buildProgramAsync(source).catch((thrown) => thrown);
  expect(error).toMatchObject({
    codeName: 'CL_BUILD_PROGRAM_FAILURE',
    log: expect.stringContaining('missing'),
  });
  context.dispose();
});

test('a program that was built in the background gives a binary that runs', async () => {
  const context = new Context();
  const { binary } = await context.buildProgramAsync(mixer(), { defines: { KEY: 99 } });
  const { kernels } = await context.buildProgramAsync(binary);
  const [queue, buffer] = [context.createQueue(), context.createBuffer(Uint32Array.of(4))];
  queue.parallelFor(1, kernels.mix_up(buffer));
  expect([...(await queue.read(buffer))]).toEqual([mixed(4, 99)]);
  context.dispose();
});
