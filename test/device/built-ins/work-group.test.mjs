// Atomics, work-item queries and copies by a whole group.
import { expect, test } from 'vitest';
import { isNative, run } from './harness.mjs';

const range = (length, f) => Array.from({ length }, (_, at) => f(at));

test.each(['global', 'local'])('atomics on %s memory lose no update', (space) => {
  const cells = Int32Array.of(0, 0, 0, 0, 0, 0, -1, 0, 0, 0, 0, 0, 0);
  const source = `kernel void test(global int *cells) {
    local int shared[13];
    int i = get_local_id(0);
    if (i < 13) shared[i] = cells[i];
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    volatile ${space} int *p = ${space === 'local' ? 'shared' : 'cells'};
    atomic_add(p, i);
    atomic_sub(p + 1, i);
    atomic_inc(p + 2);
    atomic_dec(p + 3);
    atomic_min(p + 4, 9 - i);
    atomic_max((volatile ${space} uint *)p + 5, (uint)(9 - i));
    atomic_and(p + 6, ~(1 << i % 8));
    atomic_or(p + 7, 1 << i % 8);
    atomic_xor(p + 8, i + 1);
    atom_add(p + 9, atomic_cmpxchg(p + 10, 0, 7) == 0);
    atomic_add(p + 11, (int)atomic_xchg((volatile ${space} float *)p + 12, 2.0f));
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (i < 13) cells[i] = p[i];
  }`;
  run(source, [cells], { global: 64, local: 64 });
  expect([...cells]).toEqual([2016, -2016, 64, -64, -54, -1, -256, 255, 64, 1, 7, 126, 0x40000000]);
});

test('the functions of OpenCL C 3.0', () => {
  const cells = new Int32Array(9);
  const source = `#define RELAXED memory_order_relaxed, memory_scope_work_group
  kernel void test(global int *cells) {
    local atomic_int sum, lowest, owner;
    local atomic_flag flag;
    int i = get_local_linear_id(), expected = 0;
    if (i == 0) {
      atomic_init(&sum, 5);
      atomic_store_explicit(&lowest, 99, RELAXED);
      atomic_init(&owner, 0);
      atomic_flag_clear_explicit(&flag, RELAXED);
    }
    work_group_barrier(CLK_LOCAL_MEM_FENCE);
    atomic_fetch_add_explicit(&sum, i, RELAXED);
    atomic_fetch_min_explicit(&lowest, -i, RELAXED);
    global atomic_int *counts = (global atomic_int *)cells;
    atomic_fetch_add_explicit(counts, (int)atomic_flag_test_and_set_explicit(&flag, RELAXED), RELAXED);
    bool won = atomic_compare_exchange_strong_explicit(&owner, &expected, 3, memory_order_relaxed, RELAXED);
    atomic_fetch_add_explicit(counts + 1, won ? 1000 : expected, RELAXED);
    work_group_barrier(CLK_LOCAL_MEM_FENCE, memory_scope_work_group);
    if (i != 23) return;
    cells[2] = atomic_load_explicit(&sum, RELAXED);
    cells[3] = atomic_exchange_explicit(&lowest, 0, RELAXED);
    cells[4] = get_global_linear_id();
    cells[5] = get_enqueued_local_size(1);
    cells[6] = ctz(i + 1);
    cells[7] = ctz((uchar)(i - 23));
    cells[8] = ctz((long)i << 40);
  }`;
  run(source, [cells], { global: [4, 3, 2], local: [4, 3, 2] }, '-cl-std=CL3.0');
  expect([...cells]).toEqual([23, 1069, 281, -23, 23, 3, 3, 8, 40]);
});

// PoCL 3.1 gives sizes of 0.
test.skipIf(isNative)('beyond the dimensions of a range, sizes are 1 and ids are 0', () => {
  const cells = Int32Array.of(1, 2, 3, 1000);
  const source = `kernel void test(global int *cells) {
    uint d = cells[get_global_id(0)];
    cells[get_global_id(0)] = 10 * get_global_size(d) * get_local_size(d) * get_num_groups(d) + get_work_dim() +
                              get_global_id(d) + get_local_id(d) + get_group_id(d) + get_global_offset(d);
  }`;
  run(source, [cells], { global: 4, local: 2 });
  expect([...cells]).toEqual([11, 11, 11, 11]);
});

test('a group copies to and from local memory, with strides', () => {
  const input = Uint8Array.from(range(400, (at) => at * 7));
  const output = new Uint8Array(400);
  const source = `kernel void test(global uchar2 *output, global const uchar2 *input) {
    local uchar2 tile[50];
    size_t start = 100 * get_group_id(0);
    prefetch(input + start, 100);
    event_t event = async_work_group_copy(tile, input + start, 20, 0);
    event = async_work_group_strided_copy(tile + 20, input + start, 30, 3, event);
    wait_group_events(1, &event);
    event = async_work_group_strided_copy(output + start, tile, 50, 2, 0);
    wait_group_events(1, &event);
  }`;
  run(source, [output, input], { global: [8, 3], local: [4, 3] });
  const sourceOf = (slot) => (slot < 20 ? slot : 3 * (slot - 20));
  const expected = range(400, (at) => {
    const [start, element] = [at - (at % 200), (at % 200) >> 1];
    return element % 2 ? 0 : input[start + 2 * sourceOf(element / 2) + (at % 2)];
  });
  expect([...output]).toEqual(expected);
});

// NVIDIA's OpenCL leaves the fourth lane out.
test.skipIf(isNative)('a group copies vectors of three lanes as those of four', () => {
  const input = Int32Array.from(range(16, (at) => at + 1));
  const output = new Int32Array(16);
  const source = `kernel void test(global int3 *output, global const int3 *input) {
    local int3 tile[4];
    event_t event = async_work_group_copy(tile, input, 4, 0);
    wait_group_events(1, &event);
    event = async_work_group_copy(output, tile, 4, 0);
    wait_group_events(1, &event);
  }`;
  run(source, [output, input], { global: 2, local: 2 });
  expect(output).toEqual(input);
});
