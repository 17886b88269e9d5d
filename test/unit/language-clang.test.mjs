import { createRequire } from 'node:module';
import { expect, test } from 'vitest';
import {
  build,
  compile,
  diagnosticsOf,
  link,
  stored,
  target,
  withDouble,
} from '../support/language-compiler.mjs';

const require = createRequire(import.meta.url);
const { CLANG_BUILTINS } = require('../../dist/compiler/clang-builtins');
const { parseLinkOptions } = require('../../dist/compiler/options');

const inKernel = (body) =>
  `kernel void k(global int *g, constant char *c, int i, float x, int4 v) { ${body} }`;

/** Operands for each function that does not take one number. */
const operandsByName = [
  [/_overflow$/, (element = 'int') => `i, i, (global ${element} *)g`],
  [/^(add|sub)c/, (element) => `i, i, i, (global ${element} *)g`],
  [/^(inf|huge_val)[fl]?$|^unreachable/, ''],
  [/^(nan[fl]?|strlen|printf|prefetch|nontemporal_load)$/, '"a"'],
  [/^remquo/, 'x, x, g'],
  [/^frexp/, 'x, g'],
  [/^modf/, (element) => `x, (global ${element} *)g`],
  [/^fma[fl]?$|^choose|probability/, '1, 1, 1'],
  [
    /^(rotate|atan2|copysign|fdim|fmax|fmin|fmod|hypot|ldexp|nextafter|pow|remainder|scalbn|expect|is(less|great|unord))/,
    'x, x',
  ],
  [/^fpclassify/, '1, 2, 3, 4, 5, x'],
  [/^memset/, 'g, 1, 4'],
  [/^mem/, 'g, c, 4'],
  [/^strcmp/, 'c, c'],
  [/^nontemporal_store/, 'i, g'],
  [/^assume_aligned/, 'g, 4'],
  [/^elementwise_(min|max|\w+_sat)|^shuffle/, 'v, v'],
  [/^reduce|^elementwise_popcount/, 'v'],
  [/^elementwise_(atan2|copysign|fmod|pow)/, 'x, x'],
  [/^elementwise_fma/, 'x, x, x'],
  [/^(astype|convertvector)/, 'v, float4'],
  [/^offsetof/, 'struct { int a; }, a'],
  [/^types/, 'int, int'],
  [/./, 'x'],
];

test.each([target, withDouble])('every function that __has_builtin reports can be called (%#)', (on) => {
  const calls = [...CLANG_BUILTINS].map(([name, { element }]) => {
    const [, operands] = operandsByName.find(([names]) => names.test(name.slice('__builtin_'.length)));
    const held = element === 'double' && on === target ? 'float' : element;
    const call = `(void)${name}(${operands.call?.(null, held) ?? operands});`;
    return `\n#if !__has_builtin(${name})\n#error ${name}\n#endif\n${call}`;
  });
  expect(build(inKernel(calls.join('')), '', on).log).toBe('');
});

test('__has_builtin denies what cannot be called', () => {
  const source = '#if __has_builtin(__builtin_alloca) || __has_builtin(clz)\n#error\n#endif\n';
  expect(diagnosticsOf(build(source + inKernel('__builtin_alloca(4);')))).toEqual([
    expect.stringContaining("undeclared function '__builtin_alloca'"),
  ]);
});

// biome-ignore format: a table
test.each([
  ['__builtin_clz();', 'too few arguments'],
  ['__builtin_bswap32(i, i);', 'too many arguments'],
  ['__builtin_popcount(v);', 'incompatible types'],
  ['__builtin_add_overflow(x, i, g);', "argument 1 of '__builtin_add_overflow' must be an integer"],
  ['__builtin_add_overflow(i, i, &x);', 'must be a pointer to an integer'],
  ['__builtin_add_overflow(i, i, c);', 'read-only'],
  ['__builtin_memcpy(c, g, 4);', 'cannot write to constant memory'],
  ['__builtin_memcpy(g, i, 4);', 'must be a pointer'],
  ['__builtin_shufflevector(v, v, 0, 8);', 'a constant from -1 to 7'],
  ['__builtin_shufflevector(v, v, 0, 1, 2, 3, 4);', 'no vector of 5 elements'],
  ['__builtin_shufflevector(v, v.xy, 0, 1);', "must be 'int4'"],
  ['__builtin_convertvector(v, float2);', 'vectors of one length'],
  ['__builtin_elementwise_fma(x, x, i);', "argument 3 of '__builtin_elementwise_fma' must be 'float'"],
  ['__builtin_elementwise_floor(v);', "does not take 'int4'"],
  ['__builtin_isnan(i);', 'must be a floating-point number'],
  ['__builtin_choose_expr(i, 1, 2);', 'not an integer constant'],
  ['__builtin_assume_aligned(g, 3);', 'power of 2'],
  ['enum E : uchar { A = 255, B };', "256 does not fit 'uchar'"],
  ['enum E : float { A };', 'must be an integer'],
  ['enum E : int; enum E : long { A };', 'another underlying type'],
  ['enum E; enum E { A }; enum E { B };', "redefinition of 'E'"],
  ['struct E; enum E *e;', 'tag type that does not match'],
  ['__auto_type a;', 'initialized with an expression'],
  ['__auto_type a = a;', "undeclared identifier 'a'"],
  ['__auto_type *p = i;', "does not fit an initializer of type 'int'"],
  ['__auto_type n = barrier(0);', 'incomplete type'],
  ['struct { __auto_type a; } s;', 'can only declare a variable'],
  ['typedef int F(int); F *p;', 'pointers to functions'],
  ['typedef int F(int); i = sizeof(F);', 'is a function type'],
  ["i = L'ab';", 'must hold one character'],
  ['printf("%s", g);', 'must be a string'],
  ['char s[] = "a"; printf(s);', 'in the constant address space'],
  ['char s[] = "a"; printf(c, s);', 'needs a literal format'],
])('%s is refused', (body, words) => {
  const outcome = build(inKernel(body));
  expect(diagnosticsOf(outcome)).toEqual([expect.stringContaining(words)]);
  expect(outcome.result).toBeNull();
});

test('an old-style definition declares each parameter once', () => {
  expect(diagnosticsOf(build('int f(a, b) int a; { return a; }'))[0]).toContain("'b' was not declared");
  expect(diagnosticsOf(build('int f(a) int a, c; { return a; }'))[0]).toContain("'c' is no parameter");
});

test('a unit that is checked again for an early enum reports each thing once', () => {
  const outcome = build('int f(void) {} typedef enum E E; enum E { A = -1 }; _Static_assert((E)-1 < 0, "");');
  expect(diagnosticsOf(outcome)).toEqual([expect.stringContaining('does not return a value')]);
});

test("a program's own names keep their meaning, also in a binary", () => {
  const source = `typedef char __auto_type;
    char __builtin_popcount(int a, int b) { return a; }
    int __builtin_convertvector(int a) { return a; }
    constant int __builtin_types_compatible_p = 1, L = 2;
    #define L "a"
    kernel void k(global int *g) {
      __auto_type n = 1;
      _Static_assert(sizeof n + sizeof __builtin_popcount(1, 2) + sizeof(L"b") == 5, "");
      *g = __builtin_convertvector(__builtin_types_compatible_p);
    }`;
  expect(link([stored(compile(source))])).toMatchObject({ log: '', result: expect.anything() });
});

test('hint attributes pass -Werror', () => {
  const source = `__attribute__((optnone, noinline, nodebug, annotate("a"), no_sanitize("address")))
    int f(global int *p __attribute__((noescape, align_value(4)))) { return *p; }
    __attribute__((amdgpu_flat_work_group_size(1, 64), intel_reqd_sub_group_size(8))) kernel void k(global int *g) { *g = f(g); }`;
  expect(build(source, '-Werror').log).toBe('');
});

test.each([
  '-cl-nv-verbose',
  '-cl-nv-maxrregcount=32',
  '-cl-nv-arch sm_80',
  '-O3',
  '-fno-bin-llvmir',
  '-cl-intel-256-GRF-per-thread',
])('%s only draws a warning', (option) => {
  const source = inKernel('*g = N;');
  const outcome = build(source, `-Werror ${option} -DN=1`);
  expect(diagnosticsOf(outcome)).toEqual([expect.stringContaining(`warning: the option '${option}'`)]);
  expect(outcome.result.units).toEqual(build(source, '-DN=1').result.units);
  expect(build(source, `-w ${option} -DN=1`).log).toBe('');
  expect(parseLinkOptions(`${option} -create-library`)).toEqual({ createLibrary: true, ignored: [option] });
});
