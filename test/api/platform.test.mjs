import cl from 'strictcl';
import n3d from 'strictcl/node-3d';
import { expect, test } from 'vitest';
import { openDevice } from '../../harness/opencl.mjs';
import { features } from '../../scripts/entry-points/features.mjs';
import { refusals } from '../support/refusals.mjs';

const { platform, device, context, queue } = openDevice();
const stranger = openDevice();
const absentType = cl.DEVICE_TYPE_CUSTOM;
const noPlatform = ['INVALID_PLATFORM', { platform: device }, /must be a platform, but is a device/];
const noDevice = ['INVALID_DEVICE', { device: {} }, /must be a device, but is an object/];
const noContext = ['INVALID_CONTEXT', { context: 'context' }, /must be a context, but is the string/];
const noQueue = ['INVALID_COMMAND_QUEUE', { queue: 7 }, /must be a command queue, but is 7/];
const paramRows = [
  ['INVALID_VALUE', { param: 0x7fff }, /0x7fff is not a query/],
  ['INVALID_VALUE', { param: -1.5 }, /whole number/],
];

refusals('getPlatformInfo', () => ({ platform, param: cl.PLATFORM_NAME }), [noPlatform, ...paramRows]);
refusals('getDeviceInfo', () => ({ device, param: cl.DEVICE_NAME }), [noDevice, ...paramRows]);
refusals('getContextInfo', () => ({ context, param: cl.CONTEXT_DEVICES }), [noContext, ...paramRows]);
refusals('unloadPlatformCompiler', () => ({ platform }), [noPlatform]);
refusals('unloadCompiler', () => ({}), []);
refusals('getExtensionFunctionAddress', () => ({ name: 'clX' }), [['INVALID_VALUE', { name: 1 }, /string/]]);
refusals('getExtensionFunctionAddressForPlatform', () => ({ platform, name: 'clX' }), [noPlatform]);
refusals('retainDevice', () => ({ device }), [noDevice]);
refusals('releaseDevice', () => ({ device }), [noDevice]);

const typeRows = [
  ['INVALID_DEVICE_TYPE', { type: 0 }, /no type/],
  ['INVALID_DEVICE_TYPE', { type: 1 << 9 }, /0x200/],
  ['DEVICE_NOT_FOUND', { type: absentType }, /no device of type CL_DEVICE_TYPE_CUSTOM/],
];
refusals('getDeviceIDs', () => ({ platform, type: cl.DEVICE_TYPE_DEFAULT }), [noPlatform, ...typeRows]);

const properties = [cl.CONTEXT_PLATFORM, platform, cl.CONTEXT_INTEROP_USER_SYNC, false];
const contextRows = [
  ['INVALID_PLATFORM', { properties: [cl.CONTEXT_PLATFORM, 1] }, /CL_CONTEXT_PLATFORM must be a platform/],
  ['INVALID_PROPERTY', { properties: [0x2008, 1] }, /0x2008 .* not supported/],
  ['INVALID_PROPERTY', { properties: [...properties, ...properties] }, /twice/],
  ['INVALID_PROPERTY', { properties: [cl.CONTEXT_PLATFORM] }, /no value/],
  ['INVALID_PROPERTY', { properties: [cl.CONTEXT_INTEROP_USER_SYNC, 2] }, /true, false/],
  ['INVALID_VALUE', { userData: 1 }, /no callback/],
  ['INVALID_VALUE', { callback: 1 }, /must be a function/],
];
refusals('createContext', () => ({ properties, devices: [device], callback: null, userData: null }), [
  ...contextRows,
  ['INVALID_VALUE', { devices: null }, /devices must be an array/],
  ['INVALID_VALUE', { devices: [] }, /empty/],
  ['INVALID_DEVICE', { devices: [device, platform] }, /devices\[1\]/],
]);
refusals(
  'createContextFromType',
  () => ({ properties, type: cl.DEVICE_TYPE_ALL, callback: null, userData: null }),
  [...contextRows, ...typeRows],
);
refusals('retainContext', () => ({ context }), [noContext]);
refusals('releaseContext', () => ({ context: cl.createContext(null, [device]) }), [noContext]);
refusals('setContextDestructorCallback', () => ({ context, callback() {} }), [
  noContext,
  ['INVALID_VALUE', { callback: null }, /must be a function/],
]);

refusals('createCommandQueue', () => ({ context, device, properties: cl.QUEUE_PROFILING_ENABLE }), [
  noContext,
  noDevice,
  ['INVALID_VALUE', { properties: cl.QUEUE_ON_DEVICE }, /0x4/],
]);
const bits = (value) => ({ properties: [cl.QUEUE_PROPERTIES, value] });
refusals(
  'createCommandQueueWithProperties',
  () => ({ context, device, ...bits(cl.QUEUE_PROFILING_ENABLE) }),
  [
    noContext,
    noDevice,
    ['INVALID_VALUE', bits(1 << 8), /0x100/],
    ['INVALID_VALUE', bits(cl.QUEUE_ON_DEVICE), /needs CL_QUEUE_OUT_OF_ORDER/],
    ['INVALID_VALUE', bits(cl.QUEUE_ON_DEVICE_DEFAULT), /needs CL_QUEUE_ON_DEVICE/],
    ['INVALID_VALUE', { properties: [cl.QUEUE_SIZE, 16] }, /CL_QUEUE_SIZE needs/],
  ],
);
refusals('getCommandQueueInfo', () => ({ queue, param: cl.QUEUE_DEVICE }), [
  noQueue,
  ...paramRows,
  ['INVALID_COMMAND_QUEUE', { param: cl.QUEUE_SIZE }, /only a queue on the device/],
]);
refusals('setCommandQueueProperty', () => ({ queue, properties: cl.QUEUE_PROFILING_ENABLE, enable: false }), [
  noQueue,
  ['INVALID_VALUE', { properties: 1 << 5 }, /0x20/],
  ['INVALID_OPERATION', { enable: true }, /cannot change/],
]);
for (const name of ['flush', 'finish', 'retainCommandQueue']) refusals(name, () => ({ queue }), [noQueue]);
refusals('releaseCommandQueue', () => ({ queue: cl.createCommandQueue(context, device) }), [noQueue]);

test('every platform and device query of OpenCL 3.0 answers', () => {
  const named = (pattern, first, last) =>
    Object.keys(cl).filter((name) => pattern.test(name) && cl[name] >= first && cl[name] <= last);
  const [platformNames, deviceNames] = [
    named(/^PLATFORM_/, 0x900, 0x91f),
    named(/^D(EVICE|RIVER)_/, 0x1000, 0x1072),
  ];
  expect([platformNames.length, deviceNames.length]).toEqual([8, 110]);
  for (const name of platformNames) expect(cl.getPlatformInfo(platform, cl[name]), name).toBeDefined();
  for (const name of deviceNames) expect(cl.getDeviceInfo(device, cl[name]), name).toBeDefined();
});

test('queries give back what the objects were made with, and the same handles', () => {
  const made = cl.createContext(properties, [device, device]);
  expect(cl.getContextInfo(made, cl.CONTEXT_NUM_DEVICES)).toBe(1);
  expect(cl.getContextInfo(made, cl.CONTEXT_DEVICES)[0]).toBe(device);
  expect(cl.getContextInfo(made, cl.CONTEXT_PROPERTIES).map(Number)).toEqual([...properties, 0].map(Number));
  expect(cl.getContextInfo(context, cl.CONTEXT_PROPERTIES)).toEqual([]);
  expect(cl.getDeviceInfo(device, cl.DEVICE_PLATFORM)).toBe(platform);
  expect(cl.getDeviceInfo(device, cl.DEVICE_PARENT_DEVICE)).toBe(null);

  const listed = cl.createCommandQueueWithProperties(made, device, [cl.QUEUE_PROPERTIES, 2n, 0]);
  expect(cl.getCommandQueueInfo(listed, cl.QUEUE_PROPERTIES_ARRAY)).toEqual([cl.QUEUE_PROPERTIES, 2, 0]);
  expect(cl.getCommandQueueInfo(listed, cl.QUEUE_PROPERTIES)).toBe(2);
  expect(cl.getCommandQueueInfo(listed, cl.QUEUE_CONTEXT)).toBe(made);
  expect(cl.getCommandQueueInfo(listed, cl.QUEUE_DEVICE_DEFAULT)).toBe(null);
});

test.each([
  ['strictcl', cl],
  ['strictcl/node-3d', n3d],
])('%s looks up its own extension functions by their C names', (_, api) => {
  const { getExtensionFunctionAddressForPlatform: lookUp, finalizeCommandBufferKHR: finalize } = api;
  expect(lookUp(platform, 'clFinalizeCommandBufferKHR')).toBe(finalize);
  expect(api.getExtensionFunctionAddress('clFinalizeCommandBufferKHR')).toBe(finalize);
  for (const name of ['clFinish', 'clFinishKHR', 'toString']) expect(lookUp(platform, name), name).toBeNull();
});

test('changing a result or a handle changes nothing inside', () => {
  cl.getDeviceInfo(device, cl.DEVICE_MAX_WORK_ITEM_SIZES).fill(0);
  cl.getDeviceInfo(device, cl.DEVICE_OPENCL_C_ALL_VERSIONS)[0].name = 'changed';
  expect(cl.getDeviceInfo(device, cl.DEVICE_MAX_WORK_ITEM_SIZES)).not.toContain(0);
  expect(cl.getDeviceInfo(device, cl.DEVICE_OPENCL_C_ALL_VERSIONS)[0].name).toBe('OpenCL C');
  expect(Reflect.ownKeys(stranger.queue)).toEqual([]);
  expect(Object.getOwnPropertyNames(queue.constructor).sort()).toEqual(['length', 'name', 'prototype']);
  Object.assign(stranger.queue, { kind: null, backend: null, context: null });
  expect(cl.finish(stranger.queue)).toBe(0);
  expect(() => cl.finish(Object.create(queue))).toThrow(cl.INVALID_COMMAND_QUEUE.message);
});

test('an error has the message of its constant, and its reason and its caller in the stack', () => {
  const misuse = () => cl.getDeviceInfo(device, 0x7fff);
  expect(misuse).toThrow(
    expect.objectContaining({
      name: 'Error',
      message: 'Invalid value',
      code: -30,
      codeName: 'CL_INVALID_VALUE',
      entryPoint: 'clGetDeviceInfo',
      stack: expect.stringMatching(/^Error: Invalid value\n.*0x7fff is not a query.*\n +at misuse /),
    }),
  );
  expect(cl.INVALID_VALUE.message).toBe('Invalid value');
});

test.each(['createFromGLBuffer', 'createFromGLTexture', 'enqueueAcquireGLObjects'])(
  '%s is unsupported',
  (name) => {
    expect(() => cl[name](context)).toThrow(
      expect.objectContaining({ reason: expect.stringMatching(/unsupported/) }),
    );
  },
);

test.skipIf(process.env.STRICTCL_BACKEND === 'native')(
  'has the optional features that docs/entry-points.md gives it',
  () => {
    const has = (query) =>
      query.startsWith('PLATFORM')
        ? cl.getPlatformInfo(platform, cl[query])[1]
        : cl.getDeviceInfo(device, cl[query]);
    const promised = features.filter(({ builtIn }) => builtIn.includes(process.env.STRICTCL_BACKEND));
    expect(features.filter(({ query }) => has(query))).toEqual(promised);
  },
);
