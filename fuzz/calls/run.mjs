// Random calls, valid and invalid, over the whole API. fuzz/README.md says what they are held against.
import {
  count,
  jobsOption,
  readCommandLine,
  repeatable,
  setupOption,
  text,
  withProgress,
} from '../../harness/command-line.mjs';
import { Comparison } from './compare.mjs';
import { CALLS_PER_EPISODE } from './episodes.mjs';
import { Tally } from './tally.mjs';

const EPISODES_PER_PROCESS = 12;
const {
  setup: chosen,
  sample,
  seed,
  jobs,
  keep,
} = readCommandLine(
  'Makes seeded random API calls, and compares their statuses and data with another back end.',
  {
    setup: repeatable(setupOption(['native'])),
    sample: count('how many calls', 100_000),
    seed: count(`that of the first episode, which is ${CALLS_PER_EPISODE} calls`, 0, 0),
    jobs: jobsOption(1),
    keep: text('FOLDER', 'save both logs of each faulty episode there'),
  },
);

for (const setup of chosen) {
  const comparison = new Comparison(setup, { keep });
  const tally = new Tally();
  const end = seed + Math.ceil(sample / CALLS_PER_EPISODE);
  let next = seed;
  const work = async () => {
    while (next < end) {
      const seeds = Array.from({ length: Math.min(EPISODES_PER_PROCESS, end - next) }, () => next++);
      const result = await comparison.run(seeds);
      for (const fault of result.faults) console.log(fault);
      tally.add(result);
    }
  };
  await withProgress(
    () => `${setup}: ${tally.calls} of ${sample} calls`,
    Promise.all(Array.from({ length: jobs }, work)),
  );
  comparison.close();
  console.log(`${setup}, against null and ${comparison.kernelReference}: ${tally.describe()}`);
  if (tally.faults.length > 0) process.exitCode = 1;
}
