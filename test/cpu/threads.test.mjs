// Launches that are too long to run at once: the pool of threads, and what waits behind them.
import { spawnSync } from 'node:child_process';
import { availableParallelism } from 'node:os';
import cl from 'strictcl';
import { Context } from 'strictcl/compute';
import { describe, expect, test } from 'vitest';
import { buildKernel, openDevice, setArguments } from '../../harness/opencl.mjs';

delete process.env.STRICTCL_CHECK;
const opened = openDevice();
const { context, device } = opened;
const saying = (words) => expect.objectContaining({ reason: expect.stringMatching(words) });

/** Its loop has no bound that the launch shows, so it never counts as small. */
const counting = (last = '') => `kernel void k(global uint *p) {
  size_t i = get_global_id(0);
  uint sum = 0;
  for (uint left = p[i]; left; left--) sum += left * left >> 3 ^ sum >> 31;
  p[i] = p[i] + 1 + (sum == 12345);
  ${last}
}`;

function start(source, data, local = null, properties = 0) {
  const queue = cl.createCommandQueue(context, device, properties);
  const kernel = buildKernel(opened, source);
  const [buffer] = setArguments(opened, kernel, [data]).values();
  const launch = () => cl.enqueueNDRangeKernel(queue, kernel, 1, null, [data.length], local, null, true);
  const read = (blocking, into = new data.constructor(data.length)) => {
    cl.enqueueReadBuffer(queue, buffer, blocking, 0, into.byteLength, into);
    return into;
  };
  return { queue, buffer, launch, read, event: launch() };
}

function inProcess(script, ...flags) {
  const prelude = `import cl from 'strictcl';
    import { buildKernel, openDevice, setArguments } from './harness/opencl.mjs';
    const opened = openDevice(), { context, queue } = opened;
    const threads = () => process.report.getReport().workers.length;
    function launch(source, data) {
      const kernel = buildKernel(opened, source);
      const [buffer] = setArguments(opened, kernel, [data]).values();
      cl.enqueueNDRangeKernel(queue, kernel, 1, null, [data.length], null);
      return { kernel, buffer };
    }`;
  const options = { encoding: 'utf8', timeout: 60_000 };
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    [...flags, '--input-type=module', '-e', `${prelude}\n${script}`],
    options,
  );
  return { status, printed: stdout.trim(), stderr };
}

describe.each([
  ['a blocking wait', async (queue) => cl.finish(queue)],
  ['a promise', (queue) => cl.finishAsync(queue)],
])('with %s', (_, finish) => {
  test('commands keep their order, and a write takes its bytes at the call', async () => {
    const { queue, buffer, launch, read } = start(counting(), new Uint32Array(64).fill(1000));
    const first = read(false);
    const written = Uint32Array.of(7);
    cl.enqueueWriteBuffer(queue, buffer, false, 0, 4, written);
    written[0] = 99;
    launch();
    const second = read(false);
    cl.releaseMemObject(buffer);
    await finish(queue);
    expect([first[0], first[63], second[0], second[63]]).toEqual([1001, 1001, 8, 1002]);
  });

  test('a launch that seems small and is not changes each value once', async () => {
    const { queue, read } = start(counting(), Uint32Array.of(1, 1, 1, 1, 1, 1, 1, 1e6));
    await finish(queue);
    expect([...read(true)]).toEqual([2, 2, 2, 2, 2, 2, 2, 1e6 + 1]);
  });

  test('atomics of all groups add up', async () => {
    const source = `kernel void k(global long *p) {
      for (int left = 50 + p[3]; left; left--) atom_add(p, 0x100000001), atom_max(p + 1, get_global_id(0) + left);
    }`;
    const { queue, read } = start(source, new BigInt64Array(4096));
    await finish(queue);
    expect([...read(true).subarray(0, 2)]).toEqual([4096n * 50n * 0x1_0000_0001n, 4095n + 50n]);
  });

  test('of several faults, that of the first group is reported, though it comes last', async () => {
    const data = new Uint32Array(256);
    data[20] = 2e7;
    const { queue } = start(counting('if (get_group_id(0) >= 5) p[-1] = 0;'), data, [4]);
    await expect(finish(queue)).rejects.toEqual(saying(/by work-item 20 \(local 0 in group 5\)/));
  });

  test('a fault ends the later groups that wait for its flag', async () => {
    const source = `kernel void k(volatile global int *p) {
      int group = get_group_id(0);
      if (group == 0) for (int left = 1e7; left; left--) p[0] = 0;
      else while (!p[group - 1]);
      p[group ? group : -1] = 1;
    }`;
    await expect(finish(start(source, new Int32Array(8), [1]).queue)).rejects.toEqual(saying(/index -1/));
  });

  test('what was enqueued behind a fault does not run, and the queue works afterwards', async () => {
    const { queue, buffer, read } = start(counting('p[i - 1] = 5;'), Uint32Array.of(100));
    const filled = cl.enqueueFillBuffer(queue, buffer, Uint32Array.of(9), 0, 4, null, true);
    const skipped = read(false);
    await expect(finish(queue)).rejects.toEqual(saying(/out-of-bounds write/));
    expect(cl.getEventInfo(filled, cl.EVENT_COMMAND_EXECUTION_STATUS) | 0).toBeLessThan(0);
    expect([skipped[0], read(true)[0]]).toEqual([0, 101]);
  });

  test('a read whose array has gone by its turn fails', async () => {
    const { queue, read } = start(counting(), Uint32Array.of(100));
    const { buffer } = read(false);
    structuredClone(buffer, { transfer: [buffer] });
    await expect(finish(queue)).rejects.toEqual(saying(/detached/));
  });

  test('profiling times the launch itself', async () => {
    const { queue, event } = start(counting(), Uint32Array.of(1e6), null, cl.QUEUE_PROFILING_ENABLE);
    await finish(queue);
    const times = ['QUEUED', 'START', 'END'].map((name) =>
      cl.getEventProfilingInfo(event, cl[`PROFILING_COMMAND_${name}`]),
    );
    const [queued, started, ended] = times.map(([high, low]) => high * 2 ** 32 + low);
    expect([queued <= started, started < ended]).toEqual([true, true]);
  });
});

test('a blocking call throws the fault of an earlier launch itself', () => {
  const { read } = start(counting('p[i - 1] = 5;'), Uint32Array.of(100));
  expect(() => read(true)).toThrow(expect.objectContaining({ codeName: 'CL_OUT_OF_RESOURCES' }));
});

test('a write from an array that an earlier read fills gets what was read', () => {
  const { queue, buffer, read } = start(counting(), Uint32Array.of(100, 200));
  cl.enqueueWriteBuffer(queue, buffer, false, 4, 4, read(false).subarray(0, 1));
  expect([...read(true)]).toEqual([101, 101]);
});

test('polling alone leads to the end', () => {
  const { event } = start(counting(), Uint32Array.of(1000));
  while (cl.getEventInfo(event, cl.EVENT_COMMAND_EXECUTION_STATUS) > cl.COMPLETE);
  expect(cl.getEventInfo(event, cl.EVENT_COMMAND_EXECUTION_STATUS)).toBe(cl.COMPLETE);
});

test('in strictcl/compute a late fault follows its data, and spares the rest', async () => {
  const own = new Context();
  const queue = own.createQueue();
  const [bad, good] = [counting('p[i - 1] = 5;'), counting()].map(
    (source) => own.buildProgram(source).kernels.k,
  );
  const [spoilt, sound] = [0, 1].map(() => own.createBuffer(Uint32Array.of(100)));
  queue.singleTask(bad(spoilt)).catch(() => {});
  queue.singleTask(good(sound));
  const [first, second] = await Promise.allSettled([queue.read(spoilt), queue.read(sound)]);
  expect([first.status, [...second.value]]).toEqual(['rejected', [101]]);
});

test('a lock works within a group', () => {
  const source = `kernel void k(global int *p) {
    while (atomic_cmpxchg(p, 0, 1));
    ((volatile global int *)p)[1]++;
    atomic_xchg(p, 0);
  }`;
  expect(start(source, new Int32Array(512), [64]).read(true)[1]).toBe(512);
});

test('the device has a compute unit for each core', () => {
  expect(cl.getDeviceInfo(device, cl.DEVICE_MAX_COMPUTE_UNITS)).toBeLessThanOrEqual(availableParallelism());
  const script = 'console.log(cl.getDeviceInfo(opened.device, cl.DEVICE_MAX_COMPUTE_UNITS))';
  const pinned = "(await import('node:child_process')).execSync('taskset -p 1 ' + process.pid);";
  const early = `${pinned} const { default: cl } = await import('strictcl');
    const opened = { device: cl.getDeviceIDs(cl.getPlatformIDs()[0])[0] }; ${script}`;
  expect(spawnSync(process.execPath, ['--input-type=module', '-e', early], { encoding: 'utf8' }).stdout).toBe(
    '1\n',
  );
});

describe('a process', () => {
  const endless = "launch('kernel void k(volatile global int *p) { while (!*p); }', new Int32Array(1))";

  test('starts no thread for small launches, even with loops', () => {
    const script = `launch('kernel void k(global int *p) { for (int i = 0; i < get_global_size(0); i++) p[i] = 1; }', new Int32Array(100));
      await cl.finishAsync(queue);
      launch(${JSON.stringify(counting())}, Uint32Array.of(5));
      await cl.finishAsync(queue);
      console.log(threads());`;
    expect(inProcess(script)).toMatchObject({ status: 0, printed: '0' });
  });

  test('runs its timers beside a kernel that never ends, and can exit', () => {
    const script = `${endless}; cl.finishAsync(queue);
      setInterval(() => { if (threads() > 0) { console.log(threads()); process.exit(3); } }, 50);`;
    expect(inProcess(script)).toMatchObject({ status: 3, printed: '1' });
  });

  test('abandons that kernel with its context, and goes on in another', () => {
    const script = `const { kernel, buffer } = ${endless};
      const program = cl.getKernelInfo(kernel, cl.KERNEL_PROGRAM);
      cl.flush(queue);
      cl.releaseKernel(kernel); cl.releaseProgram(program); cl.releaseMemObject(buffer);
      cl.releaseCommandQueue(queue); cl.releaseContext(context);
      const fresh = new (await import('strictcl/compute')).Context();
      console.log(...(await fresh.createQueue().read(fresh.createBuffer(Int32Array.of(7)))));`;
    expect(inProcess(script)).toEqual({ status: 0, printed: '7', stderr: '' });
  });

  const disposing = (source, use) => `const { Context } = await import('strictcl/compute');
    const own = new Context(), ownQueue = own.createQueue(), data = own.createBuffer(Int32Array, 1);
    const built = await own.buildProgramAsync(${JSON.stringify(source)});
    ${use}
    for (const object of [data, built, ownQueue, own]) object.dispose();`;

  test('abandons a kernel that was still compiling when its context went', () => {
    const source = 'kernel void spin(volatile global int *p) { while (*p == 0); }';
    const script = `${disposing(source, 'const spinning = ownQueue.singleTask(built.kernels.spin(data));')}
      await spinning.catch(({ message }) => console.log(/abandoned/.test(message)));
      const fresh = new Context();
      console.log(...(await fresh.createQueue().read(fresh.createBuffer(Int32Array.of(7)))));`;
    expect(inProcess(script)).toEqual({ status: 0, printed: 'true\n7', stderr: '' });
  });

  test('abandons a kernel whose read was aborted', () => {
    const source = 'kernel void spin(volatile global int *p) { while (*p == 0); }';
    const use = `ownQueue.singleTask(built.kernels.spin(data));
      await ownQueue.read(data, { signal: AbortSignal.timeout(20) }).catch(() => {});`;
    const script = `${disposing(source, use)}
      const fresh = new Context();
      console.log(...(await fresh.createQueue().read(fresh.createBuffer(Int32Array.of(7)))));`;
    expect(inProcess(script)).toEqual({ status: 0, printed: '7', stderr: '' });
  });

  test('abandons nothing that a read needs which waits behind a compilation', () => {
    const source = `kernel void count(volatile global int *p) { for (int i = 0; i < 1000000; i++) ++*p; }
      kernel void negate(volatile global int *p) { ${'*p = -*p;'.repeat(1001)} }`;
    // The grace period passes at once, before the second kernel has compiled.
    const use = `await ownQueue.warmUp(1, built.kernels.count(data));
      const { default: timers } = await import('node:timers'), later = timers.setTimeout;
      timers.setTimeout = (run, ms) => later(run, ms === 1000 ? 0 : ms);
      for (let i = 0; i < 100; i++) ownQueue.singleTask(built.kernels.count(data));
      ownQueue.singleTask(built.kernels.negate(data));
      const result = ownQueue.read(data);`;
    const script = `${disposing(source, use)} console.log(...(await result));`;
    expect(inProcess(script)).toEqual({ status: 0, printed: '-100000000', stderr: '' });
  });

  test('waits at its end for lines that a worker has yet to print, in order', () => {
    const script = `launch(${JSON.stringify(counting('printf("%d ", (int)i);'))}, Uint32Array.of(1e7, 1, 1, 1, 1, 1, 1, 1, 1));`;
    expect(inProcess(script)).toMatchObject({ status: 0, printed: '0 1 2 3 4 5 6 7 8' });
  });

  test('does the work itself where it may start no threads', () => {
    const script = `const data = Uint32Array.of(1e6), { buffer } = launch(${JSON.stringify(counting())}, data);
      cl.enqueueReadBuffer(queue, buffer, false, 0, 4, data);
      await cl.finishAsync(queue);
      console.log(data[0]);`;
    const permission = process.allowedNodeEnvironmentFlags.has('--permission')
      ? '--permission'
      : '--experimental-permission';
    expect(inProcess(script, permission, '--allow-fs-read=*')).toMatchObject({
      status: 0,
      printed: '1000001',
    });
  });
});
