// Times a kernel on several devices, after checking that all give the same results.
import { join } from 'node:path';
import { cacheFolder, unpackPackage } from '../harness/material.mjs';
import { firstDifference } from '../harness/rig.mjs';
import { KernelJob, timeInTurn } from './kernel-job.mjs';
import { LoopJob } from './plain-loops.mjs';
import { awaitTuning, untuned } from './tuning.mjs';

function compare(
  actual,
  expected,
  { tolerance = expected instanceof Float32Array ? 1e-5 : 0, mayDiffer = 0 },
  name,
) {
  let largest = 0;
  for (let at = 0; at < expected.length; at++) largest = Math.max(largest, Math.abs(expected[at]));
  if (largest === 0) throw new Error('the kernel wrote nothing');
  if (!Number.isFinite(largest)) throw new Error(`native gave ${largest}, so nothing can be compared`);
  let wrong = 0;
  for (let at = 0; at < expected.length; at++) {
    if (!(Math.abs(actual[at] - expected[at]) <= tolerance * largest)) wrong++;
  }
  if (wrong > mayDiffer * expected.length)
    throw new Error(`${wrong} of ${expected.length} results differ (${name})`);
}

export function pathOf(kernel, from = cacheFolder('debian')) {
  if (!kernel.package) return kernel.path;
  unpackPackage(kernel.package, join(from, kernel.package));
  return join(from, kernel.package, kernel.path);
}

/** One line, to fit a table's cell. */
export const describeFailure = (error) => (error.log ?? error.reason ?? error.message).replaceAll('\n', ' ');

/** Tunes the job, and gives a stand-in for how it ran before. */
function tune(job, plainResults) {
  awaitTuning(job);
  job.restore();
  job.run(1);
  if (job.results().some((values, at) => firstDifference(values, plainResults[at]) >= 0))
    throw new Error('tuning has changed the results');
  return { isOnGpu: job.isOnGpu, run: (times) => untuned(() => job.run(times)) };
}

/**
 * Gives the times `ours`, `theirs` and `plain`, or else `failure`. The third is that of the `loop`, or if the device
 * `tunes`, that before tuning.
 */
export function timeKernel(kernel, device, native, { from, loop, tunes }) {
  const size = kernel.sizes[device.isGpu && native.isGpu ? 0 : 1];
  const jobs = [];
  try {
    for (const each of [device, native]) jobs.push(new KernelJob(each, pathOf(kernel, from), kernel.options));
    if (loop) jobs.push(new LoopJob(loop));
    const [actual, expected, looped] = jobs.map((job) => {
      kernel.plan(job, size);
      untuned(() => job.run(1));
      return job.results();
    });
    for (const [at, values] of expected.entries()) {
      compare(actual[at], values, kernel, device.name);
      if (loop) compare(looped[at], values, kernel, 'JavaScript');
    }
    const [ours, theirs, plain] = timeInTurn(...jobs, ...(tunes ? [tune(jobs[0], actual)] : []));
    return { ours, theirs, plain };
  } catch (error) {
    return { failure: describeFailure(error) };
  } finally {
    for (const job of jobs) job.release();
  }
}
