// A little of everything that a long-running program does. Each step checks its own result.
import assert from 'node:assert/strict';
import cl from 'strictcl';
import { openRig } from '../../harness/rig.mjs';

const SOURCE = `
  kernel void add(global int *data, int amount) { data[get_global_id(0)] += amount; }
  kernel void reverse(global int *data, local int *tile) {
    tile[get_local_id(0)] = data[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    data[get_global_id(0)] = tile[get_local_size(0) - 1 - get_local_id(0)];
  }`;
const GROUP = 16;
/** Makes each run's programs new to the drivers' disk caches. Otherwise a compiler starts, and grows, only midway. */
const SALT = Date.now() % 1e7;
const counting = (length) => Int32Array.from({ length }, (_, at) => at);

function expectComputed(actual, expected) {
  if (process.env.STRICTCL_BACKEND !== 'null') assert.deepEqual(actual, expected);
}

function releaseRig({ program, queue, context }) {
  cl.releaseProgram(program);
  cl.releaseCommandQueue(queue);
  cl.releaseContext(context);
}

/** Lets `enqueue(kernel)` add `total` to each element, through a kernel that adds `amount`. */
async function addUp(rig, { length, amount, total, program }, enqueue) {
  const data = counting(length);
  const buffer = rig.buffer(data);
  const kernel = rig.kernel('add', [buffer, amount], program);
  await enqueue(kernel);
  expectComputed(
    rig.read(buffer, Int32Array, length),
    data.map((value) => value + total),
  );
  cl.releaseKernel(kernel);
  cl.releaseMemObject(buffer);
}

const launchOnce = (rig, length, program, total = 1) =>
  addUp(rig, { length, amount: 1, total, program }, (kernel) => rig.launch(kernel, [length]));

/** Each takes the rig and a length, which is a multiple of GROUP. */
const frequentSteps = {
  launchesThatLeakEvents: (rig, length) =>
    addUp(rig, { length, amount: 3, total: 30 }, (kernel) => {
      for (let launch = 0; launch < 10; launch++) rig.launch(kernel, [length], { event: true });
    }),

  localMemory(rig, length) {
    const data = counting(length);
    const buffer = rig.buffer(data);
    const kernel = rig.kernel('reverse', [buffer, 4 * GROUP]);
    rig.launch(kernel, [length], { local: [GROUP] });
    expectComputed(
      rig.read(buffer, Int32Array, length),
      data.map((value) => value ^ (GROUP - 1)),
    );
    cl.releaseKernel(kernel);
    cl.releaseMemObject(buffer);
  },

  secondQueueBehindUserEvent: (rig, length) =>
    addUp(rig, { length, amount: 2, total: 2 }, async (kernel) => {
      const [queue, gate] = [rig.newQueue(cl.QUEUE_PROFILING_ENABLE), cl.createUserEvent(rig.context)];
      const launched = rig.launch(kernel, [length], { on: queue, after: [gate], event: true });
      const called = new Promise((resolve) => cl.setEventCallback(launched, cl.COMPLETE, resolve));
      cl.setUserEventStatus(gate, cl.COMPLETE);
      await Promise.all([cl.finishAsync(queue), called]);
      for (const event of [gate, launched]) cl.releaseEvent(event);
      cl.releaseCommandQueue(queue);
    }),

  commandBuffer: (rig, length) =>
    addUp(rig, { length, amount: 5, total: 15 }, (kernel) => {
      const recording = cl.createCommandBufferKHR([rig.queue]);
      cl.commandNDRangeKernelKHR(recording, null, null, kernel, 1, null, [length], null, null);
      cl.finalizeCommandBufferKHR(recording);
      for (let replay = 0; replay < 3; replay++) {
        cl.enqueueCommandBufferKHR(null, recording);
        cl.finish(rig.queue);
      }
      cl.releaseCommandBufferKHR(recording);
    }),

  writeCopyAndMap({ context, queue }, length) {
    const [data, size] = [counting(length), 4 * length];
    const [from, to] = [0, 1].map(() => cl.createBuffer(context, cl.MEM_READ_WRITE, size));
    cl.enqueueWriteBuffer(queue, from, false, 0, size, data);
    cl.enqueueCopyBuffer(queue, from, to, 0, 0, size);
    const mapping = cl.enqueueMapBuffer(queue, to, true, cl.MAP_READ, 0, size);
    assert.deepEqual(new Int32Array(mapping.buffer ?? mapping, 0, length), data);
    cl.enqueueUnmapMemObject(queue, to, mapping);
    for (const buffer of [from, to]) cl.releaseMemObject(buffer);
  },

  image({ context, queue }, length) {
    const format = { channel_order: cl.RGBA, channel_data_type: cl.UNSIGNED_INT8 };
    const region = [GROUP, length / GROUP, 1];
    const [written, read] = [counting(length), new Int32Array(length)];
    const image = cl.createImage2D(context, 0, format, region[0], region[1], 0);
    cl.enqueueWriteImage(queue, image, false, [0, 0, 0], region, 0, 0, written);
    cl.enqueueReadImage(queue, image, true, [0, 0, 0], region, 0, 0, read);
    assert.deepEqual(read, written);
    cl.releaseMemObject(image);
  },

  refusalOnLeakedBuffer(rig, length) {
    const buffer = rig.buffer(counting(length));
    assert.throws(() => rig.read(buffer, Int32Array, length + 1), { codeName: 'CL_INVALID_VALUE' });
  },
};

/** These compile, so each costs as much as hundreds of the others. */
const rareSteps = {
  async newProgram(rig, length, round) {
    const program = rig.build(SOURCE.replace('+= amount', `+= amount * ${SALT + round}`));
    await launchOnce(rig, length, program, SALT + round);
    cl.releaseProgram(program);
  },

  failedBuild({ context }) {
    const program = cl.createProgramWithSource(context, 'kernel void broken() { undeclared = 1; }');
    assert.throws(() => cl.buildProgram(program), { codeName: 'CL_BUILD_PROGRAM_FAILURE' });
    cl.releaseProgram(program);
  },

  async newContext(_, length) {
    const rig = openRig(SOURCE);
    await launchOnce(rig, length);
    releaseRig(rig);
  },
};

/** Gives a function that runs the next round: every frequent step, and in every `rareEvery` rounds a rare one. */
export function openWorkload({ rareEvery }) {
  const rig = openRig(SOURCE);
  const rare = Object.values(rareSteps);
  let round = 0;
  return async () => {
    round++;
    const length = GROUP * (1 + ((round * 37) % 256));
    for (const step of Object.values(frequentSteps)) await step(rig, length);
    if (round % rareEvery === 0) await rare[(round / rareEvery) % rare.length](rig, length, round);
  };
}
