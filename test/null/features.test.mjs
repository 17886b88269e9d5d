// Optional features, old versions and contexts of unlike devices, on profiles that few machines match.
import cl from 'strictcl';
import c from 'strictcl/c';
import { expect, test } from 'vitest';
import { buildProgram } from '../../harness/opencl.mjs';
import { platformsOfProfile } from '../support/profile.mjs';
import { expectError, refusals } from '../support/refusals.mjs';

const richInfo = {
  DEVICE_MAX_COMPUTE_UNITS: 8,
  DEVICE_PARTITION_MAX_SUB_DEVICES: 4,
  DEVICE_PARTITION_PROPERTIES: [
    cl.DEVICE_PARTITION_EQUALLY,
    cl.DEVICE_PARTITION_BY_COUNTS,
    cl.DEVICE_PARTITION_BY_AFFINITY_DOMAIN,
  ],
  DEVICE_PARTITION_AFFINITY_DOMAIN: cl.DEVICE_AFFINITY_DOMAIN_NUMA,
  DEVICE_IL_VERSION: 'SPIR-V_1.0',
  DEVICE_BUILT_IN_KERNELS: 'blur',
  DEVICE_DEVICE_ENQUEUE_CAPABILITIES: cl.DEVICE_QUEUE_SUPPORTED | cl.DEVICE_QUEUE_REPLACEABLE_DEFAULT,
  DEVICE_MAX_NUM_SUB_GROUPS: 8,
  DEVICE_SVM_CAPABILITIES: cl.DEVICE_SVM_COARSE_GRAIN_BUFFER,
};
const poorInfo = {
  DEVICE_VERSION: 'OpenCL 1.2 old',
  DEVICE_QUEUE_PROPERTIES: cl.QUEUE_PROFILING_ENABLE,
  DEVICE_SVM_CAPABILITIES: 0,
  DEVICE_MAX_WORK_ITEM_SIZES: [64, 64, 2],
  DEVICE_MEM_BASE_ADDR_ALIGN: 8 * 4096,
  DEVICE_IMAGE2D_MAX_WIDTH: 2048,
  DEVICE_MAX_READ_IMAGE_ARGS: 1,
};
const binaryOnlyInfo = {
  DEVICE_COMPILER_AVAILABLE: false,
  DEVICE_LINKER_AVAILABLE: false,
  DEVICE_IL_VERSION: 'SPIR-V_1.0',
};
const [main, other] = platformsOfProfile({
  platforms: [
    {
      info: { PLATFORM_HOST_TIMER_RESOLUTION: 1 },
      devices: [
        { info: richInfo, builtInSource: 'kernel void blur(global float *pixels) {}' },
        { info: poorInfo },
        { info: binaryOnlyInfo },
        { info: { DEVICE_TYPE: cl.DEVICE_TYPE_ACCELERATOR, DEVICE_AVAILABLE: false } },
        { info: { DEVICE_TYPE: cl.DEVICE_TYPE_CUSTOM } },
      ],
    },
    { info: { PLATFORM_HOST_TIMER_RESOLUTION: 0 }, devices: [{ info: {} }] },
  ],
});
const [rich, poor, binaryOnly, unavailable] = cl.getDeviceIDs(main);
const [foreign] = cl.getDeviceIDs(other);
const context = cl.createContext(null, [rich, poor]);
const [poorContext, binaryContext] = [poor, binaryOnly].map((device) => cl.createContext(null, [device]));
const [queue, poorQueue] = [rich, poor].map((device) => cl.createCommandQueue(context, device));
const noContext = ['INVALID_CONTEXT', { context: null }, /context/];
const noKernel = ['INVALID_KERNEL', { kernel: null }, /kernel/];
const noDevice = ['INVALID_DEVICE', { device: null }, /device/];

test('custom devices come only by name, and one device is the default', () => {
  const count = (type) => cl.getDeviceIDs(main, type).length;
  expect([cl.DEVICE_TYPE_ALL, cl.DEVICE_TYPE_CUSTOM, cl.DEVICE_TYPE_DEFAULT].map(count)).toEqual([4, 1, 1]);
});

refusals('createContext', () => ({ properties: null, devices: [rich, poor] }), [
  ['INVALID_DEVICE', { devices: [rich, foreign] }, /devices\[1\] belongs to another platform/],
  ['DEVICE_NOT_AVAILABLE', { devices: [unavailable] }, /not available/],
]);
refusals('createContextFromType', () => ({ properties: null, type: cl.DEVICE_TYPE_CUSTOM }), [
  ['DEVICE_NOT_AVAILABLE', { type: cl.DEVICE_TYPE_ACCELERATOR }, /available/],
]);
refusals('getDeviceInfo', () => ({ device: rich, param: cl.DEVICE_PIPE_SUPPORT }), [
  ['INVALID_VALUE', { device: poor }, /CL_DEVICE_PIPE_SUPPORT needs OpenCL 3.0, but this is OpenCL 1.2/],
]);
for (const name of ['getHostTimer', 'getDeviceAndHostTimer']) {
  refusals(name, () => ({ device: rich }), [noDevice, ['INVALID_OPERATION', { device: foreign }, /timers/]]);
}

test('in C, the timers need somewhere to store their results', () => {
  const out = new BigUint64Array(1);
  expect([c.clGetHostTimer(rich, out), c.clGetHostTimer(rich, null)]).toEqual([0, c.CL_INVALID_VALUE]);
  expect(c.clGetDeviceAndHostTimer(rich, null, out)).toBe(c.CL_INVALID_VALUE);
  expect(out[0]).toBeGreaterThan(0n);
});

const counts = (...units) => ({ properties: [cl.DEVICE_PARTITION_BY_COUNTS, ...units, 0, 0] });
const equally = (...rest) => ({ properties: [cl.DEVICE_PARTITION_EQUALLY, ...rest] });
const domain = (bits) => ({ properties: [cl.DEVICE_PARTITION_BY_AFFINITY_DOMAIN, bits, 0] });
refusals('createSubDevices', () => ({ device: rich, ...domain(cl.DEVICE_AFFINITY_DOMAIN_NUMA) }), [
  noDevice,
  ['INVALID_VALUE', { device: poor }, /cannot be partitioned/],
  ['INVALID_VALUE', { properties: [] }, /scheme 0x0/],
  ['INVALID_VALUE', equally(0), /0 compute units/],
  ['INVALID_VALUE', equally(2, cl.DEVICE_PARTITION_EQUALLY, 2), /only one/],
  ['DEVICE_PARTITION_FAILED', equally(9), /has 8/],
  ['INVALID_VALUE', counts(), /no counts/],
  ['INVALID_DEVICE_PARTITION_COUNT', counts(1, 1, 1, 1, 1), /limit is 4/],
  ['INVALID_DEVICE_PARTITION_COUNT', counts(4, 5), /9 compute units/],
  ['INVALID_DEVICE_PARTITION_COUNT', counts(-1), /negative/],
  ['INVALID_VALUE', domain(cl.DEVICE_AFFINITY_DOMAIN_L2_CACHE), /affinity domain 8/],
]);

test('sub-devices have a parent and a reference count', () => {
  expect(cl.createSubDevices(rich, equally(4, 0).properties)).toHaveLength(2);
  const parts = cl.createSubDevices(rich, counts(3, 5).properties);
  expect(parts.map((part) => cl.getDeviceInfo(part, cl.DEVICE_MAX_COMPUTE_UNITS))).toEqual([3, 5]);
  expect(cl.getDeviceInfo(parts[0], cl.DEVICE_PARENT_DEVICE)).toBe(rich);
  cl.retainDevice(parts[0]);
  expect(cl.getDeviceInfo(parts[0], cl.DEVICE_REFERENCE_COUNT)).toBe(2);
  cl.releaseDevice(parts[1]);
  expectError(() => cl.createContext(null, parts), 'CL_INVALID_DEVICE', /devices\[1\] .* released/);
});

const unordered = cl.QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
const onDevice = [cl.QUEUE_PROPERTIES, unordered | cl.QUEUE_ON_DEVICE];
const deviceQueue = cl.createCommandQueueWithProperties(context, rich, onDevice);
refusals('createCommandQueue', () => ({ context, device: rich, properties: unordered }), [
  ['INVALID_DEVICE', { device: foreign }, /not one of the devices of the context/],
  ['INVALID_QUEUE_PROPERTIES', { device: poor }, /out-of-order/],
]);
refusals(
  'createCommandQueueWithProperties',
  () => ({ context, device: rich, properties: [...onDevice, cl.QUEUE_SIZE, 1024] }),
  [
    ['INVALID_QUEUE_PROPERTIES', { device: poor }, /no queues of its own/],
    ['INVALID_VALUE', { properties: [...onDevice, cl.QUEUE_SIZE, 2 ** 31] }, /the limit is/],
  ],
);
refusals('setCommandQueueProperty', () => ({ queue: poorQueue, properties: unordered, enable: false }), [
  ['INVALID_QUEUE_PROPERTIES', { enable: true }, /out-of-order/],
]);
refusals('setDefaultDeviceCommandQueue', () => ({ context, device: rich, queue: deviceQueue }), [
  noContext,
  noDevice,
  ['INVALID_OPERATION', { device: poor }, /replaceable/],
  ['INVALID_COMMAND_QUEUE', { queue }, /not a queue on this device/],
]);
refusals('finish', () => ({ queue }), [['INVALID_COMMAND_QUEUE', { queue: deviceQueue }, /only kernels/]]);

test('asking again for the default device queue retains the first', () => {
  const own = cl.createContext(null, [rich]);
  const open = () =>
    cl.createCommandQueueWithProperties(own, rich, [
      cl.QUEUE_PROPERTIES,
      onDevice[1] | cl.QUEUE_ON_DEVICE_DEFAULT,
    ]);
  const first = open();
  expect(open()).toBe(first);
  expect(cl.getCommandQueueInfo(first, cl.QUEUE_REFERENCE_COUNT)).toBe(2);
  expect(cl.getCommandQueueInfo(first, cl.QUEUE_DEVICE_DEFAULT)).toBe(first);
});

// %2 is a 32-bit integer constant with SpecId 7, and %4 a boolean one with SpecId 8.
const instruction = (opcode, ...operands) => [((operands.length + 1) << 16) | opcode, ...operands];
const il = Uint32Array.from(
  [
    [0x07230203, 0x10000, 0, 5, 0],
    instruction(71, 2, 1, 7),
    instruction(71, 4, 1, 8),
    instruction(21, 1, 32, 0),
    instruction(50, 1, 2, 0),
    instruction(20, 3),
    instruction(48, 3, 4),
  ].flat(),
);
const fromSource = (owner = context, text = 'kernel void k(void) {}') =>
  cl.createProgramWithSource(owner, text);
refusals('createProgramWithIL', () => ({ context, il }), [
  noContext,
  ['INVALID_OPERATION', { context: poorContext }, /intermediate language/],
  ['INVALID_VALUE', { il: new Uint8Array(0) }, /0 bytes/],
  ['INVALID_VALUE', { il: new Uint8Array(20) }, /magic number/],
  ['INVALID_VALUE', { il: il.subarray(0, 7) }, /word 5 has a wrong length/],
]);
refusals(
  'setProgramSpecializationConstant',
  () => ({ program: cl.createProgramWithIL(context, il), id: 7, value: Int32Array.of(1) }),
  [
    ['INVALID_PROGRAM', { program: fromSource() }, /not created from IL/],
    ['INVALID_OPERATION', { program: fromSource(poorContext) }, /intermediate language/],
    ['COMPILER_NOT_AVAILABLE', { program: cl.createProgramWithIL(binaryContext, il) }, /no compiler/],
    ['INVALID_SPEC_ID', { id: 9 }, /constant 9/],
    ['INVALID_VALUE', { id: 8 }, /takes 1 bytes, but value has 4/],
  ],
);
refusals('createProgramWithBuiltInKernels', () => ({ context, devices: [rich, poor], names: ['blur'] }), [
  noContext,
  ['INVALID_DEVICE', { devices: [foreign] }, /not one of/],
  ['INVALID_VALUE', { names: ['blur', 'sharpen'] }, /"sharpen"/],
  ['INVALID_VALUE', { names: [] }, /empty/],
]);
for (const name of ['buildProgram', 'compileProgram']) {
  refusals(name, () => ({ program: cl.createProgramWithIL(context, il) }), [
    ['COMPILER_NOT_AVAILABLE', { program: fromSource(binaryContext) }, /no compiler/],
  ]);
}

const compiledForRich = fromSource();
cl.compileProgram(compiledForRich, [rich]);
refusals('linkProgram', () => ({ context, devices: null, options: null, programs: [compiledForRich] }), [
  ['LINKER_NOT_AVAILABLE', { context: binaryContext, programs: [fromSource(binaryContext)] }, /no linker/],
  ['INVALID_OPERATION', { programs: [cl.createProgramWithIL(context, il)] }, /not a compiled object/],
]);

const unlike = fromSource(context, 'kernel void same(void) {} kernel void differs(T value) {}');
cl.buildProgram(unlike, [rich], '-D T=int');
const onlyForRich = fromSource();
cl.buildProgram(onlyForRich, [rich]);
cl.buildProgram(unlike, [poor], '-D T=long');
const many = buildProgram(
  { context },
  Array.from({ length: 13 }, (_, at) => `kernel void k${at}(void) {}`).join('\n'),
);
refusals('createKernel', () => ({ program: unlike, name: 'same' }), [
  ['INVALID_KERNEL_DEFINITION', { name: 'differs' }, /not defined alike/],
  ['INVALID_KERNEL_NAME', { program: many }, /, \.\.\.\]/],
]);

const program = buildProgram(
  { context },
  `kernel void pointer(global int *p, int n) {}
   kernel void picture(read_only image2d_t a, read_only image2d_t b) {}`,
);
function kernelWith(name, ...values) {
  const kernel = cl.createKernel(program, name);
  for (const [index, value] of values.entries()) cl.setKernelArg(kernel, index, null, value);
  return kernel;
}
const poorKernel = cl.createKernel(
  buildProgram({ context: poorContext }, 'kernel void k(global int *p) {}'),
  'k',
);
const svm = cl.SVMAlloc(context, cl.MEM_READ_WRITE, 64, 0);
const noSvm = ['INVALID_OPERATION', { kernel: poorKernel }, /supports SVM/];

refusals('setKernelArg', () => ({ kernel: kernelWith('pointer'), index: 1, type: 'int', value: 1 }), [
  ['INVALID_DEVICE_QUEUE', { type: 'queue_t', value: null }, /must be a command queue/],
]);
refusals(
  'setKernelArgSVMPointer',
  () => ({ kernel: kernelWith('pointer'), index: 0, svm: new Int32Array(svm, 8) }),
  [
    noKernel,
    noSvm,
    ['INVALID_ARG_INDEX', { index: 2 }, /index is 2/],
    ['INVALID_ARG_VALUE', { index: 1 }, /takes a value, but is given an SVM pointer/],
    ['INVALID_ARG_VALUE', { svm: new Int32Array(1) }, /SVMAlloc/],
  ],
);
refusals(
  'setKernelExecInfo',
  () => ({ kernel: kernelWith('pointer'), param: cl.KERNEL_EXEC_INFO_SVM_PTRS, value: [svm] }),
  [
    noKernel,
    noSvm,
    ['INVALID_VALUE', { param: 1 }, /not a setting/],
    ['INVALID_VALUE', { value: [new Int32Array(1)] }, /value\[0\]/],
    ['INVALID_OPERATION', { param: cl.KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM, value: true }, /system SVM/],
  ],
);

const richKernel = cl.createKernel(onlyForRich, 'k');
refusals(
  'getKernelWorkGroupInfo',
  () => ({ kernel: richKernel, device: rich, param: cl.KERNEL_WORK_GROUP_SIZE }),
  [
    ['INVALID_DEVICE', { device: null }, /has 2 devices/],
    ['INVALID_DEVICE', { device: poor }, /not been built for this device/],
  ],
);
refusals(
  'getKernelSubGroupInfo',
  () => ({
    kernel: kernelWith('pointer'),
    device: rich,
    param: cl.KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT,
    input: [2],
    dimensions: 2,
  }),
  [
    noKernel,
    noDevice,
    ['INVALID_OPERATION', { device: poor }, /sub-groups/],
    ['INVALID_VALUE', { param: 1 }, /not a query/],
    ['INVALID_VALUE', { dimensions: 4 }, /the result must hold/],
    ['INVALID_VALUE', { param: cl.KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, input: null }, /input must hold/],
  ],
);

const format = { channel_order: cl.RGBA, channel_data_type: cl.FLOAT };
const image = (width) =>
  cl.createImage(context, 0, format, { type: cl.MEM_OBJECT_IMAGE2D, width, height: 1 });
const part = cl.createSubBuffer(cl.createBuffer(context, 0, 2048), 0, cl.BUFFER_CREATE_TYPE_REGION, {
  origin: 1024,
  size: 4,
});
const [direct, indirect, stale] = [0, 1, 2].map(() => kernelWith('pointer', null, 0));
const freed = cl.SVMAlloc(context, cl.MEM_READ_WRITE, 64, 0);
cl.setKernelArgSVMPointer(direct, 0, svm);
cl.setKernelExecInfo(indirect, cl.KERNEL_EXEC_INFO_SVM_PTRS, [svm]);
cl.setKernelExecInfo(stale, cl.KERNEL_EXEC_INFO_SVM_PTRS, [freed]);
cl.SVMFree(context, freed);
const onlyOnRich = [
  ['INVALID_PROGRAM_EXECUTABLE', { kernel: richKernel }, /not been built for the queue's device/],
  ['MISALIGNED_SUB_BUFFER_OFFSET', { kernel: kernelWith('pointer', part, 0) }, /argument 0/],
  ['INVALID_IMAGE_SIZE', { kernel: kernelWith('picture', image(1), image(4096)) }, /argument 1/],
  ['OUT_OF_RESOURCES', { kernel: kernelWith('picture', image(1), image(1)) }, /2 read-only images/],
  ['INVALID_OPERATION', { kernel: direct }, /SVM/],
  ['INVALID_OPERATION', { kernel: indirect }, /SVM/],
];
const launch = () => ({ queue: poorQueue, kernel: kernelWith('pointer', null, 0) });

test.each(onlyOnRich)('the other device runs the launch that gets %s', (_, { kernel }) => {
  expect(cl.enqueueTask(queue, kernel)).toBe(0);
});
refusals('enqueueTask', launch, [...onlyOnRich, ['INVALID_KERNEL_ARGS', { queue, kernel: stale }, /freed/]]);
refusals(
  'enqueueNDRangeKernel',
  () => ({ ...launch(), dimensions: 3, offset: null, global: [1, 1, 4], local: [1, 1, 2] }),
  [
    ...onlyOnRich,
    ['INVALID_WORK_ITEM_SIZE', { local: [1, 1, 4] }, /local\[2\] is 4, but the limit is 2/],
    ['INVALID_GLOBAL_WORK_SIZE', { global: null }, /needs OpenCL 2.1/],
    ['INVALID_GLOBAL_WORK_SIZE', { global: [2 ** 32, 1, 4] }, /limit is 4294967295/],
  ],
);
