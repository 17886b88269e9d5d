// How long each kernel of the set takes from new source to its first result, with every cache cold.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import { geometricMean, milliseconds, printHeader, printRow } from '../harness/measure.mjs';
import { open } from './devices.mjs';
import { KernelJob } from './kernel-job.mjs';
import { kernelNamed } from './kernel-set.mjs';
import { pathOf } from './kernel-times.mjs';

const thisFile = fileURLToPath(import.meta.url);
const withoutCaches = {
  CUDA_CACHE_DISABLE: '1',
  __GL_SHADER_DISK_CACHE: '0',
  MESA_SHADER_CACHE_DISABLE: 'true',
  POCL_KERNEL_CACHE: '0',
};

/** Leaves out making the data, which is the same work for both. */
function timeFirstResult(device, kernel, path) {
  let job;
  let time = milliseconds(() => {
    job = new KernelJob(device, path, kernel.options);
  });
  const launch = job.launch.bind(job);
  job.launch = (...words) => {
    time += milliseconds(() => launch(...words));
  };
  kernel.plan(job, kernel.sizes[1]);
  return time + milliseconds(() => [job.run(1), job.results()]);
}

/** A new process with an open context. Gives a function that has it measure, and end. */
async function prepare(backend, kernel, from) {
  const env = { ...process.env, ...withoutCaches, STRICTCL_BACKEND: backend };
  const child = fork(thisFile, [backend, kernel.name, pathOf(kernel, from)], { env });
  const ended = once(child, 'exit');
  const answer = () =>
    Promise.race([
      once(child, 'message'),
      ended.then(() => Promise.reject(new Error(`${kernel.name} gave no result on ${backend}`))),
    ]);
  const [device] = await answer();
  async function measure() {
    child.send('go');
    return (await answer())[0];
  }
  return { device, measure, end: () => child.disconnect() ?? ended };
}

export async function printFirstResults(kernels, { from }) {
  const ratios = [];
  // Opening a context takes far longer than what is timed, so several open together. They then measure in turn.
  const together = Math.ceil(availableParallelism() / 2);
  for (let at = 0; at < kernels.length; at += together) {
    const batch = kernels.slice(at, at + together);
    const pairs = await Promise.all(
      batch.map((kernel) => Promise.all(['webgpu', 'native'].map((name) => prepare(name, kernel, from)))),
    );
    if (at === 0) {
      console.log(`webgpu: ${pairs[0][0].device}\nnative: ${pairs[0][1].device}\n`);
      printHeader('Kernel', '`webgpu`, ms', '`native`, ms', 'Ratio');
    }
    for (const [index, [webgpu, native]] of pairs.entries()) {
      const [ours, theirs] = [await webgpu.measure(), await native.measure()];
      ratios.push(ours / theirs);
      printRow(batch[index].name, ours.toFixed(0), theirs.toFixed(0), (ours / theirs).toFixed(2));
    }
    await Promise.all(pairs.flat().map(({ end }) => end()));
  }
  printRow('**Geometric mean**', '', '', `**${geometricMean(ratios).toFixed(2)}**`);
  printRow('**Worst**', '', '', `**${Math.max(...ratios).toFixed(2)}**`);
}

if (process.argv[1] === thisFile) {
  const [backend, name, path] = process.argv.slice(2);
  const device = open(backend);
  process.on('message', () => process.send(timeFirstResult(device, kernelNamed(name), path)));
  process.send(device.name);
}
