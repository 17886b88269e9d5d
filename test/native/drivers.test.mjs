// Other drivers than the installed one, played by changing some of its answers.
import { createRequire } from 'node:module';
import { describe, expect, test } from 'vitest';

const require = createRequire(import.meta.url);
const koffi = require('koffi');
const { openLoader } = require('../../dist/backends/native/driver/loader');
const { openPlatforms } = require('../../dist/backends/native/platform');
const { prototypes } = require('../../dist/backends/native/driver/functions');
const { CL } = require('../../dist/spec/constants');
const { errorCodes } = require('../../dist/spec/errors');

const real = openLoader();
const SOURCE = 'kernel void put(global long *out, long value) { out[0] = value; }';

function openWith(changes, version = real.version) {
  const [platform] = openPlatforms({ functions: { ...real.functions, ...changes }, version });
  const [device] = platform.devices;
  const context = platform.createContext([device]);
  return { platform, device, context, queue: context.createQueue(device, CL.QUEUE_PROFILING_ENABLE, null) };
}

const isPocl = /pocl/i.test(openWith({}).platform.info.PLATFORM_VERSION);

function answering(name, param, text) {
  return (handle, asked, size, value, sizeRet) => {
    if (asked !== param) return real.functions[name](handle, asked, size, value, sizeRet);
    if (value) value.set(Buffer.from(`${text}\0`));
    if (sizeRet) sizeRet[0] = BigInt(text.length + 1);
    return CL.SUCCESS;
  };
}

const claiming = (version) => ({
  clGetPlatformInfo: answering('clGetPlatformInfo', CL.PLATFORM_VERSION, `OpenCL ${version} Test`),
  clGetDeviceInfo: answering('clGetDeviceInfo', CL.DEVICE_VERSION, `OpenCL ${version} Test`),
});

function buildKernel({ context, device }, input = { kind: 'source', text: SOURCE }) {
  const { program } = context.build(device, { step: 'build', options: '', input });
  return { program, kernel: program.createKernel(program.kernels[0]) };
}

const long = (value) => ({ kind: 'value', bytes: new Uint8Array(BigInt64Array.of(value).buffer) });
const range = { indirectSvm: [], dimensions: 1, offset: [0, 0, 0], global: [1, 1, 1], local: null };

function put({ context, queue }, kernel, value) {
  const buffer = context.createBuffer(CL.MEM_READ_WRITE, 8, null);
  const args = [{ kind: 'memory', memory: buffer }, long(value)];
  queue.submit({ kind: 'launch', kernel, arguments: args, ...range }, [], false, false);
  const result = new BigInt64Array(1);
  const read = { kind: 'readBuffer', buffer, offset: 0, host: new Uint8Array(result.buffer) };
  const times = queue.submit(read, [], true, true).times();
  expect(times.completed).toBeGreaterThanOrEqual(times.started);
  return result[0];
}

describe.each([
  ['an OpenCL 1.2 driver', claiming('1.2'), 300],
  ['a loader that stops at OpenCL 1.2', {}, 120],
])('%s', (_, answers, loaderVersion) => {
  const calledPastVersion = [];
  const newer = Object.keys(prototypes).filter((name) => prototypes[name].since > 120);
  const traps = Object.fromEntries(newer.map((name) => [name, () => calledPastVersion.push(name)]));
  const setup = openWith({ ...answers, ...traps }, loaderVersion);

  test('runs kernels and is never called past its version', () => {
    expect(put(setup, buildKernel(setup).kernel, 7n)).toBe(7n);
    expect(() => setup.context.allocateSvm(CL.MEM_READ_WRITE, 64, 0)).toThrow(/clSVMAlloc needs OpenCL 2\.0/);
    expect(() => setup.device.timers()).toThrow(/needs OpenCL 2\.1/);
    expect(calledPastVersion).toEqual([]);
  });

  test('has complete info, without the newer features', () => {
    const { info } = setup.device;
    expect(info).toMatchObject({
      DEVICE_SVM_CAPABILITIES: 0,
      DEVICE_IL_VERSION: '',
      DEVICE_PIPE_SUPPORT: false,
    });
    expect(info.DEVICE_VERSION).toMatch(/^OpenCL 1\.2 /);
    expect(info.DEVICE_NUMERIC_VERSION).toBe((1 << 22) | (2 << 12));
    expect(info.DEVICE_EXTENSIONS_WITH_VERSION.map(({ name }) => name)).toEqual(
      info.DEVICE_EXTENSIONS.split(' ').filter(Boolean),
    );
  });
});

test('a driver older than OpenCL 1.2, or none, is refused with advice', () => {
  expect(() => openWith(claiming('1.1'))).toThrow(/older than OpenCL 1\.2.*(Install|macOS)/);
  const none = { clGetPlatformIDs: () => errorCodes.CL_PLATFORM_NOT_FOUND_KHR };
  expect(() => openWith(none)).toThrow(/found no driver/);
});

test.runIf(isPocl)('PoCL without a device is refused with its usual cause', () => {
  const withoutDevices = {
    clGetDeviceIDs: () => errorCodes.CL_DEVICE_NOT_FOUND,
  };
  expect(() => openWith(withoutDevices)).toThrow(/has no device.*POCL_CACHE_DIR/);
});

test("a vendor's error code passes through", () => {
  const { queue } = openWith({ clFinish: () => -9999 });
  expect(() => queue.finish()).toThrow(expect.objectContaining({ code: -9999 }));
});

test('the driver is polled a few times a transfer, however many are in flight', () => {
  let polls = 0;
  const { context, device } = openWith({
    clGetEventInfo(_event, _param, _size, status) {
      polls++;
      koffi.encode(status, 'int', CL.QUEUED);
      return CL.SUCCESS;
    },
  });
  const queue = context.createQueue(device, CL.QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, null);
  const buffer = context.createBuffer(0, 10_000, null);
  const events = Array.from({ length: 10_000 }, (_, offset) =>
    queue.submit({ kind: 'writeBuffer', buffer, offset, host: new Uint8Array(1) }, [], false, true),
  );
  expect(polls).toBeLessThan(5 * events.length);
  for (const event of events) event.waitForDriver();
  queue.finish();
});

test('a polled read is delivered only after a wait, before which a driver need not show its bytes', () => {
  let publish = () => {};
  const { context, queue } = openWith({
    clEnqueueReadBuffer(queue, buffer, _blocking, offset, size, address, ...events) {
      const hidden = new Uint8Array(size);
      publish = () => new Uint8Array(koffi.view(address, size)).set(hidden);
      return real.functions.clEnqueueReadBuffer(queue, buffer, 1, offset, size, hidden, ...events);
    },
    clWaitForEvents(...args) {
      publish();
      return real.functions.clWaitForEvents(...args);
    },
  });
  const [buffer, host] = [context.createBuffer(0, 3, Uint8Array.of(41, 42, 43)), new Uint8Array(3)];
  const read = queue.submit({ kind: 'readBuffer', buffer, offset: 0, host }, [], false, true);
  while (read.status() > CL.COMPLETE);
  expect([...host]).toEqual([41, 42, 43]);
});

test('a launch sets only the arguments that changed', () => {
  const indexes = [];
  const setup = openWith({
    clSetKernelArg(kernel, index, ...rest) {
      indexes.push(index);
      return real.functions.clSetKernelArg(kernel, index, ...rest);
    },
  });
  const { kernel } = buildKernel(setup);
  const out = { kind: 'memory', memory: setup.context.createBuffer(CL.MEM_READ_WRITE, 8, null) };
  const [one, two] = [long(1n), long(2n)];
  for (const value of [one, one, two])
    setup.queue.submit({ kind: 'launch', kernel, arguments: [out, value], ...range }, [], false, false);
  setup.queue.finish();
  expect(indexes).toEqual([0, 1, 1]);
});

test.runIf(isPocl)('a build is repeated if a signal took its temporary file from PoCL', () => {
  const log = "error: unable to rename temporary 'a.tmp' to output file 'a': 'No such file or directory'";
  let builds = 0;
  const setup = openWith({
    clBuildProgram: (...args) =>
      ++builds === 1 ? errorCodes.CL_BUILD_PROGRAM_FAILURE : real.functions.clBuildProgram(...args),
    clGetProgramBuildInfo: (program, device, ...query) =>
      builds === 1
        ? answering('clGetProgramBuildInfo', CL.PROGRAM_BUILD_LOG, log)(program, ...query)
        : real.functions.clGetProgramBuildInfo(program, device, ...query),
  });
  expect(put(setup, buildKernel(setup).kernel, 7n)).toBe(7n);
  expect(builds).toBe(2);
});

describe("NVIDIA's driver", () => {
  const RECT_BUFFER_SIZE = 19;
  const freed = [];
  const refusing =
    (name, status, refuses) =>
    (...args) =>
      refuses(...args) ? status : real.functions[name](...args);
  const setup = openWith({
    clGetPlatformInfo: answering('clGetPlatformInfo', CL.PLATFORM_NAME, 'NVIDIA CUDA'),
    clBuildProgram: refusing('clBuildProgram', errorCodes.CL_BUILD_PROGRAM_FAILURE, (...args) =>
      args[3].includes('arg-info'),
    ),
    clReleaseMemObject(handle) {
      freed.push(handle);
      return real.functions.clReleaseMemObject(handle);
    },
    clLinkProgram(...args) {
      if (!args[3].includes('-odd')) return real.functions.clLinkProgram(...args);
      args.at(-1)[0] = errorCodes.CL_LINK_PROGRAM_FAILURE;
      return null;
    },
    clEnqueueReadBufferRect: refusing('clEnqueueReadBufferRect', errorCodes.CL_INVALID_VALUE, (...args) => {
      const [origin, region] = [args[3], args[5]].map((sizes) =>
        Array.from(koffi.decode(sizes, 'size_t', 3), Number),
      );
      const [rowPitch, slicePitch] = args.slice(6, 8);
      return (
        Math.max((origin[1] + region[1]) * rowPitch, (origin[2] + region[2]) * slicePitch) > RECT_BUFFER_SIZE
      );
    }),
  });

  test('gets a second build without argument info', () => {
    const text = `${SOURCE} kernel void idle() {}`;
    const { program } = setup.context.build(setup.device, {
      step: 'build',
      options: '-w',
      input: { kind: 'source', text },
    });
    expect(program.kernels.find(({ name }) => name === 'put').parameters.map(({ kind }) => kind)).toEqual([
      'buffer',
      'value',
    ]);
  });

  test('is found to refuse a link for its options, or for its programs', () => {
    const { context, device } = setup;
    const input = { kind: 'source', text: SOURCE };
    const { program } = context.build(device, { step: 'compile', options: '', input, headers: new Map() });
    const link = (...inputs) => context.build(device, { step: 'link', options: '-odd', inputs });
    expect(() => link(program)).toThrow(expect.objectContaining({ codeName: 'CL_INVALID_LINKER_OPTIONS' }));
    expect(link(program, program).program).toBeNull();
  });

  test('frees a sub-buffer only after the later ones that overlap it', () => {
    const { context, queue, device } = setup;
    const unit = device.info.DEVICE_MEM_BASE_ADDR_ALIGN / 8;
    const parent = context.createBuffer(0, 5 * unit, null);
    const part = (start, length) => context.createSubBuffer(parent, 0, start * unit, length * unit);
    const [first, second, third, apart] = [part(0, 2), part(1, 2), part(2, 2), part(4, 1)];
    queue.finish();
    freed.length = 0;
    for (const each of [first, apart, second, third]) each.release();
    expect(freed).toEqual([apart, third, second, first].map(({ handle }) => handle));
  });

  test('gets a rectangle in pieces if the buffer ends before its padding', () => {
    const { context, queue } = setup;
    const bytes = Uint8Array.from({ length: RECT_BUFFER_SIZE }, (_, at) => at);
    const buffer = context.createBuffer(0, bytes.length, bytes);
    const host = new Uint8Array(8);
    const bufferSide = { origin: [1, 0, 0], rowPitch: 4, slicePitch: 12 };
    const hostSide = { origin: [0, 0, 0], rowPitch: 2, slicePitch: 4 };
    queue.submit(
      { kind: 'readRect', buffer, bufferSide, host, hostSide, region: [2, 2, 2] },
      [],
      true,
      false,
    );
    expect([...host]).toEqual([1, 2, 5, 6, 13, 14, 17, 18]);
  });

  test('copies the layers of a 1D array one by one', () => {
    const { context, queue } = setup;
    const format = { channelOrder: CL.RGBA, channelType: CL.UNSIGNED_INT8 };
    const shape = { width: 2, height: 1, depth: 1, arraySize: 3, rowPitch: 8, slicePitch: 8, parent: null };
    const pixels = new Uint8Array(Uint32Array.of(1, 2, 3, 4, 5, 6).buffer);
    const image = context.createImage(0, { type: CL.MEM_OBJECT_IMAGE1D_ARRAY, format, ...shape }, pixels);
    const host = new Uint32Array(3);
    const buffer = context.createBuffer(0, 12, new Uint8Array(12));
    queue.submit(
      { kind: 'copyImageToBuffer', image, origin: [1, 1, 0], region: [1, 2, 1], buffer, offset: 4 },
      [],
      false,
      false,
    );
    queue.submit(
      { kind: 'readBuffer', buffer, offset: 0, host: new Uint8Array(host.buffer) },
      [],
      true,
      false,
    );
    expect([...host]).toEqual([0, 4, 6]);
  });
});

describe('a driver without argument info', () => {
  const setup = openWith({ clGetKernelArgInfo: () => errorCodes.CL_KERNEL_ARG_INFO_NOT_AVAILABLE });
  const { program } = buildKernel(setup);

  test('gets signatures from our compiler where there is source', () => {
    expect(program.kernels[0].parameters.map(({ kind, name }) => `${kind} ${name}`)).toEqual([
      'buffer out',
      'value value',
    ]);
  });

  test('runs a binary, and is never handed a number for a handle', () => {
    const loaded = buildKernel(setup, { kind: 'binary', bytes: program.binary() });
    expect(loaded.program.kernels[0].parameters.map(({ kind }) => kind)).toEqual(['unknown', 'unknown']);
    expect(() => loaded.kernel.checkArgument(0, long(0x1234n))).toThrow(/takes an object/);
    loaded.kernel.checkArgument(1, long(0x1234n));
    expect(put(setup, loaded.kernel, 0x1234n)).toBe(0x1234n);
  });
});
