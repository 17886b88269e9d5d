// STRICTCL_CHECK=bounds. The words of a report are held against cpu's, which test/cpu holds against the kernels.
import fc from 'fast-check';
import cl from 'strictcl';
import { Context } from 'strictcl/compute';
import { describe, expect, test } from 'vitest';
import {
  blankImage,
  buildKernel,
  enqueueKernel,
  openDevice,
  reportOf,
  setArguments,
} from '../../harness/opencl.mjs';
import { runRigScript } from '../support/rig-process.mjs';

process.env.STRICTCL_BACKEND = 'webgpu,cpu';
process.env.STRICTCL_CHECK = 'bounds';
const [webgpu, cpu] = [0, 1].map((platform) => openDevice(0, platform));
const { context, device, queue } = webgpu;
const POKE = 'kernel void poke(global int *data, int at) { data[at + get_global_id(0)] += 7; }';

function sharedReportOf(job) {
  const report = reportOf(webgpu, job());
  expect(report).toBe(reportOf(cpu, job()));
  return report;
}

function failureOf(action) {
  try {
    action();
    return null;
  } catch (error) {
    return error;
  }
}

function contentsOf(buffer, length, on = queue) {
  const values = new Int32Array(length);
  cl.enqueueReadBuffer(on, buffer, true, 0, values.byteLength, values);
  return [...values];
}

test.each([
  ['a load that nothing uses', 'int unused = data[4];', /read .*\n.*index 4 .* 'data'/],
  ['a built-in', 'data[0] = sincos((float)data[0], (global float *)data + 4);', /write.*\n<source>:2:/],
  ['a struct copy', 'struct S { int a[5]; } s = *(global struct S *)data; data[0] = s.a[1];', /20 bytes/],
  ['a long', '((global long *)data)[2] = 1;', /8 bytes at offset 16/],
  ['a byte', '((global char *)data)[16] = 1;', /1 byte at offset 16/],
  ['a struct argument', 'data[0] = pair.a[data[1] + 2];', /argument 2 'pair'/],
  ['an index that would wrap', 'data[data[1] + 0x40000000] = 1;', /2 GiB or more/],
  ['a pointer chosen at run time', '(data[1] ? data : (global int *)0)[1] = 1;', /write through a null/],
  ['a search that never ends', 'int i = 0; while (data[i] != 5) i++; data[0] = i;', /index 4 /],
  ['an unsigned countdown', 'for (uint i = data[1] + 3; i >= 0; i--) data[i] = 1;', /write/],
  ['a countdown in size_t', 'for (size_t i = data[1] + 3; i >= 0; i--) data[i] += 1;', /read/],
  [
    'a count to one less than no elements',
    'for (size_t i = 0, n = data[1]; i < n - 1; i++) data[i] = 0;',
    /index 4 /,
  ],
  ['a loop that runs the wrong way', 'for (int i = data[1]; i < 4; i--) data[1] += data[i];', /index -1 /],
  ['the first of two faults', 'stage[data[1] + 2] = 1; data[9] = 1;', /'stage', which has 2 elements/],
  ['a fault before a return', 'if (!data[1]) { data[4] = 1; return; } data[0] = 1;', /index 4 /],
])('%s', (_, statements, expected) => {
  const source = `typedef struct { int a[2]; } Pair; kernel void k(global int *data, local int *stage, Pair pair) {
    ${statements} }`;
  const job = () => ({ source, args: [new Int32Array(4), 8, new Int32Array(2)], global: [1] });
  expect(sharedReportOf(job)).toMatch(expected);
});

test('without optimising, a fault in a built-in is still at its call', () => {
  const source = `kernel void k(global float *p) {
    vstore4((float4)1, 0, p);
    vstore4((float4)1, 1, p); }`;
  const job = () => ({ source, options: '-cl-opt-disable', args: [new Float32Array(7)], global: [1] });
  expect(sharedReportOf(job)).toContain('<source>:3:');
});

test('the work-item is found in a smaller last group of a range with an offset', () => {
  const source = `kernel void k(global int *data) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_global_id(0) == 15 && get_global_id(1) == 24) data[-1] = 0; }`;
  const range = { offset: [10, 20], global: [6, 5], local: [4, 3] };
  const job = () => ({ source, options: '-cl-std=CL3.0', args: [new Int32Array(1)], ...range });
  expect(sharedReportOf(job)).toContain('by work-item (15, 24) (local (1, 1) in group (1, 1))');
});

test('of very many faults, that of the lowest work-item is reported', () => {
  const report = reportOf(webgpu, { source: POKE, args: [new Int32Array(1000), 0], global: [300_000] });
  expect(report).toContain("in kernel 'poke' by work-item 1000\n");
});

test.each([
  ['NAN', 'CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST', true],
  ['4.0f', 'CLK_ADDRESS_NONE | CLK_FILTER_NEAREST', true],
  ['4.0f', 'CLK_ADDRESS_NONE | CLK_FILTER_LINEAR', false],
  ['1.25f', 'CLK_ADDRESS_NONE | CLK_NORMALIZED_COORDS_TRUE | CLK_FILTER_NEAREST', true],
  ['9', 'CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR', false],
])('an image of 4 pixels, read at %s with %s, is a fault: %s', (at, sampler, isFault) => {
  const source = `kernel void k(read_only image1d_t in, global float4 *out, int zero) {
    const sampler_t sampler = ${sampler}; *out = read_imagef(in, sampler, ${at} + zero); }`;
  const image = blankImage(cl.FLOAT, { type: cl.MEM_OBJECT_IMAGE1D, width: 4 });
  const report = sharedReportOf(() => ({ source, args: [image, new Float32Array(4), 0], global: [1] }));
  expect(report?.startsWith('out-of-bounds image read') ?? false).toBe(isFault);
});

test('a launch faults exactly when it leaves its sub-buffer or local argument, whatever ran before it', () => {
  const source = `kernel void k(global int *data, local int *stage, int at, int slot) {
    stage[slot] = 1; data[at + get_global_id(0)] = stage[slot]; }`;
  const parent = cl.createBuffer(context, 0, 1024);
  const cases = fc.record({
    length: fc.integer({ min: 1, max: 12 }),
    items: fc.integer({ min: 1, max: 4 }),
    at: fc.integer({ min: -1, max: 8 }),
    slots: fc.integer({ min: 33, max: 36 }),
    slot: fc.integer({ min: 28, max: 35 }),
  });
  const kernel = buildKernel(webgpu, source);
  const property = fc.property(cases, ({ length, items, at, slots, slot }) => {
    const part = cl.createSubBuffer(parent, 0, cl.BUFFER_CREATE_TYPE_REGION, {
      origin: 256,
      size: 4 * length,
    });
    setArguments(webgpu, kernel, [part, 4 * slots, at, slot]);
    enqueueKernel(webgpu, kernel, { global: items, local: 1 });
    const isFault = slot >= slots || at < 0 || at + items > length;
    expect(failureOf(() => cl.finish(queue))?.codeName).toBe(isFault ? 'CL_OUT_OF_RESOURCES' : undefined);
    cl.releaseMemObject(part);
  });
  fc.assert(property, { seed: 18, numRuns: 80 });
});

test('a stored pointer may reach any of the arguments that overlap', () => {
  const source = `kernel void k(global int *small, global int *large, int at) {
    global int *volatile pointers[2] = { small, large }; pointers[1][at] = 1; }`;
  const whole = cl.createBuffer(context, 0, 64);
  const part = cl.createSubBuffer(whole, 0, cl.BUFFER_CREATE_TYPE_REGION, { origin: 0, size: 8 });
  expect(reportOf(webgpu, { source, args: [part, whole, 15], global: [1] })).toBeNull();
  expect(reportOf(webgpu, { source, args: [part, whole, 16], global: [1] })).toContain('out-of-bounds write');
});

describe('after a fault', () => {
  const kernel = buildKernel(webgpu, POKE);
  function poke(buffer, at, on = queue) {
    setArguments(webgpu, kernel, [buffer, at]);
    return enqueueKernel({ queue: on }, kernel, 1, null, true);
  }
  const newBuffer = () => cl.createBuffer(context, cl.MEM_COPY_HOST_PTR, 8, new Int32Array(2));
  const statusOf = (event) => cl.getEventInfo(event, cl.EVENT_COMMAND_EXECUTION_STATUS);

  test('later commands of its queue do not run until a call has thrown it, and other queues go on', () => {
    const buffer = newBuffer();
    const other = cl.createCommandQueue(context, device, cl.QUEUE_PROFILING_ENABLE);
    const [faulty, skipped, unrelated] = [poke(buffer, 2), poke(buffer, 0), poke(buffer, 1, other)];
    expect(failureOf(() => cl.finish(queue)).reason).toContain(
      "index 2 (4 bytes at offset 8) of argument 0 'data'",
    );
    expect(statusOf(faulty)).toBe(cl.OUT_OF_RESOURCES.code);
    expect(statusOf(skipped)).toBeLessThan(0);
    expect(contentsOf(buffer, 2, other)).toEqual([0, 7]);
    expect(() => cl.getEventProfilingInfo(unrelated, cl.PROFILING_COMMAND_END)).not.toThrow();
    poke(buffer, 0);
    expect(contentsOf(buffer, 2)).toEqual([7, 7]);
  });

  test('a replay stops there, however often it has run before', async () => {
    const compute = new Context(context);
    const { poke: call } = compute.buildProgram(POKE).kernels;
    const [own, data, later] = [
      compute.createQueue(),
      ...[0, 1].map(() => compute.createBuffer(new Int32Array(2))),
    ];
    const recorder = own.record();
    const at = recorder.parameter(0);
    recorder.parallelFor([1], call(data, at));
    recorder.parallelFor([1], call(later, 0));
    const graph = recorder.finalize();
    await own.replay(graph);
    at.value = 2;
    for (let round = 0; round < 2; round++) {
      await own.fill(data, 0);
      await own.copy(new Int32Array([7, 0]), later);
      await expect(Promise.resolve(own.replay(graph))).rejects.toThrow('index 2 ');
      expect(contentsOf(later.handle, 2)).toEqual([7, 0]);
    }
  });
});

test('a tuned kernel reports the same, and still leaves its search', () => {
  const script = `const rig = openRig(\`kernel void k(global const int *in, global int *out) {
      int i = get_global_id(0); if (i == 700) while (in[i] != 5) i++; out[get_global_id(0)] = in[i]; }\`);
    rig.launch(rig.kernel('k', [new Int32Array(1024), new Int32Array(1024)]), 1024);
    assert.throws(() => cl.finish(rig.queue), { reason: /read .* work-item 700\\n.* index 1024 / });`;
  const { status, stderr } = runRigScript(
    script,
    { STRICTCL_BACKEND: 'webgpu', STRICTCL_TUNING: 'eager' },
    20_000,
  );
  expect(status, stderr).toBe(0);
});

test('a kernel prints, STRICTCL_STRAY_READS=zero is obeyed, and the checks of cpu draw a warning', () => {
  const script = `const rig = openRig('kernel void k(global int *p) { p[0] = p[p[0]]; printf("%d ", p[1]); }');
    const buffer = rig.buffer(Int32Array.of(2, 9));
    rig.launch(rig.kernel('k', [buffer]), 1);
    console.log(rig.read(buffer, Int32Array, 1)[0]);`;
  const env = { STRICTCL_BACKEND: 'webgpu', STRICTCL_CHECK: 'bounds,races', STRICTCL_STRAY_READS: 'zero' };
  const { stdout, stderr } = runRigScript(script, env);
  expect(stdout).toBe('9 0\n');
  expect(stderr).toContain('STRICTCL_CHECK=races has no effect on the webgpu back end');
  expect(stderr).not.toContain('STRAY');
});
