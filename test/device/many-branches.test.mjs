import { expect, test } from 'vitest';
import { openDevice, runSource } from '../../harness/opencl.mjs';

const opened = openDevice();
const STEPS = Array.from({ length: 40 }, (_, at) => at);

test('a loop may hold a long row of two-way branches and switches', () => {
  const source = `kernel void k(global uint *data, int rounds) {
    uint x = data[get_global_id(0)];
    for (int round = 0; round < rounds; round++) {
      ${STEPS.map(
        (at) => `if (x & 1) x = 3 * x + ${at}; else x /= 2;
        switch (x % 4) { case 0: case 2: if (x & 8) break; x += 5; break; case 1: x ^= ${at}; break; default: x++; }`,
      ).join('\n')}
    }
    data[get_global_id(0)] = x;
  }`;
  const step = (before, at) => {
    const x = before & 1 ? (3 * before + at) >>> 0 : before / 2;
    return [x & 8 ? x : x + 5, x ^ at, x & 8 ? x : x + 5, x + 1][x % 4] >>> 0;
  };
  const data = Uint32Array.of(7, 100, 12345, 2 ** 31 + 9);
  const expected = [...data].map((x) => [...STEPS, ...STEPS].reduce(step, x));
  runSource(opened, { source, args: [data, 2], global: 4 });
  expect([...data]).toEqual(expected);
});

test('of one loaded vector, a part may decide a return and a part be used after a barrier', () => {
  const source = `kernel void k(global int *out, global const int2 *pairs) {
    int i = get_global_id(0);
    int2 pair = pairs[get_group_id(0)];
    if (i + pair.y >= 99) return;
    local int ids[8];
    ids[i] = i;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = ids[7 - i] + pair.x;
  }`;
  const out = new Int32Array(8);
  runSource(opened, { source, args: [out, Int32Array.of(10, 2)], global: 8, local: 8 });
  expect([...out]).toEqual([17, 16, 15, 14, 13, 12, 11, 10]);
});
