// What strictcl/c adds to the shared entry points: statuses, counts, out-parameters and the last error.
import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import cl from 'strictcl';
import c, { CL_INVALID_VALUE, clGetPlatformIDs } from 'strictcl/c';
import { describe, expect, test } from 'vitest';

const require = createRequire(import.meta.url);
const { unreleasedObjectCount } = require('../../dist/objects/object');

const [platform] = cl.getPlatformIDs();
const [device] = cl.getDeviceIDs(platform);
const context = c.clCreateContext(null, 1, [device], null, null, null);
const queue = c.clCreateCommandQueue(context, device, 0, null);
const buffer = c.clCreateBuffer(context, c.CL_MEM_READ_WRITE, 16, null, null);
const SOURCE = 'kernel void k(global int *out, local int *scratch, int value) {} kernel void other() {}';
const program = c.clCreateProgramWithSource(context, 1, [SOURCE], null, null);
c.clBuildProgram(program, 0, null, null, null, null);
const kernel = c.clCreateKernel(program, 'k', null);
const RGBA8 = { image_channel_order: c.CL_RGBA, image_channel_data_type: c.CL_UNSIGNED_INT8 };

/** The status of a call that ends in `errcode_ret`. */
function errcodeOf(call, ...args) {
  const errcode = Int32Array.of(1);
  call(...args, errcode);
  return errcode[0];
}

function answer(call, ...args) {
  const values = [];
  expect(call(...args, 1 << 20, values, null)).toBe(c.CL_SUCCESS);
  return values[0];
}

test('require and import give the same functions and constants', () => {
  expect(require('strictcl/c').clGetPlatformIDs).toBe(clGetPlatformIDs);
  expect([CL_INVALID_VALUE, c.CL_SUCCESS, c.CL_BUILD_ERROR, c.CL_DEVICE_NAME]).toEqual([-30, 0, -2, 0x102b]);
});

test('the limits are those of the types', () => {
  const floatOf = (bits) => new Float32Array(Uint32Array.of(bits).buffer)[0];
  expect([c.CL_FLT_MAX, c.CL_FLT_MIN, c.CL_M_PI_F]).toEqual(
    [0x7f7fffff, 0x00800000, 0x40490fdb].map(floatOf),
  );
  expect([c.CL_INT_MAX, c.CL_ULONG_MAX]).toEqual([0x7fffffff, 0xffffffffffffffffn]);
});

describe('the last error', () => {
  test('explains the latest failure, and outlasts a success', () => {
    expect(c.clEnqueueReadBuffer(queue, buffer, c.CL_TRUE, 8, 9, new Uint8Array(9), 0, null, null)).toBe(
      CL_INVALID_VALUE,
    );
    expect(c.clFinish(queue)).toBe(c.CL_SUCCESS);
    expect(c.getLastError()).toMatchObject({
      entryPoint: 'clEnqueueReadBuffer',
      code: CL_INVALID_VALUE,
      message: expect.stringMatching(/^clEnqueueReadBuffer: CL_INVALID_VALUE: .*16/),
    });
  });

  test('belongs to its thread', async () => {
    c.clFlush(null);
    const script = `
      const c = require(${JSON.stringify(require.resolve('strictcl/c'))});
      const before = c.getLastError();
      c.clFinish(null);
      require('node:worker_threads').parentPort.postMessage([before, c.getLastError().entryPoint]);`;
    const seen = await new Promise((resolve, reject) =>
      new Worker(script, { eval: true }).on('message', resolve).on('error', reject),
    );
    expect([...seen, c.getLastError().entryPoint]).toEqual([null, 'clFinish', 'clFlush']);
  });
});

describe('errcode_ret', () => {
  test.each([[new Int32Array(1)], [[1]], [new BigInt64Array(1)]])('is written to %o', (errcode) => {
    expect(c.clCreateBuffer(context, 0, 0, null, errcode)).toBeNull();
    expect(Number(errcode[0])).toBe(c.CL_INVALID_BUFFER_SIZE);
    expect(c.clReleaseMemObject(c.clCreateBuffer(context, 0, 1, null, errcode))).toBe(c.CL_SUCCESS);
    expect(Number(errcode[0])).toBe(c.CL_SUCCESS);
  });

  test.each([[0], [new Int32Array(0)], [new Uint8Array(4)], [Object.freeze([])]])(
    'refuses %o before making anything',
    (errcode) => {
      const before = unreleasedObjectCount();
      expect(c.clCreateBuffer(context, 0, 1, null, errcode)).toBeNull();
      expect(c.getLastError().reason).toMatch(/errcode_ret/);
      expect(unreleasedObjectCount()).toBe(before);
    },
  );
});

describe('a count and its list', () => {
  const event = [];
  c.clEnqueueMarker(queue, event);
  const fresh = () => c.clCreateProgramWithSource(context, 1, [SOURCE], null, null);
  const object = fresh();
  c.clCompileProgram(object, 0, null, null, 0, null, null, null, null);

  describe.each([
    ['clCreateContext', device, (n, list) => errcodeOf(c.clCreateContext, null, n, list, null, null)],
    [
      'clCreateProgramWithSource',
      SOURCE,
      (n, list) => errcodeOf(c.clCreateProgramWithSource, context, n, list, null),
    ],
    ['clBuildProgram', device, (n, list) => c.clBuildProgram(fresh(), n, list, null, null, null)],
    [
      'clCompileProgram',
      program,
      (n, list) => c.clCompileProgram(fresh(), 0, null, null, n, list, list && ['a.h'], null, null),
    ],
    [
      'clLinkProgram',
      object,
      (n, list) => errcodeOf(c.clLinkProgram, context, 0, null, null, n, list, null, null),
    ],
    ['clWaitForEvents', event[0], c.clWaitForEvents],
    ['clEnqueueWaitForEvents', event[0], (n, list) => c.clEnqueueWaitForEvents(queue, n, list)],
    [
      'clEnqueueMigrateMemObjects',
      buffer,
      (n, list) => c.clEnqueueMigrateMemObjects(queue, n, list, 0, 0, null, null),
    ],
    [
      'a wait list',
      event[0],
      (n, list) => c.clEnqueueMarkerWithWaitList(queue, n, list, null),
      c.CL_INVALID_EVENT_WAIT_LIST,
    ],
    [
      'the wait list of a map',
      event[0],
      (n, list) => errcodeOf(c.clEnqueueMapBuffer, queue, buffer, 1, c.CL_MAP_READ, 0, 4, n, list, null),
      c.CL_INVALID_EVENT_WAIT_LIST,
    ],
  ])('in %s', (_, item, call, refusal = CL_INVALID_VALUE) => {
    test('must agree, and items past the count are ignored', () => {
      expect([call(1, null), call(0, [item]), call(2, [item]), call(-1, [item])]).toEqual(
        Array(4).fill(refusal),
      );
      expect(call(1, [item, 42])).toBe(c.CL_SUCCESS);
    });
  });
});

describe('a list of results', () => {
  test.each([
    ['clGetPlatformIDs', c.clGetPlatformIDs, platform],
    ['clGetDeviceIDs', (...tail) => c.clGetDeviceIDs(platform, c.CL_DEVICE_TYPE_ALL, ...tail), device],
  ])('of %s is counted, then filled', (_, call, first) => {
    const [list, count] = [[], new Uint32Array(1)];
    expect([call(0, null, count), call(1, list, null)]).toEqual([c.CL_SUCCESS, c.CL_SUCCESS]);
    expect(count[0]).toBeGreaterThan(0);
    expect(list).toHaveLength(1);
    expect(list[0]).toBe(first);
    expect([call(0, list, count), call(1, null, null), call(1, new BigUint64Array(1), null)]).toEqual(
      Array(3).fill(CL_INVALID_VALUE),
    );
  });

  test('of image formats holds structs', () => {
    const formats = [];
    expect(c.clGetSupportedImageFormats(context, 0, c.CL_MEM_OBJECT_IMAGE2D, 999, formats, null)).toBe(
      c.CL_SUCCESS,
    );
    expect(formats).toContainEqual(RGBA8);
    expect(c.clGetSupportedImageFormats(context, 0, c.CL_MEM_OBJECT_IMAGE2D, 0, formats, null)).toBe(
      CL_INVALID_VALUE,
    );
  });

  test('of new kernels leaves none behind when it is only counted, or too short', () => {
    const [before, count, kernels] = [unreleasedObjectCount(), [0], []];
    expect(c.clCreateKernelsInProgram(program, 0, null, count)).toBe(c.CL_SUCCESS);
    expect(c.clCreateKernelsInProgram(program, 1, kernels, null)).toBe(CL_INVALID_VALUE);
    expect([count[0], unreleasedObjectCount()]).toEqual([2, before]);
    expect(c.clCreateKernelsInProgram(program, 2, kernels, null)).toBe(c.CL_SUCCESS);
    expect(kernels.map((each) => answer(c.clGetKernelInfo, each, c.CL_KERNEL_FUNCTION_NAME)).sort()).toEqual([
      'k',
      'other',
    ]);
  });
});

test('source joins from strings and bytes, by lengths in bytes or up to a NUL', () => {
  const accent = Buffer.from('é');
  const pieces = ['// cut here', accent.subarray(0, 1), accent.subarray(1), Buffer.from('!\0?'), 'end'];
  const joined = c.clCreateProgramWithSource(context, 5, pieces, BigUint64Array.of(3n, 1n, 1n, 0n, 4n), null);
  expect(answer(c.clGetProgramInfo, joined, c.CL_PROGRAM_SOURCE)).toBe('// é!end');
  expect(errcodeOf(c.clCreateProgramWithSource, context, 1, ['ab'], [4])).toBe(CL_INVALID_VALUE);
  expect(errcodeOf(c.clCreateProgramWithSource, context, 1, [null], null)).toBe(CL_INVALID_VALUE);
});

test('a binary is fetched into the memory of the caller, and loading it reports each status', () => {
  const size = answer(c.clGetProgramInfo, program, c.CL_PROGRAM_BINARY_SIZES);
  const fetch = (target) => c.clGetProgramInfo(program, c.CL_PROGRAM_BINARIES, 8, [target], null);
  const binary = new Uint8Array(size);
  expect([fetch(null), fetch(binary.subarray(1)), fetch(binary)]).toEqual([
    c.CL_SUCCESS,
    CL_INVALID_VALUE,
    c.CL_SUCCESS,
  ]);
  const load = (length, bytes) => {
    const statuses = Int32Array.of(1);
    return [
      errcodeOf(c.clCreateProgramWithBinary, context, 1, [device], [length], [bytes], statuses),
      statuses[0],
    ];
  };
  expect(load(size, binary)).toEqual([c.CL_SUCCESS, c.CL_SUCCESS]);
  expect(load(0, binary)).toEqual([CL_INVALID_VALUE, CL_INVALID_VALUE]);
  if (process.env.STRICTCL_TEST_SETUP !== 'native')
    expect(load(8, new Uint8Array(8))).toEqual([c.CL_INVALID_BINARY, c.CL_INVALID_BINARY]);
});

test('a link that fails still gives a program to ask for the log', () => {
  const object = c.clCreateProgramWithSource(
    context,
    1,
    ['void absent(void); kernel void k() { absent(); }'],
    null,
  );
  c.clCompileProgram(object, 0, null, null, 0, null, null);
  const errcode = [0];
  const linked = c.clLinkProgram(context, 0, null, null, 1, [object], null, null, errcode);
  expect(errcode[0]).toBe(c.CL_LINK_PROGRAM_FAILURE);
  expect(answer(c.clGetProgramBuildInfo, linked, device, c.CL_PROGRAM_BUILD_LOG)).toBe(c.getLastError().log);
  expect(answer(c.clGetProgramBuildInfo, linked, device, c.CL_PROGRAM_BUILD_STATUS)).toBe(c.CL_BUILD_ERROR);
});

const allowsEmptyLocal = cl.getPlatformInfo(platform, cl.PLATFORM_VERSION).startsWith('OpenCL 3.1');

test.each([
  ['a handle in an array', 0, 8, [buffer], 'CL_SUCCESS'],
  ['a handle of another size', 0, 4, [buffer], 'CL_INVALID_ARG_SIZE'],
  ['a null buffer', 0, 8, [null], 'CL_SUCCESS'],
  ['an address', 0, 8, BigUint64Array.of(4096n), 'CL_INVALID_MEM_OBJECT'],
  ['local memory', 1, 64, null, 'CL_SUCCESS'],
  ['no local memory', 1, 0, null, allowsEmptyLocal ? 'CL_SUCCESS' : 'CL_INVALID_ARG_SIZE'],
  ['the start of a typed array', 2, 4, new Int32Array(2), 'CL_SUCCESS'],
  ['too many bytes', 2, 8, new Int32Array(2), 'CL_INVALID_ARG_SIZE'],
  ['a plain array of numbers', 2, 4, [7], 'CL_INVALID_ARG_VALUE'],
])('clSetKernelArg with %s', (_, index, size, value, status) => {
  expect(c.clSetKernelArg(kernel, index, size, value)).toBe(c[status]);
});

test('a launch takes sizes from typed arrays, and gives its event in an array', () => {
  const other = c.clCreateKernel(program, 'other');
  const event = [];
  expect(
    c.clEnqueueNDRangeKernel(queue, other, 1, null, BigUint64Array.of(4n, 0n), [2, 0], 0, null, event),
  ).toBe(c.CL_SUCCESS);
  expect(cl.getEventInfo(event[0], cl.EVENT_COMMAND_TYPE)).toBe(c.CL_COMMAND_NDRANGE_KERNEL);
  expect(c.clEnqueueNDRangeKernel(queue, other, 2, null, [4], null, 0, null, null)).toBe(
    c.CL_INVALID_GLOBAL_WORK_SIZE,
  );
  expect(c.clEnqueueTask(queue, other, 0, null, new BigUint64Array(1))).toBe(CL_INVALID_VALUE);
  expect(c.clEnqueueMarker(queue, null)).toBe(CL_INVALID_VALUE);
});

test('a BigInt serves for a count of dimensions and for a status', () => {
  const other = c.clCreateKernel(program, 'other');
  expect(c.clEnqueueNDRangeKernel(queue, other, 1n, null, [4, 0, 0], null, 0n, null, null)).toBe(
    c.CL_SUCCESS,
  );
  expect(c.clSetUserEventStatus(c.clCreateUserEvent(context), 0n)).toBe(c.CL_SUCCESS);
});

test('a fill takes only pattern_size bytes, and a rectangle three numbers a corner', () => {
  const host = new Uint8Array(4);
  const read = (origin) =>
    c.clEnqueueReadBufferRect(
      queue,
      buffer,
      1,
      origin,
      [0, 0, 0],
      Uint32Array.of(4, 1, 1),
      0,
      0,
      0,
      0,
      host,
      0,
      null,
      null,
    );
  expect(c.clEnqueueFillBuffer(queue, buffer, Uint8Array.of(1, 2, 3), 2, 0, 16, 0, null, null)).toBe(
    c.CL_SUCCESS,
  );
  expect(c.clEnqueueFillBuffer(queue, buffer, Uint8Array.of(1), 2, 0, 16, 0, null, null)).toBe(
    CL_INVALID_VALUE,
  );
  expect([read([1, 0]), read(null), read([1, 0, 0])]).toEqual([
    CL_INVALID_VALUE,
    CL_INVALID_VALUE,
    c.CL_SUCCESS,
  ]);
  expect([...host]).toEqual([2, 1, 2, 1]);
});

test('an image is made from structs, and its map gives its pitches', () => {
  const desc = {
    image_type: c.CL_MEM_OBJECT_IMAGE2D_ARRAY,
    image_width: 2,
    image_height: 1,
    image_array_size: 2,
  };
  const image = c.clCreateImage(
    context,
    c.CL_MEM_COPY_HOST_PTR,
    RGBA8,
    desc,
    Uint32Array.of(1, 2, 3, 4),
    null,
  );
  const [rowPitch, slicePitch] = [new BigUint64Array(1), new BigUint64Array(1)];
  const map = [queue, image, c.CL_TRUE, c.CL_MAP_READ, [0, 0, 0], [2, 1, 2]];
  const pixels = new DataView(c.clEnqueueMapImage(...map, rowPitch, slicePitch, 0, null, null, null));
  expect(rowPitch[0]).toBeGreaterThanOrEqual(8n);
  expect(pixels.getUint32(Number(slicePitch[0]) + 4, true)).toBe(4);
  expect(errcodeOf(c.clEnqueueMapImage, ...map, null, slicePitch, 0, null, null)).toBe(CL_INVALID_VALUE);
  expect(errcodeOf(c.clEnqueueMapImage, ...map, rowPitch, null, 0, null, null)).toBe(CL_INVALID_VALUE);
  expect(errcodeOf(c.clCreateImage, context, 0, null, desc, null)).toBe(c.CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
  expect(errcodeOf(c.clCreateImage, context, 0, RGBA8, null, null)).toBe(c.CL_INVALID_IMAGE_DESCRIPTOR);
});

test('functions without a status give NULL', () => {
  expect(c.clSVMAlloc(context, 0, 0, 0)).toBeNull();
  expect(c.getLastError().entryPoint).toBe('clSVMAlloc');
  expect(c.clGetExtensionFunctionAddressForPlatform(platform, 'toString')).toBeNull();
});

describe.runIf(answer(c.clGetDeviceInfo, device, c.CL_DEVICE_SVM_CAPABILITIES))(
  'shared virtual memory',
  () => {
    test("is freed by a callback with C's arguments", async () => {
      const svm = c.clSVMAlloc(context, 0, 16, 0);
      const args = await new Promise((resolve) =>
        c.clEnqueueSVMFree(queue, 1, [svm], (...all) => resolve(all), 'data', 0, null, null),
      );
      expect(args).toEqual([queue, 1, [svm], 'data']);
    });

    test('is named to a kernel by 8 bytes a pointer', () => {
      const set = (size) =>
        c.clSetKernelExecInfo(kernel, c.CL_KERNEL_EXEC_INFO_SVM_PTRS, size, [
          c.clSVMAlloc(context, 0, 16, 0),
        ]);
      expect([set(8), set(4), set(16)]).toEqual([c.CL_SUCCESS, CL_INVALID_VALUE, CL_INVALID_VALUE]);
      const notShared = [new ArrayBuffer(16)];
      expect(c.clSetKernelExecInfo(kernel, BigInt(c.CL_KERNEL_EXEC_INFO_SVM_PTRS), 8, notShared)).toBe(
        CL_INVALID_VALUE,
      );
      const system = (size) =>
        c.clSetKernelExecInfo(kernel, c.CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM, size, new Uint32Array(2));
      expect([system(4), system(8)]).toEqual([c.CL_SUCCESS, CL_INVALID_VALUE]);
    });
  },
);
