// Runs the quick list of the Khronos OpenCL CTS. conformance/README.md says how.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  count,
  flag,
  jobsOption,
  oneOf,
  readCommandLine,
  stop,
  text,
  withProgress,
} from '../../harness/command-line.mjs';
import { cacheFolder } from '../../harness/material.mjs';
import { select } from '../../harness/selection.mjs';
import { setups } from '../../harness/setups.mjs';
import { probeDevice } from './launch.mjs';
import { report } from './report.mjs';
import { openResults, readResults } from './results.mjs';
import { runSubtests } from './schedule.mjs';
import { findSubtests } from './subtests.mjs';
import { isFailure } from './verdict.mjs';

const options = readCommandLine(
  `Runs the OpenCL CTS that is built in the folder PATH: run.mjs PATH [OPTIONS] [WORDS]
Words choose each SUITE/SUBTEST whose name holds one. The setup "driver" is the system's driver, without strictcl.`,
  {
    setup: oneOf([...Object.keys(setups), 'driver'], 'cpu'),
    jobs: jobsOption(),
    limit: count('seconds that one subtest may take', 120),
    batch: count('quick subtests that may share a process', 10),
    'stop-after': count('seconds after which nothing new is started'),
    sample: count('only so many subtests, evenly spread'),
    full: flag("use the quick list's own arguments, not the reduced modes"),
    again: flag('also run what has failed or timed out before'),
    out: text('FOLDER', 'where the results are kept, and resumed from (default: .cache/cts/SETUP)'),
    against: text('FOLDER', "another run's results: list what passes there but not here"),
  },
  { takesWords: true },
);
const { setup } = options;
const [path, ...words] = options.words;
if (!path) stop('Name the folder in which the CTS is built. --help lists the options.');
const out = options.out ?? cacheFolder(`cts/${setup}${options.full ? '-full' : ''}`);

const against = options.against && { folder: options.against, results: readResults(options.against) };
if (against && against.results.size === 0) stop(`${options.against} holds no results.`);

const { subtests, notBuilt } = findSubtests(path, options.full);
const chosen = select(subtests, { words, sample: options.sample });
const device = await probeDevice(subtests[0].program, setup);

const results = readResults(out);
const foreign = [...results.values()].find(
  (result) => result.setup !== setup || result.device !== device.name,
);
if (foreign) stop(`${out} holds a run on ${foreign.setup} (${foreign.device}). Name another with --out.`);

/** A result got with other arguments does not count. */
const resultOf = ({ name, args }) => (results.get(name)?.args === args ? results.get(name) : undefined);
const due = chosen.filter((item) => !resultOf(item) || (options.again && isFailure(resultOf(item).status)));
const save = openResults(out);
const tally = { done: 0, failed: 0 };

function record({ name, args }, outcome, log) {
  const result = { name, ...outcome, args, setup, device: device.name };
  results.set(name, result);
  save(result, log);
  tally.done++;
  if (!isFailure(result.status)) return;
  tally.failed++;
  console.error(`${result.status.toUpperCase()} ${name}: ${result.cause}`);
}

const applies = ({ suite }) => device.isCpu || !suite.cpuOnly;
for (const item of due.filter((item) => !applies(item))) record(item, { status: 'skip', seconds: 0 });

const timed = (item) => ({ ...item, seconds: results.get(item.name)?.seconds ?? item.seconds });
const running = new Map();
function describeProgress() {
  const [oldest] = running.keys();
  const counts = `${tally.done} of ${due.length} subtests, ${tally.failed} failed`;
  return `${Math.round(process.uptime())} s: ${counts}; longest running: ${oldest[0].name}`;
}
console.error(`${due.length} of ${chosen.length} subtests to run on ${device.name}; results in ${out}`);
await withProgress(describeProgress, runSubtests(due.filter(applies).map(timed), options, record, running));

const rows = chosen.map((item) => ({ ...item, result: resultOf(item) }));
const markdown = report(rows, { setup, device: device.name, notBuilt, against });
writeFileSync(join(out, 'report.md'), markdown);
console.log(markdown);

const failsThereToo = (name) => against && isFailure(against.results.get(name)?.status);
if (rows.some(({ name, result }) => isFailure(result?.status) && !failsThereToo(name))) process.exitCode = 1;
else if (!rows.some(({ result }) => result?.status === 'pass')) {
  console.error('Nothing passed, so nothing is shown.');
  process.exitCode = 2;
}
