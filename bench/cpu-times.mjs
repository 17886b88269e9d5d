// Times the kernel set on `cpu` beside `native`, Intel's CPU runtime and plain JavaScript.
import { spawnSync } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { geometricMean, printHeader, printRow, withSpread } from '../harness/measure.mjs';
import { open } from './devices.mjs';
import { kernelNamed } from './kernel-set.mjs';
import { timeKernel } from './kernel-times.mjs';
import { plainLoops } from './plain-loops.mjs';

const thisFile = fileURLToPath(import.meta.url);

/** Intel's runtime needs an environment of its own. `cpu` is timed there again, so that the ratio is from one run. */
function timeBesideIntel({ name }, { intel, from }) {
  const env = {
    ...process.env,
    STRICTCL_BACKEND: 'native,cpu',
    OCL_ICD_VENDORS: resolve(intel, 'etc/OpenCL/vendors'),
    LD_LIBRARY_PATH: resolve(intel, 'lib'),
  };
  const { status, signal, output } = spawnSync(process.execPath, [thisFile, JSON.stringify({ name, from })], {
    env,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  return status === 0 ? JSON.parse(output[1]) : { failure: `its process ended with ${signal ?? status}` };
}

/** The two columns of one thing that `cpu` is held against. */
class Rival {
  ratios = [];

  constructor(title) {
    this.titles = [`${title}, ms`, 'Ratio'];
  }

  /** Gives the cells of a row, and keeps its ratio. */
  record({ ours, theirs, failure }) {
    if (failure) {
      process.exitCode = 1;
      return [`FAILED: ${failure}`, ''];
    }
    if (!theirs) return ['', ''];
    this.ratios.push(ours.median / theirs.median);
    return [withSpread(theirs), this.ratios.at(-1).toFixed(2)];
  }

  summary(of) {
    return ['', this.ratios.length > 0 ? `**${of(this.ratios).toFixed(2)}**` : ''];
  }
}

export function printCpuTimes(kernels, { from, intel }) {
  const [cpu, native] = ['cpu', 'native'].map(open);
  const rivals = ['`native`', 'JavaScript', ...(intel ? ['Intel'] : [])].map((title) => new Rival(title));
  console.log(`native: ${native.name}\ncores: ${availableParallelism()}\n`);
  console.log(
    "Each ratio is `cpu`'s time over the one to its left. JavaScript is plain loops on one thread.\n",
  );
  printHeader('Kernel', '`cpu`, ms', ...rivals.flatMap(({ titles }) => titles));
  for (const kernel of kernels) {
    const times = timeKernel(kernel, cpu, native, { from, loop: plainLoops[kernel.name] });
    const pairs = [times, { ours: times.ours, theirs: times.plain }];
    if (intel) pairs.push(timeBesideIntel(kernel, { intel, from }));
    const cells = rivals.flatMap((rival, at) => rival.record(pairs[at]));
    printRow(kernel.name, times.ours ? withSpread(times.ours) : '', ...cells);
  }
  printRow('**Geometric mean**', '', ...rivals.flatMap((rival) => rival.summary(geometricMean)));
  printRow('**Worst**', '', ...rivals.flatMap((rival) => rival.summary((ratios) => Math.max(...ratios))));
}

if (process.argv[1] === thisFile) {
  const { name, from } = JSON.parse(process.argv[2]);
  console.log(JSON.stringify(timeKernel(kernelNamed(name), open('cpu'), open('native'), { from })));
}
