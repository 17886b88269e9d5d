// What STRICTCL_CHECK=bounds costs on `webgpu`, over the kernel set. The variable holds for a whole process, so each side
// has one, and the two take turns.
import { fork } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import {
  geometricMean,
  milliseconds,
  printHeader,
  printRow,
  summarise,
  withSpread,
} from '../harness/measure.mjs';
import { answerRequests, connectTo } from './child.mjs';
import { open } from './devices.mjs';
import { KernelJob, warmedTimer } from './kernel-job.mjs';
import { kernelSet } from './kernel-set.mjs';
import { pathOf } from './kernel-times.mjs';
import { awaitTuning } from './tuning.mjs';

const ROUNDS = 3;
const ROUND_MILLISECONDS = 40;
/** Setting a kernel up takes far longer than timing it, so this many are set up at once, each by a pair of processes. */
const PAIRS = Math.min(4, Math.ceil(availableParallelism() / 4));
const thisFile = fileURLToPath(import.meta.url);

function serve() {
  const device = open('webgpu');
  let job;
  answerRequests({
    name: () => device.name,
    prepare({ name, path }) {
      const kernel = kernelSet.find((each) => each.name === name);
      job?.release();
      job = null;
      job = new KernelJob(device, path, kernel.options);
      kernel.plan(job, kernel.sizes[device.isGpu ? 0 : 1]);
      awaitTuning(job);
    },
    warmUp: () => void warmedTimer(job),
    time: (runs) => milliseconds(() => job.run(runs)) / runs,
  });
}

function startSide(checks) {
  const env = { ...process.env, STRICTCL_BACKEND: 'webgpu', STRICTCL_CHECK: checks };
  return connectTo(fork(thisFile, { env }));
}

/** Gives the error of a side that failed, if any. */
async function prepareBoth(sides, kernel, from) {
  const wanted = { name: kernel.name, path: pathOf(kernel, from) };
  const outcomes = await Promise.allSettled(sides.map(({ ask }) => ask('prepare', wanted)));
  return outcomes.find(({ reason }) => reason)?.reason;
}

async function timeBoth(sides) {
  const runs = [];
  await sides[0].ask('warmUp');
  for (const { ask } of sides) runs.push(Math.ceil(ROUND_MILLISECONDS / (await ask('time', 2))));
  const samples = sides.map(() => []);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [at, { ask }] of sides.entries()) samples[at].push(await ask('time', runs[at]));
  }
  return samples.map(summarise);
}

export async function printBoundsTimes(kernels, { from }) {
  const pairs = Array.from({ length: PAIRS }, () => ['bounds', ''].map(startSide));
  console.log(`On ${await pairs[0][0].ask('name')}\n`);
  printHeader('Kernel', 'Checked, ms', 'Unchecked, ms', 'Ratio');
  const ratios = [];
  for (let first = 0; first < kernels.length; first += PAIRS) {
    const batch = kernels.slice(first, first + PAIRS);
    const errors = await Promise.all(batch.map((kernel, at) => prepareBoth(pairs[at], kernel, from)));
    for (const [at, { name }] of batch.entries()) {
      try {
        if (errors[at]) throw errors[at];
        const [checked, unchecked] = await timeBoth(pairs[at]);
        ratios.push(checked.median / unchecked.median);
        printRow(name, withSpread(checked), withSpread(unchecked), ratios.at(-1).toFixed(2));
      } catch (error) {
        printRow(name, `FAILED: ${error.message}`, '', '');
        process.exitCode = 1;
      }
    }
  }
  printRow('**Geometric mean**', '', '', `**${geometricMean(ratios).toFixed(2)}**`);
  for (const { end } of pairs.flat()) end();
}

if (process.argv[1] === thisFile) serve();
