import { describe, expect, test } from 'vitest';
import { build, compile, diagnosticsOf, link, target, withDouble } from '../support/language-compiler.mjs';

const inKernel = (body) =>
  `typedef struct { int a; } S; kernel void k(global int *g, constant int *c, int i, float4 v) { ${body} }`;

/** Rows are a faulty source, a corrected one that draws no diagnostic, and the words that name the fault. */
function describeFaults(title, wrap, rows, options = '') {
  describe(title, () => {
    test.each(rows)('%s', (faulty, corrected, words) => {
      const outcome = build(wrap(faulty), options);
      expect(diagnosticsOf(outcome)).toEqual([expect.stringContaining(words)]);
      expect(outcome.result === null).toBe(!words.startsWith('warning'));
      expect(build(wrap(corrected), options).log).toBe('');
    });
  });
}

// biome-ignore format: a table
describeFaults('expressions', inKernel, [
  ['i = j;', 'i = i;', "use of undeclared identifier 'j'"],
  ['i = (1 + ;', 'i = (1);', 'expected expression'],
  ['i = f(1);', 'i = abs(1);', "call to undeclared function 'f'"],
  ['__barrier(1);', 'barrier(1);', "call to undeclared function '__barrier'"],
  ['i = get_work_dim;', 'i = get_work_dim();', "'get_work_dim' must be called"],
  ['atom_add((global long *)g, 1L);', 'atom_add(g, 1);', 'needs cl_khr_int64_base_atomics'],
  ['i = int(v.x);', 'i = (int)v.x;', "unexpected type name 'int'"],
  ['S s = { 1 }; i = s.a ?: s;', 'S s = { 1 }; i = s.a ?: 1;', 'incompatible operand types'],
  ['i = _Generic(v, float: 1);', 'i = _Generic(v.x, float: 1);', "no choice for type 'float4'"],
  ['i = _Generic(i, int: 1, signed: 2);', 'i = _Generic(i, int: 1, unsigned: 2);', 'more than one choice'],
  ['i = *"\\x";', 'i = *"\\x1";', 'lacks its hexadecimal digits'],
  ['i = *"\\ud800";', 'i = *"\\ud7ff";', 'out of range'],
  ['struct { struct { const int a; } b; } s, t; s = t;', 'struct { struct { int a; } b; } s, t; s = t;', 'const-qualified member'],
  ['struct __attribute__((packed)) { char c; int a[2]; } s; int *p = s.a;', 'struct __attribute__((packed)) { int c, a[2]; } s; int *p = s.a;', 'warning: a pointer to a packed member'],
  ['struct __attribute__((packed)) { int a; char c; } s[2]; int *p = &s[i].a;', 'struct __attribute__((packed)) { int a; char c; } s[2]; char *p = &s[i].c;', 'warning: a pointer to a packed member'],
  ['i = get_global_id();', 'i = get_global_id(0);', 'too few arguments'],
  ['v = sin(g);', 'v = sin(v);', "no matching function for call to 'sin(__global int *)'"],
  ['i = max(i, 1u);', 'i = max(i, 1);', "call to 'max(int, uint)' is ambiguous"],
  ['i = 09;', 'i = 07;', 'invalid digit in octal'],
  ['i = 1f;', 'i = 1.f;', "invalid numeric constant '1f'"],
  ['i = 18446744073709551616;', 'ulong n = 18446744073709551615u;', 'too large'],
  ['i + 1 = 2;', 'i = 2;', 'not assignable'],
  ['*c = 1;', '*g = 1;', "read-only type '__constant int'"],
  ['const int n = 1; n++;', 'int n = 1; n++;', "cannot assign to variable 'n'"],
  ['i = v.x % 2;', 'i = i % 2;', "invalid operands to binary expression ('float' and 'int')"],
  ['S s; s.b = 1;', 'S s; s.a = 1;', "no member named 'b' in 'S'"],
  ['S s; s->a = 1;', 'S s; (&s)->a = 1;', "did you mean to use '.'"],
  ['i = g;', 'i = *g;', "incompatible types assigning to 'int' from '__global int *'"],
  ['int *p = g;', 'global int *p = g;', 'changes address space'],
  ['(local int *)g;', 'global char *p = (global char *)g;', 'changes address space'],
  ['i = *(i ? g : c);', 'i = i ? *g : *c;', 'different address spaces'],
  ['fract(v.x, (constant float *)c);', 'fract(v.x, (global float *)g);', 'no matching function'],
  ['global float *p = g;', 'global void *p = g;', 'warning: incompatible pointer types'],
  ['const int n = 1; int *p = &n;', 'int n = 1; const int *p = &n;', 'warning: initializing'],
  ['i = i / 0;', 'i = i / 1;', 'warning: division by zero'],
  ['v.x = *(global half *)g;', 'v.x = vload_half(0, (global half *)g);', 'use vload_half'],
]);

// biome-ignore format: a table
describeFaults('vectors', inKernel, [
  ['int4 w = v;', 'int4 w = convert_int4(v);', 'use convert_int4()'],
  ['(int4)v;', 'int4 w = as_int4(v);', "invalid conversion from 'float4' to 'int4'"],
  ['v + (int4)(1);', 'v = v + (float4)(1);', 'implicit conversions between vector types'],
  ['(char4)(1) + i;', 'char4 w = (char4)(1) + 1;', 'greater rank'],
  ['(int4)(1) * 0.5f;', 'v = v * 0.5;', 'greater rank'],
  ['v = (float4)(1, 2, 3);', 'v = (float4)(1, v.xyz);', 'expected 4 elements, have 3'],
  ['v.xy.z;', 'i = v.xy.y;', "exceeds type 'float2'"],
  ['v.xr;', 'v.xy = v.gr;', "illegal vector component name 'xr'"],
  ['v.xxxxx;', 'v = v.xxxx;', 'invalid length 5'],
  ['v.xx = 1;', 'v.xy = 1;', 'duplicate components'],
  ['(v + 1).hi[i] = 1;', 'v.hi[i] = 1;', 'read-only'],
  ['&v.x;', 'float4 *p = &v;', 'address of vector element'],
  ['if (v > 0) i = 1;', 'if (any(v > 0)) i = 1;', 'any() or all()'],
  ['(char4)(1) ? v : v;', 'v = (int4)(1) ? v : v;', 'differ in the number or size'],
  ['as_int2(v);', 'long2 w = as_long2(v);', 'sizes differ'],
]);

// biome-ignore format: a table
describeFaults('statements and local declarations', inKernel, [
  ['i = 1', 'i = 1;', "expected ';' after expression"],
  ['flaot x = 1; i = x;', 'float x = 1; i = x;', "unknown type name 'flaot'"],
  ['int i;', '{ int i; }', "redefinition of 'i'"],
  ['int a[i];', 'int a[2];', 'variable length arrays'],
  ['int a[2] = { [2] = 1 };', 'int a[2] = { [1] = 1 };', 'out of bounds'],
  ['int a[1] = { 1, 2 };', 'int a[] = { 1, 2 };', 'warning: excess elements'],
  ['double d = 1; i = d;', 'float d = 1.0; i = d;', 'requires cl_khr_fp64'],
  ['half h;', 'global half *h;', 'requires cl_khr_fp16'],
  ['static int n;', 'static constant int n = 1;', 'must reside in constant address space'],
  ['local int n = 1;', 'local int n;', 'cannot have an initializer'],
  ['{ local int n; }', 'local int n;', 'outermost scope'],
  ['constant int n = i;', 'const int n = i;', 'not a compile-time constant'],
  ['break;', 'for (;;) break;', "'break' statement not in loop"],
  ['switch (i) continue;', 'switch (i) break;', "'continue' statement not in loop"],
  ['switch (i) { case 1: case 2 - 1:; }', 'switch (i) { case 1: case 2:; }', "duplicate case value '1'"],
  ['switch (i) { case i:; }', 'switch (i) { default:; }', 'not an integer constant'],
  ['switch (v.x) {}', 'switch (i) {}', 'requires an integer'],
  ['goto a;', 'goto a; a:;', "undeclared label 'a'"],
  ['goto a; ({ a:; });', '({ goto a; }); a:;', 'cannot jump into a statement expression'],
  ['for (;; ({ goto a; })); a:;', 'for (;; ({ goto a; a:; }));', "out of a loop's header"],
  ['return 1;', 'return;', 'should not return a value'],
  ['printf("%d %d", i);', 'printf("%d%%", i);', "more '%' conversions"],
  ['printf("%f", v);', 'printf("%v4hlf", v);', "does not match an argument of type 'float4'"],
  ['printf("%d", v.x);', 'printf("%f", v.x);', 'warning: format'],
  ['printf("%n", g);', 'printf("%p", g);', "invalid conversion '%n'"],
  ['printf("%10000d", i);', 'printf("%9999d", i);', 'must be numbers up to 9999'],
  ['printf("%.*f", i, v.x);', 'printf("%.2f", v.x);', 'must be numbers up to 9999'],
  ['printf("%v2d", (long2)i);', 'printf("%v2ld", (long2)i);', 'warning: format'],
  ['printf("%lu", i);', 'printf("%lu %zu %u", sizeof i, sizeof i, sizeof i);', 'warning: format'],
  ['extern constant int n = 1;', 'extern constant int n;', 'cannot have an initializer'],
  ['static void f();', 'void f();', 'block scope'],
  ['int a[2] = { [0 ... 1] = i++ };', 'int a[2] = { [0 ... 1] = i };', 'only constants and names'],
  ['int a[2] = { [1 ... 0] = 1 };', 'int a[2] = { [1 ... 1] = 1 };', 'range 1 ... 0 is invalid'],
  ['int a[2] = { [0 ... 2] = 1 };', 'int a[] = { [0 ... 2] = 1 };', 'out of bounds'],
  ['int a[] = { [0 ... 1 << 30] = 1 };', 'int a[] = { [0 ... 99] = 1 };', 'exceed the limit'],
  ['printf("%s", c);', 'printf("%s", i ? "a" : "b");', 'must be a string'],
  ['asm("nop");', 'int asm;', 'inline assembly'],
]);

// biome-ignore format: a table
describeFaults('program scope', (text) => text, [
  ['int n;', 'constant int n = 1;', 'must reside in constant address space'],
  ['constant int n;', 'extern constant int n;', 'must be initialized'],
  ['struct S { int a : 2; };', 'struct S { int a; };', 'bit-fields'],
  ['struct S { int a, a; };', 'struct S { int a, b; };', "duplicate member 'a'"],
  ['struct S { struct S s; };', 'struct S { struct S *s; };', 'incomplete type'],
  ['struct S { int a[]; };', 'struct S { int n, a[]; };', 'flexible array member'],
  ['struct S { inline int a; };', 'struct S { int a; };', "'inline' is not allowed in a field"],
  ['struct S { int a; }; void f(S s);', 'struct S { int a; }; void f(struct S s);', "must use 'struct' tag"],
  ['struct S { int a; } void f();', 'struct S { int a; }; void f();', "expected ';' after struct"],
  ['typedef global int T; typedef local int T;', 'typedef global int T; typedef global int T;', "redefinition of 'T'"],
  ['extern constant int n; static constant int n = 1;', 'static constant int n = 1; extern constant int n;', 'follows non-static'],
  ['void f(int a, int a);', 'void f(int a, typeof(a) b);', "redefinition of 'a'"],
  ['void f(int n, int a[n]);', 'void f(int n, int a[]);', 'variable length arrays'],
  ['sampler_t f();', 'void f(sampler_t s);', 'cannot return'],
  ['_Pragma("pack(pop)")', '_Pragma("pack(push)") _Pragma("pack(pop)")', "warning: '#pragma pack(pop)' has no matching push"],
  ['_Pragma("pack(3)")', '_Pragma("pack(0)")', 'to be push, pop, 1, 2, 4, 8 or 16'],
  ['kernel __attribute__((overloadable)) void k(int a) {} kernel __attribute__((overloadable)) void k(float a) {}', 'kernel __attribute__((overloadable)) void k(int a) {}', "duplicate symbol 'k'"],
  ['kernel __attribute__((reqd_work_group_size(1, 1, 1))) void k(); kernel __attribute__((reqd_work_group_size(2, 1, 1))) void k();', 'kernel __attribute__((reqd_work_group_size(2, 1, 1))) void k(); kernel __attribute__((reqd_work_group_size(2, 1, 1))) void k();', 'conflicts with the earlier'],
  ['void f(static int n);', 'static void f(int n);', "'static' is not allowed"],
  ['int f(int, ...);', 'int f(int, int);', 'variadic'],
  ['void f(int (*g)(int));', 'void f(int (*g)[2]);', 'pointers to functions'],
  ['int f(int); int f(float);', 'int f(int); int f(const int x);', "conflicting types for 'f'"],
  ['void f() {} void f() {}', 'void f(); void f() {}', "redefinition of 'f'"],
  ['void g(); void f() { g(); } void g() { f(); }', 'int f() { return sizeof(f()); }', 'f -> g -> f'],
  ['int f() {}', 'int f() { return 0; }', 'warning: non-void function'],
  ['void f() { local int n; }', 'kernel void f() { local int n; }', 'non-kernel function'],
  ['kernel int k() { return 1; }', 'kernel void k() {}', 'void return type'],
  ['kernel void k(int *p) {}', 'kernel void k(local int *p) {}', 'pointer arguments to kernel functions'],
  ['kernel void k(size_t n) {}', 'kernel void k(uint n) {}', "'size_t' cannot be used"],
  ['struct S { bool b; }; kernel void k(struct S s) {}', 'struct S { char b; }; kernel void k(struct S s) {}', "holds 'bool'"],
  ['kernel void k(global int n) {}', 'kernel void k(private int n) {}', 'may not be qualified'],
  ['kernel void k(read_write image2d_t m) {}', 'kernel void k(write_only image2d_t m) {}', '__opencl_c_read_write_images'],
  ['void f(image2d_t m) { write_imagef(m, (int2)(0), 0); }', 'void f(write_only image2d_t m) { write_imagef(m, (int2)(0), 0); }', 'no matching function'],
  ['__attribute__((reqd_work_group_size(1, 0, 1))) kernel void k() {}', '__attribute__((reqd_work_group_size(1, 1, 1))) kernel void k() {}', 'positive integer'],
  ['__attribute__((reqd_work_group_size(1, 4294967296, 1))) kernel void k() {}', '__attribute__((reqd_work_group_size(1, 4294967295, 1))) kernel void k() {}', 'below 2^32'],
  ['typedef int T __attribute__((aligned(3)));', 'typedef int T __attribute__((aligned(8)));', 'power of 2'],
  ['__attribute__((shiny)) void f();', '__attribute__((noinline)) void f();', "warning: unknown attribute 'shiny'"],
  ['_Static_assert(sizeof(long) == 4, "no");', '_Static_assert(sizeof(long) == 8, "no");', 'static assertion failed: "no"'],
  ['void f(); kernel void k() { f(); }', 'void f(); kernel void k() { f(); } void f() {}', "undefined symbol 'f'"],
]);

// biome-ignore format: a table
describeFaults('OpenCL C 3.0', (text) => text, [
  ['global int n;', 'constant int n = 1;', 'needs __opencl_c_program_scope_global_variables'],
  ['void f(generic int *p);', 'void f(int generic);', 'needs __opencl_c_generic_address_space'],
  ['void f(int *p) {} void g(global int *p) { f(p); }', 'void f(int *p) {} void g(int n) { f(&n); }', 'without the generic address space'],
  ['kernel void k(read_only pipe int p) {}', 'kernel void k(int p) {}', 'pipes are not supported'],
  ['void f() { int (^b)(int); }', 'void f() { int (b); }', 'blocks are not supported'],
  ['kernel void k(queue_t q) {}', 'kernel void k(memory_order q) {}', '__opencl_c_device_enqueue'],
  ['int f(global atomic_int *a) { return *a; }', 'int f(global atomic_int *a) { return atomic_load_explicit(a, memory_order_relaxed, memory_scope_work_group); }', 'only be used through atomic functions'],
], '-cl-std=CL3.0');

test('several errors come at once, in order, and none follows from another', () => {
  const source = `kernel void k(global int *out) {
  int a = 1 +;
  out[0] = a
  for (int i = 0; i < missing; i++) {
    out[i].x = 1;
  }
  if (a ==) { out[1] = 1; } else { out[1] = 2; }
  out[2] = nowhere();
}
void f(whatever x) { return x; }
void g() { f(1); }`;
  const places = diagnosticsOf(build(source)).map((line) => line.split(': ')[0]);
  expect(places).toEqual(['2:14', '3:13', '4:23', '5:12', '7:11', '8:12', '10:8']);
});

test('a literal is a double only where the device has them', () => {
  const sizeIs = (size) => `_Static_assert(sizeof(1.0) == ${size}, "");`;
  expect(build(sizeIs(4), '', target).log).toBe('');
  expect(build(sizeIs(8), '', withDouble).log).toBe('');
  expect(build(sizeIs(4), '-cl-single-precision-constant', withDouble).log).toBe('');
});

test('what builds with float literals also builds with double ones', () => {
  const outcome = build(inKernel('v = v * 0.5 + fmax(v.x, 0.0);'), '', withDouble);
  expect(outcome.result).not.toBeNull();
  expect(diagnosticsOf(outcome)).toEqual([expect.stringContaining('using float')]);
});

describe('linking', () => {
  const caller = 'int f(int); extern constant int n; kernel void k(global int *g) { *g = f(n); }';
  const [f, n] = ['int f(int x) { return x; }', 'constant int n = 1;'];
  const inlined = `inline ${f}`;

  // biome-ignore format: a table
  test.each([
    [[f, n], []],
    [[f, `${n} static ${f}`], []],
    [[inlined, `${n} ${inlined}`, f], []],
    [[n], ["undefined symbol 'f'"]],
    [[`static ${f}`, n], ["undefined symbol 'f'"]],
    [[f, `static ${n}`], ["undefined symbol 'n'"]],
    [[f, n, f], ["duplicate symbol 'f'"]],
    [[f, n, n], ["duplicate symbol 'n'"]],
    [[f, n, 'kernel void k() {}'], ["duplicate symbol 'k'"]],
    [['int f(float x) { return x; }', n], ["'f' is declared with another type"]],
    [[f, 'constant float n = 1;'], ["'n' is declared with another type"]],
    [['int g(int); int f(int x) { return g(x); }', 'int f(int); int g(int x) { return f(x); }', n], ['f -> g -> f']],
  ])('%j', (others, errors) => {
    expect(diagnosticsOf(link([caller, ...others].map((text) => compile(text))))).toEqual(errors.map((words) => expect.stringContaining(words)));
  });
});

test('samplers of one name only clash for a unit that declares it extern', () => {
  const defining = (mode) => compile(`constant sampler_t s = ${mode};`);
  const user = compile(`extern constant sampler_t s;
    kernel void k(global float4 *out, image2d_t image) { *out = read_imagef(image, s, (int2)(0)); }`);
  expect(link([defining(16), defining(16), user]).log).toBe('');
  expect(link([defining(16), defining(18)]).log).toBe('');
  expect(link([defining(16), defining(18), user]).log).toContain("duplicate symbol 's'");
});

test('with 64-bit addresses, atomics of that width come with their extension', () => {
  const source = `kernel void k(global atomic_size_t *a, global long *b) {
    atom_add(b, atomic_fetch_add_explicit(a, 1, memory_order_relaxed, memory_scope_work_group));
    *b = atomic_load_explicit(a, memory_order_relaxed, memory_scope_work_group);
  }`;
  const wide = { ...target, addressBits: 64, checksOnly: true };
  const extensions = ['cl_khr_int64_base_atomics', 'cl_khr_int64_extended_atomics'];
  expect(build(source, '-cl-std=CL3.0', { ...wide, extensions }).log).toBe('');
  expect(build(source, '-cl-std=CL3.0', wide).result).toBe(null);
});
