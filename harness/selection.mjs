// The command line of the suites that go through a list of named things.

import { count, flag, jobsOption, readCommandLine, setupOption, stop } from './command-line.mjs';
import { setups } from './setups.mjs';

/** @param thing What the suite goes through, such as "file". */
export function readSelection(purpose, thing, moreOptions) {
  const options = readCommandLine(
    `${purpose}\nWords after the options choose each ${thing} whose name holds one. Without --setup, STRICTCL_BACKEND decides.`,
    {
      setup: setupOption(),
      jobs: jobsOption(),
      sample: count(`only so many ${thing}s, evenly spread`),
      timeout: count(`seconds that one ${thing} may take`, 300),
      verbose: flag('also print what passed and what was skipped'),
      ...moreOptions,
    },
    { takesWords: true },
  );
  return { ...options, env: setups[options.setup] ?? {} };
}

/** Applies the words and `--sample` to things that have a `name`. A word that chooses nothing is a mistake. */
export function select(items, { words, sample }) {
  if (items.length === 0) stop('The material holds nothing to run.');
  const idle = words.find((word) => !items.some(({ name }) => name.includes(word)));
  if (idle) stop(`No name holds "${idle}".`);
  const matching = items.filter(
    ({ name }) => words.length === 0 || words.some((word) => name.includes(word)),
  );
  if (!sample || sample >= matching.length) return matching;
  return Array.from(
    { length: sample },
    (_, at) => matching[Math.floor(((at + 0.5) * matching.length) / sample)],
  );
}
