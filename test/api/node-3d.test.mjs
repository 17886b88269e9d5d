// Where @node-3d/opencl differs from node-opencl. All else is shared, and tested through `strictcl`.
import assert from 'node:assert';
import old from 'strictcl';
import * as cl from 'strictcl/node-3d';
import { describe, expect, test } from 'vitest';
import { rgba8, zero } from '../support/memory.mjs';

const { platform, device, context } = cl.quickStart();
const queue = cl.createCommandQueue(context, device);
const buffer = cl.createBuffer(context, 0, 16);
const image = cl.createImage(context, 0, rgba8, { type: cl.MEM_OBJECT_IMAGE2D, width: 3, height: 2 });

test('quickStart describes its device, and always gives the same context', () => {
  const start = cl.quickStart();
  expect(start.context).toBe(context);
  expect(start.name).toBe(cl.getDeviceInfo(device, cl.DEVICE_NAME));
  expect(start.type).toBe(cl.getDeviceInfo(device, cl.DEVICE_TYPE));
  expect(start.label).toContain(`${cl.getPlatformInfo(platform, cl.PLATFORM_VERSION)} ${start.name}`);
});

test('handles are Wrappers, and work in the other API', () => {
  expect(buffer).toBeInstanceOf(cl.Wrapper);
  expect(buffer._).toBe(buffer.valueOf());
  expect(old.getMemObjectInfo(buffer, old.MEM_SIZE)).toBe(16);
});

test('only some calls return 0', () => {
  const zeros = [cl.retainContext(context), cl.releaseContext(context), cl.flush(queue), cl.finish(queue)];
  expect(zeros).toEqual([0, 0, 0, 0]);
  const others = [cl.retainMemObject(buffer), cl.releaseMemObject(buffer), cl.enqueueBarrier(queue)];
  expect([...others, cl.enqueueFillBuffer(queue, buffer, 0, 0, 4)]).toEqual(Array(4).fill(undefined));
});

test('queries give plain numbers and objects', () => {
  const [high, low] = old.getDeviceInfo(device, old.DEVICE_GLOBAL_MEM_SIZE);
  expect(cl.getDeviceInfo(device, cl.DEVICE_GLOBAL_MEM_SIZE)).toBe(high * 2 ** 32 + low);
  expect(cl.getImageInfo(image, cl.IMAGE_FORMAT)).toStrictEqual(rgba8);
  expect(cl.getMemObjectInfo(buffer, cl.MEM_FLAGS)).toBe(cl.MEM_READ_WRITE);
  expect(cl.getMemObjectInfo(buffer, cl.MEM_OFFSET)).toBe(0);
  expect([cl.size_LONG, old.size_LONG]).toEqual([4, 8]);
});

test('a marker always has an event, and callbacks get their user data last', async () => {
  const event = cl.enqueueMarkerWithWaitList(queue, [cl.enqueueMarker(queue)]);
  const args = await new Promise((resolve) =>
    cl.setEventCallback(event, cl.COMPLETE, (...got) => resolve(got), 'data'),
  );
  expect(args[0]).toBe(event);
  expect(args.slice(1)).toEqual([cl.COMPLETE, 'data']);

  const program = cl.createProgram(context, 'kernel void nothing(int n) {}');
  const built = await new Promise((resolve) =>
    cl.buildProgram(program, null, null, (...got) => resolve(got), 7),
  );
  expect(built[0]).toBe(program);
  expect(built[1]).toBe(7);
  expect(cl.setKernelArg(cl.createKernel(program, 'nothing'), 0, 'int', 1)).toBe(0);
});

test('a map has an event exactly if it is not blocking, and a number fills as 32 bits', () => {
  cl.enqueueFillBuffer(queue, buffer, 0xfffffffe, 0, 8);
  cl.enqueueFillBuffer(queue, buffer, -3, 8, 8);
  const mapped = cl.enqueueMapBuffer(queue, buffer, true, cl.MAP_READ, 0, 16);
  expect([...new Int32Array(mapped.buffer), mapped.event]).toEqual([-2, -2, -3, -3, null]);
  cl.enqueueUnmapMemObject(queue, buffer, mapped.buffer);

  const { event, image_row_pitch, image_slice_pitch } = cl.enqueueMapImage(
    queue,
    image,
    false,
    cl.MAP_READ,
    zero,
    [3, 2],
  );
  expect(cl.getEventInfo(event, cl.EVENT_COMMAND_TYPE)).toBe(cl.COMMAND_MAP_IMAGE);
  expect([image_row_pitch, image_slice_pitch]).toEqual([12, 0]);
});

test('a sub-buffer takes two numbers, or a type and a region', () => {
  const region = { origin: 0, size: 4 };
  const children = [
    cl.createSubBuffer(buffer, 0, 0, 8),
    cl.createSubBuffer(buffer, 0, cl.BUFFER_CREATE_TYPE_REGION, region),
  ];
  expect(children.map((child) => cl.getMemObjectInfo(child, cl.MEM_SIZE))).toEqual([8, 4]);
});

describe('errors', () => {
  test.each([
    ['Argument 0 must be of type `Object`', () => cl.createBuffer(null, 0, 4)],
    ['Argument 1 must be of type `Object`', () => cl.createCommandQueue(context)],
    ['Argument 0 must be a CL Wrapper.', () => cl.finish({})],
    ['Argument 1 must be of type `Array`', () => cl.createContext(null, null)],
    ['Argument 3 must be of type `Object`', () => cl.createImageWithProperties(context, null, 0, null, {})],
    ['Argument 1 must be of type `String`', () => cl.createProgram(context, 5)],
    ['Argument 2 must be of type `Number`', () => cl.createBuffer(context, 0, 'four')],
    ['Argument 1 must be of type `Number`', () => cl.getPlatformInfo(platform, 'name')],
    ['Argument 1 must be of type `Uint32`', () => cl.getDeviceInfo(device, 'name')],
    [
      'Argument 2 must be of type `Function`',
      () => cl.setEventCallback(cl.enqueueMarker(queue), cl.COMPLETE, 'f'),
    ],
    [
      'Argument 5 must be of type `Object`',
      () => cl.enqueueReadBuffer(queue, buffer, true, 0, 4, null, null),
    ],
    ['Could not read buffer data.', () => cl.enqueueReadBuffer(queue, buffer, true, 0, 4, [1, 2, 3, 4])],
    ['Invalid command queue', () => cl.finish(context)],
    ['Invalid event wait list', () => cl.enqueueMarkerWithWaitList(queue, [{}])],
    ['Invalid value', () => cl.enqueueFillBuffer(queue, buffer, 0.5, 0, 8)],
  ])('%s', (message, call) => {
    assert.throws(call, { name: 'Error', message, reason: /must be/ });
  });

  test('equal their constants', () => {
    assert.throws(() => cl.createBuffer(context, 0, 0), cl.INVALID_BUFFER_SIZE);
  });
});
