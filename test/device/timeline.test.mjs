import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../harness/strictcl-command.mjs';

const { folder, runScript } = scratchFolder();
/** More than are collected at once. */
const LAUNCHES = 1100;

const script = `
  const [platform] = cl.getPlatformIDs(), [device] = cl.getDeviceIDs(platform);
  const context = cl.createContext(null, [device]), queue = cl.createCommandQueue(context, device, 0);
  const program = cl.createProgramWithSource(context, 'kernel void count(global int *n) { ++*n; }');
  cl.buildProgram(program);
  const kernel = cl.createKernel(program, 'count'), n = new Int32Array(1);
  const buffer = cl.createBuffer(context, cl.MEM_COPY_HOST_PTR, 4, n);
  cl.setKernelArg(kernel, 0, 'int*', buffer);
  for (let i = 0; i < ${LAUNCHES}; i++) cl.enqueueNDRangeKernel(queue, kernel, 1, null, [1]);
  const read = cl.enqueueReadBuffer(queue, buffer, true, 0, 4, n, [], true);
  const profiling = c.clGetEventProfilingInfo(read, c.CL_PROFILING_COMMAND_END, 8, new BigUint64Array(1), null);
  console.log(JSON.stringify([n[0], cl.getCommandQueueInfo(queue, cl.QUEUE_PROPERTIES), profiling]));
  cl.enqueueMarkerWithWaitList(queue, [cl.createUserEvent(context)]);`;

test('a timeline has device times for each command, and the program sees no change', () => {
  const { stdout, status } = runScript(script, { STRICTCL_TRACE: 'trace.json' });
  const CL_PROFILING_INFO_NOT_AVAILABLE = -7;
  expect([status, JSON.parse(stdout)]).toEqual([0, [LAUNCHES, 0, CL_PROFILING_INFO_NOT_AVAILABLE]]);

  const records = JSON.parse(readFileSync(join(folder, 'trace.json'), 'utf8'));
  const named = (name) => records.filter((record) => record.name === name);
  const [calls, launches] = [named('clEnqueueNDRangeKernel'), named('count')];
  expect([calls.length, launches.length]).toEqual([LAUNCHES, LAUNCHES]);
  expect(launches.filter(({ args, dur }) => args.status !== 'complete' || !(dur >= 0))).toEqual([]);
  expect(launches[0].ts).toBeGreaterThanOrEqual(calls[0].ts);
  const arrows = (slices, side) => new Set(slices.map((slice) => slice[side] && slice.bind_id));
  expect(arrows(calls, 'flow_out').size).toBe(LAUNCHES);
  expect(arrows(launches, 'flow_in')).toEqual(arrows(calls, 'flow_out'));
  expect(named('thread_name').find(({ tid }) => tid === launches[0].tid).args.name).toMatch(
    /^CLCommandQueue/,
  );
  expect(named('CL_COMMAND_READ_BUFFER')).toMatchObject([{ args: { bytes: 4, status: 'complete' } }]);
  expect(named('CL_COMMAND_MARKER')).toMatchObject([{ args: { status: 'unfinished at exit' } }]);
});

test('a process that is killed while it idles has lost nothing', () => {
  const ending = `
    const isWritten = () => require('node:fs').readFileSync('killed.json', 'utf8').includes('COMMAND_READ_BUFFER');
    setInterval(() => isWritten() && process.kill(process.pid, 'SIGKILL'), 20);
    setTimeout(() => process.exit(), 30_000);`;
  expect(runScript(script + ending, { STRICTCL_TRACE: 'killed.json' }).status).not.toBe(0);
  const names = JSON.parse(`${readFileSync(join(folder, 'killed.json'), 'utf8')}]`).map(({ name }) => name);
  expect(names.filter((name) => name === 'count')).toHaveLength(LAUNCHES);
  expect(names).toContain('clEnqueueMarkerWithWaitList');
});
