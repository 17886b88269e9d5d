// What the emitters and the API rely on, beyond the values that kernels compute.
import { describe, expect, test } from 'vitest';
import {
  build,
  compile,
  kernelBody,
  link,
  nodesOf,
  signatures,
  stored,
  target,
  withDouble,
} from '../support/language-compiler.mjs';

const lower = (body, on = target) =>
  kernelBody(
    build(`kernel void k(global float4 *p, global float *f, float a, float b, int n) {\n${body}\n}`, '', on),
  );
const nodes = (body, kind, on) => nodesOf(lower(body, on)).filter((node) => node.kind === kind);

describe('memory accesses', () => {
  test.each([
    ['*p = a;', [[4, 16]]],
    ['*(global float3 *)p = a;', [[3, 16]]],
    ['p->z = a;', [[1, 8]]],
    [
      'p->wxy = a;',
      [
        [2, 16],
        [1, 4],
      ],
    ],
    ['vstore4(a, n, f);', [[4, 4]]],
    ['((global struct __attribute__((packed)) { char c; float x[2]; } *)f)->x[n] = a;', [[1, 1]]],
  ])('%s stores these lanes with these alignments', (body, stores) => {
    expect(nodes(body, 'store').map(({ values, align }) => [values.length, align])).toEqual(stores);
  });

  test('reading one lane loads one lane', () => {
    expect(nodes('a = p[n].y;', 'load').map(({ targets }) => targets.length)).toEqual([1]);
  });

  test('only arrays, structs and variables whose address is taken are in memory', () => {
    const declared = nodes('float4 v; int plain, taken, list[2], *q = &taken;', 'declare');
    expect(declared.map(({ allocation }) => allocation.name)).toEqual(['taken', 'list']);
  });

  test('a variable without an initialiser is in memory when reads of it are watched', () => {
    const declared = nodes('int unset, set = 1;', 'declare', { ...target, trackUninitialised: true });
    expect(declared.map(({ allocation }) => allocation.name)).toEqual(['unset']);
  });

  test("the user's accesses have a location, and the library's have none", () => {
    const body = lower('*f = fract(a, f);');
    const [call, store] = body;
    expect(store.location.file.text.slice(store.location.offset)).toMatch(/^\*f = /);
    expect(nodesOf(call.callee.body).find(({ kind }) => kind === 'store').location).toBeNull();
  });
});

test.each([
  ['*f = a * b + a;', 1],
  ['*f = a - a * b;', 1],
  ['*f += a * b;', 1],
  ['float t = a * b; *f = t + a;', 0],
  ['#pragma OPENCL FP_CONTRACT OFF\n*f = a * b + a;', 0],
  ['#pragma STDC FP_CONTRACT OFF\n*f = a * b + a;', 0],
  ['{\n#pragma OPENCL FP_CONTRACT OFF\n} *f = a * b + a;', 1],
])('%j has %i contraction(s)', (body, count) => {
  expect(nodes(body, 'op').filter(({ op }) => op === 'mad')).toHaveLength(count);
});

test('operators only branch around operands with effects', () => {
  expect(nodes('*f = n && a < b ? a : b;', 'if')).toHaveLength(0);
  expect(nodes('*f = n ? *f : b;', 'if')).toHaveLength(1);
});

test('a for loop starts with its test and keeps its step apart', () => {
  const [loop] = nodes('#pragma unroll 4\nfor (int i = 0; i < n; i++) f[i] = a;', 'loop');
  expect(loop).toMatchObject({
    body: [{ kind: 'if', accept: [{ kind: 'break' }] }, { kind: 'store' }],
    continuing: [{ kind: 'assign' }],
    unroll: 4,
  });
});

test('a constant sampler is passed as a constant, to a parameter that is specialised', () => {
  const source = `const sampler_t s = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
    void use(sampler_t s) {} kernel void k() { use(s); }`;
  expect(kernelBody(build(source))).toMatchObject([
    { operands: [{ kind: 'constant', value: 0x14 }], callee: { parameters: [{ specialise: true }] } },
  ]);
});

test.each([
  ['-cl-fast-relaxed-math', true],
  ['', false],
])('a relaxed kernel that calls a unit compiled with %j is relaxed: %s', (options, isRelaxed) => {
  const kernel = compile(
    'float f(float); kernel void k(global float *p) { *p = f(*p); }',
    '-cl-fast-relaxed-math',
  );
  const { result } = link([kernel, compile('float f(float x) { return (1 + x) - x; }', options)]);
  expect(result.module.kernels[0]).toMatchObject({ unsafeMath: isRelaxed, finiteMath: isRelaxed });
});

describe('a stored unit on another device', () => {
  test('keeps its literals floats', () => {
    expect(link([stored(compile('constant int bits = as_int(1.0);'))], withDouble).log).toBe('');
  });

  test.each([
    ['-cl-fp32-correctly-rounded-divide-sqrt', { ...target, correctlyRoundedDivide: true }],
    ['-cl-std=CL2.0', { ...target, languageVersions: [200] }],
  ])('still needs %s', (option, able) => {
    const unit = stored(compile('kernel void k() {}', option, able));
    expect(link([unit], able).log).toBe('');
    expect(link([unit], target).log).toContain(`does not support ${option}`);
  });
});

describe('signatures', () => {
  const source = `typedef struct { char c; float3 v[2]; } Item; typedef unsigned int Count;
    __attribute__((reqd_work_group_size(8, 2 * 2, 1))) __attribute__((vec_type_hint(float4)))
    kernel void k(global const unsigned char *restrict in, local volatile size_t *sizes, constant Item *items,
                  Count count, Item item, write_only image3d_t image, sampler_t sampler) {}`;

  test('name each parameter as the argument queries do', () => {
    const [{ parameters, attributes, requiredGroupSize }] = signatures(source);
    expect(
      parameters.map((each) => [
        each.kind,
        each.typeName,
        each.addressSpace,
        each.access,
        each.typeQualifiers,
      ]),
    ).toEqual([
      ['buffer', 'uchar*', 'global', 'none', 3],
      ['local', 'size_t*', 'local', 'none', 4],
      ['buffer', 'Item*', 'constant', 'none', 1],
      ['value', 'Count', 'private', 'none', 0],
      ['value', 'Item', 'private', 'none', 0],
      ['image', 'image3d_t', 'global', 'write_only', 0],
      ['sampler', 'sampler_t', 'private', 'none', 0],
    ]);
    expect(attributes).toBe('reqd_work_group_size(8,4,1) vec_type_hint(float4)');
    expect(requiredGroupSize).toEqual([8, 4, 1]);
  });

  test('gather the attributes of every declaration', () => {
    const [kernel] = signatures(`__attribute__((reqd_work_group_size(2, 1, 1))) kernel void k();
      __attribute__((vec_type_hint(int))) kernel void k() {}`);
    expect(kernel).toMatchObject({
      attributes: 'reqd_work_group_size(2,1,1) vec_type_hint(int)',
      requiredGroupSize: [2, 1, 1],
    });
  });

  test("follow the target's layout", () => {
    const [{ parameters }] = signatures(source, { ...target, addressBits: 64 });
    expect(parameters[1].layout).toEqual({ kind: 'scalar', name: 'ulong', lanes: 1, size: 8 });
    expect(parameters[4].layout).toMatchObject({
      size: 48,
      fields: [
        { offset: 0 },
        { offset: 16, layout: { length: 2, element: { name: 'float', lanes: 3, size: 16 } } },
      ],
    });
  });
});
