// Plausible arguments for the calls that make, ask about and release objects.
import c from 'strictcl/c';
import { kernelName, noteArgument, SOURCE, setArgumentArguments } from './kernels.mjs';
import { query } from './world.mjs';

const MEMORY = ['buffer', 'image', 'pipe'];
const EVENTS = ['event', 'userEvent'];
const constants = new Set(Object.values(c));
const ignore = () => {};

/** Every query from `first` to `last`, with room for its answer or none. */
export function asking(subject, first, last) {
  const params = Array.from({ length: last - first + 1 }, (_, at) => first + at).filter((p) =>
    constants.has(p),
  );
  return (w) => [
    ...subject(w),
    w.dice.pick(params),
    ...(w.dice.chance(0.5) ? [2 ** 30, []] : [0, null]),
    [0],
  ];
}

export function counting(name, ...kinds) {
  return {
    [`clRetain${name}`]: { args: (w) => [w.spare(...kinds)], references: +1 },
    [`clRelease${name}`]: { args: (w) => [w.spare(...kinds)], references: -1 },
  };
}

const making = (kind, args, more) => ({ args, makes: kind, ...more });
const of =
  (...kinds) =>
  (w) => [w.handle(...kinds)];
const devices = (w) => (w.dice.chance(0.5) ? [0, null] : [1, [w.handle('device')]]);
const callback = (w) => (w.dice.chance(0.2) ? [ignore, 1] : [null, null]);
const contextProperties = (w) => w.dice.pick([null, [c.CL_CONTEXT_PLATFORM, w.platform, 0]]);
const queueBits = (w) =>
  w.dice.someBits(c.CL_QUEUE_PROFILING_ENABLE, c.CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
const deviceType = (w) => w.dice.pick([1, 2, 4, 8, 16, 6, c.CL_DEVICE_TYPE_ALL]);
export const buildOptions = (w) =>
  w.dice.pick([null, null, '-DN=1', '-cl-fast-relaxed-math', '-no-such-option']);
const extensionFunction = (w) => w.dice.pick(['clNothingKHR', 'clCreateCommandBufferKHR']);
const sampling = (w) => [
  w.dice.below(2),
  c.CL_ADDRESS_NONE + w.dice.below(5),
  c.CL_FILTER_NEAREST + w.dice.below(2),
];

function binaryArguments(w) {
  const [size] = query(c.clGetProgramInfo, w.program, c.CL_PROGRAM_BINARY_SIZES);
  const binary = new Uint8Array(size);
  c.clGetProgramInfo(w.program, c.CL_PROGRAM_BINARIES, 8, [binary], null);
  return [
    w.handle('context'),
    1,
    [w.handle('device')],
    [w.dice.chance(0.7) ? size : size >> 2],
    [binary],
    [0],
  ];
}

/** A SPIR-V module with no function, and a 32-bit specialization constant whose id is 1. */
const IL = Uint32Array.from(
  [
    [0x0723_0203, 0x1_0000, 0, 3, 0], // the header
    [0x2_0011, 4], // OpCapability Addresses
    [0x2_0011, 5], // OpCapability Linkage
    [0x2_0011, 6], // OpCapability Kernel
    [0x3_000e, 2, 2], // OpMemoryModel Physical64 OpenCL
    [0x4_0047, 2, 1, 1], // OpDecorate %2 SpecId 1
    [0x4_0015, 1, 32, 0], // %1 = OpTypeInt 32 0
    [0x4_0032, 1, 2, 0], // %2 = OpSpecConstant %1 0
  ].flat(),
);

function queueProperties(w) {
  const onDevice = c.CL_QUEUE_ON_DEVICE | c.CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
  return [c.CL_QUEUE_PROPERTIES, queueBits(w) | (w.dice.chance(0.2) ? onDevice : 0), 0];
}

export const objectCalls = {
  clGetPlatformIDs: (w) => [w.dice.below(3), [], [0]],
  clGetPlatformInfo: asking(of('platform'), 0x900, 0x907),
  clGetDeviceIDs: (w) => [w.platform, deviceType(w), 1, [], [0]],
  clGetDeviceInfo: asking(of('device'), 0x1000, 0x1072),
  clCreateSubDevices: (w) => [
    // A profile does not say how far a sub-device can be divided again.
    w.device,
    w.dice.pick([
      [c.CL_DEVICE_PARTITION_EQUALLY, 1, 0],
      [c.CL_DEVICE_PARTITION_BY_COUNTS, 1, w.dice.below(3), 0, 0],
    ]),
    w.dice.pick([1, 1024]),
    w.out('device'),
    [0],
  ],
  clRetainDevice: { args: of('device'), references: +1 },
  clReleaseDevice: { args: (w) => [w.spare('device') ?? w.device], references: -1 },
  clGetDeviceAndHostTimer: (w) => [w.handle('device'), [0], [0]],
  clGetHostTimer: (w) => [w.handle('device'), [0]],
  clUnloadCompiler: () => [],
  clUnloadPlatformCompiler: of('platform'),
  clGetExtensionFunctionAddress: (w) => [extensionFunction(w)],
  clGetExtensionFunctionAddressForPlatform: (w) => [w.platform, extensionFunction(w)],

  clCreateContext: making(
    'context',
    (w) => [contextProperties(w), 1, [w.spare('device') ?? w.device], ...callback(w)],
    { weight: 0.3 },
  ),
  clCreateContextFromType: making('context', (w) => [contextProperties(w), deviceType(w), ...callback(w)], {
    weight: 0.3,
  }),
  ...counting('Context', 'context'),
  clGetContextInfo: asking(of('context'), 0x1080, 0x1083),
  clSetContextDestructorCallback: (w) => [w.handle('context'), ignore, null],

  clCreateCommandQueue: making('queue', (w) => [w.handle('context'), w.handle('device'), queueBits(w)]),
  clCreateCommandQueueWithProperties: making(
    'queue',
    (w) => [w.handle('context'), w.handle('device'), queueProperties(w)],
    { facts: ([, , [, bits]]) => ({ isOnDevice: (bits & c.CL_QUEUE_ON_DEVICE) !== 0 }) },
  ),
  ...counting('CommandQueue', 'queue'),
  clGetCommandQueueInfo: asking(of('queue'), 0x1090, 0x1098),
  clSetCommandQueueProperty: (w) => [w.handle('queue'), queueBits(w), w.dice.below(2), [0]],
  clSetDefaultDeviceCommandQueue: (w) => [
    w.handle('context'),
    w.handle('device'),
    w.where(({ isOnDevice }) => isOnDevice).value ?? w.queue,
  ],

  ...counting('MemObject', ...MEMORY),
  clGetMemObjectInfo: asking(of(...MEMORY), 0x1100, 0x110a),
  clGetImageInfo: asking(of('image'), 0x1110, 0x111a),
  clGetPipeInfo: asking(of(...MEMORY), 0x1120, 0x1122),
  clSetMemObjectDestructorCallback: (w) => [w.handle(...MEMORY), ignore, null],
  clGetSupportedImageFormats: (w) => [
    w.handle('context'),
    w.dice.pick([1, 2, 4]),
    0x10f0 + w.dice.below(8),
    4,
    [],
    [0],
  ],
  clCreatePipe: making('pipe', (w) => [w.handle('context'), 0, w.dice.pick([4, 16]), 8, null]),

  clCreateSampler: making('sampler', (w) => [w.handle('context'), ...sampling(w)]),
  clCreateSamplerWithProperties: making('sampler', (w) => [
    w.handle('context'),
    [...sampling(w).flatMap((value, at) => [c.CL_SAMPLER_NORMALIZED_COORDS + at, value]), 0],
  ]),
  ...counting('Sampler', 'sampler'),
  clGetSamplerInfo: asking(of('sampler'), 0x1150, 0x1158),

  clCreateProgramWithSource: making('program', (w) => [
    w.handle('context'),
    1,
    [w.dice.pick([SOURCE, SOURCE, 'kernel void broken(', 'int helper(void) { return 1; }'])],
    null,
  ]),
  clCreateProgramWithBinary: making('program', binaryArguments, { weight: 0.2 }),
  clCreateProgramWithIL: making(
    'program',
    (w) => [w.handle('context'), w.dice.chance(0.7) ? IL : w.dice.bytes(IL.byteLength), IL.byteLength],
    { facts: () => ({ isIl: true }) },
  ),
  clCreateProgramWithBuiltInKernels: making('program', (w) => [
    w.handle('context'),
    1,
    [w.device],
    // That of every-feature.json. A profile does not say what a driver's own would take.
    w.dice.pick(['vendor.nothing', 'no.such.kernel']),
  ]),
  ...counting('Program', 'program'),
  clSetProgramReleaseCallback: (w) => [w.handle('program'), ignore, null],
  clSetProgramSpecializationConstant: (w) => [
    w.where(({ isIl }) => isIl).value ?? w.program,
    1,
    4,
    w.dice.bytes(4),
  ],
  clBuildProgram: {
    args: (w) => [w.spare('program'), ...devices(w), buildOptions(w), ...callback(w)],
    weight: 0.4,
  },
  clCompileProgram: {
    args: (w) => [w.spare('program'), ...devices(w), buildOptions(w), 0, null, null, ...callback(w)],
    after: (_, [program], w) => Object.assign(w.objects.get(program), { isCompiled: true }),
    weight: 0.8,
  },
  clLinkProgram: making('program', (w) => [
    w.handle('context'),
    ...devices(w),
    w.dice.pick([null, null, '-create-library', '-cl-finite-math-only', '-no-such-option']),
    1,
    [w.where(({ isCompiled }) => isCompiled).value ?? w.program],
    ...callback(w),
  ]),
  clGetProgramInfo: asking(of('program'), 0x1160, 0x116b),
  clGetProgramBuildInfo: asking((w) => [w.handle('program'), w.handle('device')], 0x1181, 0x1185),

  clCreateKernel: making('kernel', (w) => [w.handle('program'), kernelName(w)], {
    facts: ([, name]) => ({ name, setSoFar: 0 }),
  }),
  clCreateKernelsInProgram: {
    args: (w) => [w.handle('program'), w.dice.pick([1, 1, 4]), w.out('kernel'), [0]],
    weight: 0.2,
  },
  clCloneKernel: making('kernel', of('kernel'), {
    facts: ([kernel], w) => {
      const { name, setSoFar } = w.objects.get(kernel) ?? {};
      return { name, setSoFar };
    },
    weight: 0.5,
  }),
  ...counting('Kernel', 'kernel'),
  clSetKernelArg: { args: setArgumentArguments, after: noteArgument, weight: 14 },
  clSetKernelArgSVMPointer: (w) => [w.handle('kernel'), w.dice.below(2), w.handle('svm')],
  clSetKernelExecInfo: (w) =>
    w.dice.chance(0.7)
      ? [w.handle('kernel'), c.CL_KERNEL_EXEC_INFO_SVM_PTRS, 8, [w.handle('svm')]]
      : [w.handle('kernel'), c.CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM, 4, Int32Array.of(w.dice.below(2))],
  clGetKernelInfo: asking(of('kernel'), 0x1190, 0x1195),
  clGetKernelArgInfo: asking((w) => [w.handle('kernel'), w.dice.below(4)], 0x1196, 0x119a),
  clGetKernelWorkGroupInfo: asking(
    (w) => [w.handle('kernel'), w.dice.pick([null, w.handle('device')])],
    0x11b0,
    0x11b5,
  ),
  clGetKernelSubGroupInfo: (w) => [
    w.handle('kernel'),
    null,
    w.dice.pick([0x2033, 0x2034, 0x11b9]),
    8,
    [4],
    8,
    [],
    [0],
  ],

  clCreateUserEvent: making('userEvent', of('context')),
  clSetUserEventStatus: {
    after: (_, [event], w) => Object.assign(w.objects.get(event), { isSet: true }),
    args: (w) => [
      w.where(({ kind, isSet }) => kind === 'userEvent' && !isSet).value ?? w.handle(...EVENTS),
      w.dice.chance(0.9) ? c.CL_COMPLETE : -1,
    ],
    weight: 3,
  },
  ...counting('Event', ...EVENTS),
  clWaitForEvents: (w) => [2, [w.handle(...EVENTS), w.handle('event')]],
  clGetEventInfo: asking(of(...EVENTS), 0x11d0, 0x11d4),
  clGetEventProfilingInfo: asking(
    (w) => {
      // Whether a command has completed by now is up to the device, unless somebody has waited for it.
      const event = w.handle(...EVENTS);
      c.clWaitForEvents(1, [event]);
      return [event];
    },
    0x1280,
    0x1284,
  ),
  clSetEventCallback: (w) => [w.handle(...EVENTS), w.dice.below(4), ignore, null],
};
