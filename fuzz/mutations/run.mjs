// Checks that mutated kernels, options and binaries give a build or a diagnostic, within caps on time and memory.
import { count, flag, jobsOption, readCommandLine, stop } from '../../harness/command-line.mjs';
import { chunks, runInChildren } from '../../harness/pool.mjs';
import { attempt, mutantOf } from './trial.mjs';

const MAX_CPU_SECONDS = 10;
const MAX_MEGABYTES = 1024;
const BATCH_TIMEOUT_SECONDS = 60;
const BATCH_SIZE = 50;
const BATCHES_PER_JOB_AND_ROUND = 30;

/** A batch that crashes or hangs is run again seed by seed, to find the one at fault. */
async function runBatches(batches, jobs) {
  const { answers } = await runInChildren(new URL('worker.mjs', import.meta.url), batches, {
    env: { NODE_OPTIONS: `--max-old-space-size=${MAX_MEGABYTES}` },
    jobs,
    timeout: BATCH_TIMEOUT_SECONDS,
  });
  const results = [];
  for (const [at, { result, crash }] of answers.entries()) {
    if (result) {
      results.push(...result);
      continue;
    }
    const [seed] = batches[at];
    const failure = { seed, kind: mutantOf(seed).kind, outcome: 'failed', fault: crash };
    const alone = batches[at].length > 1 ? await runBatches(chunks(batches[at], 1), 1) : [failure];
    if (!alone.some(({ fault }) => fault))
      alone[0] = { ...failure, fault: `only together with the next seeds: ${crash}` };
    results.push(...alone);
  }
  return results;
}

async function runAll({ sample, seed: first, jobs }) {
  const seeds = Array.from({ length: sample }, (_, at) => first + at);
  const tally = {};
  const worst = { seconds: 0, megabytes: 0 };
  for (const round of chunks(seeds, BATCH_SIZE * BATCHES_PER_JOB_AND_ROUND * jobs)) {
    for (const result of await runBatches(chunks(round, BATCH_SIZE), jobs)) {
      const { seed, kind, outcome, seconds = 0, megabytes = 0 } = result;
      const fault = result.fault ?? overCap(seconds, megabytes);
      if (fault) console.log(`seed ${seed} (${kind}): ${startOf(fault)}`);
      tally[kind] ??= { built: 0, refused: 0, failed: 0 };
      tally[kind][fault ? 'failed' : outcome]++;
      worst.seconds = Math.max(worst.seconds, seconds);
      worst.megabytes = Math.max(worst.megabytes, megabytes);
    }
    console.error(`${round.at(-1) - first + 1} of ${sample} mutants done`);
  }
  console.table(tally);
  console.log(
    `At most ${worst.seconds.toFixed(1)} s for a mutant, and ${worst.megabytes.toFixed()} MiB resident.`,
  );
  if (Object.values(tally).some(({ failed }) => failed > 0)) process.exitCode = 1;
  else if (!Object.values(tally).some(({ built }) => built > 0))
    stop('No mutant built, so the emitters were not tried.');
}

const startOf = (text) =>
  text
    .split('\n', 4)
    .map((line) => line.slice(0, 200))
    .join('\n');

function overCap(seconds, megabytes) {
  if (seconds > MAX_CPU_SECONDS) return `took ${seconds.toFixed(1)} s of CPU time`;
  return megabytes > MAX_MEGABYTES ? `the process had ${megabytes.toFixed()} MiB by then` : null;
}

function show(seed) {
  const mutant = mutantOf(seed);
  const { origin, device, options, input } = mutant;
  console.log(input.text ?? input.bytes.toString('base64'));
  console.log(`// ${origin} for ${device}, with ${JSON.stringify(options)}`);
  console.log(`// ${attempt(mutant)}`);
}

const options = readCommandLine(
  'Checks that mutated kernels, options and binaries give a build or a diagnostic.',
  {
    sample: count('how many mutants', 100_000),
    seed: count('that of the first mutant', 1),
    jobs: jobsOption(),
    print: flag('only print the mutant of --seed, and build it in this process'),
  },
);
if (options.print) show(options.seed);
else await runAll(options);
