// strictcl/algorithms: a reduction against a copy, and a scan, a sort and a solver against PyOpenCL's on the same device.
import { spawn, spawnSync } from 'node:child_process';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { inclusiveScan, map, mapReduce, sort } from 'strictcl/algorithms';
import { Context } from 'strictcl/compute';
import { createSolver, source } from '../examples/poisson-solver.mjs';
import { printComparisons, summarise } from '../harness/measure.mjs';
import { open } from './devices.mjs';

/** Debian's modules are for Debian's Python, which may not be the first on PATH. */
const PYTHON = '/usr/bin/python3';
const [LENGTH, SIDE, STEPS, ROUNDS] = [2 ** 21, 512, 50, 7];

const scrambled = (length) =>
  Uint32Array.from({ length }, (_, at) => {
    const word = Math.imul(at, 0x9e37_79b9);
    return Math.imul(word ^ (word >>> 15), 0x85eb_ca6b);
  });
const checksumOf = (array) => array.reduce((sum, value, at) => (at % 1009 === 0 ? sum + value : sum), 0);

async function timed(work) {
  const start = performance.now();
  const result = await work();
  return [performance.now() - start, result];
}

/** Each side gives its time and a checksum. The first round compiles, and does not count. */
async function compare(name, ...sides) {
  const samples = [[], []];
  for (let round = 0; round <= ROUNDS; round++) {
    const [ours, theirs] = [await sides[0](), await sides[1]()];
    if (!(Math.abs(ours[1] - theirs[1]) <= 1e-9 * Math.abs(theirs[1])))
      throw new Error(`${name}: the checksums are ${ours[1]} and ${theirs[1]}`);
    if (round > 0) for (const [at, [time]] of [ours, theirs].entries()) samples[at].push(time);
  }
  const [ours, theirs] = samples.map(summarise);
  return { name, unit: 'ms', ours, theirs };
}

/** A copy moves twice the bytes, so 80% of its bandwidth is 0.625 of its time. */
async function reductionRow(context, queue, isGpu) {
  const length = 2 ** (isGpu ? 27 : 24);
  const [data, copy, total] = [length, length, 1].map((count) => context.createBuffer(Float32Array, count));
  map(queue, data, 'i % 16 == 0');
  const repeats = isGpu ? 50 : 1;
  const repeated = async (submit) => {
    const [time] = await timed(() => Array.from({ length: repeats }, submit).at(-1));
    return time / repeats;
  };
  const row = await compare(
    `Sum of ${length / 2 ** 20} Mi floats`,
    async () => [
      await repeated(() => mapReduce(queue, total, 'sum', 'x', { x: data })),
      ...(await queue.read(total)),
    ],
    async () => [await repeated(() => queue.copy(data, copy)), await queue.reduce('sum', copy)],
  );
  for (const buffer of [data, copy]) buffer.dispose();
  return { ...row, against: 'copy', target: 0.625 };
}

async function pyOpenClRows(context, queue) {
  const script = fileURLToPath(new URL('algorithms-pyopencl.py', import.meta.url));
  const python = spawn(PYTHON, ['-I', script, context.deviceName, source, LENGTH, SIDE, STEPS], {
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const lines = createInterface(python.stdout)[Symbol.asyncIterator]();
  const theirs = (job) => async () => {
    python.stdin.write(`${job}\n`);
    const { value } = await lines.next();
    if (!value) throw new Error(`PyOpenCL ended without an answer for ${job}`);
    return value.split(' ').map(Number);
  };

  const given = context.createBuffer(scrambled(LENGTH));
  const [keys, result] = [0, 1].map(() => context.createBuffer(Uint32Array, LENGTH));
  const withResult = async (work) => [(await timed(work))[0], checksumOf(await queue.read(result))];
  const sortPairs = async () => {
    queue.copy(given, keys);
    await map(queue, result, 'i');
    return withResult(() => sort(queue, keys, { values: result }));
  };
  const solve = createSolver(context, queue, SIDE);
  const b = Float64Array.from(scrambled(SIDE * SIDE), (word) => word / 2 ** 32);
  const solveOnce = async () => {
    const [time, { solution }] = await timed(() => solve(b, { tolerance: 0, mostSteps: STEPS }));
    return [time, checksumOf(solution)];
  };
  try {
    const count = `${LENGTH / 2 ** 20} Mi`;
    return [
      await compare(
        `Scan of ${count} integers`,
        () => withResult(() => inclusiveScan(queue, given, result)),
        theirs('scan'),
      ),
      await compare(`Sort of ${count} keys with values`, sortPairs, theirs('sort')),
      await compare(
        `${STEPS} steps of conjugate gradients, ${SIDE} × ${SIDE} doubles`,
        solveOnce,
        theirs('solve'),
      ),
    ].map((row) => ({ ...row, against: 'PyOpenCL', target: 1 }));
  } finally {
    python.stdin.end();
  }
}

export async function printAlgorithmTimes(backends) {
  const hasPyOpenCl = spawnSync(PYTHON, ['-I', '-c', 'import pyopencl, mako']).status === 0;
  if (!hasPyOpenCl)
    console.log('NOT MEASURED against PyOpenCL: install python3-pyopencl and python3-mako.\n');
  for (const backend of backends) {
    const opened = open(backend);
    const context = new Context(opened.context);
    const queue = context.createQueue();
    const rows = [await reductionRow(context, queue, opened.isGpu)];
    if (backend === 'native' && hasPyOpenCl) rows.push(...(await pyOpenClRows(context, queue)));
    printComparisons({ device: `\`${backend}\`: ${opened.name}`, rows });
    console.log();
  }
}
