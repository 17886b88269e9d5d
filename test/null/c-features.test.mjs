// The parts of strictcl/c that only a device with every optional feature reaches.
import cl from 'strictcl';
import c from 'strictcl/c';
import { expect, test } from 'vitest';
import { platformsOfProfile } from '../support/profile.mjs';

const info = {
  DEVICE_PIPE_SUPPORT: true,
  DEVICE_PARTITION_MAX_SUB_DEVICES: 4,
  DEVICE_BUILT_IN_KERNELS: 'blur;sharpen',
  DEVICE_DEVICE_ENQUEUE_CAPABILITIES: c.CL_DEVICE_QUEUE_SUPPORTED,
  DEVICE_MAX_NUM_SUB_GROUPS: 8,
  DEVICE_EXTENSIONS: 'cl_khr_subgroups',
  DEVICE_IL_VERSION: 'SPIR-V_1.0',
};
const [platform] = platformsOfProfile({ info: { PLATFORM_HOST_TIMER_RESOLUTION: 1 }, devices: [{ info }] });
const [device] = cl.getDeviceIDs(platform);
const context = c.clCreateContext(null, 1, [device], null, null);
const pipe = c.clCreatePipe(context, 0, 4, 9, null);
const onDevice = c.CL_QUEUE_ON_DEVICE | c.CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
const queue = c.clCreateCommandQueueWithProperties(context, device, [c.CL_QUEUE_PROPERTIES, onDevice, 0]);
const program = c.clCreateProgramWithSource(context, 1, ['kernel void k() {}'], null);
c.clBuildProgram(program, 0, null, null);
const kernel = c.clCreateKernel(program, 'k');
const subGroups = (param, ...input) => [c.clGetKernelSubGroupInfo, kernel, device, c[param], ...input];

test.each([
  ['CL_PIPE_PACKET_SIZE', 4, [c.clGetPipeInfo, pipe, c.CL_PIPE_PACKET_SIZE]],
  ['CL_PIPE_MAX_PACKETS', 4, [c.clGetPipeInfo, pipe, c.CL_PIPE_MAX_PACKETS]],
  ['CL_PIPE_PROPERTIES', 0, [c.clGetPipeInfo, pipe, c.CL_PIPE_PROPERTIES]],
  ['CL_QUEUE_SIZE', 4, [c.clGetCommandQueueInfo, queue, c.CL_QUEUE_SIZE]],
  ['the size of a sub-group', 8, subGroups('CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE', 16, [4, 4])],
  [
    'the count of sub-groups',
    8,
    subGroups('CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE', 8, BigUint64Array.of(4n)),
  ],
  ['a local size for sub-groups', 24, subGroups('CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT', 8, [2])],
  ['CL_KERNEL_MAX_NUM_SUB_GROUPS', 8, subGroups('CL_KERNEL_MAX_NUM_SUB_GROUPS', 0, null)],
  ['CL_KERNEL_COMPILE_NUM_SUB_GROUPS', 8, subGroups('CL_KERNEL_COMPILE_NUM_SUB_GROUPS', 0, null)],
])('%s takes %i bytes', (_, size, [call, ...args]) => {
  const sizeRet = [-1];
  expect([call(...args, 0, null, sizeRet), sizeRet[0]]).toEqual([c.CL_SUCCESS, size]);
  expect(call(...args, size, new Uint8Array(size), null)).toBe(c.CL_SUCCESS);
  if (size > 0) expect(call(...args, size - 1, new Uint8Array(size), null)).toBe(c.CL_INVALID_VALUE);
});

test('a local size for sub-groups has as many dimensions as there is room for', () => {
  const [call, ...args] = subGroups('CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT', 8, [2]);
  const sizes = [];
  expect(call(...args, 16, sizes, null)).toBe(c.CL_SUCCESS);
  expect(sizes).toHaveLength(2);
});

test('sub-devices are counted, then made', () => {
  const properties = BigInt64Array.of(BigInt(c.CL_DEVICE_PARTITION_EQUALLY), 2n, 0n);
  const [count, parts] = [[0], []];
  expect([c.clCreateSubDevices(device, properties, 0, null, count), count[0]]).toEqual([c.CL_SUCCESS, 2]);
  expect(c.clCreateSubDevices(device, properties, 1, parts, null)).toBe(c.CL_INVALID_VALUE);
  expect(c.clCreateSubDevices(device, properties, 2, parts, null)).toBe(c.CL_SUCCESS);
  expect(parts.map((part) => cl.getDeviceInfo(part, cl.DEVICE_MAX_COMPUTE_UNITS))).toEqual([2, 2]);
});

test('timers fill their out-parameters, and need them', () => {
  const [onDeviceTime, first, second] = [0, 1, 2].map(() => new BigUint64Array(1));
  expect(c.clGetDeviceAndHostTimer(device, onDeviceTime, first)).toBe(c.CL_SUCCESS);
  expect(c.clGetHostTimer(device, second)).toBe(c.CL_SUCCESS);
  expect(onDeviceTime[0] > 0n && second[0] > first[0]).toBe(true);
  expect(c.clGetDeviceAndHostTimer(device, null, first)).toBe(c.CL_INVALID_VALUE);
  expect(c.clGetHostTimer(device, null)).toBe(c.CL_INVALID_VALUE);
});

test('a timer refuses elements that would cut its timestamp to 32 bits', () => {
  expect(c.clGetHostTimer(device, new Uint32Array(2))).toBe(c.CL_INVALID_VALUE);
  expect(c.getLastError().reason).toMatch(/host_timestamp.*BigUint64Array/);
  expect(c.clGetHostTimer(device, new Float64Array(1))).toBe(c.CL_SUCCESS);
});

test('built-in kernels are named in one string', () => {
  const builtIn = c.clCreateProgramWithBuiltInKernels(context, 1, [device], 'sharpen; blur;', null);
  expect(cl.getProgramInfo(builtIn, cl.PROGRAM_NUM_KERNELS)).toBe(2);
});

test('a function that joined the core is found by its old name, where a device lists its extension', () => {
  expect(c.clGetExtensionFunctionAddressForPlatform(platform, 'clGetKernelSubGroupInfoKHR')).toBe(
    c.clGetKernelSubGroupInfo,
  );
  expect(cl.getExtensionFunctionAddress('clGetKernelSubGroupInfoKHR')).toBe(cl.getKernelSubGroupInfo);
  expect(c.clGetExtensionFunctionAddress('clCreateCommandQueueWithPropertiesKHR')).toBeNull();
});

test("a query for the IL gives a copy of the program's own", () => {
  const header = Uint32Array.of(0x0723_0203, 0x0001_0000, 0, 1, 0);
  const [fromIl, values] = [c.clCreateProgramWithIL(context, header, header.byteLength), []];
  expect(c.clGetProgramInfo(fromIl, c.CL_PROGRAM_IL, header.byteLength, values)).toBe(c.CL_SUCCESS);
  values[0].fill(0);
  expect(cl.getProgramInfo(fromIl, cl.PROGRAM_IL)).toEqual(Buffer.from(header.buffer));
});
