// `npm run bench`: every measure beside what it is held against, as Markdown tables.
import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { stop } from '../conformance/support/command-line.mjs';
import { ratioChart } from './chart.mjs';
import { compileTimes } from './compile-times.mjs';
import { compareWithOclgrind } from './cpu-oclgrind.mjs';
import { openBoth } from './devices.mjs';
import { kernelTimes } from './kernel-times.mjs';
import { geometricMean, printComparisons, withSpread } from './measure.mjs';
import { nativeOverhead } from './native-overhead.mjs';
import { replayTimes } from './replay.mjs';
import { measureWebGpuHost } from './webgpu-host.mjs';

function kernels({ kernel: filters = [], from, chart }) {
  const { native, webgpu } = openBoth();
  console.log(`native: ${native.name}\nwebgpu: ${webgpu.name}\n`);
  console.log('| Kernel | `webgpu`, ms | `native`, ms | Ratio |\n|---|--:|--:|--:|');
  const rows = [];
  for (const { name, ours, theirs, failure } of kernelTimes({ filters, from })) {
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
  if (chart) writeFileSync(chart, ratioChart(`Kernel time on webgpu over native, ${native.name}`, rows));
}

const parts = {
  kernels,
  webgpu: () => printComparisons(measureWebGpuHost()),
  native: async () => printComparisons(await nativeOverhead()),
  async replay() {
    for (const [backend, opened] of Object.entries(openBoth())) {
      printComparisons(await replayTimes(backend, opened));
      console.log();
    }
  },
  compiler: () => printComparisons(compileTimes()),
  async cpu() {
    if (spawnSync('oclgrind', ['--version']).error) console.log('NOT MEASURED: oclgrind is not installed.');
    else await compareWithOclgrind();
  },
};

function readCommandLine() {
  const text = { type: 'string' };
  const usage = `Name any of ${Object.keys(parts).join(', ')}; the default is all. Options for kernels:
  --kernel TEXT  only those whose name holds the text; may be repeated
  --from FOLDER  where the Debian packages are, or are to be unpacked
  --chart FILE   also write the ratios as an SVG chart`;
  try {
    const options = { kernel: { ...text, multiple: true }, from: text, chart: text };
    const { values, positionals } = parseArgs({ options, allowPositionals: true });
    if (positionals.some((name) => !Object.hasOwn(parts, name))) stop(usage);
    return { options: values, names: positionals.length > 0 ? positionals : Object.keys(parts) };
  } catch (error) {
    return stop(`${error.message}\n${usage}`);
  }
}

const { options, names } = readCommandLine();
process.env.STRICTCL_BACKEND = 'native,webgpu';
for (const name of names) {
  console.log(`\n## ${name}\n`);
  await parts[name](options);
}
