// From the start of a process to its first small result on `cpu`.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { printHeader, printRow, sideBySide, withSpread } from '../harness/measure.mjs';

const ROUNDS = 21;
const thisCheckout = fileURLToPath(new URL('..', import.meta.url));
const INPUT = Array.from({ length: 64 }, (_, at) => at);

const kernels = {
  'No loop': { body: 'x[i] *= 2;', expected: (x) => 2 * x },
  'A loop': {
    body: 'int sum = 0; for (int k = 0; k < x[i]; k++) sum += k; x[i] = sum;',
    expected: (x) => (x * (x - 1)) / 2,
  },
};

/** Whole programs, given `source` and `data`. They call `report` with the result. */
const programs = {
  'blocking read': `
    const cl = require('strictcl');
    const [device] = cl.getDeviceIDs(cl.getPlatformIDs()[0]);
    const context = cl.createContext(null, [device]);
    const queue = cl.createCommandQueue(context, device, 0);
    const program = cl.createProgramWithSource(context, source);
    cl.buildProgram(program);
    const buffer = cl.createBuffer(context, cl.MEM_COPY_HOST_PTR, data.byteLength, data);
    const kernel = cl.createKernel(program, 'first');
    cl.setKernelArg(kernel, 0, 'int*', buffer);
    cl.enqueueNDRangeKernel(queue, kernel, 1, null, [data.length], null);
    cl.enqueueReadBuffer(queue, buffer, true, 0, data.byteLength, data);
    report(data);`,
  'awaited read': `
    const { Context } = require('strictcl/compute');
    const context = new Context();
    const queue = context.createQueue();
    const buffer = context.createBuffer(data);
    queue.parallelFor(data.length, context.buildProgram(source).kernels.first(buffer));
    queue.read(buffer).then(report);`,
};

/** Processes share the monotonic clock, so the child can say when it had the result, and its exit does not count. */
function timeProcess(checkout, program, expected) {
  const script = `
    function report(values) {
      const time = String(process.hrtime.bigint());
      console.log(JSON.stringify({ time, values: [...values] }));
    }
    ${program}`;
  // As at a user's first run, the cache is on and empty.
  const caches = mkdtempSync(join(tmpdir(), 'strictcl-'));
  const env = { ...process.env, STRICTCL_BACKEND: 'cpu', STRICTCL_CACHE: undefined, XDG_CACHE_HOME: caches };
  const start = process.hrtime.bigint();
  const { time, values } = JSON.parse(execFileSync(process.execPath, ['-e', script], { cwd: checkout, env }));
  rmSync(caches, { recursive: true });
  if (String(values) !== String(expected)) throw new Error(`${checkout} gave ${values}, not ${expected}.`);
  return Number(BigInt(time) - start) / 1e6;
}

/** @param against The folder of another checkout, which is built. */
export function printStartTimes({ against }) {
  const checkouts = [thisCheckout, ...(against ? [against] : [])];
  const rivals = ['Empty Node', ...checkouts.slice(1)];
  printHeader('First result', '`cpu`, ms', ...rivals.flatMap((rival) => [`${rival}, ms`, 'Ratio']));
  for (const [shape, { body, expected }] of Object.entries(kernels)) {
    const source = `kernel void first(global int *x) { size_t i = get_global_id(0); ${body} }`;
    const given = `const source = ${JSON.stringify(source)}, data = Int32Array.of(${INPUT});`;
    for (const [read, program] of Object.entries(programs)) {
      const [first, ...others] = checkouts.map(
        (checkout) => () => timeProcess(checkout, given + program, INPUT.map(expected)),
      );
      const empty = () => timeProcess(thisCheckout, 'report([]);', []);
      const [ours, ...theirs] = sideBySide([first, empty, ...others], ROUNDS);
      const cells = theirs.flatMap((time) => [withSpread(time), (ours.median / time.median).toFixed(2)]);
      printRow(`${shape}, ${read}`, withSpread(ours), ...cells);
    }
  }
}
