// Compares seeded random kernels with the native driver.
import {
  count,
  flag,
  jobsOption,
  readCommandLine,
  repeatable,
  requireSetup,
  setupOption,
} from '../../harness/command-line.mjs';
import { differenceOf, runReference, runSeeds } from './compare.mjs';
import { generateProgram } from './generate.mjs';

async function compareAll({ setup: chosen, seed: firstSeed, sample, jobs, timeout }) {
  for (const setup of ['native', ...chosen]) requireSetup(setup);
  const limits = { jobs, timeout };
  const reference = await runReference(firstSeed, sample, limits);
  const { seeds, skipped } = reference;
  if (skipped.length > 0)
    console.log(`Replaced, as the native driver crashes on them: seeds ${skipped.join(', ')}.`);
  for (const setup of chosen) {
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

const options = readCommandLine('Compares seeded random kernels with the native driver.', {
  setup: repeatable(setupOption(['cpu', 'webgpu'])),
  sample: count('how many programs', 2000),
  seed: count('that of the first program', 1),
  jobs: jobsOption(),
  timeout: count('seconds that one batch of programs may take', 300),
  print: flag('only print the program of --seed'),
});
if (options.print) process.stdout.write(generateProgram(options.seed).source);
else await compareAll(options);
