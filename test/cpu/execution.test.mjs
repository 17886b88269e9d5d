// What is particular to running kernels as WebAssembly.
import { createRequire } from 'node:module';
import cl from 'strictcl';
import { describe, expect, test } from 'vitest';
import { buildKernel, openDevice, runSource } from '../../harness/opencl.mjs';

const require = createRequire(import.meta.url);
delete process.env.STRICTCL_CHECK;
const opened = openDevice();
const { context, queue } = opened;

describe('floats', () => {
  test('round after every operation, and fma only once', () => {
    const data = Float32Array.of(1e8, 1, 1 + 2 ** -12, 2 ** -149);
    const source = `#pragma OPENCL FP_CONTRACT OFF
    kernel void k(global float4 *p) {
      float4 v = *p;
      *p = (float4)(v.x + v.y - v.x, v.z * v.z - v.y, fma(v.z, v.z, -v.y), v.w + v.w);
    }`;
    runSource(opened, { source, args: [data], global: [1] });
    expect([...data]).toEqual([0, 2 ** -11, 2 ** -11 + 2 ** -24, 2 ** -148]);
  });

  test.each([
    ['float', 'uint', Uint32Array, [0x7f80_0001, 0xffa5_5a01, 0x7fc1_2345]],
    [
      'double',
      'ulong',
      BigUint64Array,
      [0x7ff0_0000_0000_0001n, 0xfff7_ffff_fff7_ffffn, 0x7ff8_1234_0000_0001n],
    ],
  ])('of type %s keep the bits of a NaN wherever they are only moved', (type, bits, Words, nans) => {
    const source = `${type}2 either(${type} a, ${type} b, int which) {
      if (which & 1) return (${type}2)(b, 0);
      return (${type}2)(a, 1);
    }
    kernel void k(global ${type} *in, global ${bits} *out) {
      local ${type} stage[4];
      size_t i = get_global_id(0);
      ${type} held = in[i];
      stage[i % 4] = held;
      barrier(CLK_LOCAL_MEM_FENCE);
      out[i] = as_${bits}(either(i & 2 ? held : stage[i % 4], as_${type}(as_${bits}(held)), i).x);
    }`;
    const input = Words.from({ length: 60_000 }, (_, at) => nans[at % 3]);
    const output = new Words(input.length);
    runSource(opened, { source, args: [input.slice(), output], global: [input.length], local: [4] });
    expect(output.findIndex((word, at) => word !== input[at])).toBe(-1);
  });
});

test('each work-item keeps its own private memory across a barrier in a function', () => {
  const source = `int exchange(local int *stage, int *mine) {
    for (int round = 0; round < 2; round++) {
      stage[get_local_id(0)] = mine[round];
      barrier(CLK_LOCAL_MEM_FENCE);
      mine[round] = stage[get_local_id(0) ^ 1];
      barrier(CLK_LOCAL_MEM_FENCE);
      if (round) return mine[0] + mine[1];
    }
    return -1;
  }
  kernel void k(global int *out) {
    local int stage[2];
    int i = get_global_id(0), mine[2] = {i, 10 * i};
    out[i] = exchange(stage, mine);
  }`;
  const out = new Int32Array(4);
  runSource(opened, { source, args: [out], global: [4], local: [2] });
  expect([...out]).toEqual([11, 0, 33, 22]);
});

test.each([
  [[16, 3], 8],
  [[10, 2], 5],
  [[6, 1], 0],
  [[12, 2], -3],
  [[8, 2], 100],
])('in groups of %j, only the first %i of each row change a value between barriers', (local, count) => {
  const source = `kernel void k(global int *out, int count) {
    int x = get_local_id(0), mine = x + 100 * get_local_id(1);
    barrier(0);
    if (x < count) mine += 1000;
    barrier(0);
    if (x < 4) mine += 10000;
    barrier(0);
    if (x == 0) mine = -mine;
    barrier(0);
    out[get_local_id(1) * get_local_size(0) + x] = mine;
  }`;
  const out = new Int32Array(local[0] * local[1]);
  runSource(opened, { source, args: [out, count], global: local, local });
  const expected = out.map((_, at) => {
    const x = at % local[0];
    return (x + 100 * Math.floor(at / local[0]) + 1000 * (x < count) + 10000 * (x < 4)) * (x ? 1 : -1);
  });
  expect(out).toEqual(expected);
});

test('values of every type outlive barriers in any kind of statement', () => {
  const source = `kernel void k(global double *out, int rounds) {
    int i = get_global_id(0), carried;
    long wide = 0x100000001L * i;
    float half_of = i / 2.0f;
    double sum = 0;
    bool odd = i & 1;
    for (int round = 0; ; round++) {
      switch (round) {
        case 0: barrier(0); carried = i; continue;
        case 1: barrier(0); sum += carried;
        case 2: if (odd) { sum += half_of; } barrier(0); break;
        default: do barrier(0); while (++round < rounds);
      }
      if (round == rounds) break;
      else if (round == 1) barrier(0);
      else { barrier(0); sum += wide; }
    }
    out[i] = sum;
  }`;
  const out = new Float64Array(4);
  runSource(opened, { source, args: [out, 5], global: [4], local: [2] });
  expect([...out]).toEqual([0, 1, 2, 3].map((i) => i + (i % 2) * i + (2 ** 32 + 1) * i));
});

describe('the module', () => {
  const { build } = require('../../dist/compiler');
  const { parseCompileOptions } = require('../../dist/compiler/options');
  const { emitWasm } = require('../../dist/compiler/back/wasm');
  const { targetOf } = require('../../dist/backends/translating/device-info');
  const { CPU_ABILITIES, inMemoryDeviceInfo } = require('../../dist/backends/in-memory/device');

  function translate(text) {
    const { result } = build(
      { text },
      parseCompileOptions('', 'build'),
      targetOf(inMemoryDeviceInfo(''), CPU_ABILITIES),
    );
    const variant = { arguments: [{ kind: 'buffer' }], localSize: null, monitored: 'all' };
    return Buffer.from(emitWasm(result.module.kernels[0], variant).bytes).toString('latin1');
  }

  test("holds none of the kernel's names or strings", () => {
    const code = translate(`#line 1 "USER_file"
      constant char USER_table[] = "USER_text";
      int USER_function(int USER_parameter) { if (USER_parameter) return USER_table[USER_parameter]; return 2; }
      kernel void USER_kernel(global int *USER_argument) {
        int USER_array[2] = {1, 2};
        USER_label: *USER_argument = USER_function(USER_array[*USER_argument]);
        if (printf("USER_format %s", "USER_string")) goto USER_label;
      }`);
    expect(code).toContain('memory');
    expect(code).not.toMatch(/USER/);
  });
});

describe('shared virtual memory', () => {
  const allocate = (size) => new Int32Array(cl.SVMAlloc(context, cl.MEM_READ_WRITE, size, 0));
  const node = 'typedef struct Node { global struct Node *next; int value; } Node;\n';

  function run(kernel, ...pointers) {
    for (const [index, pointer] of pointers.entries()) cl.setKernelArgSVMPointer(kernel, index, pointer);
    cl.enqueueNDRangeKernel(queue, kernel, 1, null, [1], null);
    cl.finish(queue);
  }
  const saying = (words) => expect.objectContaining({ reason: expect.stringMatching(words) });

  test('a pointer into the middle reaches the whole allocation, and no further', () => {
    const kernel = buildKernel(opened, 'kernel void k(global int *p) { p[-2] = 5; p[1] = 6; }');
    const data = allocate(16);
    run(kernel, data.subarray(2));
    expect([...data]).toEqual([5, 0, 0, 6]);
    expect(() => run(kernel, data.subarray(1))).toThrow(saying(/out-of-bounds write.*offset -4\b/s));
    expect(() => run(kernel, data.subarray(3))).toThrow(saying(/out-of-bounds write.*offset 16\b/s));
  });

  test('pointers that one launch stores lead a later one through other allocations', () => {
    const link = buildKernel(
      opened,
      `${node}kernel void link(global Node *from, global Node *to) { from->next = to; }`,
    );
    const walk = buildKernel(
      opened,
      `${node}kernel void walk(global Node *at, global int *sum) { for (*sum = 0; at; at = at->next) *sum += at->value; }`,
    );
    const [first, second, third, sum] = [allocate(16), allocate(16), allocate(32), allocate(4)];
    [first[2], second[2], third[6]] = [1, 20, 300];
    run(link, second, first);
    run(link, first, third.subarray(4));
    expect(() => run(walk, second, sum)).toThrow(saying(/clSetKernelExecInfo/));
    cl.setKernelExecInfo(walk, cl.KERNEL_EXEC_INFO_SVM_PTRS, [first, third]);
    run(walk, second, sum);
    expect(sum[0]).toBe(321);
  });

  test.each([
    ['many work-items', 2 ** 16, 2 ** 16],
    ['a few work-items in a large allocation', 2 ** 24, 5],
  ])('%s see it and change it', (_, length, items) => {
    const kernel = buildKernel(
      opened,
      'kernel void k(global int *from, global int *to) { size_t i = get_global_id(0); to[i] += from[i]; }',
    );
    const [from, to] = [allocate(4 * length).fill(3), allocate(4 * length).fill(4)];
    for (const [index, pointer] of [from, to].entries()) cl.setKernelArgSVMPointer(kernel, index, pointer);
    cl.enqueueNDRangeKernel(queue, kernel, 1, null, [items], null);
    cl.finish(queue);
    expect([to[0], to.lastIndexOf(7), from.indexOf(7)]).toEqual([7, items - 1, -1]);
    for (const { buffer } of [from, to]) cl.SVMFree(context, buffer);
  });

  test('addresses are reused once they run out', () => {
    for (let round = 0; round < 8; round++) cl.SVMFree(context, allocate(2 ** 29).buffer);
    const kept = [0, 1, 2].map(() => allocate(2 ** 29));
    expect(() => allocate(2 ** 30)).toThrow(saying(/2 GiB/));
    for (const { buffer } of kept) cl.SVMFree(context, buffer);
  });
});

test('a stored pointer into a buffer is not taken for its sub-buffer', () => {
  const source = `kernel void k(global int *whole, global int *part, int at) {
    *(global int *)((size_t)whole + 4 * at) = 9 + (part - whole);
  }`;
  const kernel = buildKernel(opened, source);
  const data = new Int32Array(64);
  const whole = cl.createBuffer(context, cl.MEM_COPY_HOST_PTR, 256, data);
  cl.setKernelArg(kernel, 0, 'int*', whole);
  cl.setKernelArg(
    kernel,
    1,
    'int*',
    cl.createSubBuffer(whole, 0, cl.BUFFER_CREATE_TYPE_REGION, { origin: 128, size: 4 }),
  );
  cl.setKernelArg(kernel, 2, 'int', 50);
  cl.enqueueNDRangeKernel(queue, kernel, 1, null, [1], null);
  cl.enqueueReadBuffer(queue, whole, true, 0, 256, data);
  expect(data[50]).toBe(41);
});
