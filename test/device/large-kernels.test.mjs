// Kernels that are small as source, but large once a driver has inlined their calls or laid out their variables.
import cl from 'strictcl';
import { describe, expect, test } from 'vitest';
import {
  buildKernel,
  enqueueKernel,
  openDevice,
  readBack,
  runSource,
  setArguments,
} from '../../harness/opencl.mjs';
import { isNvidia } from '../support/drivers.mjs';

const opened = openDevice();
const backend = process.env.STRICTCL_BACKEND;
const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));

describe.skipIf(backend === 'native')('a chain of functions that each call the one before twice', () => {
  const DEPTH = 22;
  const chain = (first, body) =>
    [
      `uint f0(uint x) { ${first} }`,
      ...times(DEPTH, (n) => `uint f${n + 1}(uint x) { ${body(`f${n}`)} }`),
    ].join('\n');
  const run = (functions) => {
    const data = Uint32Array.from(times(70, (n) => n * 0x9e37_79b1));
    const inputs = data.slice();
    const kernel = `kernel void run(global uint *o) { o[get_global_id(0)] = f${DEPTH}(o[get_global_id(0)]); }`;
    runSource(opened, { source: `${functions}\n${kernel}`, args: [data], global: data.length });
    return { data, inputs };
  };

  test('in the branches of a choice', () => {
    const f = (n, x) => (n === 0 ? x : x & 1 ? f(n - 1, (x + 1) >>> 0) * 3 : f(n - 1, x >>> 1) + 1) >>> 0;
    const { data, inputs } = run(
      chain('return x;', (g) => `return x & 1 ? ${g}(x + 1) * 3 : ${g}(x >> 1) + 1;`),
    );
    expect(data).toEqual(inputs.map((x) => f(DEPTH, x)));
  });

  test('among loops, switches and early returns', () => {
    const body = (g) => `uint t[2] = { x, 5 };
      for (uint i = 0; i < 4; i++) {
        if ((x >> i & 7) == 7) continue;
        switch (x >> i & 3) {
          case 0: if (x & 16) break; return ${g}(x + i + 1) + t[i & 1];
          case 1: for (uint j = 0; j < 3; j++) if ((x >> 8 + j & 15) == 0) return j; t[1] += i; continue;
          default: t[0] ^= i;
        }
        if (x & 32) break;
      }
      do x = ${g}(x * 3 + t[1]); while (0);
      return x + t[0];`;
    const f = (n, x) => {
      if (n === 0) return x;
      const t = [x, 5];
      for (let i = 0; i < 4; i++) {
        if (((x >>> i) & 7) === 7) continue;
        const kind = (x >>> i) & 3;
        if (kind === 0 && !(x & 16)) return (f(n - 1, (x + i + 1) >>> 0) + t[i & 1]) >>> 0;
        if (kind === 1) {
          for (let j = 0; j < 3; j++) if (((x >>> (8 + j)) & 15) === 0) return j;
          t[1] += i;
          continue;
        }
        if (kind > 1) t[0] ^= i;
        if (x & 32) break;
      }
      return (f(n - 1, (x * 3 + t[1]) >>> 0) + t[0]) >>> 0;
    };
    const { data, inputs } = run(chain('return x;', body));
    expect(data).toEqual(inputs.map((x) => f(DEPTH, x)));
  });

  test.runIf(backend === 'webgpu')('is refused by name if it reaches a barrier', () => {
    const functions = chain(
      'barrier(CLK_LOCAL_MEM_FENCE); return x;',
      (g) => `return x & 1 ? ${g}(x + 1) : ${g}(x >> 1);`,
    );
    expect(() => run(functions)).toThrow(
      expect.objectContaining({
        codeName: 'CL_OUT_OF_RESOURCES',
        reason: expect.stringMatching(/\d+ copies of function "f\d+"/),
      }),
    );
  });
});

describe('large private arrays', () => {
  test.each([
    [2048, [300]],
    [20000, [1100]],
    [4000, [70, 9, 5]],
  ])('%d words, with a run-time index, in a range of %j', (length, global) => {
    const count = global.reduce((product, size) => product * size);
    const out = new Uint32Array(count);
    const source = `kernel void run(global uint *o, uint length) {
      uint id = get_global_id(0) + get_global_size(0) * (get_global_id(1) + get_global_size(1) * get_global_id(2));
      uint t[${length}];
      uchar bytes[3001];
      for (uint i = 0; i < length; i++) t[i] = i * id;
      for (uint i = 0; i < 3001; i++) bytes[i] = i + id;
      o[id] = t[(id * 7 + 1) % length] + t[${length - 1}] + bytes[id % 3001];
    }`;
    // PoCL keeps the arrays of a whole group on one thread's stack.
    runSource(opened, {
      source,
      args: [out, length],
      global,
      local: backend === 'native' ? global.map(() => 1) : null,
    });
    expect(out).toEqual(
      Uint32Array.from(
        times(count, (id) => (((id * 7 + 1) % length) + length - 1) * id + (((id % 3001) + id) & 255)),
      ),
    );
  });
});

// NVIDIA's driver pads more than it reports.
describe.skipIf(isNvidia(opened))('all the local memory that a kernel leaves free', () => {
  test.each([
    ['local int a, c;', 1],
    ['local char a; local short c;', 1],
    ['local int a, c;', 2],
  ])('can be given to its arguments: %s and %d more', (declarations, argumentCount) => {
    const kernel = buildKernel(
      opened,
      `kernel void run(global int *o, int last, local int *x${argumentCount > 1 ? ', local int *y' : ''}) {
        ${declarations}
        local int *z = ${argumentCount > 1 ? 'y' : 'x + 1'};
        if (get_local_id(0) == 1) { a = 1; c = 2; x[0] = 3; x[last] = 4; *z = 5; }
        barrier(CLK_LOCAL_MEM_FENCE);
        if (get_local_id(0) == 0) { o[0] = a; o[1] = c; o[2] = x[0]; o[3] = x[last]; o[4] = *z; }
      }`,
    );
    const used = cl.getKernelWorkGroupInfo(kernel, opened.device, cl.KERNEL_LOCAL_MEM_SIZE)[1];
    const free = cl.getDeviceInfo(opened.device, cl.DEVICE_LOCAL_MEM_SIZE)[1] - used;
    const sizes = argumentCount > 1 ? [free - 4, 4] : [free];
    const out = new Int32Array(5);
    const buffers = setArguments(opened, kernel, [out, Math.floor(sizes[0] / 4) - 1, ...sizes]);
    enqueueKernel(opened, kernel, { global: 2, local: 2 });
    readBack(opened, buffers);
    expect([...out]).toEqual([1, 2, 3, 4, 5]);
  });
});

describe.runIf(backend === 'webgpu')('deep nesting', () => {
  const run = (count, open) => {
    const out = new Int32Array(1);
    const source = [
      'kernel void run(global int *o, int one) {',
      ...times(count, open),
      'o[0]++;',
      '}'.repeat(count + 1),
    ];
    runSource(opened, { source: source.join('\n'), args: [out, 1], global: 1 });
    return out[0];
  };
  const loop = (n) => `for (int i${n} = 0; i${n} < one; i${n}++) {`;
  const choice = (n) => `switch (one + ${n}) { case 0: o[0] = ${n}; break; case ${n + 1}:;`;

  test.each([
    ['loops', loop, /^<source>:6[0-5]:1: .* limit of 127 levels.*\nfor \(int i/],
    ['switches', choice, /^<source>:4[0-5]:\d+: .* limit of 127 levels.*\nswitch/],
  ])('of %s is refused with the line and the limit', (_, open, reason) => {
    expect(() => run(100, open)).toThrow(
      expect.objectContaining({ codeName: 'CL_OUT_OF_RESOURCES', reason: expect.stringMatching(reason) }),
    );
  });

  test('of switches runs up to the limit', () => expect(run(40, choice)).toBe(1));
});
