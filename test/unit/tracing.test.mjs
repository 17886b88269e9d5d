import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../harness/strictcl-command.mjs';

const { folder, runScript } = scratchFolder();
const opening = `const [platform] = cl.getPlatformIDs(), [device] = cl.getDeviceIDs(platform);
  const context = cl.createContext(null, [device]);`;

test('the log has each call of each API, with decoded arguments and its status', () => {
  const script = `${opening}
    cl.createBuffer(context, cl.MEM_READ_ONLY | cl.MEM_COPY_HOST_PTR, 40, new Float32Array(10));
    c.clGetDeviceInfo(device, c.CL_DEVICE_MAX_COMPUTE_UNITS, 4, new Uint32Array(1), null);
    c.clCreateBuffer(context, 1 << 20, 4, null, null);
    cl.createProgramWithSource(context, 'two\\nlines');
    try { cl.createImage(context, 0, { channel_order: cl.R, channel_data_type: cl.FLOAT }, { type: cl.MEM_OBJECT_IMAGE1D, width: 2, buffer: context }); } catch {}
    cl.finishAsync(cl.createCommandQueue(context, device, 0));
    c.clFinish(Object.defineProperty([], 0, { get() { process.exit(3); } }));`;
  const { status, stderr, pid } = runScript(script, { STRICTCL_TRACE: 'calls-%p.log' });
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  const log = readFileSync(join(folder, `calls-${pid}.log`), 'utf8').replace(/#\d+| {2}\[[\d.]+ ms]/g, '');
  expect(log.split('\n').slice(3)).toEqual([
    'clCreateBuffer(CLContext, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, 40, Float32Array(10)) -> CL_SUCCESS, CLMemory',
    'clGetDeviceInfo(CLDevice, CL_DEVICE_MAX_COMPUTE_UNITS, 4, Uint32Array(1) [1], null) -> CL_SUCCESS',
    expect.stringMatching(
      /^clCreateBuffer\(CLContext, 0x100000, 4, null, null\) -> CL_INVALID_VALUE: .*flags/,
    ),
    'clCreateProgramWithSource(CLContext, "two\\nlines") -> CL_SUCCESS, CLProgram',
    expect.stringContaining(
      '{ channel_order: CL_R, channel_data_type: CL_FLOAT }, { type: CL_MEM_OBJECT_IMAGE1D, width: 2, buffer: CLContext }) -> CL_INVALID',
    ),
    'clCreateCommandQueue(CLContext, CLDevice, 0) -> CL_SUCCESS, CLCommandQueue',
    expect.stringMatching(/^clFinish\(\[undefined]\) -> CL_INVALID_COMMAND_QUEUE/),
    'clFinishAsync(CLCommandQueue) -> CL_SUCCESS',
    '',
  ]);
});

test('each thread, and each load of the package, writes a file of its own', () => {
  const script = `${opening}
    const { Worker, isMainThread } = require('node:worker_threads');
    const entry = Object.keys(require.cache).find((path) => path.endsWith('entry.js'));
    for (const path of Object.keys(require.cache)) delete require.cache[path];
    if (isMainThread) require(entry).getPlatformIDs(), new Worker(__filename);`;
  expect(runScript(script, { STRICTCL_TRACE: 'own.json' })).toMatchObject({ status: 0, stderr: '' });
  const callsIn = (name) =>
    JSON.parse(readFileSync(join(folder, name), 'utf8')).filter(({ ph }) => ph === 'X');
  const counts = ['own.json', 'own.load-2.json', 'own.thread-1.json'].map((name) => callsIn(name).length);
  expect(counts).toEqual([3, 1, 3]);
});

test('leaks are counted by the line that made them', () => {
  const script = `${opening}
    for (let i = 0; i < 3; i++) cl.createBuffer(context, 0, 4);
    cl.releaseMemObject(cl.createBuffer(context, 0, 4));
    const queue = cl.createCommandQueue(context, device, 0);
    cl.retainCommandQueue(queue);
    cl.releaseCommandQueue(queue);
    cl.releaseContext(context);`;
  const { stderr } = runScript(script, { STRICTCL_LEAKS: '1' });
  expect(stderr.replace(/at .*(app\.js:\d+).*/g, '$1').split(/\n */)).toEqual([
    'strictcl: 4 objects not released',
    '3 memory objects, made',
    'app.js:3',
    '1 command queue, made',
    'app.js:5',
    '',
  ]);
});

test.each([
  [{ STRICTCL_LEAKS: '1' }, 0, /^strictcl: every object was released\n$/],
  [{ STRICTCL_LEAKS: '0', STRICTCL_TRACE: '' }, 0, /^$/],
  [{ STRICTCL_TRACE: '1' }, 0, /^clReleaseContext\(CLContext#\d+\) -> CL_SUCCESS/m],
  [{ STRICTCL_LEAKS: 'yes' }, 1, /STRICTCL_LEAKS is "yes", but it may be 0 or 1/],
  [{ STRICTCL_TRACE: 'on' }, 1, /STRICTCL_TRACE is "on", but it may be 0, 1 .*\.log.*\.json/],
  [{ STRICTCL_TRACE: 'absent/t.json' }, 1, /STRICTCL_TRACE names absent\/t.json, which cannot be written/],
])('with %j, a clean program exits with %i', (env, status, message) => {
  expect(runScript(`${opening} cl.releaseContext(context);`, env)).toMatchObject({
    status,
    stderr: expect.stringMatching(message),
  });
});
