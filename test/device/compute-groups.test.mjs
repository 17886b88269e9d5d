import cl from 'strictcl';
import { ComputeError, Context } from 'strictcl/compute';
import { describe, expect, test } from 'vitest';
import { expectRefusal, holdBack, upTo } from '../support/compute.mjs';
import { isIntel } from '../support/drivers.mjs';

const context = new Context();
const queue = context.createQueue();
const plain = context.buildProgram(
  `typedef float real;
  typedef struct { char tag; float2 scale; int shifts[2]; } Settings;
  kernel void add(global const float *a, global const float *b, global real *sum) {
    size_t i = get_global_id(0);
    sum[i] = a[i] + b[i];
  }
  kernel void count(global int *grid, int width) { grid[get_global_id(1) * width + get_global_id(0)] += STEP; }
  kernel void unpack(global float *out, Settings s, long big, int2 pair) {
    out[0] = s.tag; out[1] = s.scale.y; out[2] = s.shifts[1]; out[3] = big >> 40; out[4] = pair.y;
  }
  kernel void invert(read_only image2d_t from, write_only image2d_t to) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imageui(to, at, 255 - read_imageui(from, at));
  }`,
  { defines: { STEP: 1 } },
);
const { add, count, unpack, invert } = plain.kernels;
const { mirror, sizes } = context.buildProgram(`
  kernel void mirror(global int *data, local int *tile) {
    tile[get_local_id(0)] = data[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    data[get_global_id(0)] = tile[get_local_size(0) - 1 - get_local_id(0)];
  }
  kernel void sizes(global int *out) { out[get_global_id(0)] = get_global_size(0); }`).kernels;

const ints = (values) => context.createBuffer(Int32Array.from(values));
const zeros = (length) => context.createBuffer(Int32Array, length);
const read = async (place, from = queue) => [...(await from.read(place))];

describe('kernels', () => {
  test('take typed buffers, and results come as typed arrays', async () => {
    const [a, b] = [Float32Array.of(1, 2, 3), Float32Array.of(10, 20, 30)].map((data) =>
      context.createBuffer(data),
    );
    const sum = context.createBuffer(Float32Array, 3);
    queue.parallelFor(3, add(a, b, sum));
    expect(await queue.read(sum)).toEqual(Float32Array.of(11, 22, 33));
  });

  test('take structs as objects, BigInts and vectors', async () => {
    const out = context.createBuffer(Float32Array, 5);
    queue.singleTask(
      unpack(out, { tag: -3, scale: [0, 0.5], shifts: [0, 7] }, 5n << 40n, Float32Array.of(8, 9)),
    );
    expect(await read(out)).toEqual([-3, 0.5, 7, 5, 9]);
  });

  test('take local arrays over an nd-range', async () => {
    const data = ints(upTo(8));
    queue.submit((group) =>
      group.parallelFor({ global: 8, local: 4 }, mirror(group.readWrite(data), group.local(Int32Array, 4))),
    );
    expect(await read(data)).toEqual([3, 2, 1, 0, 7, 6, 5, 4]);
  });

  test('see a range from its first element', async () => {
    const start = cl.getDeviceInfo(context.device, cl.DEVICE_MEM_BASE_ADDR_ALIGN) / 32;
    const data = zeros(start + 4);
    queue.submit((group) => group.parallelFor(2, count(group.readWrite(data.range(start, start + 2)), 0)));
    expect(await read(data.range(start - 1))).toEqual([0, 1, 1, 0, 0]);
    expectRefusal(
      () => queue.parallelFor(1, count(data.range(1), 0)),
      `must start at a multiple of ${start}`,
    );
  });

  test.each([
    [
      [1031, 1],
      [3, 0],
    ],
    [
      [37, 41],
      [0, 0],
    ],
    [
      [1, 67],
      [0, 2],
    ],
    [
      [0, 5],
      [0, 0],
    ],
  ])('visit each item of %j at %j once', async (global, offset) => {
    const [width, height] = global.map((extent, at) => extent + offset[at] + 1);
    const grid = zeros(width * height);
    queue.parallelFor({ global, offset }, count(grid, width));
    const inside = (at, axis) => at >= offset[axis] && at < offset[axis] + global[axis];
    const expected = upTo(width * height, (i) =>
      Number(inside(i % width, 0) && inside(Math.floor(i / width), 1)),
    );
    expect(await read(grid)).toEqual(expected);
  });

  test('that ask for the size of a prime range get all of it', async () => {
    const out = zeros(1031);
    queue.parallelFor(1031, sizes(out));
    expect(new Set(await read(out))).toEqual(new Set([1031]));
  });

  test.each([
    [(f) => add(f, f), /add\(float\* a, float\* b, real\* sum\) takes 3 arguments, but is given 2/],
    [(f) => add(f, zeros(1), f), /\bb\b.* points to float, but is given the int elements of Int32Array/],
    [(f) => add(f, f, zeros(1)), /sum.* points to float/],
    [(f) => add(f, new Float32Array(1), f), /must be from context.createBuffer, but is a Float32Array/],
    [() => count(zeros(1), 1.5), /width.* takes a whole number/],
    [() => count(zeros(1), zeros(1)), /width/],
    [() => mirror(zeros(1), 16), /tile.* must be from group.local/],
    [(f) => unpack(f, { tag: 1, scale: [1, 2] }, 0, [0, 0]), /at \.shifts/],
    [(f) => add(f, f, new Context().createBuffer(Float32Array, 1)), /sum.* belongs to another context/],
    [(f, group) => add(f, f, group.read(f)), /sum.* is not const, so it cannot take a read accessor/],
    [(f, group) => add(group.write(f), f, f), /is only read, but is given a write accessor/],
    [() => add, /call must be a kernel with its arguments/],
  ])('refuse wrong arguments: %#', (callOf, message) => {
    const floats = context.createBuffer(Float32Array, 5);
    expectRefusal(() => queue.submit((group) => group.singleTask(callOf(floats, group))), message);
  });
});

describe('programs', () => {
  test('are specialized once for each set of defines, and load from their binary', async ({ skip }) => {
    const variant = plain.specialize({ STEP: -5 });
    expect(plain.specialize({ STEP: -5 })).toBe(variant);
    skip(isIntel(context), "Intel's runtime tells nothing of the parameters in a binary");
    const loaded = await context.buildProgramAsync(variant.binary);
    const data = zeros(1);
    for (const program of [plain, variant, loaded]) queue.singleTask(program.kernels.count(data, 0));
    expect(await read(data)).toEqual([-9]);
    expectRefusal(() => loaded.specialize({ STEP: 2 }), 'only a program with source');
  });

  test('explain what is wrong in the message', () => {
    expect(() => context.buildProgram('kernel void k() { missing(); }')).toThrow(
      /CL_BUILD_PROGRAM_FAILURE.*missing/s,
    );
    expectRefusal(() => context.buildProgram(Buffer.from('kernel void k(int a) {}')), "encoding 'utf8'");
    expectRefusal(() => plain.kernels.ad, /no kernel "ad", only .*add/);
    expectRefusal(() => plain.specialize({ STEP: '1 -cl-fast-relaxed-math' }), 'defines.STEP must be');
    expectRefusal(() => plain.specialize({ 'A B': 1 }), "not a macro's name");
    expectRefusal(
      () => context.buildProgram('', { define: {} }),
      'has the key "define", but its keys are defines',
    );
  });
});

describe('copies and fills', () => {
  test('cover ranges, rectangles and host arrays', async () => {
    const grid = zeros(12);
    const rect = (origin, size) => grid.rect({ rowLength: 4, origin, size });
    queue.fill(grid.range(8), 9);
    queue.fill(rect([3, 0], [1, 2]), -1);
    queue.copy(Int32Array.of(1, 2, 3, 4), rect([0, 0], [2, 2]));
    expect(await read(grid)).toEqual([1, 2, 0, -1, 3, 4, 0, -1, 9, 9, 9, 9]);

    const other = zeros(6);
    queue.copy(rect([1, 1], [1, 2]), other.range(4));
    queue.copy(rect([0, 0], [1, 2]), other.rect({ rowLength: 2, origin: [1, 0], size: [1, 2] }));
    queue.copy(grid.range(3, 4), other.range(0, 1));
    expect(await read(other)).toEqual([-1, 1, 0, 3, 4, 9]);
    queue.copy(other.range(4), rect([2, 0], [1, 2]));
    expect(await read(rect([2, 0], [2, 2]))).toEqual([4, -1, 9, -1]);
  });

  test('cover images', async () => {
    const shape = { size: [2, 2], channelType: 'UNSIGNED_INT8' };
    const [from, to] = [
      context.createImage({ ...shape, data: Uint8Array.from(upTo(16)) }),
      context.createImage(shape),
    ];
    const pixel = (image, x, y) => image.rect({ origin: [x, y], size: [1, 1] });
    const bytes = context.createBuffer(Uint8Array.of(50, 51, 52, 53, 0, 0, 0, 0));
    queue.parallelFor([2, 2], invert(from, to));
    queue.fill(pixel(to, 1, 0), [1, 2, 3, 4]);
    queue.copy(pixel(from, 1, 1), pixel(to, 0, 1));
    queue.copy(bytes.range(0, 4), pixel(to, 1, 1));
    queue.copy(pixel(from, 1, 0), bytes.range(4));
    expect(await read(to)).toEqual([255, 254, 253, 252, 1, 2, 3, 4, 12, 13, 14, 15, 50, 51, 52, 53]);
    expect(await read(bytes.range(4))).toEqual([4, 5, 6, 7]);
  });

  test('keep contents through prefetches and advice', async () => {
    const data = ints([4, 5]);
    queue.submit((group) => group.advise(data, 'host'));
    queue.submit((group) => group.prefetch(data));
    expect(await read(data)).toEqual([4, 5]);
  });

  test('refuse what does not fit', () => {
    const data = zeros(4);
    expectRefusal(() => queue.copy(data, zeros(5)), 'source has 4 elements, but target has 5');
    expectRefusal(
      () => queue.copy(new Float32Array(4), data),
      'source must be an Int32Array, but is a Float32Array',
    );
    expectRefusal(() => queue.copy(data, context.createBuffer(Float32Array, 4)), 'converts nothing');
    expectRefusal(() => queue.fill(data, 0.5), 'a fill with int takes a whole number');
    expectRefusal(() => data.range(2, 5), "not within the buffer's 4 elements");
    expectRefusal(() => data.rect({ rowLength: 2, origin: [1, 0], size: [2, 1] }), 'is not within [2,2]');
    expectRefusal(() => context.createBuffer(Int32Array, 2 ** 50), 'a buffer holds at most');
    expectRefusal(() => context.createBuffer([1, 2]), 'data must be a typed array, but is an array');
  });
});

describe('reductions', () => {
  test('of integers do not wrap, and take any range', async () => {
    const values = upTo(70_001, (at) => ((at * 7919) % 251) - 100);
    const data = context.createBuffer(Int8Array.from(values.map((value) => Math.min(value, 127))));
    const expected = await read(data.range(3));
    expect(await queue.reduce('sum', data.range(3))).toBe(expected.reduce((sum, value) => sum + value));
    expect(await queue.reduce('sum', data.range(5, 5))).toBe(0);
    await expect(queue.reduce('min', data.range(5, 5))).rejects.toThrow('an empty range has no min');
  });

  test('of floats skip NaN in a maximum, and can stay on the device', async () => {
    const values = Float32Array.from(upTo(5000, (at) => -2 - (at % 97)));
    [values[0], values[4321]] = [Number.NaN, -1.5];
    const [data, results] = [context.createBuffer(values), context.createBuffer(Float32Array, 3)];
    queue.submit((group) => group.reduce('max', data, results.range(1, 2)));
    queue.submit((group) => group.reduce('min', group.read(data), group.write(results.range(2))));
    expect(await read(results)).toEqual([0, -1.5, -98]);
  });
});

describe.each([{ outOfOrder: false }, { outOfOrder: true }])('order with %j', (options) => {
  test('a host task gets its accessors as arrays, and later commands wait for it', async () => {
    const own = context.createQueue(options);
    const [data, out] = [ints([1, 2]), ints([7, 7])];
    own.parallelFor(2, count(data, 0));
    const task = async (from, to) => {
      await new Promise(setImmediate);
      to[0] = from[0] * from[1];
    };
    own.submit((group) => group.hostTask(task, group.read(data), group.write(out)));
    own.parallelFor(2, count(out, 0));
    expect(await read(out, own)).toEqual([7, 8]);
  });

  test('a write that is held back keeps the values that it was given', async () => {
    const own = context.createQueue(options);
    const [data, source] = [zeros(2), Int32Array.of(1, 2)];
    const { open } = holdBack(own, (group) => [group.write(data)]);
    own.copy(source, data);
    source.fill(9);
    open();
    expect(await read(data, own)).toEqual([1, 2]);
  });

  test('an array that a held copy has yet to fill is read after it, and before the next one', async () => {
    const [own, other] = upTo(2, () => context.createQueue(options));
    const [source, target, host] = [ints([7]), zeros(1), new Int32Array(1)];
    const { open } = holdBack(own, (group) => [group.readWrite(source)]);
    own.copy(source, host);
    other.copy(host, target);
    const last = queue.copy(ints([9]), host);
    open();
    await last;
    expect([await read(target), host[0]]).toEqual([[7], 9]);
  });

  test('dependencies reach across queues, and only where bytes overlap', async () => {
    const [first, second] = [context.createQueue(options), context.createQueue({ outOfOrder: true })];
    const data = ints([1, 2, 3, 4]);
    const { open } = holdBack(first, (group) => [group.read(data.range(0, 2))]);
    expect(await read(data, second)).toEqual([1, 2, 3, 4]);
    await second.fill(data.range(2), 0);
    const order = [];
    const overlapping = second.fill(data.range(1, 2), 5).then(() => order.push('filled'));
    await context.createQueue().finish();
    order.push('opened');
    open();
    await overlapping;
    expect(order).toEqual(['opened', 'filled']);
  });

  test('dependsOn and barriers order host tasks', async () => {
    const [own, other] = [context.createQueue(options), context.createQueue()];
    const order = [];
    const { task, open } = holdBack(own);
    own.barrier();
    own.submit((group) => group.hostTask(() => order.push('after')));
    other.submit((group) => {
      group.dependsOn(task);
      group.hostTask(() => order.push('after'));
    });
    await context.createQueue().finish();
    order.push('opened');
    open();
    await Promise.all([own.finish(), other.finish()]);
    expect(order).toEqual(['opened', 'after', 'after']);
  });
});

test('many independent writes on an out-of-order queue all precede a read', async () => {
  const own = context.createQueue({ outOfOrder: true });
  const data = zeros(600);
  const { open, task } = holdBack(own);
  for (const at of upTo(600)) {
    own.submit((group) => {
      if (at % 100 === 0) group.dependsOn(task);
      group.fill(data.range(at, at + 1), at);
    });
  }
  const result = read(data, own);
  open();
  expect(await result).toEqual(upTo(600));
});

test('a host task whose arrays would overwrite each other is refused', async () => {
  const data = zeros(4);
  const submit = (...ranges) =>
    queue.submit((group) =>
      group.hostTask(
        (a, b) => a.fill(1) && b.fill(2),
        ...ranges.map((range) => group.write(data.range(...range))),
      ),
    );
  expectRefusal(() => submit([0, 3], [2, 4]), 'accessors[0] and accessors[1] write the same elements');
  submit([0, 2], [2, 4]);
  expect(await read(data)).toEqual([1, 1, 2, 2]);
});

test('a group has one action, and a refused group submits nothing', async () => {
  const data = zeros(1);
  const twoActions = (group) => {
    group.fill(data, 1);
    group.fill(data, 2);
  };
  expectRefusal(() => queue.submit(twoActions), 'has one action, but this one has fill after fill');
  expectRefusal(() => queue.submit(async (group) => group.fill(data, 3)), 'cannot be an async function');
  const { touch } = context.buildProgram('kernel void touch(global int *x) {}').kernels;
  expectRefusal(() => queue.submit((group) => void touch(group.write(data))), 'accessors but no action');
  let escaped;
  queue.submit((group) => {
    escaped = { group, accessor: group.write(data) };
    group.barrier();
  });
  expectRefusal(() => escaped.group.fill(data, 4), 'only until its function returns');
  expectRefusal(() => queue.fill(escaped.accessor, 5), 'an accessor of another command group');
  const foreign = new Context().createQueue().barrier();
  expectRefusal(() => queue.submit((group) => group.dependsOn(foreign)), 'of another context');
  expect(await read(data)).toEqual([0]);
});

test('an argument that would be ignored is refused, and nothing runs', async () => {
  const [data, other] = [ints([1, 2]), zeros(2)];
  const mistakes = [
    () => queue.fill(data, 0, 1, 2),
    () => queue.copy(other, data, 1),
    () => queue.read(data, new Int32Array(2)),
    () => queue.parallelFor(2, count(data, 0), { local: 1 }),
    () => queue.singleTask(count(data, 0), []),
    () => queue.barrier(queue.barrier()),
    () => queue.replay(queue.record().finalize(), { factor: 2 }),
    () => queue.submit((group) => group.fill(data, 0), []),
    () => queue.submit((group) => group.fill(group.write(data, 1), 0)),
    () => data.range(0, 2, 2),
    () => context.createBuffer(Int32Array.of(1), 10),
  ];
  for (const mistake of mistakes) expectRefusal(mistake, 'takes no more arguments, but is also given');
  await expect(queue.reduce('sum', data, other)).rejects.toThrow('is also given a DeviceBuffer');
  expectRefusal(() => context.buildProgram(plain.handle, { defines: { STEP: 2 } }), 'takes no options');
  expectRefusal(() => plain.specialize(new Map([['STEP', 2]])), 'must be a plain object, but is a Map');
  expect(await read(data)).toEqual([1, 2]);
});

test('a call that is awaited or returned, and not launched, is refused', async () => {
  const call = count(zeros(1), 0);
  await expect(Promise.resolve(call)).rejects.toThrow('count(...) runs nothing by itself');
  expectRefusal(() => queue.submit(() => call), 'count(...) runs nothing by itself');
  expectRefusal(() => queue.parallelFor(call, 1), 'range must be a number, an array of numbers, or');
});

test('objects show only what is public', () => {
  const data = zeros(2);
  expect([data, count(data, 0), queue, context, queue.barrier()].map(Object.keys)).toEqual([
    ['type', 'length'],
    [],
    [],
    [],
    [],
  ]);
});

test('a profile has its times in order, and needs a profiling queue', async () => {
  const times = await context
    .createQueue({ profiling: true })
    .parallelFor(1031, count(zeros(1031), 0))
    .profile();
  expect(times.queued).toBeGreaterThan(0n);
  expect(times.ended).toBeGreaterThanOrEqual(times.started);
  expect(times.submitted).toBeGreaterThanOrEqual(times.queued);
  await expect(queue.barrier().profile()).rejects.toThrow('CL_PROFILING_INFO_NOT_AVAILABLE');
});

test('handles pass to and from the other imports', async () => {
  const handle = cl.createBuffer(context.handle, cl.MEM_COPY_HOST_PTR, 8, Int32Array.of(1, 2));
  const twin = new Context(context.handle);
  const own = twin.createQueue(cl.createCommandQueue(context.handle, context.device));
  const data = twin.createBuffer(Int32Array, handle);
  const gate = cl.createUserEvent(context.handle);
  const launched = own.submit((group) => {
    group.dependsOn(gate);
    group.parallelFor(2, twin.buildProgram(plain.handle).kernels.count(data, 0));
  });
  const asBytes = read(context.createBuffer(Uint8Array, handle));
  cl.setUserEventStatus(gate, cl.COMPLETE);
  await launched;
  const host = new Int32Array(2);
  cl.enqueueReadBuffer(queue.handle, data.handle, true, 0, 8, host, [launched.handle]);
  expect([...host]).toEqual([2, 3]);
  expect(await asBytes).toEqual([2, 0, 0, 0, 3, 0, 0, 0]);
});

test('disposing spares submitted commands, and later use is refused', async () => {
  const own = new Context();
  const [ownQueue, data] = [own.createQueue(), own.createBuffer(Int32Array.of(1, 2))];
  const { handle } = own;
  const { open } = holdBack(ownQueue, (group) => [group.readWrite(data)]);
  const result = ownQueue.read(data);
  for (const object of [own, data, data]) object[Symbol.dispose]();
  expectRefusal(() => ownQueue.read(data), 'source has been disposed');
  ownQueue[Symbol.dispose]();
  expectRefusal(() => ownQueue.barrier(), 'the queue has been disposed');
  expect(() => own.createQueue()).toThrow(ComputeError);
  expect(() => cl.retainContext(handle)).toThrow(cl.INVALID_CONTEXT.message);
  open();
  expect([...(await result)]).toEqual([1, 2]);
});
