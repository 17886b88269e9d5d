// Slips of a newcomer that would otherwise pass in silence, or get a reason that misleads.
import cl from 'strictcl';
import c from 'strictcl/c';
import { expect, test, vi } from 'vitest';
import { buildProgram, openDevice } from '../../harness/opencl.mjs';
import { expectError } from '../support/refusals.mjs';

const opened = openDevice();
const { context, device, queue } = opened;
const program = buildProgram(opened, 'kernel void none(void) {} kernel void tiled(local int *tile) {}');
const [none, tiled] = ['none', 'tiled'].map((name) => cl.createKernel(program, name));
const buffer = cl.createBuffer(context, 0, 16);
const host = new Uint8Array(16);
const format = { channel_order: cl.RGBA, channel_data_type: cl.UNORM_INT8 };

test("a constant in the other API's spelling has its value", () => {
  expect([cl.CL_TRUE, cl.CL_MEM_READ_ONLY, c.DEVICE_TYPE_GPU]).toEqual([1, 4, 4]);
  expect([cl.CL_VERSION_2_1, cl.NO_SUCH_CONSTANT]).toEqual([undefined, undefined]);
});

test('a blocking flag that is undefined is refused', () => {
  const image = cl.createImage(context, 0, format, { width: 4 });
  const box = [
    [0, 0, 0],
    [4, 1, 1],
  ];
  for (const transfer of [
    (blocking) => cl.enqueueReadBuffer(queue, buffer, blocking, 0, 16, host),
    (blocking) => cl.enqueueWriteBufferRect(queue, buffer, blocking, box[0], ...box, 0, 0, 0, 0, host),
    (blocking) => cl.enqueueReadImage(queue, image, blocking, ...box, 0, 0, host),
    (blocking) => cl.enqueueMapBuffer(queue, buffer, blocking, cl.MAP_READ, 0, 16),
  ]) {
    expectError(() => transfer(undefined), 'CL_INVALID_VALUE', /blocking must be true or false/);
    transfer(true);
  }
});

test('a global size in the place of the offset draws one warning', () => {
  const emitWarning = vi.spyOn(process, 'emitWarning').mockImplementation(() => {});
  cl.enqueueNDRangeKernel(queue, none, 1, null, null);
  expect(emitWarning).not.toHaveBeenCalled();
  cl.enqueueNDRangeKernel(queue, none, 1, [4], null);
  cl.enqueueNDRangeKernel(queue, none, 1, [4], null);
  expect(emitWarning.mock.calls).toEqual([[expect.stringContaining('no global size'), 'strictcl']]);
  emitWarning.mockRestore();
});

test.each([
  [{ image_type: cl.MEM_OBJECT_IMAGE2D, image_width: 2, image_height: 2 }, /image_type.*called type/],
  [{ type: cl.MEM_OBJECT_IMAGE2D, width: 2, image_height: 2 }, /image_height.*called height/],
  [{ width: 2, height: 2 }, /no type/],
])('the description %j is not taken for a smaller image', (description, reason) => {
  expectError(() => cl.createImage(context, 0, format, description), 'CL_INVALID_IMAGE_DESCRIPTOR', reason);
});

test('a mistyped field of an update is refused', () => {
  const commands = cl.createCommandBufferKHR(
    [queue],
    [cl.COMMAND_BUFFER_FLAGS_KHR, cl.COMMAND_BUFFER_MUTABLE_KHR],
  );
  const launch = cl.commandNDRangeKernelKHR(commands, null, null, none, 1, null, [4], null, null, true);
  cl.finalizeCommandBufferKHR(commands);
  const configs = [{ command: launch.mutableCommand, global: [2] }];
  expectError(
    () => cl.updateMutableCommandsKHR(commands, configs),
    'CL_INVALID_VALUE',
    /"global".*globalSize/,
  );
  const types = [c.CL_STRUCTURE_TYPE_MUTABLE_DISPATCH_CONFIG_KHR];
  expect(c.clUpdateMutableCommandsKHR(commands, 1, types, configs)).toBe(c.CL_INVALID_VALUE);
  expect(c.getLastError().reason).toMatch(/"global".*global_work_size/);
});

test('reasons name constants, and the way to give local memory', () => {
  expectError(() => cl.getDeviceInfo(device, cl.PLATFORM_NAME), 'CL_INVALID_VALUE', /CL_PLATFORM_NAME/);
  const flagAsKey = () => cl.createCommandQueueWithProperties(context, device, [cl.QUEUE_PROFILING_ENABLE]);
  expectError(flagAsKey, 'CL_INVALID_VALUE', /its keys are: CL_QUEUE_PROPERTIES/);
  expectError(() => cl.setKernelArg(tiled, 0, 'local int*', 16), 'CL_INVALID_ARG_VALUE', /the type 'local'/);
});
