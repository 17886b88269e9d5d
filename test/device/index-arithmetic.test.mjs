// Integer arithmetic that wraps or nearly overflows, in indices and comparisons. The inputs are only known at run time.
import { describe, expect, test } from 'vitest';
import { openDevice, runSource } from '../../harness/opencl.mjs';

const opened = openDevice();
const INT_MIN = -(2 ** 31);

/** `bytes[n]`, `shorts[n]`, `words[n]` and `floats[n]` are all n. */
function evaluate(body, x, declarations = '') {
  const out = Int32Array.of(-1);
  const counting = (Type) => Type.from({ length: 64 }, (_, at) => at);
  runSource(opened, {
    source: `${declarations}
      kernel void run(global int *o, global const uint *input, global const uchar *bytes,
                      global const ushort *shorts, global const int *words, global const float *floats) {
        uint x = input[0];
        ${body}
      }`,
    args: [out, Uint32Array.of(x), ...[Uint8Array, Uint16Array, Int32Array, Float32Array].map(counting)],
    global: 1,
  });
  return out[0];
}

describe('an unsigned index wraps before it is scaled', () => {
  test.each([
    ['bytes[x * 4]', 0x8000_0001, 4],
    ['bytes[x * 8 + 4]', 0x2000_0001, 12],
    ['shorts[x * 2]', 0x8000_0003, 6],
    ['vload4(0, floats + x * 4).x', 0x8000_0001, 4],
    ['vload4(x * 2, floats).y', 0x8000_0001, 9],
    ['vload4(0, bytes + x * 4).z', 0x4000_0001, 6],
    ['words[x * 0xAAAAAAABu]', 6, 2],
    ['words[x * 0xAAAAAAABu + 1]', 15, 6],
    ['words[x + 0xC0000000u]', 0x4000_0007, 7],
    ['(words + 9)[(int)x * 3]', -2, 3],
    ['(words + 9)[(long)(int)x * 3 + 1]', -2, 4],
    ['words[((ulong)x << 32) * 0x100000000UL + x]', 5, 5],
    ['((global const int *)((global const char *)words + x * 16))[1]', 0x1000_0001, 5],
  ])('%s with x = %d', (code, x, value) => expect(evaluate(`o[0] = ${code};`, x)).toBe(value));

  test('in a store', () => {
    const out = new Int32Array(4);
    const source = 'kernel void run(global int *o, uint x) { o[x * 0xAAAAAAABu] = 7; }';
    runSource(opened, { source, args: [out, 6], global: 1 });
    expect([...out]).toEqual([0, 0, 7, 0]);
  });
});

describe('constants are only joined where the sum keeps its meaning', () => {
  test.each([
    ['int y = s + INT_MAX + INT_MAX; o[0] = 0; if (y < s) o[0] = 1;', INT_MIN, 0],
    ['int y = s + -INT_MAX + -INT_MAX; o[0] = 0; if (s < y) o[0] = 1;', 2 ** 31 - 1, 0],
    ['o[0] = 0; for (int y = s + INT_MAX + INT_MAX; y < s; y++) o[0]++;', INT_MIN, 0],
    ['o[0] = 0; for (int y = s - 1; y <= s + 1; y++) o[0]++;', 40, 3],
    ['o[0] = 0; for (int y = (int)(x + 2u); y < s; y++) { o[0]++; if (y > INT_MIN) break; }', 2 ** 31 - 2, 2],
  ])('%s', (code, x, value) => expect(evaluate(`int s = x; ${code}`, x)).toBe(value));
});

// Undefined in C. PoCL gives the bytes, `cpu` reports it, and a GPU's driver may fault.
describe.runIf(process.env.STRICTCL_BACKEND === 'webgpu')(
  'a misalignment that shows in the source gives those bytes',
  () => {
    const helpers = `
    uint next(global const uchar **cursor) { uint word = *(global const uint *)*cursor; *cursor += 5; return word; }
    uint second(global const uchar *p) { next(&p); return next(&p); }
    typedef struct __attribute__((packed)) { uchar tag; uint value; } Packed;
    uint sum(global const uint *p, uint n) { uint all = 0; for (uint i = 0; i < n; i++) { if (p[i] == 99) return 0; all += p[i]; } return all; }`;
    test.each([
      ['*(global const uint *)(bytes + 1)', 0, 0x0403_0201],
      ['*(global const uint *)(bytes + 4 * x + 3)', 1, 0x0a09_0807],
      ['*(global const uint *)(bytes + x + 1)', 1, 0x0504_0302],
      ['*(global const ushort *)(bytes + 3)', 0, 0x0403],
      ['*(global const uint *)(bytes + 3 * (get_global_id(0) + 1))', 0, 0x0605_0403],
      ['second(bytes)', 0, 0x0807_0605],
      ['(*(global const float4 *)(floats + 1)).w', 0, 4],
      ['sum((global const uint *)(bytes + 2), x)', 1, 0x0504_0302],
      ['sum(&((global const Packed *)bytes)[1].value, x)', 1, 0x0908_0706],
    ])('%s', (code, x, value) => expect(evaluate(`o[0] = ${code};`, x, helpers)).toBe(value));

    test('in a store', () => {
      const out = new Uint8Array(8).fill(9);
      const source = 'kernel void run(global uchar *o) { *(global uint *)(o + 1) = 0x04030201; }';
      runSource(opened, { source, args: [out], global: 1 });
      expect([...out]).toEqual([9, 1, 2, 3, 4, 9, 9, 9]);
    });
  },
);
