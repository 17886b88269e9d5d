// Compares seeded random kernels with the native driver.
import {
  count,
  flag,
  jobsOption,
  oneOf,
  readCommandLine,
  repeatable,
  requireSetup,
  setupOption,
} from '../../harness/command-line.mjs';
import { differenceOf, runReference, runSeeds } from './compare.mjs';
import { families, generateProgram } from './generate.mjs';

function report(setup, seeds, expected, actual, agreement) {
  const differences = seeds
    .map((seed, at) => ({ seed, difference: differenceOf(expected[at], actual[at]) }))
    .filter(({ difference }) => difference);
  for (const { seed, difference } of differences) console.log(`FAIL ${setup}, seed ${seed}: ${difference}`);
  console.log(`${seeds.length - differences.length} of ${seeds.length} programs ${agreement}.`);
  if (differences.length > 0) process.exitCode = 1;
}

async function compareWithDriver({ setup: chosen, seed: firstSeed, sample, jobs, timeout, family }) {
  requireSetup('native');
  const reference = await runReference(firstSeed, sample, { jobs, timeout, family });
  const { seeds, skipped } = reference;
  if (skipped.length > 0)
    console.log(`Replaced, as the native driver crashes on them: seeds ${skipped.join(', ')}.`);
  for (const setup of chosen) {
    const { device, outcomes } = await runSeeds(setup, seeds, { jobs, timeout, family });
    report(setup, seeds, reference.outcomes, outcomes, `on ${device} agree with ${reference.device}`);
  }
}

async function compareWithUnoptimised({ setup: chosen, seed: firstSeed, sample, jobs, timeout, family }) {
  const seeds = Array.from({ length: sample }, (_, at) => firstSeed + at);
  for (const setup of chosen) {
    const plain = await runSeeds(setup, seeds, { jobs, timeout, family, options: '-cl-opt-disable' });
    const { device, outcomes } = await runSeeds(setup, seeds, { jobs, timeout, family });
    report(setup, seeds, plain.outcomes, outcomes, `on ${device} agree with and without the optional passes`);
  }
}

const options = readCommandLine('Compares seeded random kernels with the native driver.', {
  setup: repeatable(setupOption(['cpu', 'webgpu'])),
  sample: count('how many programs', 2000),
  seed: count('that of the first program', 1),
  family: oneOf(Object.keys(families), 'classic'),
  jobs: jobsOption(),
  timeout: count('seconds that one batch of programs may take', 300),
  unoptimised: flag('compare each setup with itself under -cl-opt-disable, not with the driver'),
  print: flag('only print the program of --seed'),
});
if (options.print) process.stdout.write(generateProgram(options.seed, options.family).source);
else {
  for (const setup of options.setup) requireSetup(setup);
  await (options.unoptimised ? compareWithUnoptimised : compareWithDriver)(options);
}
