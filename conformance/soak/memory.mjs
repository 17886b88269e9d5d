// Runs the mixed workload for a long time, and fails if memory keeps growing.
import { setTimeout as sleep } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { summarise } from '../../bench/measure.mjs';
import { readOptions } from './options.mjs';

const STAGES = 20;
const MAX_GROWTH_MIB = 12;

const { setup, env, seconds, load } = readOptions({ seconds: 600, load: 100 });
Object.assign(process.env, env);
setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc');
const { openWorkload } = await import('./workload.mjs');
const runRound = openWorkload({ rareEvery: 100 });

/** How long to pause so that the process, with its driver's threads, takes `load` percent of a core. */
function pauseOwed() {
  const { user, system } = process.cpuUsage();
  return Math.max(0, (user + system) / 10 / load - performance.now());
}

console.log(`${setup}\n| Seconds | Rounds | Resident MiB | Heap MiB |\n|--:|--:|--:|--:|`);
const resident = [];
const start = performance.now();
let rounds = 0;
for (let stage = 1; stage <= STAGES; stage++) {
  while (performance.now() < start + (1000 * seconds * stage) / STAGES) {
    await runRound();
    rounds++;
    await sleep(pauseOwed());
  }
  collectGarbage();
  const { rss, heapUsed } = process.memoryUsage();
  const sizes = [rss, heapUsed].map((bytes) => (bytes / 2 ** 20).toFixed(1));
  console.log(`| ${Math.round((performance.now() - start) / 1000)} | ${rounds} | ${sizes.join(' | ')} |`);
  resident.push(rss / 2 ** 20);
}

// The first quarter pays for compilation and for the heap's growth to its working size.
const quarter = (index) => summarise(resident.slice((index * STAGES) / 4, ((index + 1) * STAGES) / 4)).median;
const growth = quarter(3) - quarter(1);
console.log(`From the second quarter to the last, resident memory grew by ${growth.toFixed(1)} MiB.`);
process.exitCode = growth <= MAX_GROWTH_MIB ? 0 : 1;
