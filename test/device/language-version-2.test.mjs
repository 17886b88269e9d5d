// The features that came with OpenCL C 2.0. Each part runs where the device has its feature.
import { readFileSync } from 'node:fs';
import cl from 'strictcl';
import { describe, expect, test } from 'vitest';
import { openRig } from '../../harness/rig.mjs';

const rig = openRig();
const isOurs = cl.getDeviceInfo(rig.device, cl.DEVICE_VERSION).includes('strictcl');
const has = (feature) =>
  rig.info(cl.DEVICE_OPENCL_C_FEATURES).some(({ name }) => name === `__opencl_c_${feature}`);

/** Launches `k` with a buffer of these values and more arguments, and gives the values back. */
function run(program, values, { global = [1], local, more = [], name = 'k' } = {}) {
  const buffer = rig.buffer(values);
  rig.launch(rig.kernel(name, [buffer, ...more], program), global, { local });
  return [...rig.read(buffer, values.constructor, values.length)];
}
const build = (source, version = 'CL3.0') => rig.build(source, `-cl-std=${version}`);

describe.skipIf(!has('generic_address_space'))('generic pointers', () => {
  // PoCL 7.1 and Intel's runtime take a pointer that is chosen at run time for a global one.
  test.skipIf(process.env.STRICTCL_BACKEND === 'native').each(['CL2.0', 'CL3.0'])(
    'reach each space, and tell which, in %s',
    (version) => {
      const program = build(
        `int space(generic int *p) { return to_global(p) ? 1 : to_local(p) ? 2 : to_private(p) ? 3 : 0; }
       void bump(int *p) { *p += 10 * space(p); }
       kernel void k(global int *out, int turn) {
         local int shared;
         int own = 3;
         shared = 2;
         int *all[] = { out, &shared, &own };
         for (int i = 0; i < 3; i++) bump(all[(i + turn) % 3]);
         out[1] = shared, out[2] = own, out[3] = space(NULL);
         out[4] = (get_fence(all[0]) & CLK_GLOBAL_MEM_FENCE) && (get_fence(all[1]) & CLK_LOCAL_MEM_FENCE);
         out[5] = *(global int *)all[0];
       }`,
        version,
      );
      expect(run(program, Int32Array.of(1, 0, 0, 9, 0, 0), { more: [1] })).toEqual([11, 22, 33, 0, 1, 11]);
    },
  );

  test('serve atomics, vector accesses and results of math functions', () => {
    const program = build(`
      kernel void k(global int *out, int first) {
        local atomic_int shared;
        atomic_int own;
        atomic_init(&shared, 5), atomic_init(&own, 7);
        atomic_int *all[] = { (global atomic_int *)out, &shared, &own };
        for (int i = 0; i < 3; i++) {
          atomic_int *p = all[(i + first) % 3];
          atomic_fetch_add_explicit(p, 100, memory_order_relaxed, memory_scope_work_group);
          int expected = 107;
          atomic_compare_exchange_strong_explicit(p, &expected, -1, memory_order_relaxed, memory_order_relaxed, memory_scope_work_group);
        }
        int *rest = out + 1;
        vstore2((int2)(atomic_load_explicit(&shared, memory_order_relaxed, memory_scope_work_group),
                       atomic_load_explicit(&own, memory_order_relaxed, memory_scope_work_group)), 0, rest);
        frexp(8.0f, rest + 2);
      }`);
    expect(run(program, Int32Array.of(1, 0, 0, 0), { more: [2] })).toEqual([101, 105, -1, 4]);
  });
});

describe.skipIf(!has('program_scope_global_variables'))('program-scope variables', () => {
  const source = `
    int count = 40;
    global short table[3] = { 1, 2, 3 };
    global short *cursor = &table[1];
    constant char *global word = "xyz";
    static long untouched;
    int next(void) { static int calls; return ++calls; }
    kernel void k(global int *out) { out[0] = ++count, out[1] = next(), *cursor++ += 10; }
    kernel void look(global int *out) {
      out[0] = count, out[1] = table[1], out[2] = table[2], out[3] = word[1], out[4] = untouched;
    }`;

  test('start with their values, pointers too, and last between launches and kernels', () => {
    const program = build(source);
    expect(run(program, new Int32Array(2))).toEqual([41, 1]);
    expect(run(program, new Int32Array(2))).toEqual([42, 2]);
    expect(run(program, new Int32Array(5), { name: 'look' })).toEqual([42, 12, 13, 'y'.charCodeAt(0), 0]);
    expect(cl.getKernelInfo(cl.createKernel(program, 'k'), cl.KERNEL_NUM_ARGS)).toBe(1);
  });

  test('belong to one program', () => {
    run(build(source), new Int32Array(2));
    expect(run(build(source), new Int32Array(2))).toEqual([41, 1]);
  });

  test('are shared between units if they are external, and else not', () => {
    const units = [
      'int total = 1; static int own = 20; void add(void) { total += own++; }',
      'extern int total; static int own = 5; void add(void); kernel void k(global int *out) { add(); add(); out[0] = total, out[1] = own; }',
    ].map((text) => cl.createProgramWithSource(rig.context, text));
    for (const unit of units) cl.compileProgram(unit, null, '-cl-std=CL3.0');
    expect(run(cl.linkProgram(rig.context, null, '', units), new Int32Array(2))).toEqual([42, 5]);
  });

  test.skipIf(!has('atomic_scope_device'))('can count all work-items', () => {
    const program = build(`
      atomic_int tickets = ATOMIC_VAR_INIT(0);
      kernel void k(global int *out) { out[atomic_fetch_add_explicit(&tickets, 1, memory_order_relaxed)] = 1; }`);
    expect(run(program, new Int32Array(1000), { global: [1000] })).toEqual(Array(1000).fill(1));
  });
});

describe.skipIf(!has('work_group_collective_functions'))('work-group functions', () => {
  const source = `
    kernel void k(global int *data) {
      global int *own = data + 6 * (get_group_id(0) * get_local_size(0) * get_local_size(1) + get_local_linear_id());
      int x = own[0];
      own[0] = work_group_reduce_add(x);
      own[1] = work_group_scan_exclusive_add((long)x);
      own[2] = work_group_scan_inclusive_max((float)x);
      own[3] = work_group_scan_exclusive_min(x);
      own[4] = work_group_broadcast(x, get_local_size(0) - 1, get_local_size(1) - 1);
      own[5] = 2 * !!work_group_any(x == -50) + !!work_group_all(x > -50);
    }`;

  test.each([
    [1, 1],
    [7, 1],
    [64, 1],
    [65, 1],
    [13, 11],
    [16, 16],
  ])('in groups of %i x %i', (width, height) => {
    const size = width * height;
    const inputs = Array.from({ length: 2 * size }, (_, at) => ((at * 37) % 101) - 50);
    const expected = inputs.flatMap((x, at) => {
      const group = inputs.slice(at - (at % size)).slice(0, size);
      const before = group.slice(0, at % size);
      const sum = (list) => list.reduce((a, b) => a + b, 0);
      const votes = group.includes(-50) ? 2 : 1;
      return [
        sum(group),
        sum(before),
        Math.max(x, ...before),
        Math.min(2 ** 31 - 1, ...before),
        group.at(-1),
        votes,
      ];
    });
    const data = Int32Array.from(inputs.flatMap((x) => [x, 0, 0, 0, 0, 0]));
    expect(run(build(source), data, { global: [2 * width, height], local: [width, height] })).toEqual(
      expected,
    );
  });
});

test.skipIf(!has('read_write_images'))('a kernel reads back what it has written to an image', () => {
  const program = build(`
    kernel void k(global int *out, read_write image2d_t image) {
      int2 at = (int2)(get_global_id(0), 0);
      write_imageui(image, at, 2 * read_imageui(image, at));
      atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel, memory_scope_work_item);
      out[at.x] = read_imageui(image, at).y;
    }`);
  const format = { channel_order: cl.RGBA, channel_data_type: cl.UNSIGNED_INT8 };
  const shape = { type: cl.MEM_OBJECT_IMAGE2D, width: 2, height: 1 };
  const image = cl.createImage(
    rig.context,
    cl.MEM_COPY_HOST_PTR,
    format,
    shape,
    Uint8Array.of(1, 2, 3, 4, 5, 6, 7, 8),
  );
  expect(run(program, new Int32Array(2), { global: [2], more: [image] })).toEqual([4, 12]);
});

test.skipIf(!isOurs)('an atomic that releases publishes the stores before it', () => {
  const program = build(`kernel void k(global int *out, global int *parts) {
      parts[get_global_id(0)] = get_global_id(0) + 1;
      int before = atomic_fetch_add_explicit((global atomic_int *)out, 1, memory_order_acq_rel, memory_scope_device);
      if (before == get_global_size(0) - 1) for (int i = 0; i <= before; i++) out[1] += parts[i];
    }`);
  const parts = rig.buffer(new Int32Array(4096));
  expect(run(program, new Int32Array(2), { global: [4096], local: [64], more: [parts] })).toEqual([
    4096,
    (4096 * 4097) / 2,
  ]);
});

test.skipIf(process.env.STRICTCL_BACKEND !== 'cpu')('atomics that name no order', () => {
  const program = build(`kernel void k(global int *out) {
    global atomic_int *cells = (global atomic_int *)out;
    int expected = 5;
    atomic_store(cells, 3);
    atomic_fetch_add(cells, 2);
    out[1] = atomic_compare_exchange_strong(cells, &expected, 9);
    out[2] = atomic_exchange(cells, atomic_load(cells) + 1);
    atomic_flag_clear((global atomic_flag *)(out + 3));
    out[4] = atomic_flag_test_and_set((global atomic_flag *)(out + 3));
  }`);
  expect([...run(program, new Int32Array(5).fill(7))]).toEqual([10, 1, 9, 1, 0]);
});

describe.skipIf(!isOurs)("the manual's table of features", () => {
  const page = readFileSync(new URL('../../docs/kernel-language.md', import.meta.url), 'utf8');
  const rows = [...page.matchAll(/^\|[^|]*\| `((?:cl_|__opencl_c_)\w+)` \| (yes|no) \| (yes|no) \|$/gm)];

  test('says which macros the device defines', () => {
    expect(rows.length).toBeGreaterThan(10);
    const lines = rows.map(([, macro], at) => `#ifdef ${macro}\nout[${at}] = 1;\n#endif`);
    const defined = run(
      build(`kernel void k(global int *out) {\n${lines.join('\n')}\n}`),
      new Int32Array(rows.length),
    );
    const column = process.env.STRICTCL_BACKEND === 'cpu' ? 3 : 2;
    expect(rows.map(([, macro], at) => [macro, defined[at] ? 'yes' : 'no'])).toEqual(
      rows.map((row) => [row[1], row[column]]),
    );
  });
});
