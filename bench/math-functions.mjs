// Times the most used math functions on `webgpu` beside `native`, and prints a table.
import { fileURLToPath } from 'node:url';
import { openBoth } from './devices.mjs';
import { KernelJob } from './kernel-job.mjs';
import { geometricMean, milliseconds, sideBySide } from './measure.mjs';

const path = fileURLToPath(new URL('kernels/math.cl', import.meta.url));
const calls = `exp(-x) exp2(x) log(x) log2(x) log1p(x) pow(x,y) sqrt(x) rsqrt(x) cbrt(x) sin(x) cos(x)
  sincos(x,&other)*other tan(x/8) asin(x/16) atan2(x,y) tanh(x) erf(x) erfc(x) hypot(x,y) fmax(x,y) fmod(x,y)`;

function measure(call, devices) {
  const size = devices.every(({ isGpu }) => isGpu) ? 2 ** 22 : 2 ** 10;
  const jobs = devices.map((device) => new KernelJob(device, path, `-DCALL=${call}`));
  const [ours, theirs] = jobs.map((job) => {
    job.launch('sum_calls', [size], [256], job.output(new Float32Array(size)), ['float', 1.7]);
    job.run(1);
    return job.results()[0];
  });
  if (!ours.every((sum, at) => Math.abs(sum - theirs[at]) < 1e-4 * (1 + Math.abs(sum))))
    throw new Error(`The two back ends disagree on ${call}.`);
  const contenders = jobs.map((job) => () => milliseconds(() => job.run(10)) / 10);
  const times = sideBySide(contenders, 7);
  for (const job of jobs) job.release();
  return times.map(({ median }) => median);
}

process.env.STRICTCL_BACKEND = 'native,webgpu';
const { native, webgpu } = openBoth();
console.log(
  `${webgpu.name} against ${native.name}\n\n| Call | webgpu, ms | native, ms | Ratio |\n|---|--:|--:|--:|`,
);
const ratios = calls.split(/\s+/).map((call) => {
  const [ours, theirs] = measure(call, [webgpu, native]);
  console.log(`| \`${call}\` | ${ours.toFixed(2)} | ${theirs.toFixed(2)} | ${(ours / theirs).toFixed(2)} |`);
  return ours / theirs;
});
console.log(`\nGeometric mean: ${geometricMean(ratios).toFixed(2)}`);
