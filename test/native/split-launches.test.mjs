// strictcl/compute splits a prime range into two launches, but only if the kernel cannot tell.
import { createRequire } from 'node:module';
import { Context } from 'strictcl/compute';
import { expect, test } from 'vitest';

const { seesOnlyGlobalIds } = createRequire(import.meta.url)('../../dist/backends/native/programs/splitting');
const PRIME = 1031;
const kernelOf = (value, before = '') =>
  `${before}\nkernel void k(global int *out) { out[get_global_id(0)] = ${value}; }`;

const context = new Context();
const queue = context.createQueue();

async function launch(source, defines) {
  const out = context.createBuffer(Int32Array, PRIME);
  const { k } = context.buildProgram(source, defines && { defines }).kernels;
  queue.parallelFor(PRIME, k(out));
  return [...(await queue.read(out))];
}

test('a kernel that asks only for its id gets each id once', async () => {
  expect(await launch(kernelOf('get_global_id(0)'))).toEqual([...Array(PRIME).keys()]);
});

test.each([
  [
    'in a branch that only the driver takes',
    'SIZE',
    '#ifdef __STRICTCL__\n#define SIZE 0\n#else\n#define SIZE get_global_size(0)\n#endif',
  ],
  ['by pasting', 'GET(global_size)(0)', '#define GET(name) get_##name'],
  ['across a line splice', 'get_glo\\\nbal_size(0)', ''],
  ['in a build option', 'SIZE', '', { SIZE: 'get_global_size(0)' }],
])('one that asks for the size %s gets the whole range', async (_, value, before, defines) => {
  expect(new Set(await launch(kernelOf(value, before), defines))).toEqual(new Set([PRIME]));
});

test.each([
  [true, kernelOf('1'), '-cl-fast-relaxed-math -D N=4'],
  [
    true,
    kernelOf('nonlocal', '// No barrier, no get_local_id and no #include.\nconstant int nonlocal = 1;'),
    '',
  ],
  [true, kernelOf('1', '#ifdef cl_khr_fp64\n#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n#endif'), ''],
  [false, kernelOf('1', '#if 0\nlocal int tile[4];\n#endif'), ''],
  [false, kernelOf('1', '%:include "other.h"'), ''],
  [false, kernelOf('1', '__attribute__((reqd_work_group_size(1, 1, 1)))'), ''],
  [false, kernelOf('get_sub_group_id()'), ''],
  [false, kernelOf('__nvvm_read_ptx_sreg_tid_x()'), ''],
  [false, kernelOf('ID'), '-D ID="get_local_id(0)"'],
  [false, kernelOf('ID'), '-include other.h'],
])('may be split: %s, for %j with %j', (expected, text, options) => {
  expect(seesOnlyGlobalIds([{ text, options }])).toBe(expected);
});

test('a binary is never split', () => {
  expect(seesOnlyGlobalIds([])).toBe(false);
});
