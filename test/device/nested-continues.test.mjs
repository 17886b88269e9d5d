import { expect, test } from 'vitest';
import { openDevice, runSource } from '../../harness/opencl.mjs';

const source = `kernel void k(global uint *p) {
  uint x = p[get_global_id(0)];
  for (uint i = (x >> 14) % 3; i < 3; i++) {
    switch ((x >> 17) % 3) {
      case 0:
        switch ((x >> 15) % 3) { case 0: if ((x >> 6) % 3 == 0) break; continue; }
        if ((x >> 3) % 2) { x = x * 31 + 75; break; }
    }
  }
  p[get_global_id(0)] = x;
}`;

function model(start) {
  let x = start;
  const digit = (shift, base) => (x >>> shift) % base;
  for (let i = digit(14, 3); i < 3; i++) {
    const skips = digit(15, 3) === 0 && digit(6, 3) !== 0;
    if (digit(17, 3) === 0 && !skips && digit(3, 2)) x = (x * 31 + 75) >>> 0;
  }
  return x;
}

test('a continue leaves two switches, of which the outer has a break', () => {
  const numbers = Uint32Array.from({ length: 1024 }, (_, at) => Math.imul(at, 0x9e3779b1));
  const expected = numbers.map(model);
  runSource(openDevice(), { source, args: [numbers], global: [numbers.length] });
  expect(numbers).toEqual(expected);
});
