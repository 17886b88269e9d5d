import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import cl from 'strictcl';
import { describe, expect, test } from 'vitest';

const [platform] = cl.getPlatformIDs();
const [device] = cl.getDeviceIDs(platform);
const context = cl.createContext(null, [device]);
const queue = cl.createCommandQueue(context, device, 0);
const isPocl = /pocl/i.test(cl.getPlatformInfo(platform, cl.PLATFORM_VERSION));
const refusal = (codeName) => expect.objectContaining({ codeName });

function build(source, options) {
  const program = cl.createProgramWithSource(context, source);
  cl.buildProgram(program, null, options);
  return program;
}

function run(kernel) {
  const result = new Int32Array(1);
  const out = cl.createBuffer(context, cl.MEM_READ_WRITE, 4);
  cl.setKernelArg(kernel, 0, 'int*', out);
  cl.enqueueNDRangeKernel(queue, kernel, 1, null, [1]);
  cl.enqueueReadBuffer(queue, out, true, 0, 4, result);
  return result[0];
}

const PAIR = `
  typedef struct { char small; int big; } Pair;
  kernel void add(global int *out, Pair pair) { out[0] = pair.small + pair.big + EXTRA; }`;
const pair = Int32Array.of(1, 20);

describe('a struct parameter', () => {
  test('gets its layout from our compiler, from source and options as editors save them', () => {
    const kernel = cl.createKernel(
      build(`\uFEFF${PAIR.replaceAll('\n', '\r\n')}\0`, '-D\tEXTRA=300\r\n'),
      'add',
    );
    expect(() => cl.setKernelArg(kernel, 1, 'struct', new Uint8Array(5))).toThrow(
      refusal('CL_INVALID_ARG_SIZE'),
    );
    cl.setKernelArg(kernel, 1, null, { small: 1, big: 20 });
    expect(run(kernel)).toBe(321);
  });

  test('works and is checked in a program that only the driver can read', () => {
    const kernel = cl.createKernel(
      build(PAIR, '-DEXTRA=__builtin_choose_expr(1,(__typeof__(1))300,0)'),
      'add',
    );
    expect(() => cl.setKernelArg(kernel, 1, 'struct', new Uint8Array(4))).toThrow(
      refusal('CL_INVALID_ARG_SIZE'),
    );
    cl.setKernelArg(kernel, 1, 'struct', pair);
    expect(run(kernel)).toBe(321);
  });

  test('keeps its layout through a compile with headers and a link with math options', () => {
    const header = cl.createProgramWithSource(context, '#define EXTRA 300');
    const object = cl.createProgramWithSource(context, `#include "extra.h"\n${PAIR}`);
    cl.compileProgram(object, null, null, [header], ['extra.h']);
    const kernel = cl.createKernel(cl.linkProgram(context, null, '-cl-fast-relaxed-math', [object]), 'add');
    cl.setKernelArg(kernel, 1, null, { small: 1, big: 20 });
    expect(run(kernel)).toBe(321);
  });
});

test.each(['-D', '-I', '-D "A', '-cl-mad', '-no-such-option'])('the options %s are refused', (options) => {
  expect(() => build('kernel void k() {}', options)).toThrow(refusal('CL_INVALID_BUILD_OPTIONS'));
});

test.runIf(isPocl)('repeated options that would abort PoCL build', () => {
  expect(cl.getProgramInfo(build('kernel void k() {}', '-g '.repeat(20)), cl.PROGRAM_KERNEL_NAMES)).toBe('k');
});

test.runIf(isPocl)('a sampler or image that PoCL would misread is refused at the launch', () => {
  const program = build(`
    typedef sampler_t Sampler;
    typedef read_only image2d_t Image;
    kernel void sampler(global int *out, Sampler s) {}
    kernel void image(global int *out, Image i) {}`);
  const [sampler, image] = ['sampler', 'image'].map((name) => cl.createKernel(program, name));
  const format = { channel_order: cl.RGBA, channel_data_type: cl.FLOAT };
  cl.setKernelArg(sampler, 1, null, cl.createSampler(context, false, cl.ADDRESS_NONE, cl.FILTER_NEAREST));
  cl.setKernelArg(image, 1, null, cl.createImage2D(context, 0, format, 1, 1, 0));
  for (const kernel of [sampler, image]) expect(() => run(kernel)).toThrow(refusal('CL_INVALID_OPERATION'));
});

test('builds in the background leave the thread pool to the program', async () => {
  const finished = [];
  const builds = Array.from({ length: 5 }, (_, at) =>
    cl
      .buildProgramAsync(cl.createProgramWithSource(context, `kernel void k${at}() {}`))
      .then(() => finished.push(at)),
  );
  await readFile(new URL(import.meta.url));
  expect(finished.length).toBeLessThan(builds.length);
  await Promise.all(builds);
  expect(finished).toEqual([0, 1, 2, 3, 4]);
});

describe('a binary', () => {
  const binary = Buffer.from(
    new Uint8Array(cl.getProgramInfo(build(PAIR, '-DEXTRA=300'), cl.PROGRAM_BINARIES)[0]),
  );

  function load(bytes) {
    const program = cl.createProgramWithBinary(context, [device], [bytes.length], [bytes]);
    cl.buildProgram(program);
    return cl.createKernel(program, 'add');
  }

  function overwritten(marker, offset) {
    const at = binary.indexOf(marker, 0, 'latin1') + offset;
    return Buffer.from(binary).fill(0xff, at, at + 64);
  }

  test('runs when it comes from elsewhere', () => {
    const kernel = load(Buffer.concat([binary, Buffer.of(0)]));
    cl.setKernelArg(kernel, 1, 'struct', pair);
    expect(run(kernel)).toBe(321);
  });

  test.runIf(isPocl).each([
    ['one byte', () => binary.subarray(0, 1)],
    ['its header alone', () => binary.subarray(0, 77)],
    ['its last byte missing', () => binary.subarray(0, -1)],
    ['damaged bitcode', () => overwritten('BC\xc0\xde', 40)],
    ['damaged machine code', () => overwritten('\x7fELF', 16)],
  ])('of PoCL is refused with %s', (_, damage) => {
    expect(() => load(damage())).toThrow(refusal('CL_INVALID_BINARY'));
  });
});

test('a compiled object that is cut short is refused, and a whole one from elsewhere links', () => {
  const compiled = cl.createProgramWithSource(context, 'kernel void one(global int *x) { *x = 1; }');
  cl.compileProgram(compiled);
  const whole = Buffer.from(new Uint8Array(cl.getProgramInfo(compiled, cl.PROGRAM_BINARIES)[0]));
  const load = (bytes) => cl.createProgramWithBinary(context, [device], [bytes.length], [bytes]);
  for (const length of [whole.length - 1, whole.length >> 1])
    expect(() => load(whole.subarray(0, length))).toThrow(refusal('CL_INVALID_BINARY'));
  const linked = cl.linkProgram(context, null, '', [load(Buffer.concat([whole, Buffer.alloc(4)]))]);
  expect(cl.getProgramInfo(linked, cl.PROGRAM_KERNEL_NAMES)).toBe('one');
});

test("a vendor's query passes through", () => {
  const PLATFORM_ICD_SUFFIX_KHR = 0x0920;
  expect(Buffer.from(cl.getPlatformInfo(platform, PLATFORM_ICD_SUFFIX_KHR)).toString()).toMatch(/^\w+\0$/);
});

test('finds headers in a quoted folder, also inside a working folder with spaces', () => {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'my project-')));
  mkdirSync(join(folder, 'kernels'));
  writeFileSync(join(folder, 'kernels', 'answer.h'), '#define ANSWER 42');
  const before = process.cwd();
  process.chdir(folder);
  try {
    for (const options of ['-I "kernels"', '-I"kernels"', `-I "${join(folder, 'kernels')}"`]) {
      const program = build(
        '#include "answer.h"\nkernel void k(global int *out) { *out = ANSWER; }',
        options,
      );
      expect(run(cl.createKernel(program, 'k'))).toBe(42);
    }
  } finally {
    process.chdir(before);
    rmSync(folder, { recursive: true });
  }
});
