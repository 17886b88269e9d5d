// The standing checks: what a report says, and what a fault does to the queue and to memory.
import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import cl from 'strictcl';
import { describe, expect, test } from 'vitest';
import { buildKernel, openDevice, reportOf, runSource, setArguments } from '../../harness/opencl.mjs';

delete process.env.STRICTCL_CHECK;
const opened = openDevice();
const { context, device } = opened;
const poke = 'kernel void poke(global int *data, int at) {\n  data[at + get_global_id(0)] = 7;\n}';

describe('a report', () => {
  test('gives the kernel, work-item, line, caret, argument, index and size', () => {
    const report = reportOf(opened, {
      source: poke,
      args: [new Int32Array(10), 8],
      global: [4],
    });
    const [heading, detail, line, caret] = report.split('\n');
    expect(heading).toBe("out-of-bounds write in kernel 'poke' by work-item 2");
    expect(detail).toMatch(
      /:2:\d+: index 10 \(4 bytes at offset 40\) of argument 0 'data', which has 10 elements \(40 bytes\)$/,
    );
    expect(line).toContain('data[at + get_global_id(0)] = 7;');
    expect(caret.indexOf('^')).toBeGreaterThanOrEqual(line.indexOf('data'));
    expect(caret.indexOf('^')).toBeLessThanOrEqual(line.indexOf('='));
  });

  test('finds the work-item in a smaller last group of a range with an offset', () => {
    const source = `kernel void k(global int *data) {
      barrier(CLK_LOCAL_MEM_FENCE);
      if (get_global_id(0) == 15 && get_global_id(1) == 24) data[-1] = 0;
    }`;
    const range = { offset: [10, 20], global: [6, 5], local: [4, 3] };
    const report = reportOf(opened, {
      source,
      options: '-cl-std=CL3.0',
      args: [new Int32Array(1)],
      ...range,
    });
    expect(report).toContain('by work-item (15, 24) (local (1, 1) in group (1, 1))');
    expect(report).toContain('index -1 ');
  });

  test.each([
    ['a load that nothing uses', 'int unused = data[4];', "out-of-bounds read .* 'data'"],
    ['a built-in', 'data[0] = sincos((float)data[0], (global float *)data + 4);', 'out-of-bounds write'],
    ['a wide built-in', 'vstore_half16((float16)(data[0]), 0, (global half *)data);', 'out-of-bounds write'],
    ['a struct copy', 'struct S { int a[5]; } s = *(global struct S *)data; data[0] = s.a[1];', '20 bytes'],
    ['a private array', 'int a[2] = {1, 2}; data[0] = a[data[1] + 2];', "private variable 'a'"],
    ['a local argument', 'stage[2] = 1;', "argument 1 'stage', which has 2 elements"],
    [
      'a misaligned private access',
      'int a[2] = {1, 2}; data[0] = *(int *)((char *)a + 1);',
      'misaligned read',
    ],
    ['a misaligned atomic', 'atomic_inc((global int *)((global char *)data + 2));', 'misaligned atomic'],
    [
      'an index whose offset would wrap',
      'data[data[0] + (1 << 30)] = 1;',
      'out-of-bounds write.*2 GiB or more',
    ],
    [
      'a long index with high bits',
      'data[1] = data[data[0] + (1L << 32)];',
      'out-of-bounds read.*2 GiB or more',
    ],
    ['an integer used as a pointer', '*(global int *)(data[0] + 0x2000000u) = 1;', 'wild pointer'],
    ['a string written to', '*(global char *)(size_t)&"text"[data[0]] = 1;', 'read-only'],
  ])('blames %s on the line of the user', (_, statement, words) => {
    const source = `kernel void k(global int *data, local int *stage) {\n\n${statement}\n}`;
    const report = reportOf(opened, { source, args: [new Int32Array(4), 8], global: [1] });
    expect(report.replaceAll('\n', ' ')).toMatch(new RegExp(words));
    expect(report).toMatch(/:3:\d+: /);
  });

  test('names the argument that is null', () => {
    const report = reportOf(opened, { source: poke, args: [null, 3], global: [1] });
    expect(report).toMatch(/^write through a null pointer.*argument 0 'data' is null/s);
  });
});

test('an access faults exactly when it is out of bounds or misaligned, and harms nothing else', () => {
  const queue = cl.createCommandQueue(context, device, 0);
  const parent = cl.createBuffer(context, cl.MEM_READ_WRITE, 256, null);
  const types = { char: 1, short: 2, int: 4, long: 8, short8: 16 };
  const kernels = Object.entries(types).map(([type, size]) => {
    const source = `kernel void k(global char *p, int at) { *(global ${type} *)(p + at) = (${type})(-1); }`;
    return { size, kernel: buildKernel(opened, source) };
  });
  const offsets = fc.oneof(
    fc.integer({ min: -20, max: 60 }),
    fc.constantFrom(0, 16, 32, 2 ** 31 - 16, -(2 ** 31)),
  );
  const property = fc.property(
    fc.constantFrom(...kernels),
    fc.integer({ min: 1, max: 48 }),
    offsets,
    ({ kernel, size }, length, at) => {
      const bytes = new Uint8Array(256);
      cl.enqueueWriteBuffer(queue, parent, true, 0, 256, bytes);
      const part = cl.createSubBuffer(parent, 0, cl.BUFFER_CREATE_TYPE_REGION, { origin: 128, size: length });
      cl.setKernelArg(kernel, 0, 'char*', part);
      cl.setKernelArg(kernel, 1, 'int', at);
      cl.enqueueNDRangeKernel(queue, kernel, 1, null, [1], null);
      const allowed = at >= 0 && at + size <= length && at % size === 0;
      if (allowed) cl.finish(queue);
      else expect(() => cl.finish(queue)).toThrow();
      cl.enqueueReadBuffer(queue, parent, true, 0, 256, bytes);
      expect(bytes).toEqual(new Uint8Array(256).fill(allowed ? 255 : 0, 128 + at, 128 + at + size));
    },
  );
  fc.assert(property, { seed: 3, numRuns: 300 });
});

describe('after a fault', () => {
  const statusOf = (event) => cl.getEventInfo(event, cl.EVENT_COMMAND_EXECUTION_STATUS) | 0;
  const outOfResources = expect.objectContaining({ codeName: 'CL_OUT_OF_RESOURCES' });
  const explained = expect.objectContaining({ reason: expect.stringContaining('out-of-bounds write') });

  function fail(properties = 0) {
    const queue = cl.createCommandQueue(context, device, properties);
    const kernel = buildKernel(opened, poke);
    const [buffer] = setArguments(opened, kernel, [new Int32Array(2), 1]).values();
    const event = cl.enqueueNDRangeKernel(queue, kernel, 1, null, [2], null, null, true);
    const host = new Int32Array(2);
    const read = (blocking, waitList) =>
      cl.enqueueReadBuffer(queue, buffer, blocking, 0, 8, host, waitList, true);
    return { queue, event, host, read };
  }

  test('the next blocking call throws, once', () => {
    const { event, host, read } = fail();
    expect(statusOf(event)).toBe(-5);
    expect(() => read(true)).toThrow(outOfResources);
    read(true);
    expect([...host]).toEqual([0, 7]);
  });

  test('waiting for the event throws the report', () => {
    const { queue, event } = fail();
    expect(() => cl.waitForEvents([event])).toThrow(explained);
    cl.finish(queue);
  });

  test('a command that waits for it later is not lost in silence', () => {
    const { queue, event, read } = fail();
    expect(() => cl.finish(queue)).toThrow(outOfResources);
    read(false, [event]);
    expect(() => cl.finish(queue)).toThrow(explained);
  });

  test('waiting only for a later read does not hide it', () => {
    const { host, read } = fail();
    expect(() => cl.waitForEvents([read(false)])).toThrow(explained);
    expect([...host]).toEqual([0, 0]);
  });

  test('out of order, only what depends on it fails', () => {
    const { queue, event, read } = fail(cl.QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    expect(statusOf(read(false))).toBe(cl.COMPLETE);
    expect(statusOf(read(false, [event]))).toBeLessThan(0);
    cl.enqueueBarrierWithWaitList(queue);
    expect(statusOf(read(false))).toBeLessThan(0);
    expect(() => cl.finish(queue)).toThrow(outOfResources);
    expect(statusOf(read(false))).toBe(cl.COMPLETE);
  });
});

test('races and uninitialised reads pass unless asked for', () => {
  const data = new Int32Array(1);
  runSource(opened, {
    source: 'kernel void k(global int *p) { int a[2]; p[0] = 1 + get_global_id(0) + 0 * a[p[0] & 1]; }',
    args: [data],
    global: [8],
  });
  expect(data[0]).toBe(8);
});

test.each([
  ['', /^strictcl: a command failed, and nothing waited for it: write through a null pointer/],
  ['.catch(() => {})', /^$/],
])('a fault is printed at exit unless it was awaited: %j', (ending, printed) => {
  const script = `const context = new (require('strictcl/compute').Context)();
    const { poke } = context.buildProgram(${JSON.stringify(poke)}).kernels;
    context.createQueue().singleTask(poke(null, 0))${ending};`;
  expect(spawnSync(process.execPath, ['-e', script], { encoding: 'utf8' }).stderr).toMatch(printed);
});

test('a mistyped STRICTCL_CHECK names the checks', () => {
  const env = { ...process.env, STRICTCL_CHECK: 'races,uninitialized' };
  const { stderr } = spawnSync(process.execPath, ['-e', "require('strictcl').getPlatformIDs()"], { env });
  expect(String(stderr)).toContain('STRICTCL_CHECK names "uninitialized", but the checks are races, uninit');
});
