// Valid commands that crash PoCL 3.1 or that it gets wrong, unless they are restated.
import cl from 'strictcl';
import { expect, test } from 'vitest';

const [device] = cl.getDeviceIDs(cl.getPlatformIDs()[0]);
const context = cl.createContext(null, [device]);
const queue = cl.createCommandQueue(context, device, 0);
const ALIGNMENT = cl.getDeviceInfo(device, cl.DEVICE_MEM_BASE_ADDR_ALIGN) / 8;
const RGBA8 = { channel_order: cl.RGBA, channel_data_type: cl.UNORM_INT8 };
const ZERO = [0, 0, 0];

const bufferOf = (bytes) => cl.createBuffer(context, cl.MEM_COPY_HOST_PTR, bytes.length, bytes);
const imageOver = (buffer, width) =>
  cl.createImage(context, 0, RGBA8, { type: cl.MEM_OBJECT_IMAGE1D_BUFFER, width, buffer });

/** Two sub-buffers of one parent. The first starts 1, 2, 3... and the second holds zeros. */
function siblings() {
  const bytes = new Uint8Array(3 * ALIGNMENT);
  bytes.set([1, 2, 3, 4, 5, 6, 7, 8], ALIGNMENT);
  const parent = bufferOf(bytes);
  return [1, 2].map((at) =>
    cl.createSubBuffer(parent, 0, cl.BUFFER_CREATE_TYPE_REGION, { origin: at * ALIGNMENT, size: 8 }),
  );
}

function contents(buffer) {
  const bytes = new Uint8Array(8);
  cl.enqueueReadBuffer(queue, buffer, true, 0, 8, bytes);
  return [...bytes];
}

test('a rectangle is copied between sub-buffers of one parent, with different pitches', () => {
  const [src, dst] = siblings();
  cl.enqueueCopyBufferRect(queue, src, dst, [1, 0, 0], ZERO, [2, 2, 1], 4, 0, 3, 0);
  expect(contents(dst)).toEqual([2, 3, 0, 6, 7, 0, 0, 0]);
});

test('an image is copied from and to sub-buffers', () => {
  const [src, dst] = siblings();
  const image = cl.createImage2D(context, 0, RGBA8, 1, 1, 0);
  cl.enqueueCopyBufferToImage(queue, src, image, 4, ZERO, [1, 1, 1]);
  cl.enqueueCopyImageToBuffer(queue, image, dst, ZERO, [1, 1, 1], 0);
  expect(contents(dst)).toEqual([5, 6, 7, 8, 0, 0, 0, 0]);
});

test('fills round, and 1D image buffers are filled and copied', () => {
  const buffer = bufferOf(new Uint8Array(8));
  const [linear, plain] = [imageOver(buffer, 2), cl.createImage2D(context, 0, RGBA8, 1, 1, 0)];
  cl.enqueueFillImage(queue, linear, Float32Array.of(0.25, 0, 1, 2), [1, 0, 0], [1, 1, 1]);
  cl.enqueueFillImage(queue, plain, Float32Array.of(0, 0.25, -1, 1), ZERO, [1, 1, 1]);
  cl.enqueueCopyImage(queue, plain, linear, ZERO, ZERO, [1, 1, 1]);
  expect(contents(buffer)).toEqual([0, 64, 0, 255, 64, 0, 255, 255]);
});

test('a repeating sampler can be made with unnormalised coordinates', () => {
  const sampler = cl.createSampler(context, false, cl.ADDRESS_REPEAT, cl.FILTER_NEAREST);
  expect(cl.getSamplerInfo(sampler, cl.SAMPLER_ADDRESSING_MODE)).toBe(cl.ADDRESS_REPEAT);
});
