// Times the cpu back end beside Oclgrind, with the standing checks and with race detection on in both.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import cl from 'strictcl';
import { geometricMean, summarise } from '../harness/measure.mjs';
import { checkerEnvironments } from '../harness/oclgrind.mjs';
import { buildKernel, enqueueKernel, openDevice, readBack, setArguments } from '../harness/opencl.mjs';
import { cpuKernels } from './cpu-kernels.mjs';

const self = fileURLToPath(import.meta.url);
/** V8 compiles during the first launches. Oclgrind interprets, so its first is like any other. */
const LAUNCHES = { cpu: 9, oclgrind: 1 };
const CLOCKS = ['wall', 'cpu', 'first'];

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
  const median = (clock) => summarise(times.map((time) => time[clock])).median;
  return {
    wall: median('wall'),
    cpu: median('cpu'),
    first: first.wall,
    result: job.args.findLast(ArrayBuffer.isView),
  };
}

async function measureInChild(tool, name, races) {
  const env = { ...process.env, ...checkerEnvironments(races ? 'races' : '')[tool] };
  const child = fork(self, [name, String(LAUNCHES[tool])], { env, serialization: 'advanced' });
  let measured;
  child.on('message', (message) => {
    measured = message;
  });
  await once(child, 'close');
  if (!measured) throw new Error(`${tool} failed on "${name}".`);
  return measured;
}

function requireAgreement(name, ours, theirs) {
  if (!theirs.some(Boolean)) throw new Error(`"${name}" wrote nothing on Oclgrind.`);
  const slack =
    ours instanceof Float32Array ? 1e-4 * theirs.reduce((most, x) => Math.max(most, Math.abs(x)), 0) : 0;
  const at = ours.findIndex((x, index) => !(Math.abs(x - theirs[index]) <= slack));
  if (at >= 0) throw new Error(`"${name}" gives ${ours[at]} at ${at}, and ${theirs[at]} on Oclgrind.`);
}

const printRow = (first, ...cells) =>
  console.log(first.padEnd(24) + cells.map((cell) => cell.padStart(14)).join(''));
const asRatio = (number) => `${number.toFixed(1)}x`;

/** Prints two tables. Each ratio is Oclgrind's time over ours. */
export async function compareWithOclgrind(names) {
  for (const races of [false, true]) {
    const title = races ? 'With race detection' : 'Standing checks';
    printRow(title, 'cpu ms', 'Oclgrind ms', 'wall time', 'CPU time', 'first launch');
    const table = [];
    for (const name of names) {
      const ours = await measureInChild('cpu', name, races);
      const theirs = await measureInChild('oclgrind', name, races);
      requireAgreement(name, ours.result, theirs.result);
      const ratios = CLOCKS.map((clock) => theirs[clock] / ours[clock]);
      printRow(name, ours.wall.toFixed(1), theirs.wall.toFixed(0), ...ratios.map(asRatio));
      table.push(ratios);
    }
    const means = CLOCKS.map((_, column) => geometricMean(table.map((ratios) => ratios[column])));
    printRow('geometric mean', '', '', ...means.map(asRatio));
  }
}

if (process.argv[1] === self)
  process.send(measure(process.argv[2], Number(process.argv[3])), () => process.disconnect());
