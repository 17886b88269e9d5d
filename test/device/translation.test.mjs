// What a translation onto a GPU is most likely to get wrong. Expected values follow from IEEE 754 and C.
import { describe, expect, test } from 'vitest';
import { buildProgram, openDevice, runKernel } from '../../harness/opencl.mjs';
import { describeCases } from '../support/language-cases.mjs';

// The run-time zero hides the values from every compiler, and the branch keeps ours from inlining `differ`.
const declarations = `
  #pragma OPENCL FP_CONTRACT OFF
  #define HIDDEN(value) as_float(as_int((float)(value)) + zero)
  int differ(float a, float b, int zero) { if (zero) return 7; return a != b; }`;

describeCases(declarations, {
  'sums keep their order': [
    [0, 'float big = HIDDEN(1e8f); return (HIDDEN(1) + big) - big;'],
    [0, 'float big = HIDDEN(1e8f); return big - (big + HIDDEN(1));'],
    [0, 'float big = HIDDEN(1e8f); return -big + (big + HIDDEN(1));'],
    [0, '(1e8f + HIDDEN(1)) - 1e8f'],
    [0, '(1e8f - HIDDEN(1)) + -1e8f'],
    [1, '(1.0f + HIDDEN(1e-9f)) - 1.0f == 0'],
    [
      100001000,
      `float sum = HIDDEN(1e8f), lost = 0, term = HIDDEN(1);
       for (int i = 0; i < 1000 * one; i++) { float y = term - lost, t = sum + y; lost = (t - sum) - y; sum = t; }
       return sum;`,
    ],
  ],
  'products and quotients keep their order': [
    [1, 'HIDDEN(0x1p120f) * 0x1p-100f * 0x1p-100f == 0x1p-80f'],
    [1, 'isinf(HIDDEN(1e30f) * 1e30f * 1e-30f)'],
    [1, 'HIDDEN(0x1p120f) / 0x1p100f / 0x1p100f == 0x1p-80f'],
    [1, 'float x = HIDDEN(1e30f), square = x * x; return isinf(square * HIDDEN(1e-30f));'],
  ],
  'NaN and infinity survive': [
    [1, 'float x = HIDDEN(-INFINITY); return isnan((x > 0) * x);'],
    [1, 'int weights[2] = {0, 1}; return isnan(weights[0] * HIDDEN(NAN));'],
    [1, 'float sums[8] = {1}; return isnan(sums[5] * HIDDEN(NAN));'],
    [
      1,
      `float x = HIDDEN(INFINITY); int nans = 0;
       for (int i = 0; i < 3; i++) { if (memory[i + 1]) continue; nans += isnan(i * x); }
       return nans;`,
    ],
    [1, 'float x = HIDDEN(NAN); return x != x;'],
    [0, 'float x = HIDDEN(NAN); return x == x || x <= x || x >= x;'],
    [1, 'float x = HIDDEN(NAN); return differ(x, x, zero);'],
    [1, 'HIDDEN(NAN) != HIDDEN(1)'],
    [1, '!(HIDDEN(NAN) < HIDDEN(1))'],
    [1, '!(HIDDEN(NAN) >= 1.0f)'],
    [5, 'float x = HIDDEN(NAN); if (x > 0) memory[1] = 4; else memory[1] = 5; return memory[1];'],
    [3, 'float x = HIDDEN(NAN); return x < 3.0f ? x : 3.0f;'],
    [1, 'float x = HIDDEN(NAN); return isnan(x > 3.0f ? 3.0f : x);'],
    [1, 'float x = HIDDEN(NAN); if (x > 3.0f) x = 3.0f; return isnan(x);'],
    [1, 'float x = HIDDEN(NAN); return isnan(x < 0.0f ? 0.0f : x);'],
    [1, 'float x = HIDDEN(NAN), y = HIDDEN(2); return isnan(y < x ? y : x);'],
    [0, 'int n = 0; for (float x = HIDDEN(NAN); x < 4 && n < 9; x++) n++; return n;'],
    [1, 'isnan(HIDDEN(NAN) * 0.0f)'],
    [1, 'isnan(HIDDEN(INFINITY) * 0.0f)'],
    [1, 'float x = HIDDEN(INFINITY); return isnan(x - x);'],
    [1, 'float x = HIDDEN(0); return isnan(x / x);'],
    [1, 'float x = HIDDEN(INFINITY); return isnan(x / x);'],
    [1, 'isinf(HIDDEN(1) / 0.0f)'],
    [1, 'signbit(-HIDDEN(0))'],
    [1, 'signbit(HIDDEN(-0.0f) * 2.0f)'],
    [0, 'signbit(fabs(HIDDEN(-0.0f)))'],
    [0, 'signbit(HIDDEN(-0.0f) + 0.0f)'],
    [2, 'round(HIDDEN(0x1.8p127f) / HIDDEN(0x1.8p126f))'],
    [4294967040, '(float)(4294967166u + one)'],
  ],
  'pointers compare by their place': [
    [3, 'int n = 0; for (global int *p = memory + 2 * one; p >= memory; p--) n++; return n;'],
    [10, 'int n = 0; for (global int *p = memory; p < memory + 29 * one; p += 3) n++; return n;'],
    // The end of a buffer of 2 GiB.
    [1, 'memory < memory + (one << 29)'],
  ],
  'unrolled loops run as often as written': [
    [36, 'int s = 0; for (int x = one - 1; x <= one + 7; x++) s += x; return s;'],
    [165, 'int s = 0; for (int i = zero; i < 31 * one; i += 3) s += i; return s;'],
    [33, 'int i = zero; for (; i <= 31 * one; i += 3 * one) memory[0]++; return i;'],
    [0, 'for (int i = 9 * one; i < zero; i++) memory[0]++; return memory[0];'],
    [6, 'for (uint i = 0xfffffff9u + zero; i < 0xffffffffu * one; i++) memory[0]++; return memory[0];'],
    [5, 'memory[1] = 9; for (int i = 0; i < memory[1]; i++) { memory[0]++; memory[1]--; } return memory[0];'],
    [7, 'int n = 0; do { if (n * n > 40 * one) break; } while (++n < 100); return n;'],
    [
      2,
      `int found = -1; memory[2 * one] = 7;
       for (int i = 0; i < 4; i++) if (memory[i] == 7) { found = i; break; }
       return found;`,
    ],
    [
      1234,
      `int a[4] = {3 * one, 1, 4, 2};
       for (int i = 1; i < 4; i++)
         for (int j = i; j > 0 && a[j - 1] > a[j]; j--) { int t = a[j]; a[j] = a[j - 1]; a[j - 1] = t; }
       return ((a[0] * 10 + a[1]) * 10 + a[2]) * 10 + a[3];`,
    ],
  ],
});

describe('on many work-items at once', () => {
  const device = openDevice();
  const program = buildProgram(
    device,
    `kernel void neighbours(global uchar *bytes, global short *shorts, global uchar *flags) {
       size_t i = get_global_id(0);
       if (i % 3) { bytes[i] = i * 7; shorts[i] = -i; }
       flags[i / 64] = 1;
     }
     kernel void groups(global uint *sums) {
       if (get_local_id(0) == 0) atomic_add(&sums[get_group_id(0) % 2], get_group_id(0) + get_group_id(1));
       atomic_max(&sums[2], get_global_id(0) + get_global_id(1));
     }
     kernel void last_adds_up(global int *parts, global uchar *marks, global uint *finished, global int *total) {
       if (get_local_id(0) != 0) return;
       parts[get_group_id(0)] = get_group_id(0);
       marks[get_group_id(0)] = 1;
       mem_fence(CLK_GLOBAL_MEM_FENCE);
       if (atomic_inc(finished) != get_num_groups(0) - 1) return;
       mem_fence(CLK_GLOBAL_MEM_FENCE);
       for (uint group = 0; group < get_num_groups(0); group++) *total += parts[group] + marks[group];
     }`,
  );

  test('stores of bytes and shorts spare their neighbours, and equal stores to one byte agree', () => {
    const count = 1 << 14;
    const [bytes, shorts] = [new Uint8Array(count).fill(0xaa), new Int16Array(count).fill(0x5555)];
    const flags = new Uint8Array(count / 64).fill(2);
    runKernel(device, program, 'neighbours', [bytes, shorts, flags], count);
    expect(bytes).toEqual(bytes.map((_, i) => (i % 3 ? i * 7 : 0xaa)));
    expect(shorts).toEqual(shorts.map((_, i) => (i % 3 ? -i : 0x5555)));
    expect(new Set(flags)).toEqual(new Set([1]));
  });

  test('each of more than 65,535 groups runs once', () => {
    const sums = new Uint32Array(3);
    runKernel(device, program, 'groups', [sums], { global: 140_000, local: 2 });
    expect([...sums]).toEqual([34_999 * 35_000, 35_000 ** 2, 139_999]);
  });

  // OpenCL 3.0 lets a driver keep a fence to its own group.
  test.skipIf(process.env.STRICTCL_TEST_SETUP === 'native')(
    'the last group to finish sees what the others stored before their fence',
    () => {
      const groups = 4096;
      const total = new Int32Array(1);
      const args = [new Int32Array(groups), new Uint8Array(groups), new Uint32Array(1), total];
      runKernel(device, program, 'last_adds_up', args, { global: 8 * groups, local: 8 });
      expect(total[0]).toBe((groups * (groups + 1)) / 2);
    },
  );
});

describe('a kernel may exceed the limits of WGSL with', () => {
  const device = openDevice();
  const repeat = (count, text, separator = '') =>
    Array.from({ length: count }, (_, n) => text(n)).join(separator);
  const vectors = repeat(17, (n) => `int16 v${n}`, ', ');

  test.each([
    ['an else-if chain', 3 * 78, repeat(90, (n) => `if (x == ${n}) memory[1] = ${3 * n};`, ' else ')],
    ['a chain of ?:', 78, `memory[1] = ${repeat(90, (n) => `x == ${n} ? memory[2] + ${n} : `)} -1;`],
    [
      'nested ifs',
      78 * 101 + 1000,
      `${repeat(90, (n) => `if (x > ${n}) { memory[1]++;`)}${repeat(90, () => 'memory[1] += 100; } else memory[1] += 1000;')}`,
    ],
    [
      'the lanes of its operands',
      78 + 16,
      `memory[1] = last(${repeat(17, (n) => `(int16)(x + ${n})`, ', ')});`,
    ],
  ])('%s', (_, expected, body) => {
    const source = `int last(${vectors}) { if (v0.s0 < 0) return 0; return v16.sf; }
      kernel void run(global int *memory) { int x = memory[0]; ${body} }`;
    const memory = Int32Array.of(78, 0, 0);
    runKernel(device, buildProgram(device, source), 'run', [memory], 1);
    expect(memory[1]).toBe(expected);
  });
});
