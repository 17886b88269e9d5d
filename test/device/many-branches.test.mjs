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
