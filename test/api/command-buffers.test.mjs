import cl from 'strictcl';
import c from 'strictcl/c';
import { describe, expect, test } from 'vitest';
import { buildProgram } from '../../harness/opencl.mjs';
import { commandBufferCodes } from '../../scripts/entry-points/command-buffer-codes.mjs';
import { mutable, oneLaunch, recordingOn, updateOf } from '../support/command-buffers.mjs';
import { openMemory, ramp, zero } from '../support/memory.mjs';
import { expectError, refusals } from '../support/refusals.mjs';

const [rig, foreign] = [openMemory(), openMemory()];
const { device, context, queue } = rig;
const platform = cl.getDeviceInfo(device, cl.DEVICE_PLATFORM);
const [data, other, image, twin] = [rig.buffer(), rig.buffer(), rig.image(), rig.image()];
const program = buildProgram(
  rig,
  `kernel void put(global int *out, int value) { out[get_global_id(0)] = value; }
   kernel void sample(sampler_t how) {}
   __attribute__((reqd_work_group_size(2, 1, 1))) kernel void paired() {}`,
);

function put(out = data) {
  const made = cl.createKernel(program, 'put');
  cl.setKernelArg(made, 0, 'int*', out);
  cl.setKernelArg(made, 1, 'int', 1);
  return made;
}

const kernel = put();
const launched = oneLaunch(queue, kernel);
const open = cl.createCommandBufferKHR([queue], mutable);
const released = oneLaunch(queue, kernel);
cl.releaseCommandBufferKHR(released.commandBuffer);
const noMoreGroups = cl.MUTABLE_DISPATCH_ASSERT_NO_ADDITIONAL_WORK_GROUPS_KHR;
const bounded = [...mutable, cl.COMMAND_BUFFER_MUTABLE_DISPATCH_ASSERTS_KHR, noMoreGroups];
const boundedLaunch = [cl.MUTABLE_DISPATCH_ASSERTS_KHR, noMoreGroups];
const fields = (bits) => [cl.MUTABLE_DISPATCH_UPDATABLE_FIELDS_KHR, bits];
const badBuffers = [
  ['INVALID_COMMAND_BUFFER_KHR', { commandBuffer: queue }, /must be a command buffer/],
  ['INVALID_COMMAND_BUFFER_KHR', { commandBuffer: released.commandBuffer }, /released/],
];

describe('the extensions', () => {
  test.each([
    ['platform', (name) => cl.getPlatformInfo(platform, cl[`PLATFORM_${name}`])],
    ['device', (name) => cl.getDeviceInfo(device, cl[`DEVICE_${name}`])],
  ])('the %s lists them once, at 0.9.8 and 0.9.5', (_, ask) => {
    const names = ['cl_khr_command_buffer', 'cl_khr_command_buffer_mutable_dispatch'];
    expect(ask('EXTENSIONS').match(/\S*command_buffer\S*/g)).toEqual(names);
    expect(ask('EXTENSIONS_WITH_VERSION').filter(({ name }) => name.includes('command_buffer'))).toEqual([
      { name: names[0], version: 0x9008 },
      { name: names[1], version: 0x9005 },
    ]);
  });

  test("the capabilities are not a driver's", () => {
    expect(cl.getDeviceInfo(device, 0x12a9) & ~2).toBe(0b101);
    expect(cl.getDeviceInfo(device, 0x129a)).toBe(cl.getDeviceInfo(device, cl.DEVICE_QUEUE_PROPERTIES));
    expect([0x12aa, 0x12b0].map((param) => cl.getDeviceInfo(device, param))).toEqual([0, 0b11111]);
    expectError(() => cl.getDeviceInfo(device, 0x12ab), 'CL_INVALID_VALUE');
  });

  test('all 19 entry points can be looked up', () => {
    const names = Object.keys(commandBufferCodes);
    expect(names).toHaveLength(19);
    for (const name of names) {
      expect(c.clGetExtensionFunctionAddressForPlatform(platform, name), name).toBe(c[name]);
    }
    expect(c.clGetExtensionFunctionAddressForPlatform(platform, 'clRemapCommandBufferKHR')).toBeNull();
  });
});

refusals('createCommandBufferKHR', () => ({ queues: [queue], properties: bounded }), [
  ['INVALID_COMMAND_QUEUE', { queues: [context] }, /command queue/],
  ['INVALID_VALUE', { queues: null }, /queues must be an array/],
  ['INVALID_VALUE', { queues: [] }, /holds 0/],
  ['INVALID_VALUE', { queues: [queue, foreign.queue] }, /holds 2/],
  ['INVALID_VALUE', { properties: [1, 0] }, /0x1 /],
  ['INVALID_VALUE', { properties: [cl.COMMAND_BUFFER_FLAGS_KHR, 4] }, /bits 0x4/],
  ['INVALID_VALUE', { properties: [cl.COMMAND_BUFFER_MUTABLE_DISPATCH_ASSERTS_KHR, 2] }, /bits 0x2/],
  ['INVALID_VALUE', { properties: [...mutable, ...mutable] }, /twice/],
]);

const fresh = () => ({ commandBuffer: cl.createCommandBufferKHR([queue]) });
const finalized = ['INVALID_OPERATION', { commandBuffer: launched.commandBuffer }, /already been finalized/];
refusals('retainCommandBufferKHR', fresh, badBuffers);
refusals('releaseCommandBufferKHR', fresh, badBuffers);
refusals('finalizeCommandBufferKHR', fresh, [...badBuffers, finalized]);

refusals(
  'enqueueCommandBufferKHR',
  () => ({ queues: [queue], commandBuffer: launched.commandBuffer, waitList: [] }),
  [
    ...badBuffers,
    ['INVALID_OPERATION', { commandBuffer: open }, /not been finalized/],
    ['INVALID_VALUE', { queues: [queue, queue] }, /holds 2/],
    ['INVALID_COMMAND_QUEUE', { queues: [null] }, /queues\[0\]/],
    ['INVALID_CONTEXT', { queues: [foreign.queue] }, /queues\[0\] belongs to another context/],
    ['INVALID_CONTEXT', { waitList: [cl.createUserEvent(foreign.context)] }, /waitList\[0\]/],
    ['INVALID_EVENT_WAIT_LIST', { waitList: [data] }, /event/],
  ],
);

/** The errors that all recording calls have, and then `rows`. */
function recordingRefusals(name, given, rows) {
  refusals(name, () => ({ ...recordingOn(queue), ...given, syncPoints: null }), [
    ...badBuffers,
    finalized,
    ['INVALID_COMMAND_QUEUE', { queue }, /must be null/],
    ['INVALID_VALUE', { properties: mutable }, /CL_COMMAND_BUFFER_FLAGS_KHR/],
    ['INVALID_SYNC_POINT_WAIT_LIST_KHR', { syncPoints: [launched.syncPoint] }, /not a sync point of this/],
    ['INVALID_SYNC_POINT_WAIT_LIST_KHR', { syncPoints: [-1] }, /whole number/],
    ['INVALID_SYNC_POINT_WAIT_LIST_KHR', { syncPoints: 1 }, /array/],
    ...rows,
  ]);
}

const badMemory = (name, stranger) => [
  ['INVALID_MEM_OBJECT', { [name]: null }, new RegExp(`^${name}`)],
  ['INVALID_CONTEXT', { [name]: stranger }, /another context/],
];
const region = [2, 2, 1];
const tooWide = ['INVALID_VALUE', { region: [65, 1, 1] }, /65/];

recordingRefusals('commandBarrierWithWaitListKHR', {}, []);
recordingRefusals('commandCopyBufferKHR', { src: data, dst: other, srcOffset: 0, dstOffset: 4, size: 8 }, [
  ...badMemory('src', foreign.buffer()),
  ['INVALID_VALUE', { size: 61 }, /65/],
  ['MEM_COPY_OVERLAP', { dst: data }, /overlap/],
]);
recordingRefusals(
  'commandCopyBufferRectKHR',
  {
    src: data,
    dst: other,
    srcOrigin: zero,
    dstOrigin: zero,
    region,
    srcRow: 0,
    srcSlice: 0,
    dstRow: 0,
    dstSlice: 0,
  },
  [...badMemory('dst', foreign.buffer()), tooWide, ['MEM_COPY_OVERLAP', { dst: data }, /overlap/]],
);
recordingRefusals('commandFillBufferKHR', { buffer: data, pattern: ramp(4), offset: 0, size: 8 }, [
  ...badMemory('buffer', foreign.buffer()),
  ['INVALID_VALUE', { pattern: ramp(3) }, /3/],
]);
recordingRefusals('commandFillImageKHR', { image, color: ramp(16), origin: zero, region }, [
  ...badMemory('image', foreign.image()),
  tooWide,
]);
recordingRefusals('commandCopyBufferToImageKHR', { buffer: data, image, offset: 0, origin: zero, region }, [
  ...badMemory('buffer', foreign.buffer()),
  tooWide,
]);
recordingRefusals('commandCopyImageToBufferKHR', { image, buffer: data, origin: zero, region, offset: 0 }, [
  ...badMemory('image', foreign.image()),
  tooWide,
]);
const floats = cl.createImage2D(context, 0, { channel_order: cl.RGBA, channel_data_type: cl.FLOAT }, 4, 4, 0);
recordingRefusals(
  'commandCopyImageKHR',
  { src: image, dst: twin, srcOrigin: zero, dstOrigin: zero, region },
  [
    ...badMemory('src', foreign.image()),
    tooWide,
    ['IMAGE_FORMAT_MISMATCH', { dst: floats }, /CL_FLOAT/],
    ['MEM_COPY_OVERLAP', { dst: image }, /overlap/],
  ],
);

const svm = rig.hasSvm ? cl.SVMAlloc(context, 0, 16) : null;
if (svm) {
  recordingRefusals('commandSVMMemcpyKHR', { dst: svm, src: ramp(32), size: 8 }, [
    ['INVALID_VALUE', { size: 17 }, /17/],
    ['MEM_COPY_OVERLAP', { src: svm }, /overlap/],
  ]);
  recordingRefusals('commandSVMMemFillKHR', { svm, pattern: ramp(4), size: 8 }, [
    ['INVALID_VALUE', { size: 20 }, /20/],
  ]);
}

const unset = cl.createKernel(program, 'put');
const deferred = fields(cl.MUTABLE_DISPATCH_ARGUMENTS_KHR);
recordingRefusals(
  'commandNDRangeKernelKHR',
  { kernel, dimensions: 1, offset: null, global: [8], local: null },
  [
    ['INVALID_KERNEL', { kernel: program }, /kernel/],
    ['INVALID_CONTEXT', recordingOn(foreign.queue), /kernel belongs to another context/],
    ['INVALID_KERNEL_ARGS', { kernel: unset, commandBuffer: open }, /argument 0.*not been set/],
    ['INVALID_KERNEL_ARGS', { kernel: unset, properties: deferred }, /not been set/],
    ['INVALID_WORK_DIMENSION', { dimensions: 4 }, /is 4/],
    ['INVALID_GLOBAL_OFFSET', { offset: [-1] }, /offset/],
    ['INVALID_GLOBAL_WORK_SIZE', { global: [0.5] }, /global/],
    ['INVALID_WORK_GROUP_SIZE', { local: [3] }, /must divide/],
    [
      'INVALID_WORK_GROUP_SIZE',
      { kernel: unset, commandBuffer: open, properties: deferred, local: [0] },
      /empty/,
    ],
    ['INVALID_VALUE', { properties: fields(32) }, /bits 0x20/],
    ['INVALID_VALUE', { properties: boundedLaunch }, /needs a local size/],
    ['INVALID_VALUE', recordingOn(queue, bounded), /local is null/],
  ],
);

const changing = (changes, launch = launched) => updateOf(launch, changes);
const withArg = (index, type, value) => changing({ args: [{ index, type, value }] });
const frozen = oneLaunch(queue, kernel, { properties: fields(0) });
const sampling = oneLaunch(queue, cl.createKernel(program, 'sample'), { properties: deferred });
const gone = rig.buffer();
const lacking = cl.createKernel(program, 'put');
cl.setKernelArg(lacking, 0, 'int*', gone);
cl.releaseMemObject(gone);

refusals('updateMutableCommandsKHR', () => changing({ workDim: 1, args: [], globalSize: [8] }), [
  ...badBuffers,
  ['INVALID_OPERATION', { commandBuffer: open }, /not been finalized/],
  ['INVALID_OPERATION', changing({}, oneLaunch(queue, kernel, { bufferProperties: null })), /MUTABLE_KHR/],
  ['INVALID_VALUE', { configs: {} }, /configs must be an array/],
  ['INVALID_VALUE', { configs: [null] }, /configs\[0\].*object/],
  ['INVALID_VALUE', changing({ args: [1] }), /an item of args/],
  ['INVALID_MUTABLE_COMMAND_KHR', changing({ command: kernel }), /mutable command/],
  ['INVALID_MUTABLE_COMMAND_KHR', changing({ command: frozen.command }), /another command buffer/],
  ['INVALID_OPERATION', changing({ workDim: 2 }), /workDim is 2/],
  ['INVALID_OPERATION', changing({ globalOffset: [0] }, frozen), /GLOBAL_OFFSET/],
  ['INVALID_OPERATION', changing({ globalSize: [8] }, frozen), /GLOBAL_SIZE/],
  ['INVALID_OPERATION', changing({ localSize: [1] }, frozen), /LOCAL_SIZE/],
  ['INVALID_OPERATION', changing({ args: [{ index: 1, value: 1 }] }, frozen), /ARGUMENTS/],
  ['INVALID_OPERATION', changing({ svmArgs: [{ index: 0, value: svm }] }, frozen), /ARGUMENTS_KHR/],
  ['INVALID_OPERATION', changing({ execInfo: [{}] }, frozen), /EXEC_INFO/],
  ['INVALID_VALUE', changing({ execInfo: [{ param: 1 }] }), /not a setting/],
  ['INVALID_ARG_INDEX', withArg(2, 'int', 1), /2/],
  ['INVALID_ARG_SIZE', withArg(1, 'long', 1), /takes 4 bytes/],
  ['INVALID_ARG_VALUE', withArg(1, 'int', 0.5), /argument 1/],
  ['INVALID_ARG_VALUE', withArg(1, 'float', 1), /int value.*given a floating-point/],
  ['INVALID_MEM_OBJECT', withArg(0, 'int*', gone), /released/],
  ['INVALID_DEVICE_QUEUE', withArg(0, 'queue_t', null), /queue/],
  ['INVALID_CONTEXT', withArg(0, 'int*', foreign.buffer()), /another context/],
  ['INVALID_SAMPLER', changing({ args: [{ index: 0, value: data }] }, sampling), /sampler/],
  [
    'INVALID_KERNEL_ARGS',
    changing({ args: [{ index: 1, value: 1 }] }, oneLaunch(queue, lacking, { properties: deferred })),
    /released since/,
  ],
  ['INVALID_GLOBAL_OFFSET', changing({ globalOffset: [2 ** 53 - 1] }), /limit/],
  ['INVALID_GLOBAL_WORK_SIZE', changing({ globalSize: [8, 8] }), /holds 2 sizes/],
  ['INVALID_WORK_GROUP_SIZE', changing({ localSize: [3] }), /must divide/],
]);

test.each([
  ['buffer', { bufferProperties: bounded }],
  ['launch', { properties: boundedLaunch }],
])("an update is held to the %s's promise of no more work-groups", (_, promise) => {
  const launch = oneLaunch(queue, kernel, { local: [2], ...promise });
  const update = (changes) => cl.updateMutableCommandsKHR(...Object.values(updateOf(launch, changes)));
  update({ globalSize: [2] });
  update({ globalSize: [16], localSize: [4] });
  expectError(() => update({ localSize: [2] }), 'CL_INVALID_OPERATION', /8 work-groups.*at most 4/);
});

refusals('getCommandBufferInfoKHR', () => ({ ...fresh(), param: cl.COMMAND_BUFFER_STATE_KHR }), [
  ...badBuffers,
  ['INVALID_VALUE', { param: cl.MUTABLE_DISPATCH_KERNEL_KHR }, /CL_MUTABLE_DISPATCH_KERNEL_KHR/],
]);
refusals(
  'getMutableCommandInfoKHR',
  () => ({ command: launched.command, param: cl.MUTABLE_DISPATCH_KERNEL_KHR }),
  [
    ['INVALID_MUTABLE_COMMAND_KHR', { command: open }, /mutable command/],
    ['INVALID_MUTABLE_COMMAND_KHR', { command: released.command }, /released/],
    ['INVALID_VALUE', { param: cl.COMMAND_BUFFER_STATE_KHR }, /CL_COMMAND_BUFFER_STATE_KHR/],
  ],
);

describe('queries', () => {
  test('a command buffer describes itself', () => {
    const buffer = cl.createCommandBufferKHR([queue], bounded);
    const ask = (name, of = buffer) => cl.getCommandBufferInfoKHR(of, cl[`COMMAND_BUFFER_${name}_KHR`]);
    expect([ask('STATE'), ask('NUM_QUEUES'), ask('REFERENCE_COUNT')]).toEqual([0, 1, 1]);
    expect(ask('QUEUES').map((each) => each === queue)).toEqual([true]);
    expect(ask('CONTEXT')).toBe(context);
    expect(ask('PROPERTIES_ARRAY')).toEqual([0x1293, 3, 0x12b7, 1, 0]);
    expect(ask('PROPERTIES_ARRAY', fresh().commandBuffer)).toEqual([]);
    cl.retainCommandBufferKHR(buffer);
    cl.finalizeCommandBufferKHR(buffer);
    expect([ask('STATE'), ask('REFERENCE_COUNT')]).toEqual([1, 2]);
  });

  test('a launch describes itself as of its last update that passed', () => {
    const { commandBuffer, command } = oneLaunch(queue, kernel, { global: [4, 2], properties: fields(7) });
    const ask = (name, of = command) => cl.getMutableCommandInfoKHR(of, cl[`MUTABLE_${name}_KHR`]);
    const range = () =>
      ['GLOBAL_WORK_OFFSET', 'GLOBAL_WORK_SIZE', 'LOCAL_WORK_SIZE'].flatMap((name) =>
        ask(`DISPATCH_${name}`),
      );
    expect(ask('COMMAND_COMMAND_QUEUE')).toBe(queue);
    expect(ask('COMMAND_COMMAND_BUFFER')).toBe(commandBuffer);
    expect(ask('DISPATCH_KERNEL')).toBe(kernel);
    expect([ask('COMMAND_COMMAND_TYPE'), ask('DISPATCH_DIMENSIONS')]).toEqual([0x11f0, 2]);
    expect(ask('COMMAND_PROPERTIES_ARRAY')).toEqual([0x12b1, 7, 0]);
    expect(range()).toEqual([0, 0, 4, 2, 0, 0]);
    cl.updateMutableCommandsKHR(commandBuffer, [
      { command, globalOffset: [1, 3] },
      { command, localSize: [2, 1] },
    ]);
    const failing = [
      { command, globalSize: [2, 2] },
      { command, workDim: 3 },
    ];
    expectError(() => cl.updateMutableCommandsKHR(commandBuffer, failing), 'CL_INVALID_OPERATION');
    expect(range()).toEqual([1, 3, 4, 2, 2, 1]);
    expect(
      ask('DISPATCH_LOCAL_WORK_SIZE', oneLaunch(queue, cl.createKernel(program, 'paired')).command),
    ).toEqual([0]);
  });
});

describe('strictcl/c', () => {
  const three = BigUint64Array.of(2n, 2n, 1n);
  const recorded = {
    BarrierWithWaitList: [],
    CopyBuffer: [data, other, 0, 0, 4],
    CopyBufferRect: [data, other, zero, new Uint32Array(3), three, 0, 0, 0, 0],
    CopyBufferToImage: [data, image, 0, new Uint32Array(3), three],
    CopyImage: [image, twin, new Uint32Array(3), new Uint32Array(3), three],
    CopyImageToBuffer: [image, data, new Uint32Array(3), three, 0],
    FillBuffer: [data, ramp(3), 2, 0, 4],
    FillImage: [image, ramp(16), new Uint32Array(3), three],
    NDRangeKernel: [kernel, 1, null, three, null],
    ...(svm && { SVMMemcpy: [svm, ramp(4), 4], SVMMemFill: [svm, ramp(3), 2, 4] }),
  };

  test.each(Object.entries(recorded))('clCommand%sKHR checks its counts and out-parameters', (name, args) => {
    const { commandBuffer } = fresh();
    const call = (...tail) =>
      c[`clCommand${name}KHR`](commandBuffer, null, new BigUint64Array(1), ...args, ...tail);
    const [first, second] = [new Uint32Array(1), []];
    expect([call(0, null, first, null), call(1, first, second, null)]).toEqual([0, 0]);
    expect(second[0]).not.toBe(first[0]);
    expect([call(1, null, null, null), call(0, first, null, null), call(2, first, null, null)]).toEqual([
      -1139, -1139, -1139,
    ]);
    expect(call(0, null, null, [])).toBe(name === 'NDRangeKernel' ? 0 : c.CL_INVALID_VALUE);
  });

  test('lists of queues agree with their counts', () => {
    const status = [];
    for (const [count, queues] of [
      [1, null],
      [0, [queue]],
      [2, [queue, queue]],
    ]) {
      expect(c.clCreateCommandBufferKHR(count, queues, null, status)).toBeNull();
      expect([
        status[0],
        c.clEnqueueCommandBufferKHR(count, queues, launched.commandBuffer, 0, null, null),
      ]).toEqual([-30, -30]);
    }
    expect(c.clEnqueueCommandBufferKHR(0, null, launched.commandBuffer, 1, null, null)).toBe(
      c.CL_INVALID_EVENT_WAIT_LIST,
    );
    expect(c.clEnqueueCommandBufferKHR(0, null, launched.commandBuffer, 0, null, null)).toBe(0);
  });

  test('the lists of an update agree with their counts', () => {
    const { commandBuffer, command } = launched;
    const update = (...args) => c.clUpdateMutableCommandsKHR(commandBuffer, ...args);
    const one = (config) => update(1, [0], [{ command, ...config }]);
    expect([update(0, null, null), one({})]).toEqual([0, 0]);
    const statuses = [
      update(1, null, [{ command }]),
      update(0, [0], null),
      update(1, [0], null),
      update(0, null, [{ command }]),
      update(1, [1], [{ command }]),
      update(1, [0], [null]),
      ...['num_args', 'num_svm_args', 'num_exec_infos'].map((count) => one({ [count]: 1 })),
      ...['arg_list', 'arg_svm_list', 'exec_info_list'].map((list) => one({ [list]: [{}] })),
    ];
    expect(statuses).toEqual(Array(12).fill(c.CL_INVALID_VALUE));
    expect(one({ command: null })).toBe(-1141);
  });

  test.runIf(svm)('an update takes SVM pointers and execution info', () => {
    const { commandBuffer, command } = oneLaunch(queue, kernel);
    const update = (size) =>
      c.clUpdateMutableCommandsKHR(
        commandBuffer,
        1,
        [0],
        [
          {
            command,
            num_svm_args: 1,
            arg_svm_list: [{ arg_index: 0, arg_value: svm }],
            num_exec_infos: 1,
            exec_info_list: [
              { param_name: c.CL_KERNEL_EXEC_INFO_SVM_PTRS, param_value_size: size, param_value: [svm] },
            ],
          },
        ],
      );
    expect([update(8), update(7)]).toEqual([0, c.CL_INVALID_VALUE]);
  });

  test('queries follow the rules of param_value_size', () => {
    const [state, sizes, size] = [new Uint32Array(1), new BigUint64Array(1), []];
    const { commandBuffer, command } = oneLaunch(queue, kernel);
    const askState = (room) => c.clGetCommandBufferInfoKHR(commandBuffer, 0x1297, room, state, null);
    const askSizes = (room) => c.clGetMutableCommandInfoKHR(command, 0x12a6, room, sizes, null);
    expect([askState(3), askState(4), state[0], askSizes(7), askSizes(8), sizes[0]]).toEqual([
      -30,
      0,
      1,
      -30,
      0,
      8n,
    ]);
    expect([c.clGetMutableCommandInfoKHR(command, 0x12a2, 0, null, size), size[0]]).toEqual([0, 0]);
    const counts = ['Retain', 'Release', 'Release', 'Release'].map((verb) =>
      c[`cl${verb}CommandBufferKHR`](commandBuffer),
    );
    expect(counts).toEqual([0, 0, 0, -1138]);
  });
});
