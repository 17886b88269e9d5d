// Ranges and arguments that need more of a device than one plain dispatch.
import cl from 'strictcl';
import { describe, expect, test } from 'vitest';
import { firstDifference, openRig } from '../../harness/rig.mjs';
import { subBuffer } from '../support/memory.mjs';

const numbered = (count, text) => Array.from({ length: count }, (_, i) => text(i));

const idKernels = `
  size_t place(void) {
    size_t x = get_global_id(0) - get_global_offset(0), y = get_global_id(1) - get_global_offset(1);
    return x + get_global_size(0) * (y + get_global_size(1) * (get_global_id(2) - get_global_offset(2)));
  }
  kernel void ids(global uint *out) {
    out[place()] += 1 + get_global_id(0) + 1000 * get_global_id(1) + 1000000 * get_global_id(2);
  }
  kernel void groups(global uint4 *out, uint d) {
    out[place()] += (uint4)(get_group_id(d), get_local_id(d), get_local_size(d), get_num_groups(d));
  }`;

const rig = openRig(`${idKernels}
  kernel void reverse(global int *data, local int *tile) {
    size_t i = get_local_id(0);
    tile[i] = data[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    data[get_global_id(0)] = tile[get_local_size(0) - 1 - i];
  }
  kernel void add(global const int *a, global const int *b, global int *sum) {
    size_t i = get_global_id(0);
    sum[i] = a[i] + b[i];
  }
  kernel void choose(global const int *maybe, global int *out) { out[0] = maybe ? maybe[0] : -1; }
  kernel void distance_between(global int *a, global int *b, global int *out) { out[0] = b - a; out[1] = a == b; }
  kernel void mix_in(global uint *state, uint value) { state[0] = state[0] * 31 + value; }
  kernel void wide(global int *out, char c, int16 a, short s, int16 b, long l) {
    vstore16(a + b, 0, out);
    out[16] = c; out[17] = s; out[18] = l >> 32;
  }
  kernel void many(${numbered(32, (i) => `global int *p${i}`).join(', ')}) {
    size_t i = get_global_id(0);
    ${numbered(16, (i) => `p${2 * i + 1}[i] += p${2 * i}[i];`).join('\n')}
  }`);
const alignment = rig.info(cl.DEVICE_MEM_BASE_ADDR_ALIGN) / 8;
const counting = (length, from = 0) => Int32Array.from({ length }, (_, i) => from + i);

/** Calls `valueAt` with the position of each work-item within the range, in the order of `place`. */
function overRange([width, height = 1, depth = 1], valueAt) {
  return numbered(width * height * depth, (i) =>
    valueAt([i % width, Math.floor(i / width) % height, Math.floor(i / (width * height))]),
  );
}

function expectEachItemRunsOnce(global, { local, offset }, program) {
  const [x0, y0 = 0, z0 = 0] = offset ?? [0];
  const ids = overRange(global, ([x, y, z]) => 1 + x0 + x + 1000 * (y0 + y) + 1000000 * (z0 + z));
  // The words past the range show a work-item that should not have run.
  const expected = Uint32Array.from([...ids, ...new Uint32Array(300)]);
  const out = rig.buffer(new Uint32Array(expected.length));
  rig.launch(rig.kernel('ids', [out], program), global, { local, offset });
  expect(firstDifference(rig.read(out, Uint32Array, expected.length), expected)).toBe(-1);
}

function groupsSeen(global, { local, offset }, dimension, program) {
  const length = 4 * global.reduce((a, b) => a * b);
  const out = rig.buffer(new Uint32Array(length));
  rig.launch(rig.kernel('groups', [out, dimension], program), global, { local, offset });
  return rig.read(out, Uint32Array, length);
}

function expectedGroups(global, size, d) {
  const count = Math.ceil(global[d] / size);
  const valueAt = (at) => {
    const group = Math.floor(at[d] / size);
    return [group, at[d] % size, Math.min(size, global[d] - group * size), count];
  };
  return Uint32Array.from(overRange(global, valueAt).flat());
}

describe('ranges', () => {
  test.each([
    [[1], {}],
    [[1009], {}],
    [[37, 11], { offset: [5, 7] }],
    [[6, 10, 9], { local: [2, 5, 3], offset: [1, 2, 3] }],
    [[70_001], { local: [1] }],
    [[1, 70_001], { local: [1, 1] }],
  ])('%j with %j runs each work-item once', (global, options) => expectEachItemRunsOnce(global, options));

  test.each([
    [[6, 10, 9], { local: [2, 5, 3], offset: [1, 2, 3] }, 1],
    [[70_001], { local: [1] }, 0],
    [[70_001], { local: [1], offset: [3] }, 0],
    [[1, 70_001], { local: [1, 1], offset: [0, 9] }, 1],
  ])('%j with %j has the groups asked for', (global, options, d) => {
    expect(firstDifference(groupsSeen(global, options, d), expectedGroups(global, options.local[d], d))).toBe(
      -1,
    );
  });

  test.each([[[1009]], [[37, 11]]])('%j without a local size gets one that divides it', (global) => {
    const seen = groupsSeen(global, {}, 0);
    expect(global[0] % seen[2]).toBe(0);
    expect(firstDifference(seen, expectedGroups(global, seen[2], 0))).toBe(-1);
  });

  test.runIf(rig.info(cl.DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT))('may end in smaller groups', () => {
    const program = rig.build(idKernels, '-cl-std=CL3.0');
    const [global, options] = [[21, 11], { local: [16, 4], offset: [3, 1] }];
    expectEachItemRunsOnce(global, options, program);
    for (const d of [0, 1]) {
      expect(groupsSeen(global, options, d, program)).toEqual(expectedGroups(global, options.local[d], d));
    }
    expect(groupsSeen([3], { local: [8] }, 0, program)).toEqual(expectedGroups([3], 8, 0));
  });
});

describe('arguments', () => {
  test('a local argument changes its size between launches', () => {
    const data = rig.buffer(counting(64));
    const kernel = rig.kernel('reverse', [data]);
    let expected = counting(64);
    for (const size of [4, 32, 4]) {
      cl.setKernelArg(kernel, 1, 'local', size * 4);
      rig.launch(kernel, [64], { local: [size] });
      expected = expected.map((_, i, before) => before[i ^ (size - 1)]);
    }
    expect(rig.read(data, Int32Array, 64)).toEqual(expected);
  });

  test('one buffer serves as several arguments, then as one again', () => {
    const [a, b] = [rig.buffer(counting(8)), rig.buffer(counting(8, 100))];
    for (const args of [
      [a, a, a],
      [a, b, a],
      [a, a, b],
      [b, a, a],
    ])
      rig.launch(rig.kernel('add', args), [8]);
    expect(rig.read(a, Int32Array, 8)).toEqual(counting(8).map((i) => 3 * (3 * i + 100)));
  });

  test('sub-buffers of one parent lie at their offsets', () => {
    const stride = alignment / 4;
    const expected = counting(4 * stride);
    const parent = rig.buffer(expected);
    const parts = [3, 1, 2].map((index) => subBuffer(parent, index * alignment, 20));
    const other = rig.buffer(counting(5));
    rig.launch(rig.kernel('add', parts), [5]);
    rig.launch(rig.kernel('add', [other, other, parts[0]]), [5]);
    for (let i = 0; i < 5; i++) {
      expected[2 * stride + i] = 4 * stride + 2 * i;
      expected[3 * stride + i] = 2 * i;
    }
    expect(rig.read(parent, Int32Array, expected.length)).toEqual(expected);
  });

  test('pointers into one buffer compare as such', () => {
    const [buffer, other, out] = [64, 64, 2].map((length) => rig.buffer(counting(length)));
    rig.launch(rig.kernel('distance_between', [buffer, buffer, out]), [1]);
    expect([...rig.read(out, Int32Array, 2)]).toEqual([0, 1]);
    rig.launch(rig.kernel('distance_between', [buffer, other, out]), [1]);
    expect(rig.read(out, Int32Array, 2)[1]).toBe(0);
  });

  test('a buffer argument is null, then not', () => {
    const out = rig.buffer(new Int32Array(1));
    const results = [null, rig.buffer(Int32Array.of(7)), null].map((maybe) => {
      rig.launch(rig.kernel('choose', [maybe, out]), [1]);
      return rig.read(out, Int32Array, 1)[0];
    });
    expect(results).toEqual([-1, 7, -1]);
  });

  test('each of many launches has the values of its own time', () => {
    const state = rig.buffer(new Uint32Array(1));
    const kernel = rig.kernel('mix_in', [state]);
    let expected = 0;
    for (let i = 0; i < 3000; i++) {
      cl.setKernelArg(kernel, 1, 'uint', i >> 1);
      rig.launch(kernel, [1]);
      expected = (Math.imul(expected, 31) + (i >> 1)) >>> 0;
    }
    expect(rig.read(state, Uint32Array, 1)[0]).toBe(expected);
  });

  test('values of mixed sizes fill more than a few words', () => {
    const outs = [1, 2].map((n) => {
      const out = rig.buffer(new Int32Array(19));
      const vectors = [n, 100 * n].map((from) => [...counting(16, from)]);
      const args = [out, -n, vectors[0], -300 * n, vectors[1], n * 2 ** 33];
      rig.launch(rig.kernel('wide', args), [1]);
      return [n, out];
    });
    for (const [n, out] of outs) {
      expect([...rig.read(out, Int32Array, 19)]).toEqual([
        ...numbered(16, (i) => 101 * n + 2 * i),
        -n,
        -300 * n,
        2 * n,
      ]);
    }
  });

  test('a kernel reads and writes 32 buffers', () => {
    const lengthOf = (i) => 5 + ((i * 7) % 32);
    const buffers = numbered(32, (i) => rig.buffer(counting(lengthOf(i), 100 * i)));
    const kernel = rig.kernel('many', buffers);
    rig.launch(kernel, [5]);
    rig.launch(kernel, [5]);
    buffers.forEach((buffer, i) => {
      const added = (at) => (i % 2 === 1 && at < 5 ? 2 * (100 * (i - 1) + at) : 0);
      const expected = counting(lengthOf(i), 100 * i).map((value, at) => value + added(at));
      expect(rig.read(buffer, Int32Array, lengthOf(i))).toEqual(expected);
    });
  });
});

test('a kernel can ask for its offsets in a loop', () => {
  const program = rig.build(`kernel void digits(global uint *out) {
    uint number = 0;
    for (int axis = 0; axis < 3; axis++) number = 10 * number + get_global_offset(axis);
    *out = number;
  }`);
  const out = rig.buffer(new Uint32Array(1));
  rig.launch(rig.kernel('digits', [out], program), [1, 1, 1], { offset: [4, 5, 6] });
  expect([...rig.read(out, Uint32Array, 1)]).toEqual([456]);
});
