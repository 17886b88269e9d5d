import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import cl from 'strictcl';
import { expect, onTestFinished, test } from 'vitest';
import { buildProgram, openDevice, runKernel } from '../../harness/opencl.mjs';
import { isNvidia } from '../support/drivers.mjs';
import { expectError } from '../support/refusals.mjs';

const rig = openDevice();
const { context, device } = rig;
const onDriver = process.env.STRICTCL_BACKEND === 'native';

function answerOf(program) {
  const out = new Int32Array(1);
  const kernel = cl.createKernel(program, 'answer');
  const buffer = cl.createBuffer(context, cl.MEM_WRITE_ONLY, 4);
  cl.setKernelArg(kernel, 0, 'int*', buffer);
  cl.enqueueNDRangeKernel(rig.queue, kernel, 1, null, [1], null);
  cl.enqueueReadBuffer(rig.queue, buffer, true, 0, 4, out);
  return out[0];
}

function compiled(source, options = '', headers = {}) {
  const program = cl.createProgramWithSource(context, source);
  const programs = Object.values(headers).map((text) => cl.createProgramWithSource(context, text));
  cl.compileProgram(program, null, options, programs, Object.keys(headers));
  return program;
}

function reloaded(program) {
  const [binary] = cl.getProgramInfo(program, cl.PROGRAM_BINARIES);
  return cl.createProgramWithBinary(context, [device], [binary.byteLength], [binary]);
}

const typeOf = (program) => cl.getProgramBuildInfo(program, device, cl.PROGRAM_BINARY_TYPE);

test('objects, libraries and executables link and survive as binaries', () => {
  const helper = compiled('int times(int x) { return x * FACTOR; }', '-D FACTOR=7');
  const main = compiled('#include "times.h"\nkernel void answer(global int *out) { *out = times(6); }', '', {
    'times.h': 'int times(int x);',
  });
  const library = reloaded(cl.linkProgram(context, null, '-create-library', [helper]));
  const object = reloaded(main);
  expect([object, library].map(typeOf)).toEqual([
    cl.PROGRAM_BINARY_TYPE_COMPILED_OBJECT,
    cl.PROGRAM_BINARY_TYPE_LIBRARY,
  ]);

  const linked = cl.linkProgram(context, null, null, [object, library]);
  expect(answerOf(linked)).toBe(42);
  const stored = reloaded(linked);
  cl.buildProgram(stored);
  expect(answerOf(stored)).toBe(42);
});

test.skipIf(onDriver)('a link names the function that is missing', () => {
  const main = compiled('int times(int x); kernel void answer(global int *out) { *out = times(6); }');
  expect(
    expectError(() => cl.linkProgram(context, null, null, [main]), 'CL_LINK_PROGRAM_FAILURE').log,
  ).toContain('times');
});

test.skipIf(onDriver)('headers on disk are read in the encodings that editors save', () => {
  const folder = mkdtempSync(join(tmpdir(), 'strictcl größe '));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const header = (name, value) => `// größe\r\n#define ${name} ${value}\r\n`;
  const files = {
    utf8: Buffer.from(`\ufeff${header('A', 1)}`),
    latin1: Buffer.from(header('B', 20), 'latin1'),
    utf16le: Buffer.from(`\ufeff${header('C', 300)}`, 'utf16le'),
    utf16be: Buffer.from(`\ufeff${header('D', 4000)}`, 'utf16le').swap16(),
  };
  for (const [name, bytes] of Object.entries(files)) writeFileSync(join(folder, name), bytes);
  mkdirSync(join(folder, 'first', 'utf8'), { recursive: true });
  const includes = Object.keys(files).map((name) => `#include "${name}"\n`);
  const source = `${includes.join('')}kernel void answer(global int *out) { *out = A + B + C + D; }`;
  expect(answerOf(buildProgram(rig, source, `-I "${folder}/first" -I "${folder}"`))).toBe(4321);
});

test('a build in the background finds its headers from the working folder of its call', async () => {
  const [start, folder] = [process.cwd(), mkdtempSync(join(tmpdir(), 'strictcl moved '))];
  onTestFinished(() => rmSync(folder, { recursive: true }));
  mkdirSync(join(folder, 'headers'));
  writeFileSync(join(folder, 'tens.h'), '#define TENS 40\n');
  writeFileSync(join(folder, 'headers', 'ones.h'), '#define ONES 2\n');
  const program = cl.createProgramWithSource(
    context,
    '#include "tens.h"\n#include "ones.h"\nkernel void answer(global int *out) { *out = TENS + ONES; }',
  );
  process.chdir(folder);
  const built = cl.buildProgramAsync(program, null, '-I headers');
  process.chdir(start);
  await built;
  expect(answerOf(program)).toBe(42);
});

// NVIDIA's linker finds a duplicate symbol.
test.skipIf(isNvidia(rig))('units that include the same samplers link, and each keeps its own', () => {
  const headers = {
    'samplers.h': `const sampler_t nearest = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
      constant sampler_t own = MODE | CLK_FILTER_NEAREST;`,
  };
  const helper = compiled(
    `#include "samplers.h"
     int beyond(read_only image2d_t image) { return read_imagei(image, own, (int2)(5, 0)).x; }`,
    '-D MODE=CLK_ADDRESS_CLAMP',
    headers,
  );
  const main = compiled(
    `#include "samplers.h"
     int beyond(read_only image2d_t image);
     kernel void k(global int *out, read_only image2d_t image) {
       out[0] = read_imagei(image, own, (int2)(5, 0)).x;
       out[1] = beyond(image);
       out[2] = read_imagei(image, nearest, (int2)(0, 0)).x;
     }`,
    '-D MODE=CLK_ADDRESS_CLAMP_TO_EDGE',
    headers,
  );
  const format = { channel_order: cl.RGBA, channel_data_type: cl.SIGNED_INT32 };
  const image = cl.createImage2D(context, cl.MEM_COPY_HOST_PTR, format, 1, 1, 0, Int32Array.of(7, 0, 0, 0));
  const out = new Int32Array(3);
  runKernel(rig, cl.linkProgram(context, null, '', [helper, main]), 'k', [out, image], 1);
  expect([...out]).toEqual([7, 0, 7]);
});

test("the macros that describe the target agree with the device's own sizes", () => {
  const program = buildProgram(
    rig,
    `kernel void answer(global int *out) {
     #if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ || !__LITTLE_ENDIAN__ || __CHAR_BIT__ != 8 || __INT_MAX__ != INT_MAX
       *out = -1;
     #elif __FLT_MANT_DIG__ == 24 && __UINT32_MAX__ == 0xffffffff && __SIZEOF_LONG__ == 8 && !__FINITE_MATH_ONLY__
       *out = (__SIZEOF_POINTER__ == sizeof(out)) + 2 * (__SIZE_MAX__ == (size_t)-1) + 4 * ((__INT16_TYPE__)0x18000 < 0) +
         8 * (sizeof(__UINTPTR_TYPE__) == sizeof(size_t)) + 16 * (__FLT_MAX__ == FLT_MAX);
     #endif
     }`,
  );
  expect(answerOf(program)).toBe(31);
});

const hasLongAtomics = cl.getDeviceInfo(rig.device, cl.DEVICE_EXTENSIONS).includes('int64_base_atomics');

test.skipIf(onDriver || !hasLongAtomics)(
  'atomics as wide as an address work like those of their integers',
  () => {
    const program = buildProgram(
      rig,
      `#define RELAXED memory_order_relaxed, memory_scope_work_group
     kernel void k(global atomic_uintptr_t *a, global atomic_intptr_t *b, global atomic_size_t *c, global atomic_ptrdiff_t *d) {
       atomic_fetch_add_explicit(a, (ptrdiff_t)-2, RELAXED);
       atomic_fetch_min_explicit(b, -5, RELAXED);
       size_t expected = 10;
       atomic_compare_exchange_strong_explicit(c, &expected, atomic_load_explicit(a, RELAXED), memory_order_relaxed, RELAXED);
       atomic_store_explicit(d, atomic_exchange_explicit(d, 0, RELAXED) + 1, RELAXED);
     }`,
      '-cl-std=CL3.0',
    );
    const cells = [10n, 10n, 10n, 2n ** 32n - 1n].map((value) => BigInt64Array.of(value));
    runKernel(rig, program, 'k', cells, 1);
    expect(cells.map(([value]) => value)).toEqual([8n, -5n, 8n, 2n ** 32n]);
  },
);

test('a NUL in the source loses nothing that follows it', () => {
  const source = `// a\0 "comment"\n\0kernel void answer(global int *out) { *out = sizeof "a\x001" + "a\x001"[2]; }\0`;
  expect(answerOf(buildProgram(rig, source))).toBe(4 + 49);
});
