// What the WGSL emitter promises about its output. That the output computes the right values is tested on devices.
import { createRequire } from 'node:module';
import { describe, expect, test } from 'vitest';

const require = createRequire(import.meta.url);
const { describeKernel } = require('../../dist/compiler/pipeline');
const { kernelOf, wgslOf } = require('../../harness/translate.cjs');

describe('a binding is typed from its uses', () => {
  test.each([
    ['global float4 *p', 'out[0] = p[i].x + length(p[i + 1]);', 'read', 'vec4f'],
    ['global float4 *p', 'p[i] *= 2;', 'read_write', 'vec4f'],
    ['global float4 *p', 'p[i].y = length(p[0]);', 'read_write', 'f32'],
    ['global float *p', 'vstore4(vload4(i, p).wzyx, i, p);', 'read_write', 'vec4f'],
    ['global float *p', 'vstore4(vload4(i, p + 1).wzyx, i, p + 1);', 'read_write', 'f32'],
    ['global long *p', 'p[i]++;', 'read_write', 'vec2u'],
    ['global uchar *p', 'out[i] = p[i];', 'read', 'u32'],
    ['global uchar4 *p', 'p[i] = p[i].wzyx;', 'read_write', 'u32'],
    ['global uchar *p', 'p[i] = 1;', 'read_write', 'atomic<u32>'],
    ['global int *p', 'atomic_min(p, i);', 'read_write', 'atomic<i32>'],
  ])('%s with %s', (parameter, body, mode, element) => {
    const code = wgslOf(
      `kernel void k(${parameter}, global float *out) { int i = get_global_id(0); ${body} }`,
    );
    expect(code).toContain(`var<storage, ${mode}> p_1: array<${element}>;`);
  });
});

test('sums are guarded unless the options relax math', () => {
  const source = 'kernel void k(global float *p) { p[0] = p[1] + p[2]; }';
  expect(wgslOf(source)).toContain('fma(');
  expect(wgslOf(source, '-cl-fast-relaxed-math')).not.toContain('fma(');
});

test('a loop is not unrolled if that would repeat a large function, which the driver inlines', () => {
  const callsWith = (steps) =>
    wgslOf(`uint mix(uint x) { ${'x = x * x + (x >> 7);'.repeat(steps)} return x; }
      kernel void k(global uint *p) { for (int i = 0; i < 16; i++) p[i] = mix(p[i]); }`).match(
      /= mix_\d+\(/g,
    );
  expect(callsWith(20)).toHaveLength(16);
  expect(callsWith(500)).toHaveLength(1);
});

test('a software adapter gets a very large kernel with its loops rolled', () => {
  const source = `void stir(global uint *p) { for (int i = 0; i < 32; i++) p[i] = p[i] * p[i + 1] + 1; }
    kernel void k(global uint *p) { ${'stir(p);'.repeat(320)} }`;
  expect(wgslOf(source)).not.toContain('for (');
  expect(wgslOf(source, '', { software: true })).toContain('for (');
});

test('a fence makes the accesses that it covers atomic, and no others', () => {
  const code = wgslOf(`kernel void k(global float *p, local float *near) {
    near[get_local_id(0)] = p[0];
    mem_fence(CLK_LOCAL_MEM_FENCE);
    p[1] = near[0];
  }`);
  expect(code).toMatch(
    /arrived \|= u32\(atomicExchange\(&near_1.*gate = arrived.*atomicLoad\(&near_1\[0u \+ gate/s,
  );
  expect(code).toContain('p_1: array<f32>');
});

test('only a kernel with a barrier needs an extension of WGSL', () => {
  const source = (wait) => `kernel void k(global int *p) { p[0] = 1; ${wait} p[1] = 2; }`;
  expect(wgslOf(source(''))).not.toContain('enable');
  expect(wgslOf(source('barrier(CLK_GLOBAL_MEM_FENCE);'))).toContain('enable chromium');
});

describe('output grows in step with the source', () => {
  const levels = (count, level) =>
    Array.from({ length: count }, (_, n) => level(`f${n + 1}`, `f${n}`)).join('\n');
  test.each([
    [
      'calls that double at each level',
      (count) => `int f0(int x) { return x * x + 1; }
        ${levels(count, (f, below) => `int ${f}(int x) { return ${below}(${below}(x)); }`)}
        kernel void k(global int *p) { *p = f${count}(*p); }`,
    ],
    [
      'constants that differ at each level',
      (count) => `int f0(global int *p, uint n) { return p[n & 63]; }
        ${levels(count, (f, below) => `int ${f}(global int *p, uint n) { return ${below}(p, 2 * n) + ${below}(p, 2 * n + 1); }`)}
        kernel void k(global int *p) { *p = f${count}(p, 1); }`,
    ],
  ])('%s', (_, sourceOf) => {
    expect(wgslOf(sourceOf(40)).length).toBeLessThan(4 * wgslOf(sourceOf(20)).length);
  });
});

test('a kernel is described by what it may do with any arguments', () => {
  const facts = describeKernel(
    kernelOf(`void put(global int *to, int value) { *to = value; }
      kernel void k(global int *optional, global int *fallback, global int *source, global int *unused) {
        if (!optional) put(fallback, *source);
      }`),
  );
  expect(facts).toMatchObject({ access: ['none', 'write', 'read', 'none'], observesGroups: false });
});
