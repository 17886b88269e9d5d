// The refusals of command buffers that take a context of unlike devices.
import cl from 'strictcl';
import { expect, test } from 'vitest';
import { buildProgram } from '../../harness/opencl.mjs';
import { oneLaunch, recordingOn, updateOf } from '../support/command-buffers.mjs';
import { ramp, rgba8, subBuffer, zero } from '../support/memory.mjs';
import { platformsOfProfile } from '../support/profile.mjs';
import { refusals } from '../support/refusals.mjs';

const richInfo = {
  DEVICE_DEVICE_ENQUEUE_CAPABILITIES: cl.DEVICE_QUEUE_SUPPORTED,
  DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT: true,
  DEVICE_EXTENSIONS:
    'cl_khr_command_buffer_multi_device cl_khr_icd cl_khr_command_buffer cl_pocl_command_buffer_svm',
};
const smallInfo = {
  DEVICE_IMAGE2D_MAX_WIDTH: 2048,
  DEVICE_MEM_BASE_ADDR_ALIGN: 8 * 512,
  DEVICE_MAX_WORK_ITEM_SIZES: [4, 4, 4],
};
const [platform] = platformsOfProfile({
  info: {},
  devices: [
    { info: richInfo },
    { info: smallInfo },
    { info: {}, imageFormats: [{ channelOrder: 'RGBA', channelType: 'FLOAT' }] },
    { info: { DEVICE_IMAGE_SUPPORT: false, DEVICE_SVM_CAPABILITIES: 0 } },
  ],
});
const devices = cl.getDeviceIDs(platform);
const context = cl.createContext(null, devices);
const [rich, small, floatsOnly, bare] = devices.map((device) => cl.createCommandQueue(context, device));
const onDevice = cl.createCommandQueueWithProperties(context, devices[0], [
  cl.QUEUE_PROPERTIES,
  cl.QUEUE_ON_DEVICE | cl.QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE,
]);
const buffer = cl.createBuffer(context, 0, 1024);
const shifted = subBuffer(buffer, 128, 128);
const wide = cl.createImage2D(context, 0, rgba8, 4096, 1, 0);
const svm = cl.SVMAlloc(context, 0, 8);
const pixel = [1, 1, 1];

const program = cl.createProgramWithSource(
  context,
  'kernel void k(global int *data, read_only image2d_t picture) {}',
);
cl.buildProgram(program, devices.slice(0, 3));

function kernelWith(...args) {
  const kernel = cl.createKernel(program, 'k');
  for (const [index, value] of args.entries()) cl.setKernelArg(kernel, index, null, value);
  return kernel;
}

const dot = cl.createImage2D(context, 0, { channel_order: cl.RGBA, channel_data_type: cl.FLOAT }, 1, 1, 0);
const plain = kernelWith(buffer, dot);

test("a device's own command-buffer extensions are hidden, and its kernels may enqueue", () => {
  expect(cl.getDeviceInfo(devices[0], cl.DEVICE_EXTENSIONS)).toBe(
    'cl_khr_icd cl_khr_command_buffer cl_khr_command_buffer_mutable_dispatch',
  );
  const capabilities = (device) => cl.getDeviceInfo(device, cl.DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR);
  expect(devices.slice(0, 2).map(capabilities)).toEqual([0b111, 0b101]);
});

refusals('createCommandBufferKHR', () => ({ queues: [rich] }), [
  ['INVALID_COMMAND_QUEUE', { queues: [onDevice] }, /on the device/],
]);
refusals(
  'enqueueCommandBufferKHR',
  () => ({ queues: [rich], commandBuffer: oneLaunch(rich, plain).commandBuffer }),
  [
    ['INCOMPATIBLE_COMMAND_QUEUE_KHR', { queues: [onDevice] }, /CL_QUEUE_ON_DEVICE/],
    ['INVALID_DEVICE', { queues: [small] }, /another device/],
  ],
);

/** Commands that are valid on the first device, as the name and the arguments after the properties. */
function onOtherDevices(commands, rows) {
  for (const [name, ...rest] of commands) {
    const given = Object.fromEntries(rest.map((value, at) => [`argument ${at}`, value]));
    refusals(`command${name}KHR`, () => ({ ...recordingOn(rich), ...given }), rows);
  }
}

onOtherDevices(
  [
    ['FillImage', wide, ramp(16), zero, pixel],
    ['CopyImage', wide, wide, zero, [1, 0, 0], pixel],
    ['CopyImageToBuffer', wide, buffer, zero, pixel, 0],
    ['CopyBufferToImage', buffer, wide, 0, zero, pixel],
    ['NDRangeKernel', kernelWith(buffer, wide), 1, null, [1]],
  ],
  [
    ['INVALID_IMAGE_SIZE', recordingOn(small), /2048/],
    ['IMAGE_FORMAT_NOT_SUPPORTED', recordingOn(floatsOnly), /format/],
  ],
);
onOtherDevices(
  [
    ['CopyBuffer', shifted, buffer, 0, 0, 4],
    ['CopyBufferRect', buffer, shifted, zero, zero, pixel, 0, 0, 0, 0],
    ['FillBuffer', shifted, 0, 0, 4],
    ['CopyImageToBuffer', dot, shifted, zero, pixel, 0],
    ['CopyBufferToImage', shifted, dot, 0, zero, pixel],
    ['NDRangeKernel', kernelWith(shifted, dot), 1, null, [1]],
  ],
  [['MISALIGNED_SUB_BUFFER_OFFSET', recordingOn(small), /sub-buffer at 128/]],
);
onOtherDevices(
  [
    ['FillImage', dot, ramp(16), zero, pixel],
    ['SVMMemcpy', svm, ramp(8), 8],
    ['SVMMemFill', svm, 0, 8],
  ],
  [['INVALID_OPERATION', recordingOn(bare), /support/]],
);
onOtherDevices(
  [['NDRangeKernel', plain, 1, null, [8], [8]]],
  [
    ['INVALID_PROGRAM_EXECUTABLE', recordingOn(bare), /not been built/],
    ['INVALID_WORK_ITEM_SIZE', recordingOn(small), /limit is 4/],
  ],
);

const updateOn = (queue, changes) => updateOf(oneLaunch(queue, plain), changes);
const demanding = {
  args: [
    { index: 0, value: shifted },
    { index: 1, value: wide },
  ],
  localSize: [8],
};
refusals('updateMutableCommandsKHR', () => updateOn(rich, demanding), [
  ['MISALIGNED_SUB_BUFFER_OFFSET', updateOn(small, { args: [demanding.args[0]] }), /sub-buffer at 128/],
  ['INVALID_IMAGE_SIZE', updateOn(small, { args: [demanding.args[1]] }), /2048/],
  ['IMAGE_FORMAT_NOT_SUPPORTED', updateOn(floatsOnly, demanding), /format/],
  ['INVALID_WORK_ITEM_SIZE', updateOn(small, { localSize: [8] }), /limit is 4/],
]);

const loose = cl.createKernel(buildProgram({ context }, 'kernel void k() {}', '-cl-std=CL3.0'), 'k');
const grouped = (global) => oneLaunch(rich, loose, { global, local: [4] });
refusals('updateMutableCommandsKHR', () => updateOf(grouped([7]), { globalSize: [9] }), [
  ['INVALID_OPERATION', updateOf(grouped([8]), { globalSize: [9] }), /local size divided/],
  ['INVALID_OPERATION', updateOf(grouped([7]), { globalSize: [8] }), /did not divide/],
]);
