// How much faster `cpu` is on all cores than on one. The pool sizes itself from the affinity, so each is a process.
import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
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
import { KernelJob, ROUNDS, warmedTimer } from './kernel-job.mjs';
import { kernelNamed } from './kernel-set.mjs';
import { pathOf } from './kernel-times.mjs';

const thisFile = fileURLToPath(import.meta.url);
/** Each core's share of a launch. With less, the figure would be the time that a thread takes to wake. */
const SHARE_MILLISECONDS = 2;

function serve() {
  const device = open('cpu');
  let job;
  let timeRound;
  answerRequests({
    /** Gives a digest of the results, which do not depend on the number of threads. */
    plan({ name, path, size }) {
      const kernel = kernelNamed(name);
      const previous = job;
      job = new KernelJob(device, path, kernel.options);
      previous?.release();
      kernel.plan(job, size);
      job.run(1);
      return job.results().map((values) => createHash('sha1').update(values).digest('hex'));
    },
    /** Gives the milliseconds of one launch. */
    warmUp() {
      timeRound = warmedTimer(job);
      return milliseconds(() => job.run(1)) / job.launchCount;
    },
    timeRound: () => timeRound(),
  });
}

/** @param cores A list, as `taskset` takes it. */
function startChild(cores) {
  const child = spawn('taskset', ['--cpu-list', cores, process.execPath, thisFile], {
    env: { ...process.env, STRICTCL_BACKEND: 'cpu' },
    stdio: ['ignore', 'inherit', 'inherit', 'ipc'],
  });
  return connectTo(child);
}

async function measure(kernel, [one, all], from) {
  const [largest, smallest] = kernel.sizes;
  const job = { name: kernel.name, path: pathOf(kernel, from), size: smallest };
  let expected = await one.ask('plan', job);
  while ((await one.ask('warmUp')) < SHARE_MILLISECONDS * availableParallelism() && job.size < largest) {
    job.size *= 2;
    expected = await one.ask('plan', job);
  }
  if (String(await all.ask('plan', job)) !== String(expected)) throw new Error('the results differ');
  await all.ask('warmUp');
  const samples = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    for (const [at, child] of [one, all].entries()) samples[at].push(await child.ask('timeRound'));
  }
  return { size: job.size, times: samples.map(summarise) };
}

export async function printScaling(kernels, { from }) {
  const cores = availableParallelism();
  const [, allowed] = readFileSync('/proc/self/status', 'utf8').match(/^Cpus_allowed_list:\s*(\S+)/m);
  const children = [allowed.match(/\d+/)[0], allowed].map(startChild);
  console.log(
    `Each size is doubled until a launch takes ${SHARE_MILLISECONDS * cores} ms on one core, or would fill a GPU.\n`,
  );
  printHeader('Kernel', 'Size', '1 core, ms', `${cores} cores, ms`, 'Speed-up');
  const gains = [];
  for (const kernel of kernels) {
    try {
      const { size, times } = await measure(kernel, children, from);
      gains.push(times[0].median / times[1].median);
      printRow(kernel.name, size, ...times.map((time) => withSpread(time)), gains.at(-1).toFixed(2));
    } catch (error) {
      printRow(kernel.name, `FAILED: ${error.message}`, '', '', '');
      process.exitCode = 1;
    }
  }
  printRow('**Geometric mean**', '', '', '', `**${geometricMean(gains).toFixed(2)}**`);
  for (const child of children) child.end();
}

if (process.argv[1] === thisFile) serve();
