// strictcl/compiler on a device with no toggles and the default limits, against the cpu back end.
import { readFileSync } from 'node:fs';
import { createSandbox } from 'strictcl';
import { createProgram, translate } from 'strictcl/compiler';
import { afterAll, describe, expect, test, vi } from 'vitest';
import { globals } from 'webgpu';
import { barrierKernel, GROUP_SIZE } from '../../fuzz/random/barriers.mjs';
import { refusalOf, requestStandardDevice } from '../../harness/standard-device.mjs';
import { download, runOpenCl, runStandard, upload } from '../support/standard-launch.mjs';

const device = await requestStandardDevice();
const sandbox = createSandbox({ backend: 'cpu' });
afterAll(() => {
  sandbox.dispose();
  device.destroy();
});

const stored = (translation) => JSON.parse(JSON.stringify(translation));
const kernelOf = (source, options) => createProgram(device, stored(translate(source, options))).kernel('k');
const ints = (length, Type = Int32Array) => Type.from({ length }, (_, at) => (at * 37 + 11) % 101);
const floats = (length) => ints(length, Float32Array);

async function expectSame(source, range, args, options = '') {
  const expected = runOpenCl(source, options, range, args);
  expect(await runStandard(device, kernelOf(source, { options }), range, args)).toEqual(expected);
  return expected;
}

const ID = 'size_t i = get_global_id(0), l = get_local_id(0);';
const WAIT = 'barrier(CLK_LOCAL_MEM_FENCE);';
const add =
  'kernel void k(global const int *a, global const int *b, global int *c) { size_t i = get_global_id(0); c[i] = a[i] + b[i]; }';
const ids = `kernel void k(global uint *o) {
  size_t x = get_global_id(0) - get_global_offset(0), y = get_global_id(1) - get_global_offset(1);
  o[y * get_global_size(0) + x] = get_global_id(0) + 100 * get_global_id(1) + 10000 * get_work_dim() + MORE;
}`;
const shared = ints(256);
const many = Array.from({ length: 11 }, (_, at) => `p${at}`);

// Each is the source, the range, the arguments and any build options.
const launches = {
  'a range that is no multiple of the group': [add, { global: [101] }, [ints(130), ints(130), ints(130)]],
  'one buffer for three arguments': [add, { global: [256] }, [shared, shared, shared]],
  'parts of one buffer': [
    add,
    { global: [5] },
    [{ buffer: shared, offset: 512, size: 20 }, ints(5), { buffer: shared, offset: 256, size: 20 }],
  ],
  'an offset in two dimensions': [ids, { global: [7, 3], offset: [5, 2] }, [ints(21)], '-D MORE=0'],
  'groups of several sizes': [
    ids,
    { global: [7, 5], local: [4, 2], offset: [1, 1] },
    [ints(35)],
    '-cl-std=CL3.0 -D MORE=100000*(get_local_size(0)+8*get_group_id(1)+64*get_num_groups(0))',
  ],
  'more groups than one dispatch has': [
    `kernel void k(global uint *o) { ${ID} ${WAIT} if (i % 1000 == 999) o[i / 1000] = get_group_id(0); }`,
    { global: [140_000], local: [2] },
    [ints(140)],
  ],
  'a local argument larger than the default': [
    `kernel void k(global int *p, local int *t) { ${ID} t[600 + l] = p[i]; ${WAIT} p[i] = t[631 - l]; }`,
    { global: [64], local: [32] },
    [ints(64), 2560],
  ],
  'a loop that local memory ends': [
    `kernel void k(global int *p) { ${ID} local int more; int x = p[i];
      do { ${WAIT} more = 0; ${WAIT} if (x > 1) { x /= 2; atomic_inc(&more); } p[i] += 100; mem_fence(CLK_LOCAL_MEM_FENCE); ${WAIT} } while (more); }`,
    { global: [32], local: [16] },
    [ints(32)],
  ],
  'work-group and sub-group functions': [
    `__attribute__((intel_reqd_sub_group_size(4))) kernel void k(global int *p) { ${ID} int x = work_group_scan_inclusive_add(p[i]);
      while (sub_group_any(x > 9)) x /= 3;
      p[i] = x + sub_group_reduce_add(x); }`,
    { global: [16], local: [8] },
    [ints(16)],
    '-cl-std=CL3.0',
  ],
  'structs, vectors, longs and doubles': [
    `typedef struct { char c; float3 v; long n[2]; } S;
     kernel void k(global float4 *o, global long *n, S s, short2 h, double d, uchar b) {
       size_t i = get_global_id(0); o[i] = o[i] * s.c + (float4)(s.v, h.y); n[i] = s.n[i % 2] + (long)(d * b); }`,
    { global: [3] },
    [
      floats(12),
      new BigInt64Array(3),
      { c: -3, v: [1, 2, 0.5], n: [2n ** 60n, -1] },
      [1, -2],
      2 ** 40 + 0.5,
      200,
    ],
  ],
  'a buffer that ends within a vector': [
    'kernel void k(global const float *p, global float *o) { *o = dot(*(global float4 *)p, 1) + p[4]; }',
    { global: [1] },
    [floats(5), floats(1)],
  ],
  bytes: [
    'kernel void k(global uchar *p) { p[get_global_id(0)] += 200; }',
    { global: [7] },
    [ints(8, Uint8Array)],
  ],
  'a null pointer': [
    'kernel void k(global int *p, global int *q) { *p = q ? *q : -1; }',
    { global: [1] },
    [ints(1), null],
  ],
  'tables of constants, large and small': [
    `constant short small[] = { 5, -6, 7 }; constant int large[17000] = { [16999] = 3, [11] = 4 };
     kernel void k(global int *p) { size_t i = get_global_id(0); p[i] = small[p[i] % 3] * large[i ? 16999 : p[i]]; }`,
    { global: [4] },
    [ints(4)],
  ],
  'more buffers than the device binds': [
    `kernel void k(${many.map((name) => `global int *${name}`)}) { size_t i = get_global_id(0);
      ${many.map((name, at) => `${name}[i] += ${many.at(at - 1)}[i];`).join(' ')} }`,
    { global: [3] },
    many.map((_, at) => ints(3 + at)),
  ],
  'a large private array': [
    'kernel void k(global int *p) { size_t i = get_global_id(0); int t[3000]; for (int j = 0; j < 3000; j++) t[j] = j * i; p[i] = t[29 * p[i]]; }',
    { global: [5] },
    [ints(5)],
  ],
  'program-scope variables and stored pointers': [
    `global int table[3] = { 4, 5, 6 }; global int *global chosen = &table[1];
     kernel void k(global int *p, global int *q) { global int *volatile all[] = { p, q, chosen }; p[1] = all[p[0] % 3][1] + all[q[1] % 2][2]; }`,
    { global: [1] },
    [ints(3), ints(4)],
    '-cl-std=CL2.0',
  ],
  'images and a sampler': [
    `kernel void k(read_only image2d_t a, sampler_t s, write_only image2d_t b) { int2 at = (int2)(get_global_id(0), get_global_id(1));
      write_imageui(b, at, convert_uint4_rte(255 * read_imagef(a, s, convert_float2(at) / 2 + 0.3f))); }`,
    { global: [3, 2] },
    [
      { buffer: ints(64, Uint8Array), format: 'rgba8unorm', width: 3, height: 2, bytesPerRow: 32 },
      { normalized: true, addressing: 'repeat', filter: 'nearest' },
      { buffer: new Uint16Array(12), format: 'rg16uint', width: 3, height: 2 },
    ],
  ],
};

test("the device refuses a barrier that is not provably uniform, with or without Dawn's extension", async () => {
  const wgsl = `@compute @workgroup_size(2) fn main(@builtin(local_invocation_index) i: u32) { if i < 2 { workgroupBarrier(); } }`;
  for (const head of ['', 'enable chromium_disable_uniformity_analysis;'])
    expect(await refusalOf(device, { wgsl: head + wgsl, bindings: [] })).toMatch(/uniform/);
});

test.each(Object.keys(launches))('%s', (name) => expectSame(...launches[name]));

test('random control flow around barriers', async () => {
  const count = Number(process.env.BARRIER_SEEDS ?? 6);
  const range = { global: [3 * GROUP_SIZE], local: [GROUP_SIZE] };
  for (let seed = 1; seed <= count; seed++)
    await expectSame(barrierKernel(seed), range, [ints(24, Uint32Array), ints(3, Uint32Array), seed], '-w');
}, 3_600_000);

test('a write outside a part of a buffer is dropped', async () => {
  const kernel = kernelOf('kernel void k(global int *p) { p[get_global_id(0)] = -1; }');
  const [after] = await runStandard(device, kernel, 64, [{ buffer: new Int32Array(8), offset: 0, size: 12 }]);
  expect([...after]).toEqual([-1, -1, -1, 0, 0, 0, 0, 0]);
});

describe('a kernel', () => {
  const source =
    'kernel void k(global int *p, int by) { p[get_global_id(0)] = 10 * p[get_global_id(0)] + by; }';

  test("runs the translation's own shader where that serves, and another release's never", async () => {
    const translation = stored(translate(source, { localSize: [4, 2] }));
    translation.kernels[0].wgsl = translation.kernels[0].wgsl.replace('10i', '100i');
    const result = (given) =>
      runStandard(device, createProgram(device, given).kernel('k'), 1, [Int32Array.of(1), 2]);
    expect(await result(translation)).toEqual([Int32Array.of(102)]);
    const older = { origin: { compiler: 'another', text: source, options: {} } };
    expect(await result(older)).toEqual([Int32Array.of(12)]);
  });

  test('keeps the values of each launch in one encoder, and does nothing over an empty range', async () => {
    const [kernel, buffer] = [kernelOf(source), upload(device, Int32Array.of(0))];
    const [one, two, none] = [
      kernel.bind(1, buffer, 1),
      kernel.bind(1, buffer, 2),
      kernel.bind(0, buffer, 3),
    ];
    const encoder = device.createCommandEncoder();
    for (const launch of [one, two, none, one]) launch.encode(encoder);
    device.queue.submit([encoder.finish()]);
    one.destroy();
    expect(await download(device, buffer, Int32Array)).toEqual(Int32Array.of(121));
    expect(() => one.encode(device.createCommandEncoder())).toThrow('destroyed');
  });

  test('prints', async () => {
    const log = vi.spyOn(console, 'log').mockImplementation(() => {});
    await kernelOf('kernel void k(int n) { printf("größe %d\\n", n); }').run(2, 7);
    expect(log.mock.calls).toEqual([['größe 7\ngröße 7']]);
    log.mockRestore();
  });

  test("rejects with WebGPU's own errors", async () => {
    const buffer = upload(device, ints(1));
    buffer.destroy();
    await expect(kernelOf(source).run(1, buffer, 1)).rejects.toThrow(/WebGPU refused kernel "k".*destroyed/s);
  });

  test('rejects on a device that was lost', async () => {
    const lost = await requestStandardDevice();
    const kernel = createProgram(lost, translate('kernel void k() {}')).kernel('k');
    lost.destroy();
    await expect(kernel.run(1)).rejects.toThrow('the device was lost');
  });

  const grouped = kernelOf(
    'kernel void k(global int *p, local int *t, uchar n) { t[get_local_id(0)] = n; *p = t[*p]; }',
  );
  const buffer = upload(device, ints(128));
  test.each([
    [[1, buffer, 4], 'takes the 3 arguments (p, t, n) after its range, but is given 2'],
    [
      [1, ints(1), 4, 1],
      'argument "p" must be a GPUBuffer, { buffer, offset, size } or null, but is an Int32Array',
    ],
    [[1, upload(device, ints(1), 8), 4, 1], 'lacks GPUBufferUsage.STORAGE'],
    [[1, { buffer, offset: 4 }, 4, 1], 'must be a multiple of 256'],
    [[1, { buffer, offset: 256, size: 260 }, 4, 1], 'ends at byte 516, but its buffer has 512'],
    [[1, { buffer, length: 4 }, 4, 1], 'has the key "length"'],
    [[1, buffer, 0, 1], 'argument "t" must be a number of bytes'],
    [
      [1, buffer, 16400, 1],
      "needs 16400 bytes of local memory, but the device's maxComputeWorkgroupStorageSize is 16384",
    ],
    [[1, buffer, 4, 256], 'argument "n" takes a whole number from 0 to 255'],
    [[{ global: 10, local: 4 }, buffer, 4, 1], 'it must divide the range'],
    [[{ global: 512, local: 512 }, buffer, 4, 1], 'maxComputeInvocationsPerWorkgroup is 256'],
    [[2 ** 32, buffer, 4, 1], 'the limit is'],
    [[[2 ** 31, 2 ** 31], buffer, 4, 1], 'the limit for kernel "k" is 1099511627776'],
  ])('refuses launch %#', (given, message) => expect(() => grouped.bind(...given)).toThrow(message));
});

test('a program needs a translation without errors, and names its kernels', () => {
  expect(() => createProgram(device, translate('kernel void k() { x; }'))).toThrow(
    "undeclared identifier 'x'",
  );
  expect(() => createProgram(device, 'kernel void k() {}')).toThrow('must be what translate returned');
  expect(() => createProgram(device, translate('kernel void k() {}')).kernel('j')).toThrow(
    'the kernels are k',
  );
});

test("the manual's samples print what their comments say", async () => {
  const page = readFileSync(new URL('../../docs/compiler.md', import.meta.url), 'utf8');
  const script = [...page.matchAll(/^```mjs\r?\n(.*?)^```/gms)].map(([, code]) => code).join('');
  const printed = [];
  const scope = {
    ...globals,
    translate,
    createProgram,
    navigator: { gpu: { requestAdapter: () => ({ requestDevice: () => device }) } },
    console: { log: (...values) => printed.push(values.join(' ')) },
  };
  const body = `return (async () => { ${script.replace(/^import .*/m, '')} })()`;
  await new Function(...Object.keys(scope), body)(...Object.values(scope));
  expect(printed).toEqual([...script.matchAll(/console\.log\(.*\); \/\/ (.*)/g)].map(([, line]) => line));
  expect(printed).toHaveLength(2);
});
