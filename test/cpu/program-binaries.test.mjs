import { readFileSync } from 'node:fs';
import { crc32, deflateRawSync, inflateRawSync } from 'node:zlib';
import cl from 'strictcl';
import { expect, test } from 'vitest';
import { buildProgram, openDevice, runKernel } from '../../harness/opencl.mjs';
import { expectError } from '../support/refusals.mjs';

const rig = openDevice();
const load = (bytes) => cl.createProgramWithBinary(rig.context, [rig.device], [bytes.length], [bytes]);
const typeOf = (program) => cl.getProgramBuildInfo(program, rig.device, cl.PROGRAM_BINARY_TYPE);

/** Stored by the first release. Never make it again: it stands for the binaries that users keep. */
const VERSION_1 = readFileSync(new URL('../fixtures/program-format-1.bin', import.meta.url));

test('a stored binary of format 1 builds and runs', () => {
  const program = load(VERSION_1);
  expect(typeOf(program)).toBe(cl.PROGRAM_BINARY_TYPE_EXECUTABLE);
  cl.buildProgram(program);
  const [values, constants] = [Int32Array.of(1, 2, 3), new Float32Array(5)];
  runKernel(rig, program, 'scale', [values], 3);
  runKernel(rig, program, 'constants', [constants], 1);
  expect([...values]).toEqual([8, 15, 22]);
  expect([...constants]).toEqual([Math.fround(Math.PI), Number.POSITIVE_INFINITY, Number.NaN, 2 ** -23, 300]);
});

// Each kernel holds that many pieces of the language, and says of each whether it gives its value.
test.each([
  ['expressions', 93],
  ['memory', 71],
  ['control_flow', 43],
  ['leniencies', 21],
])('the %s of a stored binary keep their meaning', (name, count) => {
  const program = load(VERSION_1);
  cl.buildProgram(program);
  const holds = new Int32Array(count);
  runKernel(rig, program, name, [holds, new Int32Array(64 * count), 0, 1], 1);
  expect([...holds]).toEqual(Array(count).fill(1));
});

test('a stored binary still knows its files and lines', () => {
  const program = load(VERSION_1);
  cl.buildProgram(program);
  const queue = cl.createCommandQueue(rig.context, rig.device, 0);
  const overrun = () => runKernel({ ...rig, queue }, program, 'scale', [new Int32Array(1)], 2);
  expectError(overrun, 'CL_OUT_OF_RESOURCES', /scale\.cl:41:\d+.*\n.*values\[i\] = times/);
});

test('a stored binary of format 2 builds and runs', () => {
  const program = load(readFileSync(new URL('../fixtures/program-format-2.bin', import.meta.url)));
  cl.buildProgram(program);
  const values = Int32Array.of(1, 2);
  // Its source: `int step = 5; void add(generic int *p) { *p += step++; }`, for each work-item's value.
  runKernel(rig, program, 'steps', [values], 2);
  expect([...values]).toEqual([6, 8]);
});

test('in format 1, a pointer that names no space is private, even once it is stored again', () => {
  const binaryOf = (program) => Buffer.from(cl.getProgramInfo(program, cl.PROGRAM_BINARIES)[0]);
  const source =
    'int get(private int *p) { return *p; } kernel void k(global int *out) { int n = 7, *p = &n; *out = get(p); }';
  // OpenCL C 1.2 has no generic pointers, so this is what 3.0 stored without them.
  const contents = JSON.parse(inflateRawSync(binaryOf(buildProgram(rig, source)).subarray(20)));
  const units = contents.units.map(({ privatePointers, ...unit }) => ({ ...unit, version: 300 }));
  const old = load(withContents(JSON.stringify({ ...contents, units }), 1));
  cl.buildProgram(old);
  const [again, out] = [load(binaryOf(old)), new Int32Array(1)];
  cl.buildProgram(again);
  runKernel(rig, again, 'k', [out], 1);
  expect(out[0]).toBe(7);
  expect(() => buildProgram(rig, source, '-cl-std=CL3.0')).toThrow();
});

test('every cut and every changed byte is refused', () => {
  const [binary] = cl.getProgramInfo(buildProgram(rig, 'kernel void k() {}'), cl.PROGRAM_BINARIES);
  const bytes = new Uint8Array(binary);
  expect(typeOf(load(bytes))).toBe(cl.PROGRAM_BINARY_TYPE_EXECUTABLE);
  for (let at = 1; at < bytes.length; at++) {
    expectError(() => load(bytes.subarray(0, at)), 'CL_INVALID_BINARY');
    expectError(() => load(bytes.with(at, bytes[at] ^ 4)), 'CL_INVALID_BINARY');
  }
});

function withContents(json, version = 1) {
  const body = deflateRawSync(json);
  return Buffer.concat([
    Buffer.from('STRICTCL'),
    Buffer.from(Uint32Array.of(version, body.length, crc32(body)).buffer),
    body,
  ]);
}

test.each([
  ["a driver's binary", Buffer.from('poclbin and more'), /build from source/],
  ['a later format', withContents('{}', 3), /format 3.*upgrade/],
  ['contents that are not JSON', withContents('{'), /malformed/],
  ['a unit without fields', withContents('{"kind":"object","units":[{}]}'), /malformed/],
])('%s is refused with the cause', (_, bytes, reason) => {
  expectError(() => load(bytes), 'CL_INVALID_BINARY', reason);
});
