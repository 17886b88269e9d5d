import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';

/** Leaves a launch and a read in flight. Each run has a new local size, so that PoCL is compiling as the process ends. */
const start = (body = 'atomic_inc(a);') => `
  const cl = require('strictcl');
  const [device] = cl.getDeviceIDs(cl.getPlatformIDs()[0]);
  const context = cl.createContext(null, [device]);
  const queue = cl.createCommandQueue(context, device, 0);
  const buffer = cl.createBuffer(context, cl.MEM_READ_WRITE, 1 << 22);
  const program = cl.createProgramWithSource(context, 'kernel void k(global int *a) { ${body} }');
  cl.buildProgram(program);
  const kernel = cl.createKernel(program, 'k');
  cl.setKernelArg(kernel, 0, 'int*', buffer);
  const size = [1 + (process.pid % 251)];
  cl.enqueueNDRangeKernel(queue, kernel, 1, null, size, size);
  cl.enqueueReadBuffer(queue, buffer, false, 0, 1 << 22, new Uint8Array(1 << 22));`;

const inWorker = (code, then = '') => `
  const worker = new (require('node:worker_threads').Worker)(${JSON.stringify(code)}, { eval: true });
  ${then}`;

function runNode(script, env = {}) {
  const options = { encoding: 'utf8', timeout: 60_000, env: { ...process.env, ...env } };
  return spawnSync(process.execPath, ['-e', script], options);
}

test.each([
  ['with nothing released', start(), 0],
  [
    'with everything released',
    `${start()} cl.releaseKernel(kernel); cl.releaseProgram(program); cl.releaseMemObject(buffer);
     cl.releaseCommandQueue(queue); cl.releaseContext(context);`,
    0,
  ],
  ['on process.exit()', `${start()} process.exit(0);`, 0],
  ['with its own status during an endless kernel', `${start('for (;;) atomic_inc(a);')} process.exit(3);`, 3],
  [
    'during a build in the background',
    `${start()} cl.buildProgramAsync(cl.createProgramWithSource(context, 'kernel void k' + process.pid + '() {}'));
     setTimeout(() => process.exit(0), 20);`,
    0,
  ],
  ['after a worker thread has ended', inWorker(start()), 0],
])('the process ends with work in flight: %s', (_, script, status) => {
  expect(runNode(script)).toMatchObject({ status, signal: null, stderr: '' });
});

test('a library that cannot be loaded is named', () => {
  const script = `try { require('strictcl').getPlatformIDs(); } catch (error) { console.log(error.reason); }`;
  expect(runNode(script, { STRICTCL_OPENCL_LIBRARY: 'no-such-library' }).stdout).toMatch(
    /native.*no-such-library/,
  );
});

test('a binary may be read while a kernel with a required size runs', () => {
  // The source is new to PoCL's cache, so the launch ends while the binary is still being compiled.
  const source = `
    kernel __attribute__((reqd_work_group_size(1, 1, 1))) void slow(global int *a) {
      for (int i = 0; i < 2000000; i++) atomic_inc(a);
    }
    kernel void other(global int *a) { *a = ${Date.now() % 2 ** 31}; }`;
  const script = `${start()}
    const built = cl.createProgramWithSource(context, ${JSON.stringify(source)});
    cl.buildProgram(built);
    const slow = cl.createKernel(built, 'slow');
    cl.setKernelArg(slow, 0, 'int*', buffer);
    const launch = cl.enqueueNDRangeKernel(queue, slow, 1, null, [1], [1], null, true);
    while (cl.getEventInfo(launch, cl.EVENT_COMMAND_EXECUTION_STATUS) > cl.RUNNING);
    process.stdout.write(String(cl.getProgramInfo(built, cl.PROGRAM_BINARIES)[0].byteLength > 0));
    cl.finish(queue);`;
  expect(runNode(script)).toMatchObject({ status: 0, stdout: 'true' });
});
