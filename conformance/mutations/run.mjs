// Checks that mutated kernels, options and binaries give a build or a diagnostic, within caps on time and memory.
import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { count, stop } from '../support/command-line.mjs';
import { runInChildren } from '../support/pool.mjs';
import { attempt, mutantOf } from './trial.mjs';

const USAGE = `Options:
  --sample N   how many mutants (default: 100000)
  --first N    the first seed (default: 1)
  --jobs N     child processes (default: one per core)
  --show SEED  print one mutant, and build it in this process`;

const MAX_CPU_SECONDS = 10;
const MAX_MEGABYTES = 1024;
const BATCH_TIMEOUT_SECONDS = 60;
const BATCH_SIZE = 50;
const BATCHES_PER_JOB_AND_ROUND = 30;

function readOptions() {
  const text = { type: 'string' };
  try {
    const { values } = parseArgs({ options: { sample: text, first: text, jobs: text, show: text } });
    return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, count(name, value)]));
  } catch (error) {
    return stop(`${error.message}\n${USAGE}`);
  }
}

const chunks = (items, size) =>
  Array.from({ length: Math.ceil(items.length / size) }, (_, at) => items.slice(at * size, (at + 1) * size));

/** A batch that crashes or hangs is run again seed by seed, to find the one at fault. */
async function runBatches(batches, jobs) {
  const { answers } = await runInChildren(fileURLToPath(new URL('worker.mjs', import.meta.url)), batches, {
    env: { NODE_OPTIONS: `--max-old-space-size=${MAX_MEGABYTES}` },
    jobs,
    timeout: BATCH_TIMEOUT_SECONDS,
  });
  const results = [];
  for (const [at, { result, crash }] of answers.entries()) {
    const [seed, ...others] = batches[at];
    if (result) results.push(...result);
    else if (others.length > 0) results.push(...(await runBatches(chunks(batches[at], 1), 1)));
    else results.push({ seed, kind: mutantOf(seed).kind, outcome: 'failed', fault: crash });
  }
  return results;
}

async function runAll({ sample = 100_000, first = 1, jobs = availableParallelism() }) {
  const seeds = Array.from({ length: sample }, (_, at) => first + at);
  const tally = {};
  const worst = { seconds: 0, megabytes: 0 };
  for (const round of chunks(seeds, BATCH_SIZE * BATCHES_PER_JOB_AND_ROUND * jobs)) {
    for (const result of await runBatches(chunks(round, BATCH_SIZE), jobs)) {
      const { seed, kind, outcome, seconds = 0, megabytes = 0 } = result;
      const fault = result.fault ?? overCap(seconds, megabytes);
      if (fault)
        console.log(
          `seed ${seed} (${kind}): ${fault
            .split('\n', 4)
            .map((line) => line.slice(0, 200))
            .join('\n')}`,
        );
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
}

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

const options = readOptions();
if (options.show) show(options.show);
else await runAll(options);
