// Runs the mixed workload for a long time, and fails if memory keeps growing.
import { setTimeout as sleep } from 'node:timers/promises';
import { count, readCommandLine, requireSetup, setupOption } from '../../harness/command-line.mjs';
import { summarise } from '../../harness/measure.mjs';
import { setups } from '../../harness/setups.mjs';
import { gpuMebibytes, MAX_GROWTH_MIB, residentMebibytes } from './resident.mjs';
import { openWorkload } from './workload.mjs';

const STAGES = 20;

const { setup, seconds, load } = readCommandLine(
  'Runs a mixed workload, and fails if memory keeps growing.',
  {
    setup: setupOption('cpu'),
    seconds: count('how long', 600),
    load: count('percent of a core', 100),
  },
);
const device = requireSetup(setup);
Object.assign(process.env, setups[setup]);
const runRound = openWorkload({ rareEvery: 100 });

const gauges = { Resident: residentMebibytes };
if (device.isGpu && gpuMebibytes() !== null) gauges.GPU = gpuMebibytes;
else if (device.isGpu) console.log("The GPU's own memory is NOT MEASURED: that needs nvidia-smi.");
const names = Object.keys(gauges);

/** How long to pause so that the process, with its driver's threads, takes `load` percent of a core. */
function pauseOwed() {
  const { user, system } = process.cpuUsage();
  return Math.max(0, (user + system) / 10 / load - performance.now());
}

console.log(`On ${device.name}\n| Seconds | Rounds | ${names.map((name) => `${name} MiB`).join(' | ')} |`);
console.log(`|--:|--:|${'--:|'.repeat(names.length)}`);
const stages = [];
const start = performance.now();
let rounds = 0;
for (let stage = 1; stage <= STAGES; stage++) {
  do {
    await runRound();
    rounds++;
    await sleep(pauseOwed());
  } while (performance.now() < start + (1000 * seconds * stage) / STAGES);
  const sizes = Object.fromEntries(names.map((name) => [name, gauges[name]()]));
  const cells = Object.values(sizes).map((size) => size.toFixed(1));
  console.log(`| ${Math.round((performance.now() - start) / 1000)} | ${rounds} | ${cells.join(' | ')} |`);
  stages.push({ rounds, ...sizes });
}

/** The first quarter pays for compilation and for the heap's growth to its working size. */
function growthOf(field) {
  const quarter = (index) => stages.slice((index * STAGES) / 4, ((index + 1) * STAGES) / 4);
  const [early, late] = [1, 3].map((index) => summarise(quarter(index).map((each) => each[field])).median);
  return late - early;
}

for (const name of names) {
  console.log(`${name} memory grew by ${growthOf(name).toFixed(1)} MiB from the second quarter to the last.`);
  if (growthOf(name) > MAX_GROWTH_MIB) process.exitCode = 1;
}
const smallestLeak = Math.ceil((MAX_GROWTH_MIB * 2 ** 20) / growthOf('rounds'));
console.log(`A leak of ${smallestLeak} bytes a round would fail this run.`);
