// What the log says of a name or an overload that is not there. The specification says what each belongs to.
import { createRequire } from 'node:module';
import { describe, expect, test } from 'vitest';
import { build, diagnosticsOf, link } from '../support/language-compiler.mjs';

const require = createRequire(import.meta.url);
const { Diagnostics } = require('../../dist/compiler/diagnostics');
const { preprocess } = require('../../dist/compiler/front/preprocess');
const { parseCompileOptions } = require('../../dist/compiler/options');
const { cpu } = require('../../dist/cli/targets').targets;

const VERSION_3 = '-cl-std=CL3.0';

const inKernel = (body) => `kernel void k(global long *g, int i, float x, char4 c) { ${body} }`;
const said = (body, options = '', on = cpu) => diagnosticsOf(build(inKernel(body), options, on));

function without(option) {
  const isKept = (name) => !name.includes(option.replace('cl_khr_', '_'));
  return { ...cpu, extensions: cpu.extensions.filter(isKept), features: cpu.features.filter(isKept) };
}

// biome-ignore format: a table
test.each([
  ['x = convert_double(i);', 'cl_khr_fp64'],
  ['x = DBL_EPSILON;', 'cl_khr_fp64'],
  ['x = convert_half(i);', 'cl_khr_fp16'],
  ['x = M_PI_H;', 'cl_khr_fp16'],
  ['i = dot(c, c);', 'cl_khr_integer_dot_product'],
  ['i = dot_acc_sat(c, c, i);', 'cl_khr_integer_dot_product'],
  ['atom_add(g, 1L);', 'cl_khr_int64_base_atomics'],
  // These also fit the overloads on ints, but for the pointer.
  ['atom_add(g, 1);', 'cl_khr_int64_base_atomics'],
  ['atom_cmpxchg((global ulong *)g, 0, *g);', 'cl_khr_int64_base_atomics'],
  ['atomic_fetch_add((global atomic_int *)g, 1);', '__opencl_c_atomic_order_seq_cst'],
  ['i = get_sub_group_id();', '__opencl_c_subgroups'],
  ['i = sub_group_shuffle(i, 0);', 'cl_khr_subgroup_shuffle'],
  ['i = sub_group_ballot(i).x;', 'cl_khr_subgroup_ballot'],
  ['c = sub_group_broadcast(c, 0);', 'cl_khr_subgroup_extended_types'],
  ['i = work_group_reduce_add(i);', '__opencl_c_work_group_collective_functions'],
  ['g = to_global(g);', '__opencl_c_generic_address_space'],
  ['long *p = g;', '__opencl_c_generic_address_space'],
  ['static int n;', '__opencl_c_program_scope_global_variables'],
])('%s needs %s', (body, option) => {
  expect(said(body, VERSION_3)).toEqual([]);
  expect(said(body, VERSION_3, without(option))).toEqual([
    expect.stringMatching(`error: .*needs ${option}, which the device lacks`),
  ]);
});

test.each([
  'i = ctz(i);',
  'i = work_group_reduce_add(i);',
  'global atomic_int *p;',
  'i = memory_order_relaxed;',
  'barrier(CLK_IMAGE_MEM_FENCE);',
  'generic long *p;',
  'long *p = g;',
  'static int n;',
])('%s needs a later version', (body) => {
  expect(said(body)).toEqual([expect.stringContaining('needs -cl-std=CL2.0 or CL3.0')]);
  for (const version of ['2.0', '3.0']) expect(said(body, `-cl-std=CL${version}`)).toEqual([]);
});

test.each([
  ['read_pipe(i, 0);', '__opencl_c_pipes'],
  ['reserve_id_t id;', '__opencl_c_pipes'],
  ['queue_t queue;', '__opencl_c_device_enqueue'],
  ['int (^block)(int);', '__opencl_c_device_enqueue'],
  ['intel_sub_group_shuffle(i, 0);', 'cl_intel_subgroups'],
])('%s belongs to %s', (body, owner) => {
  expect(said(body, VERSION_3)).toEqual([expect.stringContaining(owner)]);
});

test('a depth image names its extension', () => {
  const source =
    'kernel void k(image2d_depth_t image, global float *x) { *x = read_imagef(image, (int2)0); }';
  expect(build(source, VERSION_3, cpu).log).toContain('needs cl_khr_depth_images');
});

test.each([
  ['x = sqrtf(x);', 'sqrt'],
  ['i = get_subgroup_id();', 'get_sub_group_id'],
  ['uint32_t n;', 'uint'],
  ['int8_t n;', 'char'],
  ['_Float16 h;', 'half'],
  ['cl_float4 v;', 'float4'],
])('%s may mean %s', (body, meant) => {
  expect(said(body)).toEqual([expect.stringContaining(`did you mean '${meant}'?`)]);
});

test.each(['x = shelf(x);', 'i = dot((int4)i, (int4)i);', '__barrier(1);'])('%s gets no advice', (body) => {
  expect(said(body)).toEqual([expect.stringMatching(/error: [\w ]+'[^']+'$/)]);
});

test('a wrong pointer is only a warning where no device has a better overload', () => {
  for (const body of ['atomic_add((global float *)g, 1);', 'x = fract(x, (global half *)g);'])
    expect(said(body)).toEqual([expect.stringContaining('warning: incompatible pointer types')]);
});

describe('candidates', () => {
  const candidatesFor = (body) => build(inKernel(body), '', cpu).log.match(/(?<=candidate: ).*/g);

  test('of an ambiguous call are those that tie', () => {
    expect(candidatesFor('i = min(get_global_id(0), 9u);')).toEqual(['min(uint, uint)', 'min(ulong, ulong)']);
  });

  test('of a call that none fits begin with the nearest', () => {
    expect(candidatesFor('rotate((ulong8)i, (int8)i);').slice(0, 2).sort()).toEqual([
      'rotate(int8, int8)',
      'rotate(ulong8, ulong8)',
    ]);
  });
});

describe('a call that is ambiguous between double and a narrower type', () => {
  test.each([
    ['fmax(x, 0.0)', 'float'],
    ['fmax(x, i ? -x * 0.5 : sqrt(2.0))', 'float'],
    ['sqrt(i)', 'float'],
    ['max(i, 2.0)', 'int'],
    ['max(i, (double)x)', 'double'],
    ['fmax((half)x, 0.0)', 'half'],
    ['pow((double)i, (half)x)', 'double'],
    ['pow((double)i, x)', 'double'],
    ['pow(x, convert_double(i))', 'double'],
    ['pow(x, *(global double *)g * 0.5)', 'double'],
  ])('%s is a %s', (call, type) => {
    const body = `_Static_assert(sizeof(${call}) == sizeof(${type}), "");`;
    expect(said(body)).toEqual([expect.stringMatching(`warning: .*using ${type}`)]);
  });
});

test.each(['atom_add(g, 1);', 'i = as_int(pow(*(global double *)g, x));'])(
  'a unit of format 1 with %s still builds',
  (body) => {
    const device = without('cl_khr_int64_base_atomics');
    const unit = preprocess(
      { text: inKernel(body) },
      parseCompileOptions('', 'build'),
      device,
      new Diagnostics(),
    );
    expect(link([unit], device).result).toBe(null);
    expect(link([{ ...unit, options: { ...unit.options, privatePointers: true } }], device).log).toBe('');
  },
);
