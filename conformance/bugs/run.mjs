// Scores the cpu and webgpu back ends and Oclgrind on the planted bugs, with all their checks on.
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { readCommandLine } from '../../harness/command-line.mjs';
import { checkerEnvironments, oclgrindMissing } from '../../harness/oclgrind.mjs';
import { probeSetup } from '../../harness/setups.mjs';
import { plantedBugs } from './kernels.mjs';

const environments = {
  ...checkerEnvironments('all'),
  webgpu: { STRICTCL_BACKEND: 'webgpu', STRICTCL_CHECK: 'bounds' },
};
const ourLine = /:(\d+):\d+: /g;
const oclgrindLine = /At line (\d+)/g;
/** Optimising can remove a bug or move its line, so Oclgrind gets a try each way. */
const tools = {
  cpu: { env: environments.cpu, options: '', line: ourLine },
  webgpu: { env: environments.webgpu, options: '', line: ourLine, onlyBounds: true },
  Oclgrind: { env: environments.oclgrind, options: '', line: oclgrindLine },
  'Oclgrind -cl-opt-disable': { env: environments.oclgrind, options: '-cl-opt-disable', line: oclgrindLine },
};

/** Each launch has a process of its own, since a bug can bring a tool down. */
function runInChild({ env, options, line }, index, version) {
  const script = [fileURLToPath(new URL('launch.mjs', import.meta.url)), String(index), version, options];
  const settings = { env: { ...process.env, ...env }, encoding: 'utf8', timeout: 60_000, maxBuffer: 2 ** 26 };
  const { status, stdout, stderr } = spawnSync(process.execPath, script, settings);
  // Dawn has warnings of its own on stderr, and Oclgrind reports there.
  const said = env.STRICTCL_BACKEND === 'webgpu' ? stdout : stdout + stderr;
  const lines = [...said.matchAll(line)].map((match) => Number(match[1]));
  return { quiet: status === 0 && said.trim() === '', crashed: status !== 0, lines };
}

/** The verdict on the bug is null if the tool has no check for it. */
function judge(tool, index) {
  const twin = runInChild(tool, index, 'right');
  return {
    bug: tool.onlyBounds && !plantedBugs[index].isOfBounds ? null : judgeBug(tool, index),
    twin: twin.quiet ? '' : twin.crashed ? ', twin crashed' : ', twin blamed',
  };
}

function judgeBug(tool, index) {
  const { quiet, crashed, lines } = runInChild(tool, index, 'wrong');
  if (plantedBugs[index].lines.every((line) => lines.includes(line))) return 'found';
  return crashed ? 'crashed' : quiet ? 'missed' : 'other line';
}

function score() {
  if (oclgrindMissing) console.error(oclgrindMissing);
  const ours = probeSetup('webgpu') ? ['cpu', 'webgpu'] : ['cpu'];
  const names = [...ours, ...(oclgrindMissing ? [] : ['Oclgrind', 'Oclgrind -cl-opt-disable'])];
  const printRow = (first, cells) =>
    console.log(first.padEnd(44) + cells.map((cell) => cell.padEnd(26)).join(''));
  printRow('', names);
  const rows = plantedBugs.map(({ name }, index) => {
    const verdicts = names.map((tool) => judge(tools[tool], index));
    printRow(
      name,
      verdicts.map(({ bug, twin }) => (bug ?? 'no check') + twin),
    );
    return verdicts;
  });
  const tally = (counts, passes) =>
    names.map((_, tool) => {
      const verdicts = rows.map((row) => row[tool]).filter(counts);
      return `${verdicts.filter(passes).length} of ${verdicts.length}`;
    });
  printRow(
    'Bugs reported at the right line',
    tally(
      ({ bug }) => bug !== null,
      ({ bug }) => bug === 'found',
    ),
  );
  printRow(
    'Twins that ran with no report',
    tally(
      () => true,
      ({ twin }) => twin === '',
    ),
  );
  const isRight = ({ bug, twin }) => (bug === 'found' || bug === null) && twin === '';
  process.exitCode = rows.every((row) => row.slice(0, ours.length).every(isRight)) ? 0 : 1;
}

readCommandLine(
  'Scores the cpu and webgpu back ends and Oclgrind on kernels with planted bugs. It takes no options.',
  {},
);
score();
