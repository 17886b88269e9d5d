// Runs random programs on several setups, and compares what they write with what the native driver's do.

import { chunks, runInChildren } from '../../harness/pool.mjs';
import { setups } from '../../harness/setups.mjs';

const WORKER = new URL('worker.mjs', import.meta.url);
const BATCH_SIZE = 10;
const BUFFER_NAMES = ['traces', 'first', 'second'];

/** For each seed, `{ buffers }` or `{ refusal }`. A batch that crashes or does not build is run again seed by seed. */
export async function runSeeds(setup, seeds, settings = {}) {
  const { jobs = 1, timeout = 300, options = '', family, batchSize = BATCH_SIZE } = settings;
  const batches = chunks(seeds, batchSize).map((batch) => ({ seeds: batch, family, options }));
  const { device, answers } = await runInChildren(WORKER, batches, {
    env: { ...setups[setup], STRICTCL_VERIFY: '1' },
    jobs,
    timeout,
  });
  const outcomes = [];
  for (const [at, { result, crash }] of answers.entries()) {
    const failure = crash ? { refusal: crash, hasCrashed: true } : result.refusal && result;
    if (!failure) outcomes.push(...result);
    else if (batchSize === 1) outcomes.push(failure);
    else {
      const alone = (await runSeeds(setup, batches[at].seeds, { ...settings, batchSize: 1 })).outcomes;
      if (!alone.some(({ refusal }) => refusal))
        alone[0] = { ...failure, refusal: `only together with the next programs: ${failure.refusal}` };
      outcomes.push(...alone);
    }
  }
  return { device, outcomes };
}

/**
 * Runs `count` programs from `firstSeed` on. PoCL 3.1's own compiler overflows its stack on a few with tangled jumps,
 * so further seeds stand in for those, which are listed as `skipped`.
 */
export async function runReference(firstSeed, count, limits) {
  const reference = { seeds: [], outcomes: [], skipped: [] };
  while (reference.seeds.length < count) {
    const start = firstSeed + reference.seeds.length + reference.skipped.length;
    const seeds = Array.from({ length: count - reference.seeds.length }, (_, at) => start + at);
    // Without optimisation, the driver builds faster and has fewer chances to be wrong itself. But Intel's then
    // miscounts which work-items of a sub-group are active.
    const options = limits?.family === 'modern' ? '' : '-cl-opt-disable';
    const { device, outcomes } = await runSeeds('native', seeds, { ...limits, options });
    reference.device = device;
    outcomes.forEach((outcome, at) => {
      const isSkipped = outcome.hasCrashed && reference.skipped.length < count;
      (isSkipped ? reference.skipped : reference.seeds).push(seeds[at]);
      if (!isSkipped) reference.outcomes.push(outcome);
    });
  }
  return reference;
}

/** Null if the outcomes agree. */
export function differenceOf(expected, actual) {
  if (expected.refusal) return `the reference failed: ${expected.refusal}`;
  if (actual.refusal) return actual.refusal;
  for (const [index, words] of expected.buffers.entries()) {
    const at = words.findIndex((word, position) => word !== actual.buffers[index][position]);
    if (at < 0) continue;
    return `word ${at} of ${BUFFER_NAMES[index]} is ${actual.buffers[index][at]}, not ${words[at]}`;
  }
  return null;
}
