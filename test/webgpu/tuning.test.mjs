// Tuned variants. Integer results are held against cpu, and float results against the plain variant, bit for bit.
import { createRequire } from 'node:module';
import cl from 'strictcl';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { barrierKernel, GROUP_SIZE } from '../../fuzz/random/barriers.mjs';
import {
  buildKernel,
  enqueueKernel,
  openDevice,
  readBack,
  runSource,
  setArguments,
} from '../../harness/opencl.mjs';
import { firstDifference, noise } from '../../harness/rig.mjs';
import { runRigScript } from '../support/rig-process.mjs';
import { expectToPass } from './child-process.mjs';

process.env.STRICTCL_BACKEND = 'webgpu,cpu';
process.env.STRICTCL_TUNING = 'eager';
const [webgpu, cpu] = [0, 1].map((platform) => openDevice(0, platform));
const tunerPath = createRequire(import.meta.url).resolve('../../dist/backends/webgpu/launch/tuner');
const { Tuner } = createRequire(import.meta.url)(tunerPath);
const { Pipelines } = createRequire(import.meta.url)('../../dist/backends/webgpu/pipelines');
afterEach(() => vi.restoreAllMocks());

const words = (length, seed) => new Uint32Array(noise(4 * length, seed).buffer);

/** Runs a kernel whose first argument gets the results. `code` is the tuned variant's, if one was used. */
function outcomeOn(device, { args, ...job }) {
  const [compile, find] = [vi.spyOn(Pipelines.prototype, 'getAside'), vi.spyOn(Tuner.prototype, 'find')];
  const given = args();
  runSource(device, { ...job, args: given });
  const code = find.mock.results.at(-1)?.value && compile.mock.lastCall[0].code;
  vi.restoreAllMocks();
  return { results: given[0], code };
}

function expectAsOnCpu(job) {
  const { results, code } = outcomeOn(webgpu, job);
  expect(firstDifference(results, outcomeOn(cpu, job).results)).toBe(-1);
  return code;
}

const over = (body) => `
  uint deep(uint x, uint n) { for (uint k = 0; k < n; k++) if ((x >> k & 7) == 7) return k; return ~x; }
  kernel void k(global uint *out, global const uint *in, uint n) {
    uint i = get_global_id(0) + get_global_id(1) * get_global_size(0);
    ${body}
  }`;

describe.each([
  ['a line', { global: 1500 }],
  ['a plane', { global: [37, 41], local: null }],
  ['a plane of many rows', { global: [16, 132], local: [16, 4] }],
])('over %s', (_, range) => {
  test.each([
    'if (i >= n) return; out[i] += in[i];',
    'if (in[i] & 1) { out[i] += 5; return; } if (i > n) return; out[i] += deep(in[i], n & 31);',
    'for (uint k = 0; k < n % 23; k++) { if (in[i + k] % 11 == 0) return; out[i] += k; }',
    'uint sum = 0; for (uint k = 0; k < n; k++) sum += in[k] * (i + k); if (i < n) out[i] += sum;',
    'uint seen[5] = {0}; for (int k = 0; k < 9; k++) seen[in[i + k] % 5]++; out[i] += seen[n % 5];',
    'if (in[i] & 6) return; uint x = in[i]; while (x & 6) x += 8; out[i] += x;',
    '((global uchar *)out)[i] += in[i];',
  ])('%s', (body) => {
    const args = () => [words(2200, 1), words(2300, 2), 1203];
    expect(expectAsOnCpu({ source: over(body), args, ...range })).toContain('group_id');
  });
});

test.each([16, 48, 256])('values that depend on the low bits of an id, in groups of %i', (local) => {
  const forms = ['x + n', 'n - x', 'x * x', '~x ^ n', 'x >> 1', 'x << 3', '(int)(x - 700) >> 2', 'x / 2'];
  const uses = ['& 3', '& 15', '& 16', '& 255', '& -4', '% 4', '% 12', '% 64'];
  const indices = forms.flatMap((form) => uses.map((use) => `((${form}) ${use}) & 1023`));
  const body = `uint sum = 0, x = get_local_id(0), y = x, z = x;
    if (in[i] % 5 == 0) return;
    ${indices.map((index) => `sum = sum * 3 + in[${index}];`).join('\n')}
    for (uint k = 0; k < n % 100; k++, y = y * 3 + k, z = z * 3 >> 1) if (y & 1) sum += in[y & 3] + in[z & 3];
    if (in[i] & 8) x++;
    out[i] = sum + in[x & 3] + in[i & 1];`;
  const args = () => [words(1536, 1), words(1536, 2), 1277];
  expect(expectAsOnCpu({ source: over(body), args, global: 1536, local })).toContain('group_id');
});

test('a range of more groups than one row of a dispatch holds', () => {
  const global = 70_001 * 64;
  const source = 'kernel void k(global uint *out, uint n) { out[get_global_id(0)] += get_global_id(0) * n; }';
  const args = () => [new Uint32Array(global + 4096), 3];
  expect(expectAsOnCpu({ source, args, global, local: 64 })).toContain('group_id');
});

test('groups with barriers keep their size, in fewer invocations', () => {
  const source = `kernel void k(global uint *out, global const uint *in, int n) {
    local uint tile[8][16];
    int x = get_local_id(0), y = get_local_id(1), at = get_global_id(1) * get_global_size(0) + get_global_id(0);
    uint sum = get_num_groups(1) + get_group_id(1) + get_local_size(1);
    for (int round = 0; round < n; round++) {
      tile[y][x] = in[at + round];
      barrier(CLK_LOCAL_MEM_FENCE);
      for (int k = 0; k < 16; k++) sum = sum * 3 + tile[y][k] + tile[k & 7][x];
      barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[at] = sum;
  }`;
  const args = () => [words(768, 1), words(900, 2), 70];
  const code = expectAsOnCpu({ source, args, global: [32, 24], local: [16, 8] });
  expect(code).toContain('@workgroup_size(16, 2, 1)');
});

test.each([1, 2, 3, 4, 5, 6])('random kernel %i with barriers', (seed) => {
  const args = () => [new Uint32Array(3 * GROUP_SIZE), words(3 * GROUP_SIZE, seed), 3];
  expectAsOnCpu({ source: barrierKernel(seed), args, global: 3 * GROUP_SIZE, local: GROUP_SIZE });
});

test('floats round as in the plain variant, though fixed values would let them fold', () => {
  const job = {
    source: `constant float table[4] = {0.1f, 0.7f, 1.3f, 7.0f};
      kernel void k(global float *out, int n) {
        global float *own = out + 80 * get_global_id(0);
        float x = get_global_id(0) + 0.3f, step = 0.37f;
        for (int k = 1; k < n; k++, step *= 1.1f) {
          *own++ = x / k, *own++ = 1.0f / step, *own++ = sqrt((float)k), *own++ = rsqrt(table[k & 3]);
          *own++ = step * 0.3f - 0.111f, *own++ = native_divide(x, k + 0.1f), *own++ = table[n & 3] / k;
          *own++ = n * 0.1f - x, *own++ = log(123457.0f * k);
        }
      }`,
    args: () => [new Float32Array(80 * 64), 8],
    global: 64,
  };
  const { results, code } = outcomeOn(webgpu, job);
  expect(code).not.toMatch(/for \(|loop/);
  const plain = job.args();
  vi.spyOn(Tuner.prototype, 'find').mockReturnValue(null);
  runSource(webgpu, { ...job, args: plain });
  expect(firstDifference(results, plain[0])).toBe(-1);
});

test('relaxed math, which a driver may regroup, is not tuned', () => {
  const source = 'kernel void k(global float *out, int n) { out[get_global_id(0)] = n; }';
  const job = { source, args: () => [new Float32Array(64), 8], global: 64 };
  expect(outcomeOn(webgpu, { ...job, options: '-cl-fast-relaxed-math' }).code).toBeNull();
});

test('each launch gets its own values and range, however they change', () => {
  const source = `kernel void k(global int *out, int a, long b, char c) {
    out[get_global_id(0)] += a + (int)(b >> 32) * 10 + c * 100 + get_global_size(0) * 1000;
  }`;
  const kernel = buildKernel(webgpu, source);
  const [out, expected] = [new Int32Array(40), new Int32Array(40)];
  const buffers = setArguments(webgpu, kernel, [out]);
  for (let step = 0; step < 40; step++) {
    const [a, b, c, global] = [step >> 1, step >> 3, -(step >> 4) - 1, 40 - (step % 3) * (step >> 4)];
    for (const [at, value] of [a, BigInt(b) << 32n, c].entries())
      cl.setKernelArg(kernel, at + 1, null, value);
    enqueueKernel(webgpu, kernel, global);
    for (let at = 0; at < global; at++) expected[at] += a + b * 10 + c * 100 + global * 1000;
  }
  readBack(webgpu, buffers);
  expect(out).toEqual(expected);
});

describe('in the background', () => {
  const env = { STRICTCL_BACKEND: 'webgpu', STRICTCL_TUNING: '1' };
  const setUp = `
    const { Tuner } = require(${JSON.stringify(tunerPath)});
    const { find } = Tuner.prototype;
    const found = [];
    Tuner.prototype.find = function (...given) {
      found.push(find.apply(this, given));
      return found.at(-1);
    };
    const rig = openRig('kernel void add(global int *data, int n) { data[get_global_id(0)] += n; }');
    const length = 2 ** 14;
    const data = rig.buffer(new Int32Array(length));
    const kernel = rig.kernel('add', [data, 1]);`;
  const expectSum = (sum) =>
    `assert.deepEqual(new Set(rig.read(data, Int32Array, length)), new Set([${sum}]))`;

  test('a kernel that keeps being launched is tuned, though the event loop never turns', () => {
    expectToPass(
      `${setUp}
      let sum = 0;
      for (; !found.at(-1); sum++) rig.launch(kernel, length), cl.finish(rig.queue);
      assert(sum > 8);
      cl.setKernelArg(kernel, 1, 'int', 1000);
      rig.launch(kernel, length);
      ${expectSum('sum + 1000')}`,
      env,
    );
  });

  test('so is one in a command buffer, and an update of a fixed argument still counts', () => {
    expectToPass(
      `${setUp}
      const buffer = cl.createCommandBufferKHR([rig.queue], [cl.COMMAND_BUFFER_FLAGS_KHR, cl.COMMAND_BUFFER_MUTABLE_KHR]);
      const { mutableCommand } = cl.commandNDRangeKernelKHR(buffer, null, null, kernel, 1, null, [length], null, null, true);
      cl.finalizeCommandBufferKHR(buffer);
      const replay = () => (cl.enqueueCommandBufferKHR(null, buffer), cl.finish(rig.queue));
      let sum = 0;
      for (; !found.at(-1); sum++) replay();
      const plans = found.length;
      replay();
      assert.equal(found.length, plans);
      for (const value of [1000, 2000]) {
        cl.updateMutableCommandsKHR(buffer, [{ command: mutableCommand, args: [{ index: 1, value }] }]);
        replay();
      }
      ${expectSum('sum + 3001')}`,
      env,
    );
  });

  test('an exit while the driver compiles keeps its status', () => {
    const script = `${setUp}
      const { Pipelines } = require(${JSON.stringify(`${tunerPath}/../../pipelines`)});
      Pipelines.prototype.isCompiledAside = () => process.exit(7);
      for (;;) rig.launch(kernel, length), cl.finish(rig.queue);`;
    expect(runRigScript(script, env)).toMatchObject({ status: 7, signal: null });
  });
});

test('a wrong STRICTCL_TUNING is named', () => {
  const { stderr } = runRigScript('openRig()', { STRICTCL_BACKEND: 'webgpu', STRICTCL_TUNING: 'yes' });
  expect(stderr).toContain('STRICTCL_TUNING is "yes", but it may be 0, 1 or eager');
});
