// A buffer of 256 MiB works whole, even on an adapter that binds only 128 MiB at a time, as lavapipe does.
import cl from 'strictcl';
import { afterAll, beforeEach, expect, test } from 'vitest';
import { noise, openRig } from '../../harness/rig.mjs';

const SIZE = 256 << 20;
const SEAM = 128 << 20;
const rig = openRig(`
  kernel void add(global int *data, int first) { data[first + get_global_id(0)] += 1 + get_global_id(0); }
  kernel void vectors(global const int *in, int first, global int4 *out) { *out = vload4(0, in + first); }
  kernel void lanes(global const int4 *in, int first, global int *out) { *out = in[first].w + ((global int *)in)[4 * first + 4]; }
  kernel void bytes(global uchar *data, int first) { data[first + get_global_id(0)] = 1 + get_global_id(0); }
  kernel void count(global int *data, int first) {
    atomic_inc(data + first + get_global_id(0) % 2);
    atomic_cmpxchg(data + first + 2, 0, 9);
    atomic_max((global uint *)data + first + 3, get_global_id(0));
  }
  kernel void across(global const int *low, global int *high) { high[0] = low[0] + 1; }
  kernel void pixel(read_only image2d_t image, int y, global uint4 *out) { *out = read_imageui(image, (int2)(1, y)); }`);

const data = cl.createBuffer(rig.context, 0, SIZE);
const write = (bytes, offset) =>
  cl.enqueueWriteBuffer(rig.queue, data, true, offset, bytes.byteLength, bytes);
const ints = (offset, count) => [...rig.read(data, Int32Array, count, offset)];
beforeEach(() => cl.enqueueFillBuffer(rig.queue, data, 0, SEAM - 256, 512));
afterAll(() => cl.releaseMemObject(data));

test('a kernel loads and stores on both sides of the middle, and at the end', () => {
  write(Int32Array.of(10, 20, 30, 40), SEAM - 8);
  rig.launch(rig.kernel('add', [data, SEAM / 4 - 2]), [4]);
  expect(ints(SEAM - 12, 6)).toEqual([0, 11, 22, 33, 44, 0]);
  write(Int32Array.of(5), SIZE - 4);
  rig.launch(rig.kernel('add', [data, SIZE / 4 - 1]), [1]);
  expect(ints(SIZE - 4, 1)).toEqual([6]);
});

test('a vector may lie across the middle', () => {
  const out = rig.buffer(new Int32Array(4));
  write(Int32Array.of(1, 2, 3, 4), SEAM - 4);
  rig.launch(rig.kernel('vectors', [data, SEAM / 4 - 1, out]), [1]);
  expect([...rig.read(out, Int32Array, 4)]).toEqual([1, 2, 3, 4]);
  rig.launch(rig.kernel('lanes', [data, SEAM / 16 - 1, out]), [1]);
  expect(rig.read(out, Int32Array, 1)[0]).toBe(3);
});

test('bytes and atomics reach both halves', () => {
  rig.launch(rig.kernel('bytes', [data, SEAM - 6]), [11]);
  expect([...rig.read(data, Uint8Array, 13, SEAM - 7)]).toEqual([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 0]);
  cl.enqueueFillBuffer(rig.queue, data, 0, SEAM - 8, 24);
  rig.launch(rig.kernel('count', [data, SEAM / 4 - 1]), [64]);
  expect(ints(SEAM - 4, 4)).toEqual([32, 32, 9, 63]);
});

test('one launch takes sub-buffers from both ends', () => {
  const part = (origin) => cl.createSubBuffer(data, 0, cl.BUFFER_CREATE_TYPE_REGION, { origin, size: 4096 });
  const parts = [part(4096), part(SIZE - 4096)];
  write(Int32Array.of(41), 4096);
  rig.launch(rig.kernel('across', parts), [1]);
  expect(ints(SIZE - 4096, 1)).toEqual([42]);
  for (const each of parts) cl.releaseMemObject(each);
});

test('fills and unaligned copies cover all of it', () => {
  cl.enqueueFillBuffer(rig.queue, data, Uint8Array.of(1, 2), 2, SIZE - 2);
  for (const offset of [2, SEAM / 2 - 2, SEAM - 2, SIZE - 4])
    expect([...rig.read(data, Uint8Array, 4, offset)]).toEqual([1, 2, 1, 2]);

  const bytes = noise(1001);
  write(bytes, 3);
  cl.enqueueCopyBuffer(rig.queue, data, data, 3, SEAM - 501, 1001);
  expect(rig.read(data, Uint8Array, 1001, SEAM - 501)).toEqual(bytes);

  const other = cl.createBuffer(rig.context, 0, SIZE);
  cl.enqueueCopyBuffer(rig.queue, data, other, 1, 0, SIZE - 1);
  expect(rig.read(other, Uint8Array, 1001, SEAM - 502)).toEqual(bytes);
  expect([...rig.read(other, Uint8Array, 2, SIZE - 3)]).toEqual([1, 2]);
  cl.releaseMemObject(other);
});

test('an image of that size is filled and read to its last row', () => {
  const format = { channel_order: cl.RGBA, channel_data_type: cl.UNSIGNED_INT32 };
  const image = cl.createImage(rig.context, 0, format, {
    type: cl.MEM_OBJECT_IMAGE2D,
    width: 4096,
    height: 4096,
  });
  const out = rig.buffer(new Uint32Array(4));
  cl.enqueueFillImage(rig.queue, image, Uint32Array.of(1, 2, 3, 4), [1, 0, 0], [2, 4096, 1]);
  for (const y of [0, 2047, 2048, 4095]) {
    rig.launch(rig.kernel('pixel', [image, y, out]), [1]);
    expect([...rig.read(out, Uint32Array, 4)]).toEqual([1, 2, 3, 4]);
  }
  cl.releaseMemObject(image);
});
