// Calls that must return while kernels are still running.
import cl from 'strictcl';
import { expect, test } from 'vitest';
import { milliseconds } from '../../harness/measure.mjs';
import { openRig } from '../../harness/rig.mjs';

const MiB = 2 ** 20;
const rig = openRig(`kernel void churn(global uint *p, int rounds) {
  uint x = p[get_global_id(0)];
  for (int i = 0; i < rounds; i++) x = (x ^ x >> 7) * 2654435761u + i;
  p[get_global_id(0)] = x;
}`);
const { context, queue } = rig;
const isWebGpu = process.env.STRICTCL_BACKEND === 'webgpu';
const ITEMS = 2 ** 14;
const kernel = rig.kernel('churn', [rig.buffer(new Uint32Array(ITEMS)), 1]);
const launch = () => cl.enqueueNDRangeKernel(queue, kernel, 1, null, [ITEMS], null, null, true);
const hasEnded = (event) => cl.getEventInfo(event, cl.EVENT_COMMAND_EXECUTION_STATUS) <= cl.COMPLETE;

/** Gives the device work for about a second, whatever its speed, and returns its events. */
function keepBusy() {
  const timeOf = (rounds) => {
    cl.setKernelArg(kernel, 1, 'int', rounds);
    return milliseconds(() => cl.waitForEvents([launch()]));
  };
  timeOf(1);
  // A few long launches, since a driver may block the call once a thousand are queued.
  let rounds = 100;
  while (Math.min(timeOf(rounds), timeOf(rounds)) < 5) rounds *= 2;
  const events = Array.from({ length: Math.ceil(1000 / Math.min(timeOf(rounds), timeOf(rounds))) }, launch);
  cl.flush(queue);
  return events;
}

const pattern = (size, seed) => new Uint8Array(size).map((_, at) => at * seed + (at >> 12));

test('buffers are created, written, read and released behind running kernels, with the bytes that they had at the call', async () => {
  const sizes = [4 * MiB + 3, MiB, 9 * MiB, ...Array(12).fill(MiB / 2 + 1), ...Array(60).fill(5000)];
  const given = sizes.map((size, index) => pattern(size, 2 * index + 1));
  const expected = given.map((bytes) => Buffer.from(bytes));
  const last = keepBusy().at(-1);
  const buffers = given.map((bytes, index) => {
    const isCopied = index % 2 === 0;
    const buffer = cl.createBuffer(
      context,
      isCopied ? cl.MEM_COPY_HOST_PTR : 0,
      bytes.length,
      isCopied ? bytes : null,
    );
    if (!isCopied) cl.enqueueWriteBuffer(queue, buffer, false, 0, bytes.length, bytes);
    return buffer;
  });
  const results = buffers.map((buffer, index) => {
    const bytes = Buffer.alloc(sizes[index]);
    cl.enqueueReadBuffer(queue, buffer, false, 0, bytes.length, bytes);
    return bytes;
  });
  for (const buffer of buffers) cl.releaseMemObject(buffer);
  expect(hasEnded(last)).toBe(false);
  for (const bytes of given) bytes.fill(0);
  await cl.finishAsync(queue);
  expect(results.map((bytes, index) => bytes.equals(expected[index]))).not.toContain(false);
});

test.runIf(isWebGpu)(
  'a rectangle that needs a larger scratch buffer than any before is read behind running kernels',
  async () => {
    const [width, height] = [1024, 2048];
    const given = pattern(2 * width * height, 3);
    const [buffer, half] = [rig.buffer(given), new Uint8Array(width * height)];
    const events = keepBusy();
    const origin = [0, 0, 0];
    cl.enqueueReadBufferRect(
      queue,
      buffer,
      false,
      origin,
      origin,
      [width, height, 1],
      2 * width,
      0,
      0,
      0,
      half,
    );
    // The worker would answer while the last few still run.
    expect(hasEnded(events[events.length >> 1])).toBe(false);
    await cl.finishAsync(queue);
    expect(half.findIndex((byte, at) => byte !== given[2 * at - (at % width)])).toBe(-1);
  },
);

test('those who await room are let in in order, as it frees up', async () => {
  const SIZE = 48 * MiB;
  const buffer = cl.createBuffer(context, 0, SIZE);
  const data = new Uint8Array(SIZE);
  cl.enqueueWriteBuffer(queue, buffer, true, 0, SIZE, data);
  const last = keepBusy().at(-1);
  const wasBusy = [];
  async function write(value) {
    await cl.waitForRoomAsync(queue, SIZE);
    data[SIZE - 1] = value;
    cl.enqueueWriteBuffer(queue, buffer, false, 0, SIZE, data);
    wasBusy.push(!hasEnded(last));
  }
  await Promise.all([1, 2, 3, 4, 5, 6, 7].map(write));
  // Five fit in 256 MiB.
  expect([wasBusy[0], ...wasBusy.slice(5)]).toEqual([true, false, false]);
  cl.enqueueReadBuffer(queue, buffer, true, SIZE - 1, 1, data);
  expect(data[0]).toBe(7);
  cl.releaseMemObject(buffer);
});

test('reads take room too', async () => {
  const SIZE = 48 * MiB;
  const buffer = cl.createBuffer(context, 0, SIZE);
  const last = keepBusy().at(-1);
  for (let count = 0; count < 5; count++)
    cl.enqueueReadBuffer(queue, buffer, false, 0, SIZE, new Uint8Array(SIZE));
  await cl.waitForRoomAsync(queue, SIZE);
  expect(hasEnded(last)).toBe(true);
  await cl.finishAsync(queue);
  cl.releaseMemObject(buffer);
});

test('a loop of awaits that end at once lets the event loop turn', async () => {
  let hasTurned = false;
  setTimeout(() => {
    hasTurned = true;
  });
  for (let round = 0; !hasTurned && round < 1e6; round++) await cl.finishAsync(queue);
  expect(hasTurned).toBe(true);
});
