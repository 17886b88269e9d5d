// Times `sub_group_reduce_add` on `webgpu` beside the same sum through local memory.
import { fileURLToPath } from 'node:url';
import { openBoth } from './devices.mjs';
import { KernelJob, timeInTurn } from './kernel-job.mjs';

const PATH = fileURLToPath(new URL('kernels/sub-groups.cl', import.meta.url));

function measure(device, width) {
  const items = device.isGpu ? 2 ** 24 : 2 ** 15;
  const jobs = ['built_in', 'by_hand'].map((name) => {
    const job = new KernelJob(device, PATH, `-DWIDTH=${width}`);
    job.launch(name, [items], [256], job.output(new Float32Array(items)));
    job.run(1);
    return job;
  });
  const [[actual], [expected]] = jobs.map((job) => job.results());
  if (!expected.every((sum, at) => Math.abs(actual[at] - sum) <= 1e-5 * sum && sum > 0))
    throw new Error(`The sums over ${width} work-items differ.`);
  const [ours, theirs] = timeInTurn(...jobs);
  for (const job of jobs) job.release();
  return { name: `Sums over ${width} work-items`, against: 'local memory', unit: 'ms', ours, theirs };
}

export function subGroupTimes() {
  const { webgpu } = openBoth();
  return { device: webgpu.name, rows: [4, 8, 16, 32].map((width) => measure(webgpu, width)) };
}
