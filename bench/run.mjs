// `npm run bench`: every measure beside what it is held against, as Markdown tables.
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readCommandLine, repeatable, requireSetup, stop, text } from '../harness/command-line.mjs';
import { fromOption } from '../harness/material.mjs';
import { geometricMean, printComparisons, printHeader, printRow, withSpread } from '../harness/measure.mjs';
import { oclgrindMissing } from '../harness/oclgrind.mjs';
import { select } from '../harness/selection.mjs';
import { printAlgorithmTimes } from './algorithms.mjs';
import { awaitTimes } from './awaits.mjs';
import { printBoundsTimes } from './bounds.mjs';
import { cacheTimes } from './cache.mjs';
import { ratioChart } from './chart.mjs';
import { compileTimes } from './compile-times.mjs';
import { printScaling } from './cpu-cores.mjs';
import { cpuKernels } from './cpu-kernels.mjs';
import { compareWithOclgrind } from './cpu-oclgrind.mjs';
import { printStartTimes } from './cpu-start.mjs';
import { printCpuTimes } from './cpu-times.mjs';
import { open, openBoth } from './devices.mjs';
import { doubleTimes } from './doubles.mjs';
import { driverOverhead } from './driver-overhead.mjs';
import { printFirstResults } from './first-results.mjs';
import { kernelSet } from './kernel-set.mjs';
import { timeKernel } from './kernel-times.mjs';
import { mathKernels } from './math-functions.mjs';
import { nativeOverhead } from './native-overhead.mjs';
import { replayTimes } from './replay.mjs';
import { printStalls } from './service.mjs';
import { subGroupTimes } from './sub-groups.mjs';
import { measureWebGpuHost } from './webgpu-host.mjs';

const chosen = (kernels) => select(kernels, { words: options.kernel });

/** Gives a title and the ratios, for a chart. */
function printKernelTimes(kernels) {
  const { native, webgpu } = openBoth();
  console.log(`native: ${native.name}\nwebgpu: ${webgpu.name}\n`);
  printHeader('Kernel', '`webgpu`, ms', '`native`, ms', 'Ratio', 'Before tuning');
  const rows = [];
  for (const kernel of kernels) {
    const { name } = kernel;
    const { ours, theirs, plain, failure } = timeKernel(kernel, webgpu, native, {
      from: options.from,
      tunes: true,
    });
    if (failure) {
      printRow(name, `FAILED: ${failure}`, '', '', '');
      process.exitCode = 1;
      continue;
    }
    const [ratio, before] = [ours, plain].map(({ median }) => median / theirs.median);
    rows.push({ name, ratio, before });
    printRow(name, withSpread(ours), withSpread(theirs), ratio.toFixed(2), before.toFixed(2));
  }
  const columns = ['ratio', 'before'].map((key) => rows.map((row) => row[key]));
  printRow('**Geometric mean**', '', '', ...columns.map((each) => `**${geometricMean(each).toFixed(2)}**`));
  printRow('**Worst**', '', '', ...columns.map((each) => `**${Math.max(...each).toFixed(2)}**`));
  return [`Kernel time on webgpu over native, ${native.name}`, rows];
}

const parts = {
  kernels() {
    const results = printKernelTimes(chosen(kernelSet));
    if (options.chart) writeFileSync(options.chart, ratioChart(...results));
  },
  first: () => printFirstResults(chosen(kernelSet), options),
  math: () => printKernelTimes(chosen(mathKernels)),
  bounds: () => printBoundsTimes(chosen(kernelSet), options),
  subgroups: () => printComparisons(subGroupTimes()),
  webgpu: () => printComparisons(measureWebGpuHost()),
  doubles: () => printComparisons(doubleTimes()),
  native: async () => printComparisons(await nativeOverhead()),
  driver: async () => printComparisons(await driverOverhead()),
  async replay() {
    for (const [backend, opened] of Object.entries(openBoth())) {
      printComparisons(await replayTimes(backend, opened));
      console.log();
    }
  },
  async awaits() {
    for (const backend of backendsByPart.awaits) printComparisons(await awaitTimes(backend, open(backend)));
  },
  algorithms: () => printAlgorithmTimes(backendsByPart.algorithms),
  service: () => printStalls(backendsByPart.service),
  cache: () => printComparisons(cacheTimes(backendsByPart.cache)),
  compiler: () => printComparisons(compileTimes()),
  cpu: () => printCpuTimes(chosen(kernelSet), options),
  cores: () => printScaling(chosen(kernelSet), options),
  start: () => printStartTimes(options),
  async oclgrind() {
    const kernels = chosen(Object.keys(cpuKernels).map((name) => ({ name })));
    if (!oclgrindMissing) await compareWithOclgrind(kernels.map(({ name }) => name));
    else if (options.words.includes('oclgrind')) stop(oclgrindMissing);
    else console.log(`NOT MEASURED. ${oclgrindMissing}`);
  },
};

/** What the parts need, where that is not `native` and `webgpu`. */
const backendsByPart = {
  webgpu: ['webgpu'],
  bounds: ['webgpu'],
  driver: ['native'],
  cpu: ['native', 'cpu'],
  awaits: ['native', 'webgpu', 'cpu'],
  service: ['native', 'webgpu', 'cpu'],
  algorithms: ['native', 'webgpu'],
  cache: ['webgpu', 'cpu'],
  cores: [],
  start: [],
  oclgrind: [],
};
const KERNEL_PARTS = 'kernels, first, math, bounds, cpu, cores or oclgrind';

const partNames = Object.keys(parts);
const options = readCommandLine(
  `Measures strictcl beside what it is held against. Name any of ${partNames.join(', ')}; the default is all.`,
  {
    kernel: repeatable(text('TEXT', `for ${KERNEL_PARTS}: only kernels whose name holds it`, [])),
    from: fromOption,
    chart: text('FILE', 'for kernels: also write the ratios as an SVG chart'),
    intel: text('PREFIX', 'for cpu: a conda prefix with intel-opencl-rt, to be timed too'),
    against: text('FOLDER', 'for start: another checkout, already built, to be timed too'),
  },
  { takesWords: true },
);
const names = options.words.length > 0 ? options.words : partNames;
const unknown = names.find((name) => !partNames.includes(name));
if (unknown) stop(`There is no part "${unknown}". Choose from ${partNames.join(', ')}.`);
if (options.kernel.length > 0 && names.length > 1) stop(`With --kernel, name one part: ${KERNEL_PARTS}.`);
if (options.intel && !existsSync(join(options.intel, 'etc/OpenCL/vendors')))
  stop(`${options.intel} holds no OpenCL driver: it lacks etc/OpenCL/vendors.`);
if (options.against && !existsSync(join(options.against, 'dist')))
  stop(`${options.against} is not a built checkout: it lacks dist.`);
const needed = names.flatMap((name) => backendsByPart[name] ?? ['native', 'webgpu']);
const backends = ['native', 'webgpu', 'cpu'].filter((backend) => needed.includes(backend));
for (const backend of backends) requireSetup(backend);

process.env.STRICTCL_BACKEND = backends.join();
process.env.STRICTCL_CACHE = '0';
for (const name of names) {
  console.log(`\n## ${name}\n`);
  await parts[name]();
}
