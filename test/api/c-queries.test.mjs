// The param_value_size rules of strictcl/c, for every query that the device answers.
import c from 'strictcl/c';
import { describe, expect, test } from 'vitest';

const [platforms, devices, events] = [[], [], []];
c.clGetPlatformIDs(1, platforms, null);
c.clGetDeviceIDs(platforms[0], c.CL_DEVICE_TYPE_ALL, 1, devices, null);
const [[platform], [device]] = [platforms, devices];
const context = c.clCreateContext([c.CL_CONTEXT_PLATFORM, platform, 0], 1, devices, null, null);
const queueProperties = BigUint64Array.from([c.CL_QUEUE_PROPERTIES, c.CL_QUEUE_PROFILING_ENABLE, 0], BigInt);
const queue = c.clCreateCommandQueueWithProperties(context, device, queueProperties);
const buffer = c.clCreateBuffer(context, 0, 24, null);
const format = { image_channel_order: c.CL_RGBA, image_channel_data_type: c.CL_FLOAT };
const image = c.clCreateImage2D(context, 0, format, 2, 2, 0, null);
const sampler = c.clCreateSampler(context, c.CL_FALSE, c.CL_ADDRESS_NONE, c.CL_FILTER_NEAREST);
const program = c.clCreateProgramWithSource(context, 1, ['kernel void k(global int *out) {}'], null);
c.clBuildProgram(program, 0, null, '-cl-kernel-arg-info');
const kernel = c.clCreateKernel(program, 'k');
c.clEnqueueFillBuffer(queue, buffer, new Uint8Array(1), 1, 0, 24, 0, null, events);
c.clFinish(queue);

/** Each function with its subject, the range of its queries, and those that do not apply to this subject. */
const functions = [
  ['clGetPlatformInfo', [platform], 0x0900, 0x0907],
  ['clGetDeviceInfo', [device], 0x1000, 0x1072, [c.CL_DEVICE_HALF_FP_CONFIG]],
  ['clGetContextInfo', [context], 0x1080, 0x1083],
  [
    'clGetCommandQueueInfo',
    [queue],
    0x1090,
    0x1098,
    [c.CL_QUEUE_SIZE, c.CL_QUEUE_PRIORITY_KHR, c.CL_QUEUE_THROTTLE_KHR],
  ],
  ['clGetMemObjectInfo', [buffer], 0x1100, 0x110a],
  ['clGetImageInfo', [image], 0x1110, 0x111a],
  ['clGetSamplerInfo', [sampler], 0x1150, 0x1158, [0x1155, 0x1156, 0x1157]],
  ['clGetProgramInfo', [program], 0x1160, 0x116b],
  ['clGetProgramBuildInfo', [program, device], 0x1181, 0x1185],
  ['clGetKernelInfo', [kernel], 0x1190, 0x1195],
  ['clGetKernelArgInfo', [kernel, 0], 0x1196, 0x119a],
  ['clGetKernelWorkGroupInfo', [kernel, device], 0x11b0, 0x11b4],
  ['clGetEventInfo', events, 0x11d0, 0x11d4],
  ['clGetEventProfilingInfo', events, 0x1280, 0x1284],
];

describe.each(
  functions.map(([name, subject, first, last, skipped = []]) => ({ name, subject, first, last, skipped })),
)('$name', ({ name, subject, first, last, skipped }) => {
  const params = Object.keys(c).filter(
    (key) => c[key] >= first && c[key] <= last && !skipped.includes(c[key]),
  );

  test.each(params)('%s tells its size, fills exactly that, and refuses less', (param) => {
    const ask = (...tail) => c[name](...subject, c[param], ...tail);
    const sizeRet = BigUint64Array.of(999n);
    expect([ask(0, null, sizeRet), ask(0, null, null)]).toEqual([c.CL_SUCCESS, c.CL_SUCCESS]);
    const size = Number(sizeRet[0]);
    const values = [];
    expect(ask(size, values, null)).toBe(c.CL_SUCCESS);

    const bytes = new Uint8Array(size + 8).fill(0xa5);
    if (size > 0)
      expect([ask(size - 1, [], null), ask(size - 1, bytes, null)]).toEqual([
        c.CL_INVALID_VALUE,
        c.CL_INVALID_VALUE,
      ]);
    expect(bytes.every((byte) => byte === 0xa5)).toBe(true);

    const holdsHandles = param === 'CL_PROGRAM_BINARIES' || values.some((value) => value === null || value._);
    expect(ask(size + 8, bytes, null)).toBe(holdsHandles ? c.CL_INVALID_VALUE : c.CL_SUCCESS);
    expect([...bytes.subarray(size)]).toEqual(Array(8).fill(0xa5));
    if (typeof values[0] === 'string')
      expect(Buffer.from(bytes.subarray(0, size)).toString()).toBe(`${values[0]}\0`);
  });
});

test.each([
  ['cl_uint', c.clGetDeviceInfo, [device, c.CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS], Uint32Array.of(3)],
  ['cl_int', c.clGetEventInfo, [events[0], c.CL_EVENT_COMMAND_EXECUTION_STATUS], Int32Array.of(0)],
  ['cl_bool', c.clGetDeviceInfo, [device, c.CL_DEVICE_AVAILABLE], Uint32Array.of(1)],
  ['size_t', c.clGetMemObjectInfo, [buffer, c.CL_MEM_SIZE], BigUint64Array.of(24n)],
  [
    'size_t[3]',
    c.clGetKernelWorkGroupInfo,
    [kernel, device, c.CL_KERNEL_COMPILE_WORK_GROUP_SIZE],
    new BigUint64Array(3),
  ],
  ['bit field', c.clGetCommandQueueInfo, [queue, c.CL_QUEUE_PROPERTIES], BigUint64Array.of(2n)],
  ['list of properties', c.clGetCommandQueueInfo, [queue, c.CL_QUEUE_PROPERTIES_ARRAY], queueProperties],
  ['missing list', c.clGetMemObjectInfo, [buffer, c.CL_MEM_PROPERTIES], new BigUint64Array(0)],
  ['cl_image_format', c.clGetImageInfo, [image, c.CL_IMAGE_FORMAT], Uint32Array.of(c.CL_RGBA, c.CL_FLOAT)],
  ['string', c.clGetKernelInfo, [kernel, c.CL_KERNEL_FUNCTION_NAME], Uint8Array.of(107, 0)],
])("a %s has C's bytes", (_, call, args, expected) => {
  const value = new expected.constructor(expected.length);
  const sizeRet = [0];
  expect(call(...args, value.byteLength, value, sizeRet)).toBe(c.CL_SUCCESS);
  expect([value, sizeRet[0]]).toEqual([expected, expected.byteLength]);
});

test('handles count 8 bytes each and arrive in a plain array', () => {
  const [list, sizeRet] = [[], [0]];
  expect(c.clGetContextInfo(context, c.CL_CONTEXT_PROPERTIES, 24, list, sizeRet)).toBe(c.CL_SUCCESS);
  expect([list[0], list[1] === platform, list[2], sizeRet[0]]).toEqual([c.CL_CONTEXT_PLATFORM, true, 0, 24]);
});

test('a size that the array does not have is refused', () => {
  expect(c.clGetMemObjectInfo(buffer, c.CL_MEM_SIZE, 8, new Uint32Array(1), null)).toBe(c.CL_INVALID_VALUE);
  expect(c.getLastError().reason).toMatch(/8 bytes, but it holds 4/);
});
