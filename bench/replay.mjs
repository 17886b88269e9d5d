// The calling thread's time for the graph of examples/heat-diffusion.mjs, against the same launches enqueued one by one.
import { readFileSync } from 'node:fs';
import cl from 'strictcl';
import { Context } from 'strictcl/compute';
import { milliseconds, sideBySide } from '../harness/measure.mjs';

const source = readFileSync(new URL('../examples/kernels/heat.cl', import.meta.url), 'utf8');
/** The plate's size costs the calling thread nothing, and a small one keeps a software device from crowding it out. */
const size = [16, 16];
const LAUNCHES = 100;
/** As in the example, so many runs follow each other before the host waits. */
const RUNS = 12;
const [WARM_RUNS, WARM_ROUNDS, ROUNDS] = [10_000, 10, 21];

/** The graph's launches, with the buffers by their place. Every `period`th is the torch's. */
function launchesOf(period) {
  let steps = 0;
  return Array.from({ length: LAUNCHES }, (_, at) =>
    at % period === 0 ? { heats: steps % 2 } : { from: steps % 2, to: ++steps % 2 },
  );
}

const torchOf = (round) => ({ at: [round % 16, 8], radius: 9, power: 1 });

/** Each contender has a plate of its own, and moves the torch before each run. */
function contendersOn(context, queue, { heat, diffuse }, launches) {
  const newPlate = () => [0, 1].map(() => context.createBuffer(Float32Array, size[0] * size[1]));
  const [recorded, direct] = [newPlate(), newPlate()];
  const recorder = queue.record();
  const torch = recorder.parameter(torchOf(0));
  for (const { heats, from, to } of launches) {
    const call =
      heats === undefined ? diffuse(recorded[from], recorded[to], 0.0625) : heat(recorded[heats], torch);
    recorder.parallelFor(size, call);
  }
  const graph = recorder.finalize();
  const replay = (round) => {
    torch.value = torchOf(round);
    queue.replay(graph);
  };

  // As a careful programmer would: no events, and only the arguments that change are set.
  const [handles, target] = [direct.map((buffer) => buffer.handle), queue.handle];
  const enqueue = (round) => {
    cl.setKernelArg(heat.handle, 1, null, torchOf(round));
    cl.setKernelArg(diffuse.handle, 2, 'float', 0.0625);
    for (const { heats, from, to } of launches) {
      const kernel = heats === undefined ? diffuse.handle : heat.handle;
      cl.setKernelArg(kernel, 0, 'float*', handles[heats ?? from]);
      if (heats === undefined) cl.setKernelArg(kernel, 1, 'float*', handles[to]);
      cl.enqueueNDRangeKernel(target, kernel, 2, null, size, null);
    }
  };
  return [
    { run: replay, plate: recorded[0] },
    { run: enqueue, plate: direct[0] },
  ];
}

/** Direct launches make V8 optimise their code a hundred times sooner. A short graph gives a replay's code as many calls. */
function warmUp(context, kernels) {
  const queue = context.createQueue();
  const contenders = contendersOn(context, queue, kernels, launchesOf(25).slice(0, 3));
  for (let round = 0; round < WARM_RUNS; round++) {
    for (const { run } of contenders) run(round);
    if (round % 500 === 499) cl.finish(queue.handle);
  }
}

async function compare(context, kernels, period, runs = RUNS) {
  const queue = context.createQueue();
  const contenders = contendersOn(context, queue, kernels, launchesOf(period));
  const timers = contenders.map(({ run }) => {
    let round = 0;
    return () => {
      // With the flush, neither can leave the handing over of its commands for later.
      const time = milliseconds(() => {
        for (let at = 0; at < runs; at++) run(round++);
        cl.flush(queue.handle);
      });
      cl.finish(queue.handle);
      return (1000 * time) / runs;
    };
  });
  sideBySide(timers, WARM_ROUNDS);
  const [ours, theirs] = sideBySide(timers, ROUNDS);
  const [replayed, direct] = await Promise.all(contenders.map(({ plate }) => queue.read(plate)));
  if (!replayed.some((cell) => cell > 0) || replayed.some((cell, at) => cell !== direct[at])) {
    throw new Error('the replay and the direct launches leave different plates');
  }
  return { against: 'direct', unit: 'µs', ours, theirs };
}

/** @param opened One of the devices of `openBoth`. */
export async function replayTimes(backend, opened) {
  const context = new Context(opened.context);
  const { kernels } = context.buildProgram(source, { defines: { WIDTH: size[0], HEIGHT: size[1] } });
  warmUp(context, kernels);
  const target = backend === 'webgpu' ? 0.2 : 1;
  const name = (count) => `100 launches on \`${backend}\`, a new parameter in ${count} of them`;
  const rows = [
    { name: name(4), target, ...(await compare(context, kernels, 25)) },
    { name: `${name(4)}, waiting after each run`, ...(await compare(context, kernels, 25, 1)) },
    { name: name('all'), target: 0.8, ...(await compare(context, kernels, 1)) },
  ];
  return { device: opened.name, rows };
}
