// The values are C's, and PoCL confirms them.
import cl from 'strictcl';
import { describe, expect, test } from 'vitest';
import { openRig } from '../../harness/rig.mjs';
import { isNvidia } from '../support/drivers.mjs';

const rig = openRig();
const isNative = process.env.STRICTCL_BACKEND === 'native';

/** Gives a function that launches the kernel with two scalars, and reads what it left. */
function launcher(statements, count = 1) {
  const program = rig.build(`kernel void k(global long *out, int n, ulong m) { ${statements} }`);
  const kernel = cl.createKernel(program, 'k');
  return (n = 0, m = 0, items = 1, offset = 0) => {
    const out = rig.buffer(new BigInt64Array(count));
    for (const [at, [type, value]] of [
      ['long*', out],
      ['int', n],
      ['ulong', m],
    ].entries())
      cl.setKernelArg(kernel, at, type, value);
    rig.launch(kernel, [items], { offset: [offset] });
    return [...rig.read(out, BigInt64Array, count)].map(Number);
  };
}

test('pointers and sizes have 64 bits', () => {
  const launch = launcher(
    `struct { char c; global long *p; size_t s; } both = { 1, out, 70000 };
    out[0] = sizeof both; out[1] = both.s * both.s; out[2] = out - (both.p + 3); out[3] = (size_t)-1 >> 32;`,
    4,
  );
  expect([rig.info(cl.DEVICE_ADDRESS_BITS), ...launch()]).toEqual([64, 24, 4_900_000_000, -3, 2 ** 32 - 1]);
});

test('a kernel that has run with small values is right for large ones, and for small ones again', () => {
  const launch = launcher('size_t i = get_global_id(0); *out = (long)(i * n + m) / 2;');
  const launches = [
    [3, 1, 5],
    [70_000, 1, 70_000],
    [-3, 1, 9],
    [3, 2 ** 40, 5],
    // NVIDIA's driver makes an id from 2^31 on negative.
    [1, 1, isNvidia(rig) ? 2 ** 31 - 2 : 2 ** 32 - 2],
    [3, 1, 5],
  ];
  expect(launches.map(([n, m, id]) => launch(n, m, 1, id)[0])).toEqual(
    launches.map(([n, m, id]) => Math.trunc((id * n + m) / 2)),
  );
});

test('a counter steps past 2^32', () => {
  const launch = launcher('for (size_t i = 0; i < m; i += n) *out += 1;');
  expect([launch(2, 10), launch(2 ** 30, 2 ** 32 + 1)]).toEqual([[5], [5]]);
});

test('a stored pointer fills all its bytes', () => {
  const launch = launcher(
    'out[0] = -1; *(global long *global *)out = n ? out : 0; out[0] = out[0] == (n ? (long)out : 0);',
  );
  expect([launch(0), launch(1)]).toEqual([[1], [1]]);
});

describe.skipIf(isNative)('past the end of what 32 bits hold', () => {
  test.each([
    ['out[m] = 1;', 2 ** 32],
    ['(out + 1)[m] = 1;', 2 ** 32 - 1],
    ['(out + 1)[(uint)m] = 1;', 2 ** 32 - 1],
    ['out[m * m] = 1;', 65_536],
    ['*(global long *)((size_t)out + m) = 1;', 2 ** 32],
  ])('%s with %i changes nothing', (statement, m) => {
    const launch = launcher(statement, 2);
    if (process.env.STRICTCL_BACKEND === 'cpu')
      expect(() => launch(0, m)).toThrow(expect.objectContaining({ reason: expect.stringMatching(/write/) }));
    else expect(launch(0, m)).toEqual([0, 0]);
  });

  test('a range is refused', () => {
    expect(() => launcher('')(0, 0, 2, 2 ** 32 - 2)).toThrow(
      expect.objectContaining({ codeName: 'CL_INVALID_GLOBAL_OFFSET' }),
    );
  });
});

test.skipIf(!rig.info(cl.DEVICE_EXTENSIONS).includes('cl_khr_int64_extended_atomics'))(
  'atomics on longs',
  () => {
    const launch = launcher(
      `long step = (get_global_id(0) + 1) << 30;
    atom_add(out, step); atom_min(out + 1, -step); atom_xor(out + 2, step); atom_dec(out + 3);
    if (atom_cmpxchg(out + 4, 0, 1L << 40) == 0) atom_inc(out + 5);`,
      6,
    );
    expect(launch(0, 0, 100)).toEqual([5050 * 2 ** 30, -100 * 2 ** 30, 100 * 2 ** 30, -100, 2 ** 40, 1]);
  },
);
