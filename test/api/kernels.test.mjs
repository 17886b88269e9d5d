import cl from 'strictcl';
import { expect, test } from 'vitest';
import { buildProgram, openDevice } from '../../harness/opencl.mjs';
import { expectError, refusals } from '../support/refusals.mjs';

const opened = openDevice();
const { context, device, queue } = opened;
const stranger = openDevice();
const isPast30 = cl.getDeviceInfo(device, cl.DEVICE_VERSION) >= 'OpenCL 3.1';
const program = buildProgram(
  opened,
  `typedef struct { char tag; float2 at; int counts[2]; } Item;
   kernel void every(global const float *in, uint count, local int *scratch, read_only image2d_t picture,
                   sampler_t sampler, float3 point, Item item, long big, write_only image2d_t canvas) {}
   kernel void plain(global int *out, local int *scratch) {}
   __attribute__((reqd_work_group_size(4, 2, 1))) kernel void fixed(void) {}`,
  '-cl-kernel-arg-info',
);
const buffer = (owner = context) => cl.createBuffer(owner, 0, 64);
const format = { channel_order: cl.RGBA, channel_data_type: cl.UNORM_INT8 };
const image = (flags, type = cl.MEM_OBJECT_IMAGE2D) =>
  cl.createImage(context, flags, format, { type, width: 2, height: 2 });
const sampler = cl.createSampler(context, false, cl.ADDRESS_NONE, cl.FILTER_NEAREST);
const [every, fixed] = ['every', 'fixed'].map((name) => cl.createKernel(program, name));
const item = { tag: 1, at: [1, 2], counts: [3, 4] };

function plain(memory = buffer(), localBytes = 16) {
  const kernel = cl.createKernel(program, 'plain');
  cl.setKernelArg(kernel, 0, 'int*', memory);
  cl.setKernelArg(kernel, 1, 'local', localBytes);
  return kernel;
}

function released(memory) {
  cl.releaseMemObject(memory);
  return memory;
}

const noKernel = ['INVALID_KERNEL', { kernel: program }, /must be a kernel, but is a program/];
const argument = (index, type, value) => ({ index, type, value });

refusals('setKernelArg', () => ({ kernel: every, ...argument(1, 'uint', 1) }), [
  noKernel,
  ['INVALID_ARG_INDEX', { index: 9 }, /index is 9, but kernel every has 9 parameters/],
  ['INVALID_ARG_INDEX', { index: -1 }, /index/],
  [
    'INVALID_ARG_SIZE',
    { type: 'long' },
    /argument 1 \(uint count\) of kernel every takes 4 bytes, but is given 8/,
  ],
  [
    'INVALID_ARG_SIZE',
    argument(1, 'float*', buffer()),
    /count.* takes a value, but is given a memory object/,
  ],
  ['INVALID_ARG_VALUE', argument(7, 'float*', buffer()), /big.* takes a value/],
  ['INVALID_ARG_VALUE', argument(1, 'local', 4), /takes a value, but is given a size of local memory/],
  ['INVALID_ARG_VALUE', { value: 1.5 }, /count.* whole number .* 1.5/],
  ['INVALID_ARG_VALUE', { value: 2 ** 32 }, /0 to 4294967295/],
  ['INVALID_ARG_VALUE', { type: 'int', value: 2 ** 31 }, /to 2147483647/],
  ['INVALID_ARG_VALUE', { value: '1' }, /the string "1"/],
  ['INVALID_ARG_VALUE', { type: 'size_type' }, /type "size_type" is not/],
  ['INVALID_ARG_VALUE', argument(7, null, 2n ** 63n), /9223372036854775808n/],
  ['INVALID_ARG_SIZE', argument(0, 'int', 1), /in.* takes a buffer, but is given a value/],
  ['INVALID_MEM_OBJECT', argument(0, 'long', 1), /takes a buffer/],
  ['INVALID_MEM_OBJECT', argument(0, 'float*', undefined), /in.* must be a memory object, but is undefined/],
  ['INVALID_MEM_OBJECT', argument(0, null, released(buffer())), /released/],
  ['INVALID_MEM_OBJECT', argument(0, null, image(0)), /takes a buffer, but is given an image/],
  ['INVALID_CONTEXT', argument(0, null, buffer(stranger.context)), /another context/],
  ['INVALID_ARG_VALUE', argument(2, 'int*', buffer()), /scratch.* takes a size of local memory/],
  ['INVALID_ARG_VALUE', argument(2, null, null), /takes a size in bytes/],
  ...(isPast30 ? [] : [['INVALID_ARG_SIZE', argument(2, 'local', 0), /0 bytes/]]),
  ['INVALID_MEM_OBJECT', argument(3, 'image2d_t', null), /takes an image, but is given null/],
  ['INVALID_MEM_OBJECT', argument(3, 'cl_mem', buffer()), /takes an image, but is given a buffer/],
  [
    'INVALID_MEM_OBJECT',
    argument(3, null, image(0, cl.MEM_OBJECT_IMAGE1D)),
    /image2d_t picture.* is given a 1D image/,
  ],
  ['INVALID_ARG_VALUE', argument(3, null, image(cl.MEM_WRITE_ONLY)), /is read, but/],
  ['INVALID_ARG_VALUE', argument(8, null, image(cl.MEM_READ_ONLY)), /is written, but/],
  ['INVALID_SAMPLER', argument(4, null, buffer()), /must be a sampler/],
  ['INVALID_SAMPLER', argument(4, 'cl_mem', buffer()), /takes a sampler/],
  ['INVALID_ARG_SIZE', argument(5, 'float3', [1, 2]), /takes 3 items, but is given 2/],
  ['INVALID_ARG_VALUE', argument(5, 'float3', new Float32Array(3)), /an array of 3 items/],
  ['INVALID_ARG_VALUE', argument(5, null, [1, null, 3]), /a number at \[1\]/],
  ['INVALID_ARG_SIZE', argument(6, 'struct', new Uint8Array(20)), /takes 24 bytes, but is given 20/],
  ['INVALID_ARG_VALUE', argument(6, 'Item', { ...item, counts: [3, 0.5] }), /at \.counts\[1\]/],
  [
    'INVALID_ARG_VALUE',
    argument(6, null, { at: [1, 2], counts: [3, 4] }),
    /at \.tag, but is given undefined/,
  ],
]);

test.each([
  [0, 'uint*', buffer()],
  [0, 'float*', null],
  [1, 'int', 1],
  [1, 'struct', Float32Array.of(1)],
  [1, 'uint', -1],
  [1, 'bool', 'yes'],
  [2, '__local', 4n],
  [3, 'image2d_t', image(cl.MEM_READ_ONLY)],
  [4, 'sampler_t', sampler],
  [5, 'float4', [1, 2, 3, 4]],
  [6, 'Item', item],
  [6, null, new ArrayBuffer(24)],
  [7, 'ulong', 2n ** 64n - 1n],
])('argument %i takes a %s of the same kind and size', (index, type, value) => {
  expect(cl.setKernelArg(every, index, type, value)).toBe(0);
});

const info = (param) => cl.getDeviceInfo(device, param);
const groupLimit = cl.getKernelWorkGroupInfo(plain(), device, cl.KERNEL_WORK_GROUP_SIZE);
const dangling = buffer();
const outlived = plain(dangling);
released(dangling);
const launchRows = [
  noKernel,
  ['INVALID_COMMAND_QUEUE', { queue: null }, /queue/],
  ['INVALID_CONTEXT', { queue: stranger.queue }, /kernel belongs to another context/],
  [
    'INVALID_KERNEL_ARGS',
    { kernel: cl.createKernel(program, 'plain') },
    /argument 0 \(int\* out\).* not been set/,
  ],
  ['INVALID_KERNEL_ARGS', { kernel: outlived }, /released since it was set/],
  [
    'OUT_OF_RESOURCES',
    { kernel: plain(buffer(), info(cl.DEVICE_LOCAL_MEM_SIZE)[1] + 4) },
    /bytes of local memory/,
  ],
  ['INVALID_EVENT_WAIT_LIST', { waitList: [queue] }, /waitList\[0\] must be an event/],
  ['INVALID_CONTEXT', { waitList: [cl.createUserEvent(stranger.context)] }, /waitList\[0\]/],
  ['INVALID_WORK_GROUP_SIZE', { kernel: fixed }, /requires \[4, 2, 1\]/],
];

refusals(
  'enqueueNDRangeKernel',
  () => ({
    queue,
    kernel: plain(),
    dimensions: 2,
    offset: [1, 1],
    global: [4, 2],
    local: [2, 1],
    waitList: [],
  }),
  [
    ...launchRows,
    ['INVALID_WORK_DIMENSION', { dimensions: 0 }, /but is 0/],
    ['INVALID_WORK_DIMENSION', { dimensions: 4 }, /but is 4/],
    ['INVALID_GLOBAL_OFFSET', { offset: [1] }, /offset holds 1 size, but dimensions is 2/],
    ['INVALID_GLOBAL_OFFSET', { offset: [2 ** 53 - 2, 0] }, /limit of their sum/],
    ['INVALID_GLOBAL_WORK_SIZE', { global: [4, 2, 1] }, /holds 3/],
    ['INVALID_GLOBAL_WORK_SIZE', { global: [4, Number.NaN] }, /global\[1\] .* NaN/],
    ['INVALID_GLOBAL_WORK_SIZE', { global: [2 ** 31, 2 ** 31] }, /more than 2\^53/],
    [
      'INVALID_WORK_GROUP_SIZE',
      { local: [3, 1] },
      /local is \[3, 1\], but it must divide global, which is \[4, 2\]/,
    ],
    ['INVALID_WORK_GROUP_SIZE', { local: [0, 1] }, /empty/],
    ['INVALID_WORK_GROUP_SIZE', { global: [groupLimit, 2], local: [groupLimit, 2] }, `at most ${groupLimit}`],
    [
      'INVALID_WORK_GROUP_SIZE',
      { kernel: fixed, dimensions: 1, offset: null, global: [8], local: null },
      /dimensions is 1/,
    ],
  ],
);
refusals('enqueueTask', () => ({ queue, kernel: plain(), waitList: null }), launchRows);

test('an empty range is a command that runs nothing, and a required size stands in for a null one', () => {
  for (const global of [null, [0, 2], [8, 2]]) {
    const event = cl.enqueueNDRangeKernel(queue, fixed, 2, null, global, null, null, true);
    cl.waitForEvents([event]);
    expect(cl.getEventInfo(event, cl.EVENT_COMMAND_TYPE)).toBe(cl.COMMAND_NDRANGE_KERNEL);
  }
});

test('native kernels are unsupported', () => {
  expectError(() => cl.enqueueNativeKernel(null), 'CL_INVALID_COMMAND_QUEUE');
  expectError(() => cl.enqueueNativeKernel(queue, () => {}), 'CL_INVALID_OPERATION', /unsupported/);
});

const badParam = ['INVALID_VALUE', { param: 1 }, /not a query/];
refusals('getKernelInfo', () => ({ kernel: every, param: cl.KERNEL_NUM_ARGS }), [noKernel, badParam]);
refusals('getKernelArgInfo', () => ({ kernel: every, index: 8, param: cl.KERNEL_ARG_NAME }), [
  noKernel,
  badParam,
  ['INVALID_ARG_INDEX', { index: 9 }, /index is 9/],
]);
refusals(
  'getKernelWorkGroupInfo',
  () => ({ kernel: every, device: null, param: cl.KERNEL_WORK_GROUP_SIZE }),
  [
    noKernel,
    badParam,
    ['INVALID_DEVICE', { device: context }, /must be a device/],
    ['INVALID_VALUE', { param: cl.KERNEL_GLOBAL_WORK_SIZE }, /built-in/],
  ],
);
for (const name of ['cloneKernel', 'retainKernel', 'releaseKernel'])
  refusals(name, () => ({ kernel: plain() }), [noKernel]);

test('queries describe the kernel and its parameters', () => {
  const describe = (index) =>
    ['NAME', 'TYPE_NAME', 'ADDRESS_QUALIFIER', 'ACCESS_QUALIFIER', 'TYPE_QUALIFIER'].map((name) =>
      cl.getKernelArgInfo(every, index, cl[`KERNEL_ARG_${name}`]),
    );
  expect(describe(0)).toEqual([
    'in',
    'float*',
    cl.KERNEL_ARG_ADDRESS_GLOBAL,
    cl.KERNEL_ARG_ACCESS_NONE,
    cl.KERNEL_ARG_TYPE_CONST,
  ]);
  expect(describe(8)).toEqual([
    'canvas',
    'image2d_t',
    cl.KERNEL_ARG_ADDRESS_GLOBAL,
    cl.KERNEL_ARG_ACCESS_WRITE_ONLY,
    0,
  ]);
  expect(cl.getKernelWorkGroupInfo(fixed, device, cl.KERNEL_COMPILE_WORK_GROUP_SIZE)).toEqual([4, 2, 1]);
  expect(cl.getKernelWorkGroupInfo(every, device, cl.KERNEL_COMPILE_WORK_GROUP_SIZE)).toEqual([0, 0, 0]);
  const localBytes = (size) =>
    cl.getKernelWorkGroupInfo(plain(buffer(), size), device, cl.KERNEL_LOCAL_MEM_SIZE)[1];
  expect(localBytes(256) - localBytes(128)).toBe(128);
});
