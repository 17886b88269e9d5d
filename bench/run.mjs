// `npm run bench`: every measure beside what it is held against, as Markdown tables.
import { writeFileSync } from 'node:fs';
import { readCommandLine, repeatable, requireSetup, stop, text } from '../harness/command-line.mjs';
import { fromOption } from '../harness/material.mjs';
import { geometricMean, printComparisons, withSpread } from '../harness/measure.mjs';
import { oclgrindMissing } from '../harness/oclgrind.mjs';
import { select } from '../harness/selection.mjs';
import { ratioChart } from './chart.mjs';
import { compileTimes } from './compile-times.mjs';
import { cpuKernels } from './cpu-kernels.mjs';
import { compareWithOclgrind } from './cpu-oclgrind.mjs';
import { openBoth } from './devices.mjs';
import { doubleTimes } from './doubles.mjs';
import { driverOverhead } from './driver-overhead.mjs';
import { debianKernels, ownKernels } from './kernel-set.mjs';
import { kernelTimes } from './kernel-times.mjs';
import { mathKernels } from './math-functions.mjs';
import { nativeOverhead } from './native-overhead.mjs';
import { replayTimes } from './replay.mjs';
import { subGroupTimes } from './sub-groups.mjs';
import { measureWebGpuHost } from './webgpu-host.mjs';

const chosen = (kernels) => select(kernels, { words: options.kernel });

/** Gives a title and the ratios, for a chart. */
function printKernelTimes(kernels) {
  const { native, webgpu } = openBoth();
  console.log(`native: ${native.name}\nwebgpu: ${webgpu.name}\n`);
  console.log('| Kernel | `webgpu`, ms | `native`, ms | Ratio |\n|---|--:|--:|--:|');
  const rows = [];
  for (const { name, ours, theirs, failure } of kernelTimes(kernels, options.from)) {
    if (failure) {
      console.log(`| ${name} | FAILED: ${failure} | | |`);
      process.exitCode = 1;
      continue;
    }
    rows.push({ name, ratio: ours.median / theirs.median });
    console.log(
      `| ${name} | ${withSpread(ours)} | ${withSpread(theirs)} | ${rows.at(-1).ratio.toFixed(2)} |`,
    );
  }
  console.log(`| **Geometric mean** | | | **${geometricMean(rows.map(({ ratio }) => ratio)).toFixed(2)}** |`);
  return [`Kernel time on webgpu over native, ${native.name}`, rows];
}

const parts = {
  kernels() {
    const results = printKernelTimes(chosen([...ownKernels, ...debianKernels]));
    if (options.chart) writeFileSync(options.chart, ratioChart(...results));
  },
  math: () => printKernelTimes(chosen(mathKernels)),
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
  compiler: () => printComparisons(compileTimes()),
  async cpu() {
    const kernels = chosen(Object.keys(cpuKernels).map((name) => ({ name })));
    if (!oclgrindMissing) await compareWithOclgrind(kernels.map(({ name }) => name));
    else if (options.words.includes('cpu')) stop(oclgrindMissing);
    else console.log(`NOT MEASURED. ${oclgrindMissing}`);
  },
};

const partNames = Object.keys(parts);
const options = readCommandLine(
  `Measures strictcl beside what it is held against. Name any of ${partNames.join(', ')}; the default is all.`,
  {
    kernel: repeatable(text('TEXT', 'for kernels, math or cpu: only kernels whose name holds it', [])),
    from: fromOption,
    chart: text('FILE', 'for kernels: also write the ratios as an SVG chart'),
  },
  { takesWords: true },
);
const names = options.words.length > 0 ? options.words : partNames;
const unknown = names.find((name) => !partNames.includes(name));
if (unknown) stop(`There is no part "${unknown}". Choose from ${partNames.join(', ')}.`);
if (options.kernel.length > 0 && names.length > 1)
  stop('With --kernel, name one part: kernels, math or cpu.');
if (names.some((name) => name !== 'cpu' && name !== 'driver')) requireSetup('webgpu');
if (names.some((name) => name !== 'cpu' && name !== 'webgpu')) requireSetup('native');

process.env.STRICTCL_BACKEND = 'native,webgpu';
for (const name of names) {
  console.log(`\n## ${name}\n`);
  await parts[name]();
}
