// Work-items past the end of a strided loop never enter it. lavapipe still runs its body once, with none of them active.
import { expect, test } from 'vitest';
import { openRig } from '../../harness/rig.mjs';

const rig = openRig();
const [COUNT, ITEMS] = [100, 256];
const TABLE = [1, 2, 3, 4, 5, 6, 7, 8];
const sumOver = (rounds) => Array.from({ length: rounds }, (_, k) => TABLE[k & 7]).reduce((a, b) => a + b);

test.each([
  ['a constant', 'sum += table[k & 7];'],
  ['a struct argument', 'sum += given.cells[k & 7];'],
  ['a buffer', 'sum += cells[k & 7];'],
  ['a buffer that it writes', 'sum += table[k & 7]; last[i] = k;'],
  ['an atomic', 'sum += (k & 7) + 1; atomic_max(last, k);'],
])('two inner loops can both use %s', (_, statement) => {
  const loop = (rounds) => `\n#pragma unroll 1\nfor (int k = ${rounds - 1}; k >= 0; k--) { ${statement} }`;
  const program = rig.build(`constant int table[] = {${TABLE}};
    typedef struct { int cells[32]; } Given;
    kernel void k(global int *out, int count, global const int *cells, global int *last, Given given) {
      for (int i = get_global_id(0); i < count; i += get_global_size(0)) {
        int sum = 0;
        ${loop(200)} ${loop(100)}
        out[i] = sum;
      }
    }`);
  const [out, last] = [0, 1].map(() => rig.buffer(new Int32Array(COUNT)));
  const given = Int32Array.from({ length: 32 }, (_, at) => TABLE[at & 7]);
  const kernel = rig.kernel('k', [out, COUNT, rig.buffer(Int32Array.from(TABLE)), last, given], program);
  rig.launch(kernel, [ITEMS], { local: [64] });
  expect([...rig.read(out, Int32Array, COUNT)]).toEqual(new Array(COUNT).fill(sumOver(200) + sumOver(100)));
});
