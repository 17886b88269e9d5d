// Rusticl 25.0, played by the installed driver with the faults of that release put in.
import koffi from 'koffi';
import cl from 'strictcl';
import { describe, expect, test } from 'vitest';
import { answering, poclVersion, real, standIn } from './stand-in.mjs';

const refusal = (codeName) => expect.objectContaining({ codeName });
const [BUILD_PROGRAM_FAILURE, PIXEL] = [-11, 4];
const sizesAt = (address) => Array.from(koffi.decode(address, 'size_t', 3), Number);

/** Where both row pitches equal the height, the rows are taken to follow each other. */
const misjudgingRows =
  (name) =>
  (...args) => {
    const [width, height] = sizesAt(args[5]);
    if (args[6] === height && args[8] === height) args[6] = args[8] = width;
    return real[name](...args);
  };

let hasBadOptions = false;
let lastOptions = '';
const { context, queue, build } = standIn({
  clGetPlatformInfo: answering('clGetPlatformInfo', {
    [cl.PLATFORM_NAME]: 'rusticl',
    [cl.PLATFORM_VERSION]: 'OpenCL 3.0 ',
  }),
  clEnqueueCopyBufferRect: misjudgingRows('clEnqueueCopyBufferRect'),
  clEnqueueReadBufferRect: misjudgingRows('clEnqueueReadBufferRect'),
  clEnqueueWriteBufferRect: misjudgingRows('clEnqueueWriteBufferRect'),
  clEnqueueCopyImageToBuffer: (...args) => real.clEnqueueCopyImageToBuffer(...args.with(5, args[5] * PIXEL)),
  clBuildProgram(...args) {
    lastOptions = args[3];
    hasBadOptions = args[3].includes('-no-such');
    return hasBadOptions ? BUILD_PROGRAM_FAILURE : real.clBuildProgram(...args);
  },
  clGetProgramBuildInfo: (...args) =>
    answering(
      'clGetProgramBuildInfo',
      hasBadOptions ? { [cl.PROGRAM_BUILD_LOG]: "Couldn't create Clang invocation.\n" } : {},
    )(...args),
});

const counting = (length) => Uint8Array.from({ length }, (_, at) => at + 1);
const holding = (bytes) => cl.createBuffer(context, cl.MEM_COPY_HOST_PTR, bytes.length, bytes);

function contents(buffer, length) {
  const bytes = new Uint8Array(length);
  cl.enqueueReadBuffer(queue, buffer, true, 0, length, bytes);
  return [...bytes];
}

// NVIDIA's driver, playing Rusticl, would refuse a rectangle that ends with its buffer.
describe.runIf(poclVersion)('a column whose height equals its row pitch', () => {
  const shape = [[0, 0, 0], [0, 0, 0], [1, 4, 1], 4, 0, 4, 0];
  const column = [1, 0, 0, 0, 5, 0, 0, 0, 9, 0, 0, 0, 13];

  test('is copied', () => {
    const dst = holding(new Uint8Array(13));
    cl.enqueueCopyBufferRect(queue, holding(counting(13)), dst, ...shape);
    expect(contents(dst, 13)).toEqual(column);
  });

  test('is read', () => {
    const host = new Uint8Array(13);
    cl.enqueueReadBufferRect(queue, holding(counting(13)), true, ...shape, host);
    expect([...host]).toEqual(column);
  });

  test('is written', () => {
    const dst = holding(new Uint8Array(13));
    cl.enqueueWriteBufferRect(queue, dst, true, ...shape, counting(13));
    expect(contents(dst, 13)).toEqual(column);
  });
});

test('an image is copied to an offset in a buffer', () => {
  const format = { channel_order: cl.RGBA, channel_data_type: cl.UNSIGNED_INT8 };
  const image = cl.createImage2D(context, cl.MEM_COPY_HOST_PTR, format, 1, 1, 0, counting(PIXEL));
  const dst = holding(new Uint8Array(20));
  cl.enqueueCopyImageToBuffer(queue, image, dst, [0, 0, 0], [1, 1, 1], 4);
  expect(contents(dst, 20)).toEqual([0, 0, 0, 0, 1, 2, 3, 4, ...new Uint8Array(12)]);
});

test.each(['-no-such-option', '-w stray -no-such'])('the options %s are refused as options', (options) => {
  expect(() => build('kernel void k(global int *out) {}', options)).toThrow(
    refusal('CL_INVALID_BUILD_OPTIONS'),
  );
});

test('a source that includes a file gets an include folder, without which a stale build is reused', () => {
  const kernel = 'kernel void k(global int *out) {}';
  build(kernel);
  expect(lastOptions).not.toContain('-I');
  build(`#if 0\n#include "changing.h"\n#endif\n${kernel}`);
  expect(lastOptions).toContain('-I.');
});

test.runIf(poclVersion).each(['rusticl', 'a driver that we know nothing of'])(
  'a damaged binary never reaches %s',
  (name) => {
    const loaded = [];
    const driver = standIn({
      clGetPlatformInfo: answering('clGetPlatformInfo', {
        [cl.PLATFORM_NAME]: name,
        [cl.PLATFORM_VERSION]: 'OpenCL 3.0 ',
      }),
      clCreateProgramWithBinary(...args) {
        loaded.push(args[3][0]);
        koffi.encode(args.at(-1), 'int', cl.INVALID_VALUE.code);
        return null;
      },
    });
    // The process that tries a binary sees the installed driver as it is.
    driver.backend.info.PLATFORM_NAME = cl.getPlatformInfo(cl.getPlatformIDs()[0], cl.PLATFORM_NAME);
    const [whole] = cl.getProgramInfo(driver.build('kernel void k(global int *out) {}'), cl.PROGRAM_BINARIES);
    const half = new Uint8Array(whole).subarray(0, whole.byteLength >> 1);
    expect(() => cl.createProgramWithBinary(driver.context, [driver.device], [half.length], [half])).toThrow(
      refusal('CL_INVALID_BINARY'),
    );
    expect(loaded).toEqual([]);
  },
);
