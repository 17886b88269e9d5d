// The sub-group functions and queries, against their definitions in the specification.
import cl from 'strictcl';
import { describe, expect, test } from 'vitest';
import { arrayTypes } from '../../../harness/array-types.mjs';
import { Chance } from '../../../harness/chance.mjs';
import { buildKernel, reportOf } from '../../../harness/opencl.mjs';
import { hasDoubles, integerTypes, isNative, opened, run } from './harness.mjs';

const range = (length, f = (at) => at) => Array.from({ length }, (_, at) => f(at));
const requiring = (size) => (size ? `__attribute__((intel_reqd_sub_group_size(${size})))` : '');
const ask = (kernel, param, ...rest) => cl.getKernelSubGroupInfo(kernel, opened.device, param, ...rest);
const emptyKernel = (size, more = '') => buildKernel(opened, `${requiring(size)} ${more} kernel void k() {}`);
const sizeOf = (required) => ask(emptyKernel(required), cl.KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, [64]);
const wordsOf = (bytes) => [...new BigUint64Array(Uint8Array.from(bytes).buffer)].map(Number);

/** Leaves the last sub-group of every size partly empty. */
const GROUP = 43;

/**
 * Runs each `[expression, expected]` in two groups, and names the first wrong result of each. `expected` is given the
 * lane, the `x` of each lane, with holes for those that `isActive` refuses, and the size. Undefined accepts anything.
 */
function mismatches({ type, required, values, isActive = () => true, local = GROUP, options }, cases) {
  const [size, items] = [sizeOf(required), 2 * local];
  const stored = type === 'half' ? 'float' : type;
  const typed = (list) => arrayTypes[stored].from(list, stored.endsWith('long') ? BigInt : Number);
  const [inputs, results] = [range(items, values), typed(range(items * cases.length, () => 0))];
  const source = `${requiring(required)}
    kernel void test(global ${stored} *results, global ${stored} *inputs, global int *active) {
      uint i = get_global_id(0), lane = get_sub_group_local_id();
      ${type} x = inputs[i];
      if (active[i]) { ${cases.map(([code], at) => `results[i * ${cases.length} + ${at}] = ${code};`).join('\n')} }
    }`;
  const active = Int32Array.from(range(items, isActive));
  run(source, [results, typed(inputs), active], { global: items, local }, options);

  return cases.flatMap(([code, expected], column) => {
    for (const item of range(items).filter((each) => active[each])) {
      const lane = (item % local) % size;
      const count = Math.min(size, local - (item % local) + lane);
      const lanes = range(count, (at) => (active[item - lane + at] ? inputs[item - lane + at] : undefined));
      const [actual, wanted] = [results[item * cases.length + column], expected(lane, lanes, size)];
      if (wanted !== undefined && actual !== typed([wanted])[0])
        return [`${code} of ${type} gave ${actual} for ${wanted} in work-item ${item}`];
    }
    return [];
  });
}

const present = (lanes) => lanes.filter((value) => value !== undefined);

function numbersOf(type, chance) {
  const integer = integerTypes.find(({ name }) => name === type);
  const [min, max] = [(a, b) => (a < b ? a : b), (a, b) => (a > b ? a : b)];
  const add = (a, b) => a + b;
  if (!integer) {
    // Sums and products of these are exact in any order, even as halves.
    const values = (at) => chance.pick([1, -1]) * (at % 5 ? 1 : chance.pick([2, 0.5]));
    return {
      values,
      operations: { add: [add, 0], mul: [(a, b) => a * b, 1], min: [min, Infinity], max: [max, -Infinity] },
    };
  }
  return {
    values: () => integer.wrap((BigInt(chance.word()) << 32n) | BigInt(chance.word()) | 1n),
    operations: {
      add: [add, 0n],
      mul: [(a, b) => integer.wrap(a * b), 1n],
      min: [min, integer.max],
      max: [max, integer.min],
      and: [(a, b) => a & b, -1n],
      or: [(a, b) => a | b, 0n],
      xor: [(a, b) => a ^ b, 0n],
    },
  };
}

function arithmetic(prefix, name, [combine, identity], operand = 'x') {
  const fold = (lanes) => present(lanes).reduce(combine, identity);
  return [
    [`${prefix}_reduce_${name}(${operand})`, (_, lanes) => fold(lanes)],
    [`${prefix}_scan_inclusive_${name}(${operand})`, (lane, lanes) => fold(lanes.slice(0, lane + 1))],
    [`${prefix}_scan_exclusive_${name}(${operand})`, (lane, lanes) => fold(lanes.slice(0, lane))],
  ];
}

const bitsOf = (lanes, holds) =>
  lanes.reduce((bits, x, at) => (x !== undefined && holds(x, at) ? bits + 2 ** at : bits), 0);

// Only our own devices are sure to have these sizes, and to make sub-groups of consecutive work-items.
describe.skipIf(isNative)('sub-groups', () => {
  // Sizes that are the adapter's own, below it and above it. Null requires none.
  const shapes = [
    ['int', null],
    ['uint', 4],
    ['float', 16],
    ['ulong', null],
    ['char', 8],
    ['half', null],
    ...(hasDoubles ? [['double', 4]] : []),
  ];

  test.each(shapes)('reduce, scan and shuffle %s with a required size of %s', (type, required) => {
    const { values, operations } = numbersOf(type, new Chance(1));
    const cases = [
      ...['add', 'min', 'max'].flatMap((name) => arithmetic('sub_group', name, operations[name])),
      ['sub_group_broadcast(x, 2)', (_, lanes) => lanes[2]],
      [`sub_group_broadcast((${type}3)((${type})0, (${type})1, x), 1).z`, (_, lanes) => lanes[1]],
      ['sub_group_shuffle(x, lane / 2)', (lane, lanes) => lanes[lane >> 1]],
      ['sub_group_shuffle_xor(x, 3)', (lane, lanes) => lanes[lane ^ 3]],
      ['sub_group_shuffle_up(x, 2)', (lane, lanes) => lanes[lane - 2]],
      ['sub_group_shuffle_down(x, 1)', (lane, lanes) => lanes[lane + 1]],
      ['sub_group_rotate(x, -1)', (lane, lanes, size) => lanes[(lane + size - 1) % size]],
      ['sub_group_clustered_rotate(x, 3, 4)', (lane, lanes) => lanes[(lane & ~3) + ((lane + 3) % 4)]],
    ];
    expect(mismatches({ type, required, values }, cases)).toEqual([]);
  });

  test.each(shapes)('only active work-items count in %s with a required size of %s', (type, required) => {
    const chance = new Chance(2);
    const { values, operations } = numbersOf(type, chance);
    const cases = [
      ...Object.entries(operations).map(
        ([name, operation], at) => arithmetic('sub_group_non_uniform', name, operation)[at % 3],
      ),
      ['sub_group_broadcast_first(x)', (_, lanes) => present(lanes)[0]],
      ['sub_group_non_uniform_broadcast(x, 1)', (_, lanes) => lanes[1]],
      ['sub_group_non_uniform_all_equal(x) != 0', (_, lanes) => Number(new Set(present(lanes)).size === 1)],
      [
        'sub_group_clustered_reduce_add(x, 2)',
        (lane, lanes) => present(lanes.slice(lane & ~1, (lane & ~1) + 2)).reduce(...operations.add),
      ],
    ];
    expect(mismatches({ type, required, values, isActive: () => chance.oneIn(2) }, cases)).toEqual([]);
  });

  test.each([
    [null, ''],
    [32, ''],
    [8, '-cl-opt-disable'],
  ])('full ones reduce and vote with a required size of %s %s', (required, options) => {
    const { values, operations } = numbersOf('int', new Chance(3));
    const cases = [
      ...arithmetic('sub_group', 'add', operations.add),
      ['sub_group_any(x % 7 == 0) != 0', (_, lanes) => Number(lanes.some((x) => x % 7n === 0n))],
      ['sub_group_all(x % 9) != 0', (_, lanes) => Number(lanes.every((x) => x % 9n !== 0n))],
    ];
    expect(mismatches({ type: 'int', required, values, local: 64, options }, cases)).toEqual([]);
  });

  test.each([null, 4, 32])('ballots and votes with a required size of %s', (required) => {
    const chance = new Chance(4);
    const mask = (holds) => (lane, _, size) => bitsOf(range(size), (at) => holds(at, lane));
    const count = (lanes) => present(lanes).filter(Boolean).length;
    const PATTERN = '(uint4)(0xa6666666, ~0u, 0, 1)';
    const inPattern = (size) => range(size).filter((at) => (0xa6666666 >>> at) & 1);
    const logical = {
      and: [(a, b) => a & +!!b, 1],
      or: [(a, b) => a | +!!b, 0],
      xor: [(a, b) => a ^ +!!b, 0],
    };
    const cases = [
      ['sub_group_ballot(x).x', (_, lanes) => bitsOf(lanes, Boolean)],
      ['sub_group_ballot(1).y', () => 0],
      ['sub_group_elect() != 0', (lane, lanes) => Number(present(lanes.slice(0, lane)).length === 0)],
      ['sub_group_non_uniform_any(x) != 0', (_, lanes) => Number(present(lanes).some(Boolean))],
      ['sub_group_non_uniform_all(x) != 0', (_, lanes) => Number(present(lanes).every(Boolean))],
      [
        'sub_group_ballot_inclusive_scan(sub_group_ballot(x))',
        (lane, lanes) => count(lanes.slice(0, lane + 1)),
      ],
      ['sub_group_ballot_exclusive_scan(sub_group_ballot(x))', (lane, lanes) => count(lanes.slice(0, lane))],
      [`sub_group_ballot_bit_count(${PATTERN})`, (_, __, size) => inPattern(size).length],
      [`sub_group_ballot_find_lsb(${PATTERN})`, (_, __, size) => inPattern(size)[0]],
      [`sub_group_ballot_find_msb(${PATTERN})`, (_, __, size) => inPattern(size).at(-1)],
      [
        `sub_group_inverse_ballot(${PATTERN}) != 0`,
        (lane, _, size) => Number(inPattern(size).includes(lane)),
      ],
      [`sub_group_ballot_bit_extract(${PATTERN}, lane % 2) != 0`, (lane) => lane % 2],
      ['get_sub_group_eq_mask().x', mask((at, lane) => at === lane)],
      ['get_sub_group_lt_mask().x', mask((at, lane) => at < lane)],
      ['get_sub_group_le_mask().x', mask((at, lane) => at <= lane)],
      ['get_sub_group_gt_mask().x', mask((at, lane) => at > lane)],
      ['get_sub_group_ge_mask().x', mask((at, lane) => at >= lane)],
      ...Object.entries(logical).map(
        ([name, operation], at) =>
          arithmetic('sub_group_non_uniform', `logical_${name}`, operation, '(int)x')[2 - at],
      ),
    ];
    const job = {
      type: 'uint',
      required,
      values: () => chance.pick([0, 2, 5]),
      isActive: () => !chance.oneIn(3),
    };
    expect(mismatches(job, cases)).toEqual([]);
  });

  test.each([null, 16])('a required size of %s divides uneven groups of three dimensions', (required) => {
    const [global, local, size] = [[7, 3, 3], [5, 3, 2], sizeOf(required)];
    const results = new Uint32Array(8 * 63);
    const source = `${requiring(required)} kernel void test(global uint8 *results) {
      uint first = sub_group_broadcast((uint)get_local_linear_id(), 0);
      results[get_global_linear_id()] = (uint8)(get_sub_group_id(), get_sub_group_local_id(), get_sub_group_size(),
        get_max_sub_group_size(), get_num_sub_groups(), get_enqueued_num_sub_groups(), sub_group_reduce_add(1), first);
    }`;
    run(source, [results], { global, local, offset: [1, 2, 3] }, '-cl-std=CL3.0');
    const expected = range(63, (at) => {
      const [x, y, z] = [at % 7, Math.floor(at / 7) % 3, Math.floor(at / 21)];
      const [width, depth] = [x < 5 ? 5 : 2, z < 2 ? 2 : 1];
      const [item, items] = [((z % 2) * 3 + y) * width + (x % 5), width * 3 * depth];
      const first = item - (item % size);
      const own = Math.min(size, items - first);
      return [
        first / size,
        item - first,
        own,
        size,
        Math.ceil(items / size),
        Math.ceil(30 / size),
        own,
        first,
      ];
    });
    expect([...results]).toEqual(expected.flat());
  });

  test.each([
    ['local', null],
    ['global', 16],
  ])('a barrier on %s memory serves sub-groups that go round unequally often', (space, required) => {
    const size = sizeOf(required);
    const cells = Int32Array.from(range(64));
    const source = `${requiring(required)} kernel void test(global int *cells) {
      local int shared[64];
      uint i = get_local_id(0), lane = get_sub_group_local_id();
      ${space} int *row = ${space === 'local' ? 'shared' : 'cells'} + i - lane;
      int x = cells[i];
      for (uint round = 0; round <= get_sub_group_id(); round++) {
        row[lane] = x;
        sub_group_barrier(CLK_${space.toUpperCase()}_MEM_FENCE);
        x = row[(lane + 1) % get_sub_group_size()];
        sub_group_barrier(CLK_${space.toUpperCase()}_MEM_FENCE, memory_scope_sub_group);
      }
      cells[i] = x;
    }`;
    run(source, [cells], { global: 64, local: 64 }, '-cl-std=CL3.0');
    expect([...cells]).toEqual(range(64, (i) => i - (i % size) + ((i + Math.floor(i / size) + 1) % size)));
  });

  test('a reduction in two stages mixes them with barriers of the group', () => {
    const totals = new Int32Array(2);
    const source = `${requiring(16)} kernel void test(global int *totals) {
      local int parts[16];
      int total = 0;
      for (int round = 0; round < 3 + get_group_id(0); round++) {
        int part = sub_group_reduce_add((int)get_local_id(0));
        if (get_sub_group_local_id() == 0) parts[get_sub_group_id()] = part;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (get_sub_group_id() == 0)
          total += sub_group_reduce_add(get_local_id(0) < get_num_sub_groups() ? parts[get_local_id(0)] : 0);
        barrier(CLK_LOCAL_MEM_FENCE);
      }
      if (get_local_id(0) == 0) totals[get_group_id(0)] = total;
    }`;
    run(source, [totals], { global: 200, local: 100 });
    expect([...totals]).toEqual([3 * 4950, 4 * 4950]);
  });

  test.each([null, 16])('a pointer can be passed on as a number, with a required size of %s', (required) => {
    const [even, odd] = [new Int32Array(4), new Int32Array(4)];
    const source = `${requiring(required)} kernel void test(global int *even, global int *odd) {
      size_t i = get_local_id(0);
      global int *own = (i % 2 ? odd : even) + i;
      *(global int *)sub_group_shuffle_xor((uintptr_t)own, 1) = 10 + i;
    }`;
    run(source, [even, odd], { global: 4, local: 4 });
    expect([[...even], [...odd]]).toEqual([
      [11, 0, 13, 0],
      [0, 10, 0, 12],
    ]);
  });

  test('the queries follow a required size', () => {
    const kernel = emptyKernel(16);
    const most = cl.getKernelWorkGroupInfo(kernel, opened.device, cl.KERNEL_WORK_GROUP_SIZE);
    expect(wordsOf(cl.getDeviceInfo(opened.device, cl.DEVICE_SUB_GROUP_SIZES_INTEL))).toEqual([4, 8, 16, 32]);
    expect(cl.getDeviceInfo(opened.device, cl.DEVICE_MAX_NUM_SUB_GROUPS)).toBe(most / 4);
    expect(wordsOf(ask(kernel, cl.KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL))).toEqual([16]);
    expect(wordsOf(ask(emptyKernel(null), cl.KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL))).toEqual([0]);
    expect(cl.getKernelWorkGroupInfo(kernel, opened.device, cl.KERNEL_SPILL_MEM_SIZE_INTEL)).toHaveLength(8);
    expect(cl.getKernelInfo(kernel, cl.KERNEL_ATTRIBUTES)).toBe('intel_reqd_sub_group_size(16)');
    expect(ask(kernel, cl.KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, [8, 5])).toBe(16);
    expect(ask(kernel, cl.KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, [8, 5])).toBe(3);
    expect(ask(kernel, cl.KERNEL_MAX_NUM_SUB_GROUPS)).toBe(most / 16);
    expect(ask(kernel, cl.KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, [3], 2)).toEqual([48, 1]);
    expect(ask(kernel, cl.KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, [most], 2)).toEqual([0, 0]);
    const shaped = emptyKernel(8, '__attribute__((reqd_work_group_size(4, 4, 1)))');
    expect(ask(shaped, cl.KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, [2])).toEqual([4, 4, 1]);
    expect(cl.getExtensionFunctionAddress('clGetKernelSubGroupInfoKHR')).toBe(cl.getKernelSubGroupInfo);
  });

  test.runIf(process.env.STRICTCL_BACKEND === 'webgpu')(
    'a launch says so if they find no local memory',
    () => {
      const words = cl.getDeviceInfo(opened.device, cl.DEVICE_LOCAL_MEM_SIZE)[1] / 4;
      const source = `kernel void test(global int *p) {
      local int all[${words}];
      all[*p] = 1;
      for (int i = 0; i < *p; i++) sub_group_barrier(CLK_LOCAL_MEM_FENCE);
      *p = all[1];
    }`;
      expect(reportOf(opened, { source, args: [new Int32Array(1)], global: 1 })).toMatch(
        /local memory.*its sub-group functions need some/,
      );
    },
  );

  test('a size that the device lacks fails the build', () => {
    expect(() => emptyKernel(64)).toThrow('the device has no sub-groups of 64, only of 4, 8, 16, 32');
    expect(() => emptyKernel(8, requiring(16))).toThrow(
      'conflicts with the earlier intel_reqd_sub_group_size(8)',
    );
  });

  test('cl_khr_subgroups is not listed, as no progress is promised, but may be enabled', () => {
    expect(cl.getDeviceInfo(opened.device, cl.DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS)).toBe(false);
    expect(cl.getDeviceInfo(opened.device, cl.DEVICE_EXTENSIONS).split(' ')).not.toContain(
      'cl_khr_subgroups',
    );
    const result = new Int32Array(1);
    const source = `#pragma OPENCL EXTENSION cl_khr_subgroups : enable
      kernel void test(global int *result) { *result = sub_group_reduce_add(__opencl_c_subgroups); }`;
    run(source, [result], { global: 3, local: 3 }, '-cl-std=CL3.0 -Werror');
    expect(result[0]).toBe(3);
  });

  test("a program's own stand-ins for the functions are the ones that it calls", () => {
    const result = new Int32Array(1);
    const source = `float sub_group_reduce_add(float x) { return x + 5; }
      int get_sub_group_size(void) { return 100; }
      kernel void test(global int *result) { *result = sub_group_reduce_add(1) + get_sub_group_size(); }`;
    run(source, [result], 1);
    expect(result[0]).toBe(106);
  });
});
