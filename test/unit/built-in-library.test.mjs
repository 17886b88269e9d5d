import { createRequire } from 'node:module';
import { expect, test } from 'vitest';

const require = createRequire(import.meta.url);
const { libraryFor } = require('../../dist/compiler/front/check/library');
const { openLibrary } = require('../../dist/compiler/library');
const { fill, readTemplates } = require('../../dist/compiler/library/template');

const gpu = {
  addressBits: 32,
  extensions: [],
  features: ['__opencl_c_images', '__opencl_c_read_write_images', '__opencl_c_3d_image_writes'],
  deviceVersion: 300,
  imageSupport: true,
  fusedFma: false,
  floatDenormals: false,
};
const cpu = { ...gpu, extensions: ['cl_khr_fp64'], fusedFma: true, floatDenormals: true };
const strict = { version: 300, finiteMath: false, unsafeMath: false };

/** Shell-style alternatives: `a{b,c}` is `ab` and `ac`. */
function expand(word) {
  const [group, choices] = /\{(.*?)\}/.exec(word) ?? [];
  return group ? choices.split(',').flatMap((choice) => expand(word.replace(group, choice))) : [word];
}

const namesIn = (text) => text.split(/\s+/).flatMap(expand);
const math =
  namesIn(`{,a}{sin,cos,tan}{,h,pi} atan2{,pi} cbrt ceil copysign erf{,c} exp{,2,10,m1} fabs fdim floor fma
  fmax fmin fmod fract frexp hypot ilogb ldexp lgamma{,_r} log{,2,10,1p,b} mad {max,min}{,mag} modf nan nextafter
  pow{,n,r} remainder remquo rint rootn round rsqrt sincos sqrt tgamma trunc clamp degrees mix radians {,smooth}step sign
  {half,native}_{cos,divide,exp,exp2,exp10,log,log2,log10,powr,recip,rsqrt,sin,sqrt,tan}`);
const others = namesIn(`get_{work_dim,num_groups,group_id,global_offset,enqueued_local_size}
  get_{global,local}_{id,size,linear_id} {,work_group_}barrier {,read_,write_}mem_fence atomic_work_item_fence
  abs{,_diff} {add,sub,mad}_sat {,r}hadd clz ctz {mad,mul}{_hi,24} rotate upsample popcount
  cross dot {,fast_}{distance,length,normalize} is{equal,notequal,lessgreater,finite,inf,nan,normal,ordered,unordered}
  is{greater,less}{,equal} signbit any all {,bit}select shuffle{,2} async_work_group_{,strided_}copy wait_group_events
  prefetch {atomic,atom}_{add,sub,xchg,inc,dec,cmpxchg,min,max,and,or,xor} atomic_init
  atomic_{load,store,exchange,compare_exchange_strong,compare_exchange_weak,flag_test_and_set,flag_clear}_explicit
  atomic_fetch_{add,sub,or,xor,and,min,max}_explicit {read,write}_image{f,i,ui}
  get_image_{width,height,depth,channel_data_type,channel_order,dim,array_size}
  vload{,a}_half{,2,3,4,8,16} vstore{,a}_half{,2,3,4,8,16}{,_rte,_rtz,_rtp,_rtn}
  convert_{,u}{char,short,int,long}{,16}{,_sat}{,_rte,_rtz,_rtp,_rtn} convert_float{,2,3,4,8}{,_rte,_rtz,_rtp,_rtn}`);

test.each([
  ['a GPU', gpu, strict, math],
  ['relaxed math', gpu, { ...strict, finiteMath: true, unsafeMath: true }, math],
  ['doubles', cpu, strict, [...math, ...others]],
])('every built-in of the specification compiles for %s', (_, target, options, names) => {
  const library = libraryFor(target, options);
  for (const name of names) {
    const overloads = library.overloads(name);
    expect(overloads.length, name).toBeGreaterThan(0);
    for (const overload of overloads) expect(overload.load().statements, name).toBeDefined();
  }
});

test('what takes a float and a double takes a half too', () => {
  const library = openLibrary({ ...cpu, extensions: ['cl_khr_fp64', 'cl_khr_fp16'] }, strict);
  const count = (name, type) =>
    library.overloads(name).filter(({ parameters }) => parameters[0]?.includes(type)).length;
  const names = [...math, ...others].filter((name) => !/^(atom|vload|vstore|half_|native_)/.test(name));
  expect(names.filter((name) => count(name, 'half') !== count(name, 'double'))).toEqual([]);
});

test('a name is only a built-in where the target and the language version have it', () => {
  const count = (name, target, version = 300) =>
    openLibrary(target, { ...strict, version }).overloads(name).length;
  expect([count('ctz', gpu, 120), count('ctz', gpu)]).toEqual([0, 48]);
  expect([count('convert_double2', gpu), count('convert_double2', cpu)]).toEqual([0, 10]);
  expect([count('fmax', gpu), count('fmax', cpu)]).toEqual([11, 22]);
  expect(count('write_imagef', { ...gpu, imageSupport: false })).toBe(0);
  for (const name of ['convert_float_sat', 'convert_int5', 'constructor', 'is', 'get_', 'atomic_load'])
    expect(count(name, cpu), name).toBe(0);
});

test('directives last to the end of their paragraph, whatever the line ends', () => {
  const source =
    '@for T: floats\r\n$T f($T x) {\r\n\r\n}\r\n@lanes\r\nint g($T x) { return 1; }\r\n\r\nvoid h() {}\r\n';
  expect(readTemplates(source).map(({ name, directives }) => [name, ...directives])).toEqual([
    ['f', '@for T: floats'],
    ['g', '@for T: floats', '@lanes'],
    ['h'],
  ]);
  expect(fill('$T$N([[x.s$I]]) + ([[| p[$I] ]])', { T: 'int', N: '2' })).toBe(
    'int2(x.s0 , x.s1) + (p[0]  | p[1] )',
  );
});
