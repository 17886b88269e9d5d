// Scores the cpu back end and Oclgrind on the planted bugs, with all their checks on.
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { readCommandLine } from '../../harness/command-line.mjs';
import { checkerEnvironments, oclgrindMissing } from '../../harness/oclgrind.mjs';
import { plantedBugs } from './kernels.mjs';

const environments = checkerEnvironments('all');
const oclgrindLine = /At line (\d+)/g;
/** Optimising can remove a bug or move its line, so Oclgrind gets a try each way. */
const tools = {
  cpu: { env: environments.cpu, options: '', line: /:(\d+):\d+: /g },
  Oclgrind: { env: environments.oclgrind, options: '', line: oclgrindLine },
  'Oclgrind -cl-opt-disable': { env: environments.oclgrind, options: '-cl-opt-disable', line: oclgrindLine },
};

/** Each launch has a process of its own, since a bug can bring a tool down. */
function runInChild({ env, options, line }, index, version) {
  const script = [fileURLToPath(new URL('launch.mjs', import.meta.url)), String(index), version, options];
  const settings = { env: { ...process.env, ...env }, encoding: 'utf8', timeout: 60_000, maxBuffer: 2 ** 26 };
  const { status, stderr } = spawnSync(process.execPath, script, settings);
  const lines = [...stderr.matchAll(line)].map((match) => Number(match[1]));
  return { quiet: status === 0 && stderr.trim() === '', crashed: status !== 0, lines };
}

function judge(tool, index) {
  const { quiet, crashed, lines } = runInChild(tool, index, 'wrong');
  const found = plantedBugs[index].lines.every((line) => lines.includes(line));
  const twin = runInChild(tool, index, 'right');
  return {
    bug: found ? 'found' : crashed ? 'crashed' : quiet ? 'missed' : 'other line',
    twin: twin.quiet ? '' : twin.crashed ? ', twin crashed' : ', twin blamed',
  };
}

function score() {
  if (oclgrindMissing) console.error(oclgrindMissing);
  const names = oclgrindMissing ? ['cpu'] : Object.keys(tools);
  const printRow = (first, cells) =>
    console.log(first.padEnd(44) + cells.map((cell) => cell.padEnd(26)).join(''));
  printRow('', names);
  const rows = plantedBugs.map(({ name }, index) => {
    const verdicts = names.map((tool) => judge(tools[tool], index));
    printRow(
      name,
      verdicts.map(({ bug, twin }) => bug + twin),
    );
    return verdicts;
  });
  const tally = (test) =>
    names.map((_, tool) => `${rows.filter((row) => test(row[tool])).length} of ${rows.length}`);
  printRow(
    'Bugs reported at the right line',
    tally(({ bug }) => bug === 'found'),
  );
  printRow(
    'Twins that ran with no report',
    tally(({ twin }) => twin === ''),
  );
  process.exitCode = rows.every(([{ bug, twin }]) => bug === 'found' && twin === '') ? 0 : 1;
}

readCommandLine(
  'Scores the cpu back end and Oclgrind on kernels with planted bugs. It takes no options.',
  {},
);
score();
