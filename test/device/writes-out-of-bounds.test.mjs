// On `webgpu`, a write outside its buffer or variable is dropped. `cpu` reports one, and a native driver may crash.
import cl from 'strictcl';
import { describe, expect, test } from 'vitest';
import { openDevice, runSource } from '../../harness/opencl.mjs';

const isWebGpu = process.env.STRICTCL_BACKEND === 'webgpu';
const opened = openDevice();
const counting = (Type, length) => Type.from({ length }, (_, at) => at);

describe.runIf(isWebGpu)('a write past the end of a buffer', () => {
  test.each([
    ['int', Int32Array, 'x[i] = i;'],
    ['uchar', Uint8Array, 'x[i] = i;'],
    ['ushort', Uint16Array, 'x[i] = i;'],
    ['long', BigInt64Array, 'x[i] = i;'],
    ['int', Int32Array, 'atomic_xchg(x + i, i);'],
    ['int', Int32Array, 'atomic_add(x + i, i);'],
    ['int', Int32Array, 'int old; do old = x[i]; while (atomic_cmpxchg(x + i, old, i) != old);'],
    ['int4', Int32Array, 'x[i] = 4 * i + (int4)(0, 1, 2, 3);'],
    ['int', Int32Array, 'vstore3(3 * i + (int3)(0, 1, 2), i, x);'],
    ['Pair', Int32Array, 'Pair p = { 2 * i, 2 * i + 1 }; x[i] = p;'],
  ])('of %s: %o %s', (type, Type, code) => {
    for (const length of [100, 112]) {
      const data = new Type(length);
      const source = `typedef struct { int a, b; } Pair;
        kernel void run(global ${type} *x) { int i = get_global_id(0); ${code} }`;
      runSource(opened, { source, args: [data], global: 128 });
      expect(Array.from(data, Number)).toEqual([...counting(Array, length)]);
    }
  });

  test.each([
    ['int', 'x[far] = 9;', -1],
    ['int', 'x[far] = 9;', 2 ** 30],
    ['int', 'x[far] = 9;', -(2 ** 31)],
    ['int', 'x[1 << 30] = 9;', 0],
    ['int', 'x[1000] = 9;', 0],
    ['int', 'x[((long)far << 32) + 2] = 9;', 1],
    ['char', 'x[((ulong)far << 32) + 2] = 9;', 7],
    ['int', 'x[0x100000002L] = 9;', 0],
    ['int', 'x[((long)far << 32) + 1] = 9;', -1],
    ['short', 'x[far] = 9;', -(2 ** 31)],
    ['int4', 'x[far].y = 9;', 2 ** 28],
    ['int', 'vstore4((int4)9, far, x);', 2 ** 30],
    ['int', 'global int *p = x + far; p[0] = 9; p[1] = 9;', 2 ** 30],
    ['int', 'global int *t[2] = { x, x + 1 }; t[far & 1][far] = 9;', 1000],
  ])('of %s, or far from it: %s with %d', (type, code, far) => {
    const data = counting(Int32Array, 8);
    runSource(opened, {
      source: `kernel void run(global ${type} *x, int far) { ${code} }`,
      args: [data, far],
      global: 1,
    });
    expect(data).toEqual(counting(Int32Array, 8));
  });
});

describe.runIf(isWebGpu)('a write outside a sub-buffer stays out of its parent', () => {
  const cases = [
    ['uchar', 101],
    ['ushort', 102],
    ['int', 100],
    ['int', 96],
  ];
  describe.each([
    ['alone', () => null],
    ['with the parent as an argument', (parent) => parent],
  ])('%s', (_, otherOf) => {
    test.each(cases)('%s in %d bytes', (type, size) => {
      const data = new Uint8Array(1024);
      const parent = cl.createBuffer(opened.context, cl.MEM_COPY_HOST_PTR, 1024, data);
      const part = cl.createSubBuffer(parent, 0, cl.BUFFER_CREATE_TYPE_REGION, { origin: 256, size });
      const source = `kernel void run(global ${type} *x, global const uchar *other) {
        x[(int)get_global_id(0) - 16] = other ? ~other[1023] : -1;
      }`;
      runSource(opened, { source, args: [part, otherOf(parent)], global: 192 });
      cl.enqueueReadBuffer(opened.queue, parent, true, 0, 1024, data);
      expect(data).toEqual(new Uint8Array(1024).fill(255, 256, 256 + size));
    });
  });
});

describe.runIf(isWebGpu)('a write outside a variable', () => {
  test.each([
    ['int t[4];', 4],
    ['uchar t[4];', 4],
    ['local int t[4];', 4],
    ['local short t[4];', 4],
    ['local int *t = scratch;', 4],
    ['int t[5000];', 5000],
  ])('%s', (declaration, length) => {
    const out = new Int32Array(2);
    const source = `kernel void run(global int *o, local int *scratch, int length) {
      ${declaration}
      for (int i = 0; i < length; i++) t[i] = 1;
      for (int i = 0; i < length; i++) t[length + i] = t[-1 - i] = 7;
      t[${length}] = 8;
      o[0] = t[length - length];
      o[1] = t[length - 1];
    }`;
    runSource(opened, { source, args: [out, 16, length], global: 1, local: 1 });
    expect([...out]).toEqual([1, 1]);
  });
});

test.runIf(isWebGpu)(
  'a write past one of more buffers than the adapter binds stays out of the others',
  () => {
    const arrays = Array.from({ length: 24 }, () => new Int32Array(4));
    const source = `kernel void run(${arrays.map((_, n) => `global int *x${n}`)}) {
    ${arrays.map((_, n) => `x${n}[get_global_id(0)] = ${n};`).join('')}
  }`;
    runSource(opened, { source, args: arrays, global: 64 });
    expect(arrays).toEqual(arrays.map((_, n) => new Int32Array(4).fill(n)));
  },
);
