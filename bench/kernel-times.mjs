// Times a kernel on several devices, after checking that all give the same results.
import { join } from 'node:path';
import { cacheFolder, unpackPackage } from '../harness/material.mjs';
import { KernelJob, timeInTurn } from './kernel-job.mjs';
import { LoopJob } from './plain-loops.mjs';

function compare(
  actual,
  expected,
  { tolerance = expected instanceof Float32Array ? 1e-5 : 0, mayDiffer = 0 },
  name,
) {
  const largest = expected.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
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

/** Gives the times `ours`, `theirs` and, with a `loop`, `plain`; or else `failure`. */
export function timeKernel(kernel, device, native, { from, loop }) {
  const size = kernel.sizes[device.isGpu && native.isGpu ? 0 : 1];
  const jobs = [];
  try {
    for (const each of [device, native]) jobs.push(new KernelJob(each, pathOf(kernel, from), kernel.options));
    if (loop) jobs.push(new LoopJob(loop));
    const [actual, expected, looped] = jobs.map((job) => {
      kernel.plan(job, size);
      job.run(1);
      return job.results();
    });
    for (const [at, values] of expected.entries()) {
      compare(actual[at], values, kernel, device.name);
      if (loop) compare(looped[at], values, kernel, 'JavaScript');
    }
    const [ours, theirs, plain] = timeInTurn(...jobs);
    return { ours, theirs, plain };
  } catch (error) {
    return { failure: describeFailure(error) };
  } finally {
    for (const job of jobs) job.release();
  }
}
