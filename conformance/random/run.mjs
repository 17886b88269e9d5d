// Compares seeded random kernels with the native driver. `--help` lists the options.
import { availableParallelism } from 'node:os';
import { parseArgs } from 'node:util';
import { setups } from '../../test/support/setups.mjs';
import { count, stop } from '../support/command-line.mjs';
import { differenceOf, runReference, runSeeds } from './compare.mjs';
import { generateProgram } from './generate.mjs';

const USAGE = `  --setup NAME   ${Object.keys(setups).join(', ')}; may be repeated (default: cpu and webgpu)
  --sample N     how many programs (default: 2000)
  --seed N       the first program's seed (default: 1)
  --jobs N       child processes (default: one per core)
  --timeout S    seconds that one batch of programs may take (default: 300)
  --print        only print the program of --seed`;

function readOptions() {
  const [text, flag] = [{ type: 'string' }, { type: 'boolean' }];
  const setup = { ...text, multiple: true, default: ['cpu', 'webgpu'] };
  try {
    return parseArgs({
      options: { setup, sample: text, seed: text, jobs: text, timeout: text, print: flag, help: flag },
    }).values;
  } catch (error) {
    return stop(`${error.message}\n${USAGE}`);
  }
}

async function compareAll(options, firstSeed) {
  const unknown = options.setup.find((name) => !Object.hasOwn(setups, name));
  if (unknown) stop(`There is no setup "${unknown}". Choose from ${Object.keys(setups).join(', ')}.`);
  const limits = {
    jobs: count('jobs', options.jobs) ?? availableParallelism(),
    timeout: count('timeout', options.timeout),
  };
  const reference = await runReference(firstSeed, count('sample', options.sample) ?? 2000, limits);
  const { seeds, skipped } = reference;
  if (skipped.length > 0)
    console.log(`Replaced, as the native driver crashes on them: seeds ${skipped.join(', ')}.`);
  for (const setup of options.setup) {
    const { device, outcomes } = await runSeeds(setup, seeds, limits);
    const differences = seeds
      .map((seed, at) => ({ seed, difference: differenceOf(reference.outcomes[at], outcomes[at]) }))
      .filter(({ difference }) => difference);
    for (const { seed, difference } of differences) console.log(`FAIL ${setup}, seed ${seed}: ${difference}`);
    const agreeing = seeds.length - differences.length;
    console.log(`${agreeing} of ${seeds.length} programs on ${device} agree with ${reference.device}.`);
    if (differences.length > 0) process.exitCode = 1;
  }
}

const options = readOptions();
const firstSeed = count('seed', options.seed) ?? 1;
if (options.help) console.log(USAGE);
else if (options.print) process.stdout.write(generateProgram(firstSeed).source);
else await compareAll(options, firstSeed);
