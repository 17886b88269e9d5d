import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import cl from 'strictcl';
import { expect, onTestFinished, test } from 'vitest';
import { buildProgram, openDevice } from '../support/opencl.mjs';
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
