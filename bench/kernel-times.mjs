// Times each kernel on `webgpu` beside `native`, after checking that both give the same results.
import { join } from 'node:path';
import { cacheFolder, unpackPackage } from '../harness/material.mjs';
import { openBoth } from './devices.mjs';
import { KernelJob, timeInTurn } from './kernel-job.mjs';

function compare(
  actual,
  expected,
  { tolerance = expected instanceof Float32Array ? 1e-5 : 0, mayDiffer = 0 },
) {
  const largest = expected.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  if (largest === 0) throw new Error('the kernel wrote nothing');
  if (!Number.isFinite(largest)) throw new Error(`native gave ${largest}, so nothing can be compared`);
  let wrong = 0;
  for (let at = 0; at < expected.length; at++) {
    if (!(Math.abs(actual[at] - expected[at]) <= tolerance * largest)) wrong++;
  }
  if (wrong > mayDiffer * expected.length) throw new Error(`${wrong} of ${expected.length} results differ`);
}

function pathOf(kernel, from) {
  if (!kernel.package) return kernel.path;
  unpackPackage(kernel.package, join(from, kernel.package));
  return join(from, kernel.package, kernel.path);
}

function measure(kernel, devices, from) {
  const size = kernel.sizes[devices.every(({ isGpu }) => isGpu) ? 0 : 1];
  const jobs = devices.map((device) => new KernelJob(device, pathOf(kernel, from), kernel.options));
  try {
    const [actual, expected] = jobs.map((job) => {
      kernel.plan(job, size);
      job.run(1);
      return job.results();
    });
    for (const [at, values] of expected.entries()) compare(actual[at], values, kernel);
    return timeInTurn(...jobs);
  } finally {
    for (const job of jobs) job.release();
  }
}

/** Yields a row for each kernel. */
export function* kernelTimes(kernels, from = cacheFolder('debian')) {
  const { native, webgpu } = openBoth();
  for (const kernel of kernels) {
    const { name } = kernel;
    try {
      const [ours, theirs] = measure(kernel, [webgpu, native], from);
      yield { name, ours, theirs };
    } catch (error) {
      yield { name, failure: error.log ?? error.reason ?? error.message };
    }
  }
}
