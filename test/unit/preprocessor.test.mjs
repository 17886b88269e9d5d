// Expected expansions are those of GCC's preprocessor.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { preprocessed } from '../support/preprocessor.mjs';

const STR = '#define S(...) #__VA_ARGS__\n#define XS(...) S(__VA_ARGS__)\n';
const CAT = '#define CAT(a, b) a ## b\n';
const clean = (output) => ({ output, log: '' });

test.each([
  ['the longest token wins', 'a+++++b<<=c...1e+3f.x 0x1p-2', 'a ++ ++ + b <<= c ... 1e+3f.x 0x1p-2'],
  ['comments are spaces', 'a/* x\n*/b// c\n"/*d*/" \'"\'', 'a b "/*d*/" \'"\''],
  ['splices join anything', 'ab\\\ncd /\\\n/ x \\ \ny\nz', 'abcd z'],
  ['a name that is not called stays', '#define f(x) [x]\nf + f\n(1)', 'f + [ 1 ]'],
  ['a space makes a macro object-like', '#define f (x) x\nf', '( x ) x'],
  ['parentheses guard commas', '#define f(a, b) b a\nf((1, 2), 3)', '3 ( 1 , 2 )'],
  ['a macro does not expand itself', '#define a a b\n#define b a\na b', 'a a a b'],
  ['not even later', '#define a 1 a\n#define id(x) x\nid(id(a))', '1 a'],
  ['a call may end outside a replacement', '#define f(a) a * g\n#define g(a) f(a)\nf(2)(9)', '2 * 9 * g'],
  ['deferred calls', '#define E\n#define id(x) x\n#define f() 1\nf E () id(f E ())', 'f ( ) 1'],
  ['directives inside arguments', '#define f(x) x\nf(\n#if 0\n1\n#else\n2\n#endif\n)', '2'],
  ['stringifying', `${STR}S(  a  +b "c\\n" '"' ) S()`, '"a +b \\"c\\\\n\\" \'\\"\'" ""'],
  ['# takes its argument unexpanded', `${STR}#define N 4\nS(N) XS(N) XS(-N) XS(- N)`, '"N" "4" "-4" "- 4"'],
  ['pasting', `${CAT}#define N 4\n#define aN 7\nCAT(a, N) CAT(1., 5f) CAT(<, <=)`, '7 1.5f <<='],
  ['pasting empty operands', '#define j(a, b, c) x a ## b ## c y\nj(,,) j(1,,3) j(,2,)', 'x y x 13 y x 2 y'],
  ['## from an argument is no operator', '#define id(x) x\nid(a ## b)', 'a ## b'],
  ['variadics', '#define v(a, ...) __VA_ARGS__ a\nv(1) v(1, 2, 3)', '1 2 , 3 1'],
  ["GNU's variadics", '#define p(f, r...) g(f, ## r)\np(1) p(1, 2, 3)', 'g ( 1 ) g ( 1 , 2 , 3 )'],
  ['__VA_OPT__', '#define p(...) g(0 __VA_OPT__(,) __VA_ARGS__)\np() p(1)', 'g ( 0 ) g ( 0 , 1 )'],
  ['an equal redefinition', '#define a 1  +  2\n#define a 1 /**/ + 2\na\n#undef a\na', '1 + 2 a'],
  [
    'skipped text is not judged',
    "#if 0\nit's @\n#bad\n#if 1/0\n#else\nx\n#endif\n#elif 1\ny\n#elif 1/0\n#endif",
    'y',
  ],
  ['__LINE__ and #line', '__LINE__ \\\n__LINE__\n#line 40 "x.cl"\n__LINE__ __FILE__', '1 2 40 "x.cl"'],
  [
    'characters in #if are those of the language',
    "#if '\\x041' == 65 && '\\e' == 27 && 'ab' == 0x6162\nyes\n#endif",
    'yes',
  ],
  ['__COUNTER__', '#define twice(x) x x\ntwice(__COUNTER__) __COUNTER__', '0 0 1'],
  ['push_macro', '#define a 1\n#pragma push_macro("a")\n#undef a\na\n#pragma pop_macro("a")\na', 'a 1'],
])('%s', (_, source, output) => {
  expect(preprocessed(source)).toEqual(clean(output));
});

test('trigraphs, digraphs and universal names get their plain spelling', () => {
  expect(preprocessed('??=define a ??(\n%:define b <%\na b :> caf\\u00e9')).toEqual(clean('[ { ] café'));
});

test('pragmas for the parser become tokens, with the unroll count worked out', () => {
  const source = '#define N 8\n#pragma unroll (N / 2)\n#pragma other\n_Pragma("OPENCL FP_CONTRACT OFF") x';
  expect(preprocessed(source)).toEqual(clean('<unroll 4> <OPENCL FP_CONTRACT OFF> x'));
});

test.each([
  '1 + 2 * 3 == 7 && (1 | 2 ^ 3 & 4) == 3',
  '-7 / 2 == -3 && -7 % 2 == -1 && -8 >> 1 == -4',
  '-1 > 0u && (1 ? -1 : 0u) > 0 && -1 >> 1u < 0',
  '0xffffffffffffffff + 1 == 0 && 1L << 40 == 1099511627776 && 010 == 8',
  "'a' == 97 && '\\n' == 10 && '\\xff' < 0 && '\\0' == 0",
  '1 || 1 / 0',
  '!(0 && 1 % 0) && (0 ? 1 / 0 : 1)',
  'defined __FILE__ && !defined(nothing) && nothing == 0',
  '__OPENCL_C_VERSION__ == CL_VERSION_1_2 && __OPENCL_VERSION__ == 300 && __ENDIAN_LITTLE__ && __IMAGE_SUPPORT__',
  '!defined __FAST_RELAXED_MATH__ && !defined cl_khr_fp64 && !defined __opencl_c_images && INT_MAX == 0x7fffffff',
  '__has_attribute(packed) && !__has_builtin(x) && defined __has_include && !__has_include(<x.h>)',
])('#if %s holds', (condition) => {
  const source = `#if ${condition}\nyes\n#endif\n#if !(${condition})\nno\n#endif`;
  expect(preprocessed(source)).toEqual(clean('yes'));
});

test('options define macros in order, and no build sees those of another', () => {
  const options =
    '-DA -D B=2 -D "C=1 + 2" -DD="x y" -DE= -DF(x)=x*x -DG -UG -DH=\\"s\\" -cl-std=CL3.0 -cl-fast-relaxed-math';
  const source = 'A B C D E F(3) G H __opencl_c_images __FAST_RELAXED_MATH__';
  expect(preprocessed(source, { options })).toEqual(clean('1 2 1 + 2 x y 3 * 3 G "s" 1 1'));
  preprocessed('#undef CHAR_BIT');
  expect(preprocessed('A CHAR_BIT')).toEqual(clean('A 8'));
});

describe('#include', () => {
  const files = {
    'a/x.h': 'ax\n#include "y.h"',
    'a/y.h': 'ay',
    'b/y.h': 'by',
    'y.h': 'here',
    'a/z.h': '#include <y.h>',
  };

  test.each([
    ['looks beside the includer first', '#include <x.h>', '-I b -I a', 'ax ay'],
    ['but not for <>', '#include "a/z.h"', '-Ib', 'by'],
    ['falls back to the working folder', '#include "y.h"', '', 'here'],
    ['takes backslashes', '#include "a\\y.h"', '', 'ay'],
    ['takes a macro', '#define H <b/y.h>\n#include H', '', 'by'],
  ])('%s', (_, source, options, output) => {
    expect(preprocessed(source, { options, files })).toEqual(clean(output));
  });

  test('prefers embedded headers', () => {
    const headers = { 'lib/p.h': '#include "q.h"\n#include "y.h"', 'lib/q.h': 'q', 'y.h': 'embedded' };
    expect(preprocessed('#include "lib/p.h"', { options: '-Ia', files, headers })).toEqual(
      clean('q embedded'),
    );
  });

  test.each([
    ['#pragma once\nx', 'x'],
    ['#ifndef G\n#define G\nx\n#endif', 'x'],
    ['#ifndef G\n#define G\nx\n#else\ny\n#endif', 'x y'],
    ['#ifndef G\n#define G\nx\n#endif\ny', 'x y y'],
  ])('twice: %j', (header, output) => {
    expect(preprocessed('#include "h"\n#include "./h"', { files: { h: header } })).toEqual(clean(output));
  });

  test('a guarded header counts once against the size limit', () => {
    const h = `#ifndef G\n#define G\n/*${' '.repeat(2 ** 20)}*/ x\n#endif`;
    expect(preprocessed('#include "h"\n'.repeat(100), { files: { h } })).toEqual(clean('x'));
  });
});

test.each([
  ['#error no   good', '1:2: error: no good'],
  ["#warning don't", "1:2: warning: don't"],
  ['#define a 1\n#define a 2', "2:9: warning: 'a' macro redefined"],
  ['#pragma OPENCL EXTENSION cl_x : enable', "1:26: warning: unsupported OpenCL extension 'cl_x'"],
  ['#includ "x"', "1:2: error: invalid preprocessing directive '#includ'"],
  ['#include "x.h"', "1:10: error: 'x.h' file not found"],
  ['#include x', '1:10: error: expected "FILENAME"'],
  ['#define 1', '1:9: error: macro name must be an identifier'],
  ['#define f(a, a)', "1:14: error: duplicate macro parameter name 'a'"],
  ['#define f(a', "error: missing ')'"],
  ['#define f(a) #b', "1:14: error: '#' is not followed by a macro parameter"],
  ['#define f a ##', "1:13: error: '##' cannot appear at end"],
  [`${CAT}CAT(+, -)`, "2:1: error: pasting formed '+-'"],
  [`${CAT}CAT(1)`, '2:1: error: too few arguments'],
  [`${CAT}CAT(1, 2`, '2:1: error: unterminated invocation'],
  ['#if 1', '1:2: error: unterminated conditional'],
  ['#endif', '1:2: error: #endif without #if'],
  ['#if 1\n#else\n#else\n#endif', '3:2: error: #else after #else'],
  ['#if 1 / 0\n#endif', '1:7: error: division by zero'],
  ['#if 1.5\n#endif', "1:5: error: '1.5' in a preprocessor expression is not an integer"],
  ['#line x', '1:7: error: #line directive requires a number'],
  ['a /* b', '1:3: error: unterminated /* comment'],
  ['a\\\n b "c', '2:4: error: missing terminating " character'],
  ['a \u2212 b', "1:3: error: unexpected character '\u2212' (U+2212)"],
  ['"caf\ufffd"', '1:1: warning: the string holds bytes that are not UTF-8'],
  [Buffer.from('\ufeffkernel', 'utf16le').toString(), 'looks like UTF-16'],
])('%j is reported', (source, message) => {
  expect(preprocessed(source).log).toContain(message);
});

describe('a source as editors save it', () => {
  const source = '#define A 1 + \\\n 2 // größe 大小 😀\n#if A\nA __LINE__\n#endif';
  test.each([
    ['a byte-order mark', `\ufeff${source}`],
    ['CRLF', source.replaceAll('\n', '\r\n')],
    ['CR', source.replaceAll('\n', '\r')],
    ['a closing NUL', `${source}\0`],
    ['a closing Ctrl-Z', `${source}\n\x1a`],
    ['no-break spaces', source.replaceAll(' ', '\u00a0')],
    ['trailing spaces', source.replaceAll('\n', ' \t\n')],
  ])('works with %s', (_, text) => {
    expect(preprocessed(text)).toEqual(clean('1 + 2 4'));
  });
});

describe('limits', () => {
  const levels = (count, line) => Array.from({ length: count }, (_, n) => line(n)).join('\n');
  const nested = (depth, open) => `${open.repeat(depth)}1${')'.repeat(depth)}`;
  const doubling = Object.fromEntries(
    Array.from({ length: 40 }, (_, n) => [n, `#include "${n + 1}"\n`.repeat(2)]),
  );

  test.each([
    ['source size', ' '.repeat(2 ** 24 + 1), 'limit of 16777216 characters'],
    ['include depth', '#include "self"', 'limit of 200'],
    ['include count', '#include "0"', 'limit of 65536 times'],
    [
      'expansion',
      `#define m40\n${levels(40, (n) => `#define m${n} ${`m${n + 1} `.repeat(9)}`)}\nm0`,
      'limit of 8388608',
    ],
    ['growth by pasting', `${CAT}#define d(x) CAT(x, x)\n${nested(60, 'd(')}`, 'limit of 8388608'],
    ['growth by stringifying', STR + nested(60, 'XS('), 'limit of 8388608'],
    ['nested calls', `#define f(x) x\n${nested(300, 'f(')}`, 'limit of 256'],
    ['nested conditions', `#if ${nested(300, '(')}\n#endif`, 'limit of 256'],
  ])('refuses too much %s', (_, source, message) => {
    const { log } = preprocessed(source, { files: { self: '#include "self"', ...doubling, 40: '' } });
    expect(log).toContain(message);
  });

  test('long chains and deep conditionals need no stack', () => {
    expect(preprocessed(`${levels(20_000, (n) => `#define m${n} m${n + 1}`)}\nm0`)).toEqual(clean('m20000'));
    expect(preprocessed(`${'#if 1\n'.repeat(20_000)}x\n${'#endif\n'.repeat(20_000)}`)).toEqual(clean('x'));
    expect(preprocessed(`#define f(x) x\n${nested(256, 'f(')}`)).toEqual(clean('1'));
  });
});

test('any mixture of directives gives tokens or an error', () => {
  const words = 'f g x ( ) , # ## ... __VA_ARGS__ __VA_OPT__ defined _Pragma "s" \' 1 / ? : < > \\ /*'.split(
    ' ',
  );
  const starts = [
    '',
    '',
    '#define f(x)',
    '#define g(x, ...)',
    '#define x',
    '#define',
    '#if',
    '#else',
    '#endif',
    '#include',
    '#line',
    '#pragma unroll',
  ];
  const line = fc.tuple(fc.constantFrom(...starts), fc.array(fc.constantFrom(...words), { maxLength: 7 }));
  const property = fc.property(fc.array(line, { maxLength: 6 }), (lines) => {
    const { output, log } = preprocessed(
      lines.map(([start, rest]) => `${start} ${rest.join(' ')}`).join('\n'),
    );
    return output !== null || log.includes('error: ');
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});
