// How the costs of compiling and queueing grow.
import { execFileSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { milliseconds, sideBySide, summarise } from '../harness/measure.mjs';
import { openBoth } from './devices.mjs';
import { KernelJob } from './kernel-job.mjs';
import { kernelNamed } from './kernel-set.mjs';

const thisFile = fileURLToPath(import.meta.url);

/** Each runs in a process of its own, so that nothing is warm. */
const inChild = {
  /** From source to WGSL, after a small source has loaded the compiler. */
  translation(steps) {
    const translate = createRequire(import.meta.url)('../harness/translate.cjs').wgslOf;
    translate(sourceWith(2));
    const before = process.memoryUsage.rss();
    const time = milliseconds(() => translate(sourceWith(Number(steps))));
    return { time, mebibytes: (process.memoryUsage.rss() - before) / 2 ** 20 };
  },
};

function sourceWith(steps) {
  const numbers = Array.from({ length: steps }, (_, n) => n);
  const helper = (n) => `float4 step${n}(float4 v, global const float *table, int count) {
    for (int i = 0; i < count; i++) { if (v.x > table[i + ${n}]) v = v.yzwx * ${n}.5f; else v += sin(v.w); }
    return v;
  }`;
  return `${numbers.map(helper).join('\n')}
    kernel void run(global float4 *data, global const float *table, int count) {
      float4 v = data[get_global_id(0)];
      ${numbers.map((n) => `v = step${n}(v, table, count); if (v.y < 0) data[${n}] = v;`).join('\n')}
    }`;
}

function measureInChild(...words) {
  return JSON.parse(execFileSync(process.execPath, [thisFile, ...words], { stdio: 'pipe' }));
}

export function compileTimes() {
  const row = (name, against, unit, target, [ours, theirs]) => ({
    name,
    against,
    unit,
    target,
    ours,
    theirs,
  });
  const sizes = ['1000', '100'].map((steps) => [1, 2, 3].map(() => measureInChild('translation', steps)));
  const growth = (key) => sizes.map((runs) => summarise(runs.map((run) => run[key])));

  const { path, plan } = kernelNamed('vector add');
  const { webgpu } = openBoth();
  const job = new KernelJob(webgpu, path);
  plan(job, 64);
  job.run(1000);
  const queued = sideBySide(
    [50_000, 5000].map((count) => () => milliseconds(() => job.run(count))),
    3,
  );
  job.release();
  const rows = [
    row('Translating a source of 1,000 functions', '100 functions', 'ms', 12, growth('time')),
    row('Memory for that', '100 functions', 'MiB', 12, growth('mebibytes')),
    row('50,000 queued launches on `webgpu`', '5,000', 'ms', 12, queued),
  ];
  return { device: webgpu.name, rows };
}

if (process.argv[1] === thisFile) console.log(JSON.stringify(inChild[process.argv[2]](process.argv[3])));
