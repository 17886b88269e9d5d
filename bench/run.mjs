import { parseArgs } from 'node:util';
import { geometricMean } from './measure.mjs';

process.env.STRICTCL_BACKEND = 'native,webgpu';
const { values, positionals } = parseArgs({ options: { from: { type: 'string' } }, allowPositionals: true });
const { openBoth } = await import('./devices.mjs');
const { kernelTimes } = await import('./kernel-times.mjs');

const { native, webgpu } = openBoth();
console.log(`native: ${native.name}\nwebgpu: ${webgpu.name}\n`);
console.log('| Kernel | webgpu, ms | native, ms | Ratio |\n|---|--:|--:|--:|');
const time = ({ median, spread }) => `${median.toPrecision(3)} ±${(50 * spread).toFixed(0)}%`;
const ratios = [];
for (const { name, ours, theirs, failure } of kernelTimes({ filters: positionals, from: values.from })) {
  if (failure) {
    console.log(`| ${name} | FAILED: ${failure} | | |`);
    process.exitCode = 1;
    continue;
  }
  ratios.push(ours.median / theirs.median);
  console.log(`| ${name} | ${time(ours)} | ${time(theirs)} | ${ratios.at(-1).toFixed(2)} |`);
}
console.log(`| **Geometric mean** | | | **${geometricMean(ratios).toFixed(2)}** |`);
