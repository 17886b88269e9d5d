// Times the cpu back end beside Oclgrind, with the standing checks and with race detection on in both.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import cl from 'strictcl';
import { checkerEnvironments, oclgrindMissing } from '../test/support/oclgrind.mjs';
import { buildKernel, enqueueKernel, openDevice, readBack, setArguments } from '../test/support/opencl.mjs';
import { cpuKernels } from './cpu-kernels.mjs';

const self = fileURLToPath(import.meta.url);
/** V8 compiles during the first launches. Oclgrind interprets, so its first is like any other. */
const LAUNCHES = { cpu: 9, oclgrind: 1 };

/** In milliseconds. CPU time counts all threads: Oclgrind's workers, and V8's compiler and collector. */
function timeLaunch(opened, kernel, range) {
  const [start, usage] = [performance.now(), process.cpuUsage()];
  enqueueKernel(opened, kernel, range);
  cl.finish(opened.queue);
  const { user, system } = process.cpuUsage(usage);
  return { wall: performance.now() - start, cpu: (user + system) / 1000 };
}

function measure(name, launches) {
  const opened = openDevice();
  const job = cpuKernels[name]();
  const kernel = buildKernel(opened, job.source);
  const buffers = setArguments(opened, kernel, job.args);
  const first = timeLaunch(opened, kernel, job);
  readBack(opened, buffers);
  const times = [first, ...Array.from({ length: launches - 1 }, () => timeLaunch(opened, kernel, job))];
  const median = (clock) => times.map((time) => time[clock]).sort((a, b) => a - b)[launches >> 1];
  return {
    wall: median('wall'),
    cpu: median('cpu'),
    first: first.wall,
    result: job.args.findLast(ArrayBuffer.isView),
  };
}

async function measureInChild(tool, name, races) {
  const env = { ...process.env, ...checkerEnvironments({ races })[tool] };
  const child = fork(self, ['--measure', name, String(LAUNCHES[tool])], { env, serialization: 'advanced' });
  let measured;
  child.on('message', (message) => {
    measured = message;
  });
  await once(child, 'close');
  if (!measured) throw new Error(`${tool} failed on "${name}".`);
  return measured;
}

function requireAgreement(name, ours, theirs) {
  const slack =
    ours instanceof Float32Array ? 1e-4 * theirs.reduce((most, x) => Math.max(most, Math.abs(x)), 0) : 0;
  const at = ours.findIndex((x, index) => !(Math.abs(x - theirs[index]) <= slack));
  if (at >= 0) throw new Error(`"${name}" gives ${ours[at]} at ${at}, and ${theirs[at]} on Oclgrind.`);
}

/** Prints a table and returns its rows. Each ratio is Oclgrind's time over ours. */
export async function compareWithOclgrind(names = Object.keys(cpuKernels), print = console.log) {
  if (oclgrindMissing) {
    print(oclgrindMissing);
    return [];
  }
  const printRow = (first, ...cells) =>
    print(first.padEnd(24) + cells.map((cell) => cell.padStart(14)).join(''));
  const ratio = (number) => `${number.toFixed(1)}x`;
  const rows = [];
  for (const races of [false, true]) {
    printRow(
      races ? 'With race detection' : 'Standing checks',
      'cpu ms',
      'Oclgrind ms',
      'wall time',
      'CPU time',
      'first launch',
    );
    const table = [];
    for (const name of names) {
      const ours = await measureInChild('cpu', name, races);
      const theirs = await measureInChild('oclgrind', name, races);
      requireAgreement(name, ours.result, theirs.result);
      const ratios = {
        wall: theirs.wall / ours.wall,
        cpu: theirs.cpu / ours.cpu,
        first: theirs.first / ours.first,
      };
      printRow(name, ours.wall.toFixed(1), theirs.wall.toFixed(0), ...Object.values(ratios).map(ratio));
      table.push({ name, races, ...ratios });
    }
    const mean = (clock) => table.reduce((product, row) => product * row[clock], 1) ** (1 / table.length);
    printRow('geometric mean', '', '', ...['wall', 'cpu', 'first'].map(mean).map(ratio));
    rows.push(...table);
  }
  return rows;
}

if (process.argv[1] === self) {
  const words = process.argv.slice(2);
  if (words[0] === '--measure') process.send(measure(words[1], Number(words[2])), () => process.disconnect());
  else {
    const all = Object.keys(cpuKernels);
    const names = all.filter((name) => words.length === 0 || words.some((word) => name.includes(word)));
    if (names.length === 0) throw new Error(`The kernels are: ${all.join(', ')}.`);
    await compareWithOclgrind(names);
  }
}
